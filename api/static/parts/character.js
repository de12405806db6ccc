// A character, as every screen draws one.

import { h } from "../core/dom.js";
import { humanize, monogram, signed } from "../core/wording.js";
import { heistTags } from "../map/heist/words.js";
import { moodTag } from "./mood.js";

const UNTIL = { turn: ", until next turn", round: ", this round", fight: ", this fight" };

/** @param {Character} character @param {import("../games/game.js").Maybe} [aura] */
export const token = ({ name, side, hiding, secret, down }, aura) =>
  h(
    "span.token",
    {
      class: [side === "party" && "party", hiding && "hiding", secret && "secret", down && "down", aura],
      "aria-hidden": true,
    },
    monogram(name),
  );

/** What a condition changes. @param {string} purpose */
export const purposeName = (purpose) => (purpose === "all" ? "Every roll" : humanize(purpose));

/** @param {NonNullable<Character["conditions"]>} conditions */
export const conditionTags = (conditions) =>
  conditions.map(({ label, purpose, amount, until }) =>
    h(
      "span.tag",
      purpose && amount ? `${label}: ${purposeName(purpose)} ${signed(amount)}` : label,
      until && UNTIL[until],
    ),
  );

/** @param {Table} table @param {Character} character */
export const stateTags = ({ game, state }, character) => [
  moodTag(character),
  character.down && !game.stance(character).fallen && h("span.tag.strong", "Knocked out"),
  game.tags(character, state).map((tag) => tag && h("span.tag.strong", tag)),
  conditionTags(character.conditions ?? []),
];

/** @param {Table} table @param {Character} character */
export const isUp = ({ state }, { id }) => state.acting.includes(id) || state.next?.actor === id;

/** @param {Table} table @param {Character} character @param {{ chosen?: string, choose?: (id: string) => void }} choosing */
export function characterCard(table, character, { chosen, choose }) {
  const { id, name, side, hiding, stealth, secret, met } = character;
  const up = isUp(table, character);
  const tags = [
    up && h("span.unseen-text", "To act"),
    hiding && h("span.tag.hiding", stealth === undefined ? "Hiding" : `Stealth ${stealth}`),
    secret ? h("span.tag.secret", "Secret") : met === false && h("span.tag.secret", "Unmet"),
    met === undefined && !character.in_sight && h("span.tag", "Last seen here"),
    !["party", "foes"].includes(side) && h("span.tag", side),
    stateTags(table, character),
    heistTags(table, character),
  ];
  const face = [
    token(character, table.game.aura(character)),
    h(
      "span.about",
      h("span.name", name),
      table.game.health(character),
      table.game.reserves(character),
      h("span.tags", tags),
    ),
  ];
  const attributes = { key: id, class: [up && "up"] };
  if (!choose) return h(".character", attributes, face);
  return h(
    "button.character",
    { ...attributes, type: "button", "aria-pressed": chosen === id, onclick: () => choose(id) },
    face,
  );
}
