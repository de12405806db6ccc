// The chosen character, and those whom the storyteller sends along.

import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { offerToLeave } from "./ways.js";

/** Those who could go the same way. @param {Table} table @param {Character} lead */
function fellowsOf(table, lead) {
  const alike = (/** @type {Character} */ c) =>
    c.side === lead.side && c.place === lead.place && c.hiding === lead.hiding;
  return table.everyone.filter((c) => c !== lead && alike(c) && offerToLeave(table, c));
}

export class Group {
  /** @type {string | undefined} */ #lead;
  /** @type {Set<string>} */ #along = new Set();

  /** Choosing someone else breaks the group up. @param {Table} table @param {Character} lead */
  of(table, lead) {
    if (lead.id !== this.#lead) this.#along.clear();
    this.#lead = lead.id;
    return [lead, ...fellowsOf(table, lead).filter(({ id }) => this.#along.has(id))];
  }

  /** @param {Table} table @param {Character} lead */
  switches(table, lead) {
    const one = (/** @type {Character} */ { id, name }) =>
      button(name, () => this.#along.delete(id) || this.#along.add(id), ".toggle.small", {
        key: id,
        "aria-pressed": this.#along.has(id),
        "aria-label": `With ${name}`,
      });
    const fellows = fellowsOf(table, lead);
    return fellows.length > 0 && [h("small", "Moves with"), fellows.map(one)];
  }
}
