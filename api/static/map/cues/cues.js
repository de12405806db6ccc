// The storyteller's cues: those that are due, and the list of them all.

import { h } from "../../core/dom.js";
import { humanize } from "../../core/wording.js";
import { playAtOnce } from "../../parts/actions.js";
import { button, writeButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { compose } from "../../sheets/compose.js";
import { openSheet } from "../../sheets/sheet.js";
import { commandWords, whenWords } from "./cue-words.js";

const STAGES = ["due", "waiting", "dismissed", "played"];

/** @param {Table} table */
const cuesOf = ({ state }) =>
  Object.entries(state.cues ?? {}).sort(([, a], [, b]) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));

/** @param {Table} table @param {Values} cue */
const edit = (table, cue) =>
  compose(table, { type: "set_cue", ...cue }, { verb: "Save the cue", submit: (command) => table.play(command) });

/** @param {Table} table @param {string} name @param {Cue} cue */
const change = (table, name, { when, text, command, repeat }) => edit(table, { name, when, text, command, repeat });

/** @param {Table} table @param {Cue} cue */
const about = (table, cue) => [
  h("small", whenWords(cue)),
  cue.text && h("p.cue-text", cue.text),
  cue.command && h("p.cue-command", commandWords(table, /** @type {Command} */ (cue.command), cue.set_off_by)),
];

/** It has been played, and has asked a player. @param {Table} table @param {string} name */
const isAsking = ({ live }, name) =>
  live.proposals.waiting.some(({ command }) => command.type === "play_cue" && command.name === name);

const ASKING = "Waiting for an answer";

/** @param {Table} table */
export function dueCues(table) {
  const entry = (/** @type {[string, Cue]} */ [name, cue]) =>
    h(
      "li",
      { key: name, class: [isAsking(table, name) && "asking"] },
      h("h2", icon("flag"), h("span.unseen-text", "Cue due: "), name),
      isAsking(table, name) ? h("p.muted", ASKING) : toPlay(name, cue),
    );
  const toPlay = (/** @type {string} */ name, /** @type {Cue} */ cue) => [
    h(".about-cue", { tabindex: 0, role: "group", "aria-label": `About ${name}` }, about(table, cue)),
    h(
      ".row",
      writeButton("Play", () => playAtOnce(table, { type: "play_cue", name }), ".primary", {
        "aria-label": `Play ${name}`,
      }),
      button("Change", () => change(table, name, cue), "", { "aria-label": `Change ${name}` }),
      writeButton("Dismiss", () => table.play({ type: "dismiss_cue", name }), ".quiet", {
        "aria-label": `Dismiss ${name}`,
      }),
    ),
  ];
  const due = table.state.status === "ended" ? [] : cuesOf(table).filter(([, cue]) => cue.due);
  return h(
    ".due-cues",
    { "aria-live": "polite", tabindex: -1 },
    due.length > 0 && h("ul.card", { "aria-label": "Cues that are due" }, due.map(entry)),
  );
}

/** @param {Table} table */
export function openCues(table) {
  const prepare = () => edit(table, {});
  if (!cuesOf(table).length) return prepare();
  const play = (/** @type {string} */ name) => {
    sheet.close();
    return playAtOnce(table, { type: "play_cue", name });
  };
  const entry = (/** @type {[string, Cue]} */ [name, cue]) =>
    h(
      "li.inset",
      { key: name },
      h(
        ".row",
        h("h3.grow", name),
        h("span.tag", { class: [cue.due && "turn"] }, isAsking(table, name) ? ASKING : humanize(cue.stage)),
      ),
      about(table, cue),
      h(
        ".row",
        cue.stage !== "played" &&
          !isAsking(table, name) &&
          writeButton("Play now", () => play(name), ".small", { "aria-label": `Play now: ${name}` }),
        button(
          cue.due || cue.stage === "waiting" ? "Change" : "Prepare again",
          () => change(table, name, cue),
          ".small",
        ),
        writeButton("Remove", () => table.play({ type: "remove_cue", name }), ".quiet.small", {
          "aria-label": `Remove ${name}`,
        }),
      ),
    );
  const body = () => [
    h(".row", button("Prepare a cue", prepare, ".primary")),
    h("ul.stack.cues", cuesOf(table).map(entry)),
  ];
  const sheet = openSheet({ title: "Cues", body, tall: true });
}
