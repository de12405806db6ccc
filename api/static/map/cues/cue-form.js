// The sheet on which a cue is prepared. What it will do is filled in on that command's ordinary sheet.

import { asProblem, Problem } from "../../core/connection/server.js";
import { h } from "../../core/dom.js";
import { sameName } from "../../core/same.js";
import { button } from "../../parts/controls.js";
import { fields, named, resolve } from "../../sheets/controls/fields.js";
import {
  choice,
  choiceOrText,
  fieldset,
  labelled,
  menuBox,
  numberBox,
  plainOptions,
  setter,
  sortedOptions,
  textBox,
  tickBox,
} from "../../sheets/controls/inputs.js";
import { openMenu } from "../../sheets/sheet.js";
import { linkWords } from "../link-signs.js";
import { commandWords, isTrap, TRAPS, VICTIM } from "./cue-words.js";

/** @typedef {(command: Command) => unknown} Chosen */

const MOMENTS = [
  { value: "spotted", label: "Someone is spotted" },
  { value: "enters", label: "They enter a place" },
  { value: "taken", label: "They take a thing" },
  { value: "time", label: "Time has passed" },
  { value: "found", label: "A guard finds something" },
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

/** @param {Table} table @param {Command} command */
const trapLabel = ({ forms }, { type, add }) => (add?.damage ? "Damage" : forms.commands[type].label);

/** @param {Table} table @param {Chosen} chosen */
function chooseTrap(table, chosen) {
  const { commands } = table.forms;
  const { schema } = commands.adjust;
  const hasDamage = resolve(schema.properties?.add ?? {}, schema).properties?.damage;
  const choose = (/** @type {string} */ type) => {
    const { reflexive, free, text } = commands[type].schema.properties ?? {};
    const forced = { ...(reflexive && { reflexive: true }), ...(free && { free: true }) };
    // Without a description, the table would read it as something that she chose to do.
    chosen({ type, ...forced, ...(text && { text: "A trap goes off." }) });
  };
  openMenu("To whoever sets it off", (item) => [
    h(
      ".menu",
      TRAPS.filter((type) => table.has(type)).map((type) => item(commands[type].label, () => choose(type))),
      hasDamage && item("Damage", () => chosen({ type: "adjust", add: { damage: 1 } })),
    ),
    h(
      "p.muted",
      "To let her resist, prepare two cues for the same moment: a roll, and the harm. Play the harm if she fails, or dismiss it.",
    ),
  ]);
}

/** @param {Table} table @param {Chosen} chosen */
function chooseCommand(table, chosen) {
  const { state, forms, everyone } = table;
  const { links } = state.map;
  const actions = Object.keys(forms.commands).filter((type) => forms.commands[type].sender === "character");
  const labelOf = (/** @type {string} */ type) => forms.commands[type].label;
  const act = (/** @type {Character} */ { id, name }) =>
    pick(`What ${name} does`, actions, labelOf, (type) => chosen({ type, actor: id }));
  const flip = (/** @type {MapLink} */ link) =>
    chosen({ type: "link", ...link, walk: link.secret || !link.walk, secret: false });
  const changeConditions = (/** @type {string} */ place) => chosen({ type: "set_conditions", place });

  openMenu("What happens", (item) => {
    const plain = (/** @type {string} */ label, /** @type {string} */ type) =>
      table.has(type) && item(label, () => chosen({ type }));
    return h(
      ".menu",
      plain("Someone arrives", "add_character"),
      everyone.length > 0 && item("A character acts", () => pick("Who acts", everyone, ({ name }) => name, act)),
      item("A trap goes off", () => chooseTrap(table, chosen)),
      links.length > 0 && item("A way opens or closes", () => pick("Which way", links, linkWords, flip)),
      state.places.length > 0 &&
        item("A place's conditions change", () => pick("Where", state.places, String, changeConditions)),
      everyone.length > 0 && plain("A patrol changes", "set_patrol"),
      plain("The table is told something", "note"),
      state.alertness !== null && plain("Alertness changes", "change_alertness"),
      plain("A fight begins", "join_battle") || plain("A fight begins", "start_combat"),
    );
  });
}

/** Throws what a cue would refuse in this command, while its fields are still on show. Other problems wait for Save.
 * @param {Table} table @param {Command} command */
async function checkForCue(table, command) {
  try {
    await table.ask("preview", { type: "set_cue", name: "A cue", when: { spotted: true }, command });
  } catch (error) {
    const problem = asProblem(error);
    const [outer, ...inner] = problem.details.field?.split(".") ?? [];
    if (outer === "command") throw new Problem({ detail: problem.message, field: inner.join(".") });
  }
}

/** @param {Table} table @param {Command} cue @param {Schema} schema
 * @param {import("../../sheets/own-forms.js").Compose} compose @returns {import("../../sheets/compose.js").OwnForm} */
export function cueForm(table, cue, schema, compose) {
  const { state } = table;
  const moments = MOMENTS.filter(
    ({ value }) => value !== "alertness" || state.alertness !== null || cue.when?.alertness,
  );
  const things = Object.values(state.things);
  const usual = {
    spotted: true,
    found: true,
    alarm: true,
    enters: state.places[0],
    taken: (things.find(({ goal }) => goal) ?? things.at(0))?.name,
    time: state.time + 1,
    alertness: (state.alertness ?? 0) + 10,
  };
  /** @type {Values} */
  const when = { ...usual, ...cue.when };
  let moment = Object.keys(cue.when ?? usual)[0];
  cue.when = when; // There it follows a place that is renamed. Only the chosen moment is sent.
  const fillIn = (/** @type {Command} */ command) =>
    compose(table, command, {
      title: isTrap(table, command) ? `${VICTIM}: ${trapLabel(table, command)}` : undefined,
      verb: "Put it in the cue",
      later: true,
      submit: async (filled) => {
        await checkForCue(table, filled);
        setter(cue, "command")({ ...filled, ask: command.ask });
      },
    });

  const detail = () => {
    const set = setter(when, moment);
    if (moment === "enters") return menuBox("Which place", sortedOptions(state.places), when.enters, set);
    if (moment === "taken")
      return choiceOrText(
        "Which thing",
        plainOptions(Object.keys(state.things)),
        when.taken,
        set,
        "Another thing",
        true,
      );
    if (moment !== "time" && moment !== "alertness") return null;
    const [label, now] = moment === "time" ? ["At time", state.time] : ["To at least", state.alertness];
    return labelled(label, numberBox(when[moment], set, { min: 1, required: true }), `It is ${now} now.`);
  };
  const whatHappens = () =>
    cue.command
      ? h(
          ".row.inset",
          h("span.grow", commandWords(table, cue.command)),
          button("Change", () => fillIn(cue.command), ".small"),
          button("Leave out", () => setter(cue, "command")(undefined), ".quiet.small"),
        )
      : h(
          ".row",
          button("Choose what happens…", () => chooseCommand(table, fillIn)),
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
    named("command", fieldset("When I play it", whatHappens())),
    cue.command &&
      tickBox("Ask the players first", cue.command.ask, setter(cue.command, "ask"), "If a hero would roll or defend."),
  ];

  function finish() {
    const taken = Object.keys(state.cues ?? {}).some((name) => sameName(name, cue.name));
    if (taken && !fixed) throw new Problem({ detail: "There is already a cue of that name.", field: "name" });
    // Characters who arrive more than once cannot have the same ids each time.
    const command = cue.command && cue.repeat ? { ...cue.command, ids: undefined } : cue.command;
    return { ...cue, when: { [moment]: when[moment] }, command };
  }
  return { body, finish };
}
