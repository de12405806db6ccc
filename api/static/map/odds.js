// The chances that the storyteller's map shows: of each way out, and of staying hidden while time passes.
import { redraw } from "../core/draw.js";
import { ask, asProblem, get, Problem } from "../core/server.js";

/** @typedef {{ ways: Schemas["WayOut"][], waiting: Forecast | null }} Figures */

/** The storyteller's figures, asked for again whenever the encounter or her choice changes. */
export class Odds {
  /** @type {Figures} */ #figures = { ways: [], waiting: null };
  #question = "";

  /** A figure for another moment is never shown. @param {Table} table @param {string[]} hiders @returns {Figures} */
  of(table, hiders) {
    const question = JSON.stringify([table.now.version, hiders]);
    if (question !== this.#question) {
      this.#question = question;
      this.#figures = { ways: [], waiting: null };
      this.#ask(table, hiders).then((figures) => {
        if (question !== this.#question) return;
        this.#figures = figures;
        redraw();
      });
    }
    return this.#figures;
  }

  /** @param {Table} table @param {string[]} hiders @returns {Promise<Figures>} */
  async #ask({ live, everyone }, hiders) {
    const actors = new URLSearchParams(hiders.map((id) => ["actor", id]));
    const atRisk = everyone.some((c) => c.patrol) && everyone.some((c) => c.hiding);
    const [out, waiting] = await Promise.all([
      hiders.length ? get(`${live.path}/ways?${actors}`).catch(asProblem) : null,
      atRisk ? ask(`${live.path}/preview`, { type: "pass_time" }).catch(asProblem) : null,
    ]);
    return { ways: out?.ways ?? [], waiting: waiting instanceof Problem ? null : waiting };
  }
}
