// What a character last put into each kind of roll, kept in this browser so that her next sheet in the same
// encounter opens with it.

import { Memory } from "../../core/memory.js";
import { actorsOf } from "../../core/table.js";
import { rollName, splitKey } from "../../core/wording.js";
import { MAGIC, magicIn } from "./roll-plan.js";

/** @typedef {import("./roll-plan.js").Inputs} Inputs */

/** @type {Memory<Values>} */
const habits = new Memory("habits", 300);

/** The name under which “Ask first” is remembered. Heroes' actions and the scene's have their own, as a
 * storyteller who asks for defenses may still roll for a hero, or for Join Battle, herself.
 * @param {Table} table @param {Command} command */
function askingHabit(table, command) {
  const side = table.character(actorsOf(command)[0])?.side;
  return `ask ${!side ? "scene" : side === "party" ? "actors" : "others"}`;
}

/** Whether she last chose to ask the players first. @param {Table} table @param {Command} command */
export const usuallyAsks = (table, command) => Boolean(habits.get(askingHabit(table, command))?.ask);

/** @param {Table} table @param {Command} command @param {boolean} ask */
export const keepAsking = (table, command, ask) => habits.set(askingHabit(table, command), { ask });

/** Whether she last chose to roll real dice for damage. */
export const usuallyRollsLater = () => Boolean(habits.get("real dice later")?.on);

/** @param {boolean} on */
export const keepRollingLater = (on) => habits.set("real dice later", { on });

/** @param {Table} table @param {string} id What the names of a character's habits begin with. */
const prefixOf = (table, id) => `${table.now.id} ${id} `;

/** The magic that is remembered for these characters, by the kind of roll. @param {Table} table @param {string[]} ids */
export const habitsOf = (table, ids) =>
  habits
    .entries()
    .filter(([name, magic]) => Object.keys(magic).length && ids.some((id) => name.startsWith(prefixOf(table, id))));

export class Habits {
  /** @type {Map<string, string>} The habit that each roll on the sheet was filled from. */
  #recalled = new Map();

  /** @param {Table} table @param {Inputs} inputs */
  constructor(table, inputs) {
    this.table = table;
    this.inputs = inputs;
  }

  /** Fills a roll in, once. @param {import("./roll-plan.js").Row} row @param {unknown} [pool] Tells plain rolls apart. */
  recall({ key, options }, pool) {
    const name = prefixOf(this.table, splitKey(key).roller) + [rollName(key), pool].join(" ");
    if (!options || this.#recalled.get(key) === name) return;
    this.#recalled.set(key, name);
    this.inputs[key] ??= {};
    this.#clear(key);
    Object.assign(this.inputs[key], habits.get(name));
  }

  /**
   * Fills in the actors' own rolls. Filling in anyone else's would spend what is theirs.
   * @param {Command} command @param {import("./roll-plan.js").Row[]} rows
   * @param {string[]} asked Those whose players will choose their own magic.
   */
  recallForActors(command, rows, asked) {
    for (const row of rows) {
      const { roller } = splitKey(row.key);
      if (asked.includes(roller)) this.#clear(row.key);
      else if (this.table.controls(roller) && actorsOf(command).includes(roller)) this.recall(row, command.pool);
    }
  }

  /** @param {string} key */
  #clear(key) {
    for (const field of MAGIC) delete this.inputs[key]?.[field];
  }

  /** @param {Inputs} rolls As they were sent. */
  keep(rolls = {}) {
    for (const [key, name] of this.#recalled) habits.set(name, magicIn(rolls[key] ?? {}));
  }
}
