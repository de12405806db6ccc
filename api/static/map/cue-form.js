// The sheet on which a cue is prepared. What it will do is filled in on that command's ordinary sheet.
import { h } from "../core/dom.js";
import { Problem } from "../core/server.js";
import { button } from "../parts/controls.js";
import { compose } from "../sheets/compose.js";
import { fields, named } from "../sheets/fields.js";
import { choice, fieldset, labelled, menuBox, numberBox, plainOptions, textBox, tickBox } from "../sheets/inputs.js";
import { openMenu } from "../sheets/sheet.js";
import { deedOf } from "./cue-words.js";
import { linkWords } from "./lines.js";

/** @typedef {(command: Command) => unknown} Chosen */

const MOMENTS = [
  { value: "spotted", label: "Someone is spotted" },
  { value: "enters", label: "They enter a place" },
  { value: "time", label: "Time has passed" },
  { value: "alarm", label: "The alarm is raised" },
  { value: "alertness", label: "Alertness rises" },
];

/** @template T @param {string} title @param {T[]} things @param {(thing: T) => string} label @param {(thing: T) => unknown} then */
const pick = (title, things, label, then) =>
  openMenu(title, (item) =>
    h(
      ".menu",
      things.map((thing) => item(label(thing), () => then(thing))),
    ),
  );

/** @param {Table} table @param {Chosen} chosen */
function chooseDeed(table, chosen) {
  const { state, forms, everyone } = table;
  const commands = Object.entries(forms.commands);
  const actions = commands.filter(([, form]) => form.sender === "character");
  const act = (/** @type {Character} */ { id, name }) =>
    pick(
      `What ${name} does`,
      actions,
      ([, form]) => form.label,
      ([type]) => chosen({ type, actor: id }),
    );
  const flipped = (/** @type {MapLink} */ link) =>
    chosen({ type: "link", ...link, walk: link.secret || !link.walk, secret: false });
  /** @type {[string, unknown, () => unknown][]} */
  const deeds = [
    ["Someone arrives", true, () => chosen({ type: "add_character" })],
    ["A character acts", everyone.length, () => pick("Who acts", everyone, ({ name }) => name, act)],
    ["A way opens or closes", state.map.links.length, () => pick("Which way", state.map.links, linkWords, flipped)],
    [
      "A place's conditions change",
      state.places.length,
      () => pick("Where", state.places, String, (place) => chosen({ type: "set_conditions", place })),
    ],
    ["A patrol changes", everyone.length, () => chosen({ type: "set_patrol" })],
    ["The table is told something", true, () => chosen({ type: "note" })],
    [
      "Alertness changes",
      state.alertness !== null && forms.commands.change_alertness,
      () => chosen({ type: "change_alertness" }),
    ],
    ...["join_battle", "start_combat"].map(
      (type) =>
        /** @type {[string, unknown, () => unknown]} */ ([
          "A fight begins",
          forms.commands[type],
          () => chosen({ type }),
        ]),
    ),
  ];
  pick(
    "What happens",
    deeds.filter(([, possible]) => possible),
    ([label]) => label,
    ([, , choose]) => choose(),
  );
}

/** @param {Table} table @param {Command} cue @param {Schema} schema @returns {import("../sheets/compose.js").OwnForm} */
export function cueForm(table, cue, schema) {
  const { state } = table;
  const moments = MOMENTS.filter(
    ({ value }) => value !== "alertness" || state.alertness !== null || cue.when?.alertness,
  );
  const usual = {
    spotted: true,
    alarm: true,
    enters: state.places[0],
    time: state.time + 1,
    alertness: (state.alertness ?? 0) + 10,
  };
  /** @type {Values} */
  const when = { ...usual, ...cue.when };
  let moment = Object.keys(cue.when ?? usual)[0];
  const setter = (/** @type {Values} */ values, /** @type {string} */ name) => (/** @type {unknown} */ value) => {
    values[name] = value;
  };
  const fillIn = (/** @type {Command} */ command) =>
    compose(table, command, { verb: "Put it in the cue", later: true, submit: setter(cue, "command") });

  const detail = () => {
    const set = setter(when, moment);
    if (moment === "enters") return menuBox("Which place", plainOptions([...state.places].sort()), when.enters, set);
    if (moment !== "time" && moment !== "alertness") return null;
    const [label, now] = moment === "time" ? ["At time", state.time] : ["To at least", state.alertness];
    return labelled(label, numberBox(when[moment], set, { min: 1, required: true }), `It is ${now} now.`);
  };
  const deed = () =>
    cue.command
      ? h(
          ".row.inset",
          h("span.grow", deedOf(table, cue.command)),
          button("Change", () => fillIn(cue.command), ".small"),
          button("Leave out", () => setter(cue, "command")(undefined), ".quiet.small"),
        )
      : h(
          ".row",
          button("Choose what happens…", () => chooseDeed(table, fillIn)),
          h("small", "Or leave it as a reminder."),
        );
  const fixed = Object.hasOwn(state.cues ?? {}, cue.name ?? "") && cue.name;
  const body = () => [
    fixed ? h("h3.wide", fixed) : fields(schema, cue, { only: ["name"] }),
    choice("It comes due when", moments, moment, (value) => {
      moment = value;
    }),
    named("when", detail()),
    tickBox("Every time", cue.repeat, setter(cue, "repeat"), "It comes due again after you have played it."),
    named(
      "text",
      labelled(
        "Remind me",
        textBox(cue.text, setter(cue, "text"), { rows: 2, placeholder: "Only you will read this" }, "textarea"),
      ),
    ),
    named("command", fieldset("When I play it", deed())),
  ];

  function finish() {
    const taken = Object.keys(state.cues ?? {}).some((name) => name.toLowerCase() === cue.name?.toLowerCase());
    if (taken && !fixed) throw new Problem({ detail: "There is already a cue of that name.", field: "name" });
    // Characters who arrive more than once cannot have the same ids each time.
    const command = cue.command && cue.repeat ? { ...cue.command, ids: undefined } : cue.command;
    return { ...cue, when: { [moment]: when[moment] }, command };
  }
  return { body, finish };
}
