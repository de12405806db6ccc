// What an encounter's undos and redos add up to, for the timeline.
import { versionsOf } from "./connection/live.js";

export const TURNING_POINTS = ["undone", "redone", "encounter_published"];

export class Rewinds {
  /** @type {Set<number>} */ #undone = new Set();
  /** @type {Set<number>} */ #redoable = new Set();
  /** @type {Set<number>} */ #notActions = new Set();
  #begins = 1;

  /** @param {Entry[]} events Those of the types in TURNING_POINTS, in any order. */
  constructor(events) {
    for (const event of [...events].sort((a, b) => a.version - b.version)) {
      // Playing on after an undo ends the chance to redo it.
      if (!this.#notActions.has(event.version - 1)) this.#redoable.clear();
      this.#notActions.add(event.version);
      if (event.type === "encounter_published") {
        this.#begins = event.version;
        this.#redoable.clear();
        continue;
      }
      const change = event.type === "undone" ? "add" : "delete";
      for (const version of versionsOf(event)) {
        this.#undone[change](version);
        this.#redoable[change](version);
      }
    }
  }

  /** @returns {{ first: number, last: number }[]} */
  get undoneStretches() {
    const stretches = [];
    for (const version of [...this.#undone].sort((a, b) => a - b)) {
      const open = stretches.at(-1);
      if (open?.last === version - 1) open.last = version;
      else stretches.push({ first: version, last: version });
    }
    return stretches;
  }

  /**
   * The one step that makes an earlier moment the present, or null if there is none.
   * @param {Pick<State, "version" | "undo">} then @param {Pick<State, "version" | "redo">} now
   * @returns {{ verb: "undo" | "redo", event: number } | null}
   */
  stepTo(then, now) {
    if (then.version < this.#begins) return null;
    const standing = Math.max(then.undo ?? 1, this.#begins);
    if (this.#undone.has(standing)) {
      return now.redo && this.#redoable.has(standing) ? { verb: "redo", event: standing } : null;
    }
    let next = standing + 1;
    while (this.#undone.has(next) || this.#notActions.has(next)) next++;
    return next <= now.version ? { verb: "undo", event: next } : null;
  }
}
