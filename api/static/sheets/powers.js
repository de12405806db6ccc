// A character's Charms or Arts, each a card that reads back what it does.

import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { fields, resolve } from "./controls/fields.js";
import { humanOptions, setter, several, unlessEmpty } from "./controls/inputs.js";

/**
 * @typedef {object} PowerForm
 * @property {string} trait Such as "charms".
 * @property {string} one Such as "a Charm".
 * @property {(power: Values) => string} gist What it costs and does, in a line.
 * @property {(power: Values, part: Part) => Child} body
 */
/** @typedef {(only: string[], custom?: import("./controls/fields.js").CustomFields) => Child} Part Draws some of its fields. */

/** @type {WeakMap<Values, number>} Keeps a card folded or unfolded when one above it is removed. */
const keys = new WeakMap();
let serial = 0;

/** @param {string} legend @param {string[]} names @returns {import("./controls/fields.js").CustomFields[string]} */
export const purposesField = (legend, names) => (chosen, set) =>
  several(legend, humanOptions([...names, ...(chosen ?? [])]), chosen ?? [], unlessEmpty(set));

/** @param {PowerForm} form @param {Schema} schema Of the traits. @param {Values} traits @param {string} path */
export function powerCards({ trait, one, gist, body }, schema, traits, path) {
  const item = resolve(resolve(schema.properties?.[trait] ?? {}, schema).items ?? {}, schema);
  /** @type {Values[]} */
  const powers = traits[trait] ?? [];
  const card = (/** @type {Values} */ power, /** @type {number} */ n) => {
    if (!keys.has(power)) keys.set(power, serial++);
    /** @type {Part} */
    const part = (only, custom) => fields(item, power, { root: schema, path: `${path}${trait}.${n}.`, only, custom });
    const remove = () => {
      powers.splice(n, 1);
      if (!powers.length) delete traits[trait];
    };
    return h(
      "details.power",
      { key: keys.get(power), open: !power.name },
      h("summary", h("b", power.name ?? "Unnamed"), h("small", gist(power))),
      h(".fields", part(["name"]), body(power, part), part(["note"]), h(".row.wide", button("Remove it", remove))),
    );
  };
  const add = () => setter(traits, trait)([...powers, {}]);
  return h(".stack.wide.powers", powers.map(card), h(".row", button(`Add ${one}`, add)));
}
