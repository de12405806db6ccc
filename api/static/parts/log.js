// Events as lines of a game log, with the dice drawn as dice.
import { h, signed, when, words } from "../dom.js";

export function splitKey(key) {
  const dot = key.lastIndexOf(".");
  return [key.slice(0, dot), key.slice(dot + 1)];
}

export const nameIn = (state, id) => state.characters[id]?.name ?? id;

export const modifiersOf = (roll) => roll.modifiers.map((m) => `${m.label} ${signed(m.amount)}${m.to === "total" ? "" : Math.abs(m.amount) === 1 ? " die" : " dice"}`);

function die(face, roll) {
  const hit = face >= roll.success_on;
  const double = hit && face >= roll.double_on;
  return h("span.die", { class: [hit && "hit", double && "double", !roll.success_on && "sum"], title: double ? "Two successes" : hit ? "A success" : null }, face);
}

export function rollLine(roll, event) {
  const [roller, purpose] = splitKey(roll.key);
  const notes = [
    ...modifiersOf(roll),
    roll.botch && "Botch",
    roll.source === "entered" && (roll.faces.length ? "real dice" : "entered total"),
    roll.topped_up && `the last ${roll.topped_up} rolled by the server`,
  ].filter(Boolean);
  return h(
    ".roll",
    h("span.roller", `${event.names[roller]} · ${words(purpose)}`),
    h("span.dice", roll.faces.map((face) => die(face, roll)), h("b.total", `= ${roll.total}`)),
    notes.length > 0 && h("small", notes.join(" · ")),
  );
}

export const isAction = (event) => !["encounter_opened", "undone", "redone"].includes(event.type);

export function logEntry(event, { tools, dated } = {}) {
  const facts = [
    event.encounter_name,
    `#${event.version}`,
    dated && when(event.at),
    event.by_name,
    event.approved_by && "approved",
    event.replaces && `replaces #${event.replaces}`,
    event.table_version === null && "unseen by the table",
    event.undone && `undone by ${event.undone_by.by_name} at #${event.undone_by.version}`,
  ];
  return h(
    "li.entry",
    { class: [event.undone && "undone", !isAction(event) && "aside", event.table_version === null && "secret"] },
    h("p", event.summary),
    event.rolls.map((roll) => rollLine(roll, event)),
    h(".row.meta", h("small.grow", facts.filter(Boolean).join(" · ")), tools?.(event)),
  );
}
