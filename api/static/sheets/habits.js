// What a character last put into each kind of roll, kept in this browser so that the next sheet opens with it.
import { campaignOf } from "../core/identity.js";
import { splitKey } from "../core/words.js";

const MOST_KEPT = 300;

/** @returns {Record<string, Values>} */
const kept = () => JSON.parse(localStorage.getItem("habits") ?? "{}");

/** @param {string} name */
export const habit = (name) => kept()[name];

/** @param {string} name @param {Values} values */
export function keepHabit(name, values) {
  const others = Object.entries(kept()).filter(([other]) => other !== name);
  localStorage.setItem("habits", JSON.stringify(Object.fromEntries([...others.slice(-MOST_KEPT), [name, values]])));
}

export class Habits {
  /** @type {Map<string, string>} The habit that each roll on the sheet was filled from. */
  #recalled = new Map();

  /** @param {Table} table @param {import("./plan.js").Inputs} inputs */
  constructor(table, inputs) {
    this.table = table;
    this.inputs = inputs;
  }

  /** Fills a roll in, once. @param {import("./plan.js").Row} row @param {unknown} [pool] Tells plain rolls apart. */
  recall({ key, options }, pool) {
    const { roller, purpose } = splitKey(key);
    const name = [campaignOf(this.table.now.id), roller, purpose, pool].join(" ");
    if (!options || this.#recalled.get(key) === name) return;
    this.#recalled.set(key, name);
    this.inputs[key] ??= {};
    for (const field of this.table.game.magicInputs) delete this.inputs[key][field];
    Object.assign(this.inputs[key], habit(name));
  }

  /** @param {import("./plan.js").Inputs} rolls As they were sent. */
  keep(rolls = {}) {
    for (const [key, name] of this.#recalled) {
      const chosen = Object.entries(rolls[key] ?? {}).filter(([field]) => this.table.game.magicInputs.includes(field));
      keepHabit(name, Object.fromEntries(chosen));
    }
  }
}
