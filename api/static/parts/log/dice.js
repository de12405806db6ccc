// Dice, drawn as dice.

import { h } from "../../core/dom.js";
import { dotted, humanize, rollName, signed, splitKey } from "../../core/wording.js";

/** What is added to a roll, and anything unusual in how its dice count. @param {Partial<PlannedRoll>} roll */
export const modifiersOf = ({ modifiers = [], notes = [] }) => [
  ...modifiers.map(({ label, amount, to }) => {
    const unit = Math.abs(amount) === 1 ? " die" : " dice";
    return `${label} ${signed(amount)}${to === "total" ? "" : unit}`;
  }),
  ...notes,
];

/** @param {number} face @param {Partial<PlannedRoll>} roll */
export function die(face, { success_on, double_on }) {
  const hit = success_on !== undefined && face >= success_on;
  const double = hit && double_on !== undefined && face >= double_on;
  const title = double ? "Two successes" : hit && "A success";
  return h("span.die", { class: [hit && "hit", double && "double", !success_on && "sum"], title }, face);
}

/** The number that a roll was up against, as far as this viewer may know it. @param {Roll} roll @param {Entry} event */
function against({ key }, { actors, command, outcome, effects, needed, rolls }) {
  const { roller, purpose } = splitKey(key);
  // A difficulty is for her first roll that is no attack, and not for what follows, such as decay.
  const tested = rolls.find((each) => splitKey(each.key).roller === roller && splitKey(each.key).purpose !== "attack");
  /** @type {Values[]} */
  const own =
    actors.includes(roller) && (purpose === "attack" || key === tested?.key)
      ? [...effects.filter((/** @type {Values} */ { actor }) => actor === roller), outcome, command]
      : [];
  const field = purpose === "attack" ? "defense" : "difficulty";
  const number = own.find((each) => typeof each[field] === "number")?.[field];
  if (number !== undefined) return `against ${humanize(field)} ${number}`;
  return needed?.[key] && `needed ${needed[key]}`;
}

/** @param {Roll} roll @param {Entry} event */
export function rollLine(roll, event) {
  const { roller } = splitKey(roll.key);
  const notes = dotted([
    against(roll, event),
    ...modifiersOf(roll),
    roll.botch && "Botch",
    roll.source === "entered" && (roll.faces.length ? "real dice" : "entered total"),
    roll.topped_up && `the last ${roll.topped_up} rolled by the server`,
  ]);
  return h(
    ".roll",
    h("span.roller", `${event.names[roller]} · ${rollName(roll.key, event.command)}`),
    h(
      "span.dice",
      roll.faces.map((face) => die(face, roll)),
      h("b.total", `= ${roll.total}`),
    ),
    notes && h("small", notes),
  );
}

/** All of an event's rolls on one line. A roller is named only if there are several. @param {Entry} event */
export function rollTotals({ rolls, names, command }) {
  const rollerOf = (/** @type {Roll} */ { key }) => names[splitKey(key).roller];
  const several = new Set(rolls.map(rollerOf)).size > 1;
  const total = (/** @type {Roll} */ roll) =>
    `${several ? `${rollerOf(roll)}: ` : ""}${rollName(roll.key, command)} ${roll.total}`;
  return h("small", dotted(rolls.map(total)));
}
