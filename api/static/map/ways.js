// The ways out of a character's place, as the server offers them, and their odds.
import { h } from "../core/dom.js";
import { redraw } from "../core/draw.js";
import { ask, asProblem, get, Problem } from "../core/server.js";
import { percent } from "../core/words.js";
import { start } from "../parts/actions.js";

/** @typedef {import("./view.js").Way} Way */
/** @typedef {{ ways: Schemas["WayOut"][], waiting: Forecast | null }} Figures */

/** @param {Character} character @param {string} type */
export const offerOf = (character, type) => character.offers?.find(({ command }) => command.type === type);

/** @param {string[]} ids */
export const who = (ids) => (ids.length > 1 ? { actors: ids } : { actor: ids[0] });

/** Plays it with the server's dice. If it is refused, its sheet says why and offers what would help.
 * @param {Table} table @param {Command} command */
export async function playAtOnce(table, command) {
  try {
    await table.play(command);
  } catch (error) {
    if (asProblem(error).details.status !== 409) throw error;
    await start(table, command);
  }
}

let moving = false;

/** The storyteller's move needs no sheet, unless someone would roll. @param {Table} table @param {Command} command */
export async function moveOrAsk(table, command) {
  if (moving) return; // The second half of a double tap.
  moving = true;
  try {
    const forecast = await ask(`${table.live.path}/preview`, command).catch(asProblem);
    await (forecast instanceof Problem || forecast.rolls.length ? start(table, command) : table.play(command));
  } finally {
    moving = false;
  }
}

/**
 * A hider sneaks, and anyone else walks.
 * @param {Table} table @param {Character} character @param {string[]} companions @param {Schemas["WayOut"][]} odds
 * @returns {Map<string, Way>}
 */
export function waysOut(table, character, companions = [], odds = []) {
  const offer = offerOf(character, character.hiding ? "sneak" : "move");
  const way = (/** @type {Choice} */ { value: to }) => {
    const { type } = /** @type {Offer} */ (offer).command;
    const command = { type, ...who([character.id, ...companions]), to };
    const chance = odds.find((each) => each.to === to)?.chance;
    const take = () =>
      type === "move" && table.storyteller ? moveOrAsk(table, command) : start(table, command, { offer });
    const spoken = `${offer?.label} to ${to}`;
    if (chance == null) return { label: offer?.label, spoken, take };
    const tone = chance >= 0.7 ? "safe" : chance >= 0.4 ? "risky" : "rash";
    return { label: h("b", percent(chance)), spoken: `${spoken}: ${percent(chance)} unseen`, tone, take };
  };
  return new Map((offer?.choices?.to ?? []).map((choice) => [choice.value, way(choice)]));
}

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
