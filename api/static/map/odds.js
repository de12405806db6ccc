// The chances that the storyteller's map shows: of each way out, and of staying hidden while time passes.

import { redraw } from "../core/draw.js";
import { asProblem, get, Problem } from "../core/server.js";
import { Habits, habitsOf, usuallyAsks } from "../sheets/habits.js";
import { askingOnce } from "../sheets/planner.js";
import { inputsFor, plan, rowsOf } from "../sheets/roll-plan.js";

/** @typedef {Schemas["WayOut"] & { withMagic?: boolean }} WayOdds */
/** @typedef {{ ways: WayOdds[], waiting: Forecast | null }} Figures */

/** The chance with which the way's sheet will open, as that fills in remembered magic.
 * @param {Table} table @param {WayOdds} way @returns {Promise<WayOdds>} */
async function withUsualMagic(table, way) {
  const command = /** @type {Command} */ (way.command);
  const preview = askingOnce((rolls) => table.ask("preview", { ...command, rolls }));
  const plain = await preview({});
  if (plain instanceof Problem) return { ...way, chance: null };
  /** @type {import("../sheets/roll-plan.js").Inputs} */
  const inputs = {};
  new Habits(table, inputs).recallForActors(command, rowsOf(plain), usuallyAsks(table, command) ? plain.asks : []);
  const { forecast, rows } = await plan(preview, inputs);
  return { ...way, chance: forecast?.chance ?? null, withMagic: Object.keys(inputsFor(inputs, rows)).length > 0 };
}

/** @param {Table} table @param {string[]} hiders @param {AbortSignal} outdated @returns {Promise<WayOdds[]>} */
async function oddsOfWays(table, hiders, outdated) {
  if (!hiders.length) return [];
  const answer = await get(`${table.live.path}/ways`, { actor: hiders }).catch(asProblem);
  /** @type {WayOdds[]} */
  const ways = answer.ways ?? [];
  if (!habitsOf(table, hiders).length) return ways;
  // One at a time, which leaves the browser's other connections for play.
  for (const [n, way] of ways.entries()) if (!outdated.aborted) ways[n] = await withUsualMagic(table, way);
  return ways;
}

/** @param {Table} table @returns {Promise<Forecast | null>} */
async function oddsOfWaiting(table) {
  const atRisk = table.everyone.some((c) => c.patrol) && table.everyone.some((c) => c.hiding);
  const forecast = atRisk ? await table.ask("preview", { type: "pass_time" }).catch(asProblem) : null;
  return forecast instanceof Problem ? null : forecast;
}

/** They are asked for again whenever the encounter, her choice or what is remembered changes. */
export class Odds {
  /** @type {Figures} */ #figures = { ways: [], waiting: null };
  #question = "";
  #asking = new AbortController();

  /** A figure for another moment is never shown. @param {Table} table @param {string[]} hiders @returns {Figures} */
  of(table, hiders) {
    const asks = usuallyAsks(table, { type: "sneak", actors: hiders });
    const question = JSON.stringify([table.now.version, hiders, habitsOf(table, hiders), asks]);
    if (question !== this.#question) {
      this.#question = question;
      this.#figures = { ways: [], waiting: null };
      this.#ask(table, hiders);
    }
    return this.#figures;
  }

  /** @param {Table} table @param {string[]} hiders */
  async #ask(table, hiders) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const [ways, waiting] = await Promise.all([oddsOfWays(table, hiders, signal), oddsOfWaiting(table)]);
    if (signal.aborted) return;
    this.#figures = { ways, waiting };
    redraw();
  }
}
