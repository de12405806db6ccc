// Buttons that play what the server offers.

import { asProblem, Problem } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { actorsOf } from "../core/table.js";
import { withUsualSecrecy } from "../map/heist/fields.js";
import { compose } from "../sheets/compose.js";
import { openMenu } from "../sheets/sheet.js";
import { button, writeButton } from "./controls.js";

/** Opens the sheet for a command. @param {Table} table @param {Command} command @param {{ offer?: Offer, forced?: boolean }} options */
export const start = (table, command, options = {}) =>
  compose(table, withUsualSecrecy(table, command), {
    ...options,
    submit: (finished) => table.play(finished, options.offer?.label),
  });

/** Whether someone would roll for it, or it would be refused. @param {Table} table @param {Command} command */
export async function needsSheet(table, command) {
  const forecast = await table.ask("preview", command).catch(asProblem);
  return forecast instanceof Problem || forecast.rolls.length > 0;
}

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

/** An offer to start a fight is for where she stands, so that it draws in no one from another room. If everyone there
 * is in the fight already, it can only be meant for another room.
 * @param {Table} table @param {Offer} offer @param {Character | undefined} character @returns {Offer} */
export function fightingAt(table, offer, character) {
  const place = ["join_battle", "start_combat"].includes(offer.command.type) && character?.place;
  const anyToJoin =
    place && table.everyone.some((c) => c.place === place && !c.down && !table.game.fighting(c, table.state));
  return anyToJoin ? { ...offer, command: { ...offer.command, place } } : offer;
}

/** @param {Table} table @param {Offer} offer */
async function take(table, offer) {
  const movesTheSceneOn = !actorsOf(offer.command).length;
  if (!offer.instant || (movesTheSceneOn && (await needsSheet(table, offer.command))))
    return start(table, offer.command, { offer });
  try {
    await table.play(offer.command, offer.label);
  } catch (error) {
    // The sheet asks for what is missing.
    if (asProblem(error).details.code !== "missing_trait") throw error;
    await start(table, offer.command, { offer });
  }
}

/** @param {Table} table @param {Offer} offer @param {typeof button} [make] */
export function offerButton(table, offer, make = offer.instant ? writeButton : button) {
  const key = `${offer.command.actor} ${offer.label}`;
  return make(
    [offer.label, offer.cost && h("i.cost", offer.cost)],
    () => take(table, fightingAt(table, offer, table.character(offer.command.actor))),
    "",
    {
      key,
      class: [offer.likely && "primary"],
    },
  );
}

/** The first few that the server calls handy, the rest, and ending the turn, which keeps its own place.
 * @param {Character} character @param {number} room */
export function sortOffers({ offers = [] }, room) {
  const endTurn = offers.find((offer) => offer.ends_turn);
  const others = offers.filter((offer) => offer !== endTurn);
  const first = others.filter((offer) => offer.handy).slice(0, room);
  return { first, rest: others.filter((offer) => !first.includes(offer)), endTurn };
}

/** @param {Table} table @param {Character} character @param {Offer[]} offers
 * @param {(item: typeof button) => Child} [extra] It goes last. */
export function moreButton(table, character, offers, extra) {
  const groups = [...new Set(offers.flatMap(({ group }) => group ?? []))];
  const menu = (/** @type {typeof button} */ item) => {
    const buttons = (/** @type {string | undefined} */ group) =>
      offers.filter((offer) => offer.group === group).map((offer) => offerButton(table, offer, item));
    const others = buttons(undefined);
    return h(
      ".menu",
      groups.map((group) => [h("h3", group), buttons(group)]),
      groups.length > 0 && others.length > 0 && h("h3", "Other"),
      others,
      extra?.(item),
    );
  };
  return button("More…", () => openMenu(character.name, menu));
}
