// Sounds on the map: where they were heard, and a player's choice of where to make one.

import { start } from "../../parts/actions.js";
import { icon } from "../../parts/icons.js";

/** @typedef {{ place: string | null, what: "noise" | "fight" | "alarm", made?: boolean }} Sound */

export const SOUNDS = { noise: "A noise", fight: "Fighting", alarm: "An alarm" };

/** What the party has heard, and the noises that were made, since time last passed. Newest first.
 * @param {Table} table @returns {Sound[]} */
export function recentSounds({ past, live }) {
  /** @type {Values[]} */
  const effects = past ? [] : live.events.flatMap((event) => (event.undone ? [] : event.effects)).reverse();
  const stale = effects.findIndex(({ type }) => ["time_passed", "alarm_ended"].includes(type));
  /** @type {(effect: Values) => Sound[]} */
  const soundOf = ({ type, place = null, at = null, what }) => {
    if (type === "heard") return [{ place, what }];
    return ["noise_made", "noise_happened"].includes(type) ? [{ place: at, what: "noise", made: true }] : [];
  };
  return (stale < 0 ? effects : effects.slice(0, stale)).flatMap(soundOf);
}

/** @param {Table} table @param {Character | undefined} character */
export const offerOfNoise = (table, character) =>
  character && table.offerFor({ type: "make_noise", actor: character.id });

/** Where her stone can land. On her turn in a fight it opens the sheet, which can also end the turn.
 * @param {Table} table @param {Character} character @param {() => void} done
 * @returns {Map<string, import("../mode.js").Way>} */
export function throws(table, character, done) {
  const offer = offerOfNoise(table, character);
  if (!offer) return new Map();
  const way = (/** @type {string} */ at) => {
    const command = { ...offer.command, at };
    const take = () => {
      done();
      return character.actions.includes("end_turn") ? start(table, command, { offer }) : table.play(command);
    };
    return { label: [icon("sound"), "Noise"], spoken: `${offer.label} at ${at}`, tone: "aimed", take };
  };
  return new Map((offer.choices?.at ?? []).map(({ value }) => [value, way(value)]));
}
