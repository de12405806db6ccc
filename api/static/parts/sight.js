// Who sees a character, in sentences.

import { h } from "../core/dom.js";
import { listed } from "../core/wording.js";
import { icon } from "./icons.js";

const MOST_NAMES = 4;

/** @param {Table} table @param {Character} character */
function disguiseLine(table, { disguise }) {
  if (!disguise) return null;
  const { guise, total, fooled, unmasked_by } = disguise;
  const names = (/** @type {string[]} */ ids) => listed(ids.map(table.nameOf));
  const words = [
    `Disguised as ${guise} (${total}).`,
    fooled.length > 0 && ` It has fooled ${names(fooled)}.`,
    unmasked_by.length > 0 && [" ", h("b.problem", `Unmasked by ${names(unmasked_by)}.`)],
  ];
  return h("p.disguised", icon("mask"), h("span", words));
}

/** One whom her disguise has fooled is not said to see her. @param {Table} table @param {Character} character */
export function whoSees(table, character) {
  const { sight = {}, disguise, carried_by } = character;
  const { hiding } = table.character(carried_by ?? undefined) ?? character;
  const those = (/** @type {boolean} */ seeing) => {
    const names = Object.keys(sight)
      .filter((id) => sight[id] === seeing && !(seeing && disguise?.fooled.includes(id)))
      .map(table.nameOf);
    const rest = names.length - MOST_NAMES + 1;
    return listed(rest > 1 ? [...names.slice(0, MOST_NAMES - 1), `${rest} others`] : names);
  };
  const [seenBy, hiddenFrom] = [those(true), those(false)];
  return h(
    ".who-sees",
    seenBy && h("p.seen", icon("eye"), h("span", `Seen by ${seenBy}.`)),
    hiddenFrom && h("p.hidden", icon("closedEye"), h("span", `Hidden from ${hiddenFrom}.`)),
    disguiseLine(table, character),
    !Object.keys(sight).length &&
      h(
        "p",
        { class: [hiding && "hidden"] },
        icon(hiding ? "closedEye" : "eye"),
        h("span", hiding ? "Hidden, with no foe in sight." : "In plain view, with no foe in sight."),
      ),
  );
}

/** For a screen that nobody can scroll, where a grid of every watcher would not fit.
 * @param {Table} table @param {Character[]} characters */
export function sightLines(table, characters) {
  const watched = characters.filter(({ sight = {} }) => Object.keys(sight).length);
  const line = (/** @type {Character} */ each) =>
    h("div", { key: each.id }, h("dt", each.name), h("dd", whoSees(table, each)));
  return watched.length > 0 && h("dl.sight-lines", watched.map(line));
}
