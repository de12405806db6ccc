// A command that has yet to be played, in words.

import { actorsOf } from "../core/table.js";
import { humanize, possessive, rollName, splitKey } from "../core/wording.js";
import { spelt as traitInWords } from "../roster/values.js";

const NOT_DETAILS = ["type", "actor", "actors", "rolls", "text", "override", "ask", "set"];

/** @param {(id: string) => string} nameOf @param {string} name @param {unknown} value */
function spelt(nameOf, name, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (name === "clash") return Object.values(value ?? {}).join(", ") || "yes";
  if (Array.isArray(value) && typeof value[0] === "string")
    return (name === "also" ? value.map(nameOf) : value).join(", ");
  if (Array.isArray(value)) return value.join(" ") || "real dice to come";
  if (value && typeof value === "object") {
    return Object.entries(value)
      .map(([id, what]) => `${name === "alertness" ? id : nameOf(id)} (${name === "covered" ? nameOf(what) : what})`)
      .join(", ");
  }
  return name === "target" ? nameOf(String(value)) : String(value);
}

/** Each thing that was chosen, such as "Target" → "Guard". @param {(id: string) => string} nameOf @param {Command} command */
export function detailsOf(nameOf, command) {
  /** @type {Map<string, string>} */
  const details = new Map();
  for (const [name, value] of Object.entries(command)) {
    if (!NOT_DETAILS.includes(name) && value != null) details.set(humanize(name), spelt(nameOf, name, value));
  }
  for (const [name, value] of Object.entries(command.set ?? {})) details.set(humanize(name), traitInWords(value));
  for (const [key, given] of Object.entries(command.rolls ?? {})) {
    const { roller } = splitKey(key);
    const whose =
      actorsOf(command).join() === roller ? rollName(key) : `${possessive(nameOf(roller))} ${rollName(key)}`;
    for (const [name, value] of Object.entries(given))
      details.set(`${whose} ${humanize(name).toLowerCase()}`, spelt(nameOf, name, value));
  }
  return details;
}

/** What the storyteller changed. @param {(id: string) => string} nameOf @param {Command} sent @param {Command} played */
export function changesTo(nameOf, sent, played) {
  const [before, after] = [sent, played].map((command) =>
    detailsOf(nameOf, command).set("Who", actorsOf(command).map(nameOf).join(", ")).set("Description", command.text),
  );
  const names = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  return names.map((name) => `${name}: ${before.get(name) ?? "none"} → ${after.get(name) ?? "none"}`);
}
