// What a viewer knows of a place, in words.
import { h } from "../../core/dom.js";
import { conditionTags } from "../../parts/character.js";
import { button } from "../../parts/controls.js";

/** @param {Table} table @param {string} name @param {(id: string) => void} [choose] */
export function placeFacts(table, name, choose) {
  const { known, description, notes } = table.state.map.places[name];
  const here = table.everyone.filter(({ place }) => place === name);
  const present = (/** @type {Character} */ { id, name, traits, in_sight }) =>
    choose
      ? button(name, () => choose(id), ".small", { key: id })
      : h("span.tag.strong", name, !traits && !in_sight && ", last seen");
  return [
    description && h("p.description", description),
    notes && h("p.notes", notes),
    !known && h("small", "The party has not seen it."),
    h("span.tags", conditionTags(table.conditionsAt(name))),
    h("span.tags", here.map(present)),
  ];
}
