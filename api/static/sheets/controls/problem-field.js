// Finds the field that a problem names.

import { Problem } from "../../core/connection/server.js";

/** @typedef {import("../../core/dom.js").Part} Part */

export const UNFILLED = "Fill this in first.";

/** A problem that is shown beside a field that has been left empty. @param {string} field */
export const unfilled = (field) => new Problem({ detail: UNFILLED, field });

/**
 * The parts from the outermost down to the one whose `data-field` fits best: `rolls.kira.stealth.faces.0` is shown
 * at `rolls.kira.stealth.faces` or, failing that, at `rolls.kira.stealth`. Empty if none fits.
 * @param {Part[]} parts @param {string} field @returns {Part[]}
 */
export function pathToField(parts, field) {
  const fit = (/** @type {Part[]} */ path) => path.at(-1)?.attributes["data-field"].length ?? 0;
  /** @type {Part[]} */
  let best = [];
  for (const part of parts) {
    const below = pathToField(part.children, field);
    const own = part.attributes["data-field"];
    const fits = own && `${field}.`.startsWith(`${own}.`);
    const path = below.length || fits ? [part, ...below] : [];
    if (fit(path) > fit(best)) best = path;
  }
  return best;
}
