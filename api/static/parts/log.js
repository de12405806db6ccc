// Events as lines of a game log.
import { h } from "../core/dom.js";
import { dotted, when } from "../core/words.js";
import { rollLine } from "./dice.js";

const ASIDES = ["encounter_opened", "encounter_published", "undone", "redone"];

/** @param {Entry} event */
export const isAction = (event) => !ASIDES.includes(event.type);

/** What was said in someone's own words stands apart from what came of it. @param {Entry} event */
function told({ summary, command: { text } }) {
  const at = typeof text === "string" ? summary.indexOf(text) : -1;
  if (typeof text !== "string" || at < 0) return summary;
  return [summary.slice(0, at), h("i.own-words", text), summary.slice(at + text.length)];
}

/** @param {Entry & { encounter_name?: string }} event @param {{ tools?: Child, dated?: boolean }} options */
export function logEntry(event, { tools, dated } = {}) {
  const { undone_by: undoing } = event;
  const facts = dotted([
    event.encounter_name,
    `#${event.version}`,
    dated && when(event.at),
    event.by_name,
    event.approved_by && "approved",
    event.replaces && `${event.amended_by ? "amended from" : "replays"} #${event.replaces}`,
    event.table_version === null && "unseen by the table",
    undoing && `${undoing.amended ? "amended" : "undone"} by ${undoing.by_name} at #${undoing.version}`,
  ]);
  return h(
    "li.entry",
    {
      key: event.id,
      class: [event.undone && "undone", !isAction(event) && "aside", event.table_version === null && "secret"],
    },
    h("p", told(event)),
    event.rolls.map((roll) => rollLine(roll, event)),
    h(".row.meta", h("small.grow", facts), tools),
  );
}

/** Newest first. @param {Entry[]} events Oldest first. @param {(event: Entry) => Child} [tools] */
export function log(events, tools) {
  const entry = (/** @type {Entry} */ event) => logEntry(event, { tools: tools?.(event) });
  return h("ol.log", { "aria-label": "Log" }, events.map(entry).reverse());
}
