// Where one window draws the places of an encounter, as it changes.
import { layOut } from "./layout.js";

/** @typedef {import("./layout.js").Spots} Spots */

export class Layouts {
  /** @type {WeakMap<State, Spots>} */ #byState = new WeakMap();
  /** @type {Spots} */ #latest = new Map();

  /** @param {State} state */
  #of(state) {
    const ends = state.map.links.map((link) => link.between);
    const spots = this.#byState.get(state) ?? layOut(state.map.places, ends, this.#latest);
    this.#byState.set(state, spots);
    return spots;
  }

  /** @param {Table} table */
  present(table) {
    this.#latest = this.#of(table.now);
    return this.#latest;
  }

  /** An earlier moment has its places where the present does, if it can. @param {Table} table */
  shown(table) {
    const present = this.present(table);
    return table.past ? this.#of(table.past) : present;
  }
}
