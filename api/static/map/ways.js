// The ways out of a character's place, as the server offers them.

import { h } from "../core/dom.js";
import { asActors } from "../core/table.js";
import { percent } from "../core/wording.js";
import { needsSheet, start } from "../parts/actions.js";
import { icon } from "../parts/icons.js";

/** @typedef {import("./mode.js").Way} Way */

let moving = false;

/** The storyteller's move needs no sheet, unless someone would roll. @param {Table} table @param {Command} command */
async function moveOrAsk(table, command) {
  if (moving) return; // The second half of a double tap.
  moving = true;
  try {
    await ((await needsSheet(table, command)) ? start(table, command) : table.play(command));
  } finally {
    moving = false;
  }
}

/** A hider sneaks, and anyone else walks. @param {Table} table @param {Character} character */
export const offerToLeave = (table, { id, hiding }) => table.offerFor({ type: hiding ? "sneak" : "move", actor: id });

/** @param {Character[]} movers */
const actorsFor = (movers) => asActors(movers.map(({ id }) => id));

/** Anywhere, whatever the links say. @param {Table} table @param {Character[]} movers @param {string} to */
export const moveFreely = (table, movers, to) =>
  moveOrAsk(table, { type: "move", ...actorsFor(movers), to, ...(table.now.map.links.length > 0 && { free: true }) });

/** @param {Table} table @param {Character[]} movers The first leads. @param {import("./odds.js").WayOdds[]} odds @returns {Map<string, Way>} */
export function waysOut(table, movers, odds = []) {
  const offer = offerToLeave(table, movers[0]);
  if (!offer) return new Map();
  const way = (/** @type {Choice} */ { value: to }) => {
    const { type } = offer.command;
    const command = { type, ...actorsFor(movers), to };
    const { chance, withMagic } = odds.find((each) => each.to === to) ?? {};
    const take = () =>
      type === "move" && table.storyteller ? moveOrAsk(table, command) : start(table, command, { offer });
    const spoken = `${offer.label} to ${to}`;
    if (chance == null) return { label: offer.label, spoken, take };
    const tone = chance >= 0.7 ? "safe" : chance >= 0.4 ? "risky" : "rash";
    const label = [h("b", percent(chance)), withMagic && icon("spark")];
    return {
      label,
      spoken: `${spoken}: ${percent(chance)} ${type === "move" ? "unchallenged" : "unseen"}${withMagic ? ", with the usual magic" : ""}`,
      tone,
      take,
    };
  };
  return new Map((offer.choices?.to ?? []).map((choice) => [choice.value, way(choice)]));
}
