// A command that has yet to be played, in words.

import { actorsOf } from "../core/table.js";
import { capital, counted, humanize, listed, possessive, rollName, splitKey } from "../core/wording.js";
import { spelt as traitsSpelt } from "../roster/values.js";

/** @typedef {(id: string) => string} NameOf */

const NOT_DETAILS = ["type", "actor", "actors", "rolls", "text", "override", "ask"];

/** How a field reads, given its value in words. Any other reads as its name and then its value, such as "stunt 2".
 * These come in this order. @type {Record<string, (said: string) => string>} */
const PHRASES = {
  target: (who) => `against ${who}`,
  also: (who) => `and against ${who}`,
  to: (place) => `to ${place}`,
  at: (place) => `at ${place}`,
  kind: String,
  response: String,
  name: String,
  charm: String,
  thing: String,
  weapon: (weapon) => `with ${weapon}`,
  pool: (pool) => (/^\d+$/.test(pool) ? `with ${counted(Number(pool), "die", "dice")}` : `with ${humanize(pool)}`),
  element: (element) => `with ${humanize(element)}`,
  against: (answer) => `who answers with ${humanize(answer)}`,
  tactic: (tactic) => `by way of “${tactic}”`,
  cover: (cover) => `${cover} cover`,
  range: (band) => `at ${band} range`,
  difficulty: (number) => `at Difficulty ${number}`,
  willpower: () => "Willpower",
  excellency: (motes) => `${counted(Number(motes), "mote")} of Excellency`,
  dice: (dice) => counted(Number(dice), "extra die", "extra dice"),
  charms: String,
  arts: String,
  pay_from: (pool) => `${pool} motes first`,
  faces: (faces) => `real dice ${faces}`,
  total: (total) => `a total of ${total}`,
  end_turn: () => "then ends the turn",
};

/** @param {NameOf} nameOf @param {string} name @param {unknown} value */
function spelt(nameOf, name, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (["set", "add"].includes(name)) return traitsSpelt(value);
  if (name === "clash") return Object.values(value ?? {}).join(", ") || "yes";
  if (Array.isArray(value) && typeof value[0] === "string")
    return (name === "also" ? value.map(nameOf) : value).join(", ");
  if (Array.isArray(value)) return value.join(" ") || "to come";
  if (value && typeof value === "object") {
    return Object.entries(value)
      .map(([id, what]) => `${name === "alertness" ? id : nameOf(id)} (${name === "covered" ? nameOf(what) : what})`)
      .join(", ");
  }
  return name === "target" ? nameOf(String(value)) : String(value);
}

/** @param {Values} values */
const chosenIn = (values) =>
  Object.entries(values).filter(([name, value]) => !NOT_DETAILS.includes(name) && value != null && value !== false);

/** Each roll's inputs, under a name such as "Attack" or "Guard's Defense".
 * @param {NameOf} nameOf @param {Command} command @returns {[string, [string, unknown][]][]} */
const inputsOf = (nameOf, command) =>
  Object.entries(command.rolls ?? {}).map(([key, given]) => {
    const { roller } = splitKey(key);
    const whose = actorsOf(command).join() === roller ? "" : `${possessive(nameOf(roller))} `;
    return [whose + rollName(key, command), chosenIn(given)];
  });

/** Such as "Against Guard", "decisive" and "Attack with stunt 2". @param {NameOf} nameOf @param {Command} command */
export function phrasesOf(nameOf, command) {
  const phrase = (/** @type {[string, unknown]} */ [name, value]) => {
    const [said, words] = [spelt(nameOf, name, value), name.replaceAll("_", " ")];
    return PHRASES[name]?.(said) ?? (said === "yes" ? words : `${words} ${said}`);
  };
  const order = Object.keys(PHRASES);
  const place = (/** @type {[string, unknown]} */ [name]) => (name in PHRASES ? order.indexOf(name) : order.length);
  const { end_turn, ...fields } = command;
  const own = chosenIn(fields).sort((a, b) => place(a) - place(b));
  const rolls = inputsOf(nameOf, command).filter(([, inputs]) => inputs.length);
  return [
    ...own.map(phrase),
    ...rolls.map(([roll, inputs]) => `${roll} with ${listed(inputs.map(phrase))}`),
    ...chosenIn({ end_turn }).map(phrase),
  ].map((each, n) => (n ? each : capital(each)));
}

/**
 * Each thing that was chosen, such as "Target". A number of the command's own can be kept from the table, so
 * one that is no longer there is not said to be gone.
 * @param {NameOf} nameOf @param {Command} command @returns {Map<string, { said: string, ifGone: string | null }>}
 */
function detailsOf(nameOf, command) {
  const detail = (/** @type {string} */ name, /** @type {unknown} */ value, canBeKept = false) => {
    const ifGone = value === true ? "no" : "none";
    return { said: spelt(nameOf, name, value), ifGone: canBeKept && typeof value === "number" ? null : ifGone };
  };
  const details = new Map(chosenIn(command).map(([name, value]) => [humanize(name), detail(name, value, true)]));
  for (const [roll, inputs] of inputsOf(nameOf, command)) {
    for (const [name, value] of inputs) details.set(`${roll} ${name.replaceAll("_", " ")}`, detail(name, value));
  }
  if (command.text) details.set("Description", detail("text", command.text));
  return details.set("Who", detail("actors", actorsOf(command).map(nameOf).join(", ")));
}

/** What the storyteller changed. @param {NameOf} nameOf @param {Command} sent @param {Command} played */
export function changesTo(nameOf, sent, played) {
  const [before, after] = [sent, played].map((command) => detailsOf(nameOf, command));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, now] = [before.get(name), after.get(name)];
    if (was?.said === now?.said) return [];
    if (!now && !was?.ifGone) return `${name}: now kept by the storyteller`;
    return `${name}: ${was?.said ?? now?.ifGone ?? "none"} → ${now?.said ?? was?.ifGone}`;
  });
}
