// Buttons that play what the server offers.
import { h, partsOf } from "../core/dom.js";
import { asProblem, Problem } from "../core/server.js";
import { actorsOf } from "../core/table.js";
import { notesButton } from "../roster/notes.js";
import { compose } from "../sheets/compose.js";
import { confirm, openMenu } from "../sheets/sheet.js";
import { button, writeButton } from "./controls.js";

/** Opens the sheet for a command. @param {Table} table @param {Command} command @param {{ offer?: Offer, forced?: boolean }} options */
export const start = (table, command, options = {}) =>
  compose(table, command, { ...options, submit: (finished) => table.play(finished, options.offer?.label) });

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

/** An offer to start a fight is for where she stands, so that it draws in no one from another room.
 * @param {Offer} offer @param {Character | undefined} character @returns {Offer} */
export const fightingAt = (offer, character) =>
  character?.place && ["join_battle", "start_combat"].includes(offer.command.type)
    ? { ...offer, command: { ...offer.command, place: character.place } }
    : offer;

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
    () => take(table, fightingAt(offer, table.character(offer.command.actor))),
    "",
    {
      key,
      class: [offer.likely && "primary"],
    },
  );
}

/** The first few offers, the rest, and ending the turn, which keeps its own place. @param {Character} character @param {number} room */
export function sortOffers(character, room) {
  const offers = character.offers ?? [];
  const endTurn = offers.find((offer) => offer.command.type === "end_turn");
  const others = offers.filter((offer) => offer !== endTurn);
  return { first: others.slice(0, room), rest: others.slice(room), endTurn };
}

/** @param {Table} table @param {Character} character @param {Offer[]} offers
 * @param {(item: typeof button) => Child} [extra] It goes last, with the offers that have no group. */
export function moreButton(table, character, offers, extra) {
  const groups = [...new Set(offers.flatMap(({ group }) => group ?? []))];
  const menu = (/** @type {typeof button} */ item) => {
    const buttons = (/** @type {string | undefined} */ group) =>
      offers.filter((offer) => offer.group === group).map((offer) => offerButton(table, offer, item));
    const others = partsOf([buttons(undefined), extra?.(item)]);
    return h(
      ".menu",
      groups.map((group) => [h("h3", group), buttons(group)]),
      groups.length > 0 && others.length > 0 && h("h3", "Other"),
      others,
    );
  };
  return button("More…", () => openMenu(character.name, menu));
}

/** @param {Table} table @param {Character} character */
function override(table, { id, name, place, side }) {
  const commands = Object.entries(table.forms.commands).filter(([, form]) => form.sender === "character");
  const enemies = table.everyone.filter((other) => other.side !== side);
  const target = (enemies.find((enemy) => enemy.place === place) ?? enemies[0])?.id;
  openMenu(`${name}: override`, (item) => [
    h("p", "Give a reason, and this character can act out of turn, act again, or do what the rules would bar."),
    h(
      ".menu",
      commands.map(([type, { label, schema }]) => {
        const command = { type, actor: id, ...(schema.required?.includes("target") && { target }) };
        return item(label, () => start(table, command, { forced: true }));
      }),
    ),
  ]);
}

/** @param {Table} table @param {Character} character */
export function storytellerTools(table, character) {
  const { id: actor, name } = character;
  const remove = () => table.play({ type: "remove_character", actor });

  return [
    table.has("adjust") && button("Adjust", () => start(table, { type: "adjust", actor }), ".quiet"),
    table.has("set_conditions") &&
      button("Conditions", () => start(table, { type: "set_conditions", actor }), ".quiet"),
    notesButton(table, character),
    button("Override", () => override(table, character), ".quiet"),
    button("Remove", () => confirm(`Remove ${name}?`, "Undo brings them back.", "Remove", remove), ".quiet"),
  ];
}
