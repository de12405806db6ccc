// A sheet's values in words, and two edits of one sheet put together. It only computes.
import { same } from "../core/same.js";
import { humanize } from "../core/wording.js";

/** @typedef {{ name?: string, side: string, traits: Values, notes?: string | null }} Entry */

/** @param {string} field */
export const fieldName = (field) => humanize(field.replace(/_pool$/, ""));

/** @param {any} value @returns {string} */
export function spelt(value) {
  if (value == null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value)) {
    return Object.entries(value)
      .map(([name, part]) => `${name.replaceAll("_", " ")} ${spelt(part)}`)
      .join(", ");
  }
  if (typeof value[0] === "number") return value.join("/");
  if (typeof value[0] === "string") return value.join(", ").replaceAll("_", " ");
  return value.map(({ name, ...parts }) => (Object.keys(parts).length ? `${name} (${spelt(parts)})` : name)).join("\n");
}

/**
 * Brings into `mine` what someone else changed since `was`. Where both changed a field, mine stays.
 * @param {Entry} mine @param {Entry} was @param {Entry} theirs
 * @returns {{ field: string, was: unknown, now: unknown, clash: boolean }[]} Their changes.
 */
export function takeInNewer(mine, was, theirs) {
  const merge = (/** @type {string[]} */ names, /** @type {Values[]} */ [own, before, now]) =>
    names
      .filter((field) => !same(before[field], now[field]))
      .map((field) => {
        const clash = !same(own[field], before[field]) && !same(own[field], now[field]);
        if (!clash && now[field] == null) delete own[field];
        else if (!clash) own[field] = structuredClone(now[field]);
        return { field, was: before[field], now: now[field], clash };
      });
  return [
    ...merge(["name", "side", "notes"], [mine, was, theirs]),
    ...merge(Object.keys({ ...was.traits, ...theirs.traits }), [mine.traits, was.traits, theirs.traits]),
  ];
}
