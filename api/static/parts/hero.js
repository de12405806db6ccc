// The top of a player's page: whose turn it is, and how my character stands.

import { h } from "../core/dom.js";
import { possessive } from "../core/wording.js";
import { recentSounds, SOUNDS } from "../map/guards/noises.js";
import { carrying } from "../map/heist/on-the-phone.js";
import { isUp, stateTags, token } from "./character.js";
import { icon } from "./icons.js";
import { whoSees } from "./sight.js";
import { alertnessGauge } from "./track.js";

/** @param {Table} table @param {Character | undefined} character */
export function turnBanner(table, character) {
  const { state, game } = table;
  const mine = character && isUp(table, character);
  const down = character?.knocked_out && state.status !== "ended";
  const next = down ? `${character.name} is knocked out.` : (state.next?.text ?? "");
  const plain = next === `${possessive(character?.name ?? "")} turn.`;
  return h(
    "section.turn",
    { class: [mine && "mine"], "aria-live": "polite" },
    h("h1", mine ? "Your turn." : next || "Nothing has begun."),
    h("p", game.heading(state), mine && !plain && ` · ${next}`),
  );
}

/** The last thing that the party heard and did not see, from a place other than hers.
 * @param {Table} table @param {Character} character */
function lastHeard(table, character) {
  const sound = recentSounds(table).find(({ made, place }) => !made && place !== character.place);
  return sound && h("p.heard", icon("sound"), h("span", `${SOUNDS[sound.what]}, from ${sound.place ?? "somewhere"}.`));
}

/** @param {Table} table @param {Character} character */
export function heroCard(table, character) {
  const { game, state } = table;
  const vital = (/** @type {[string, Child]} */ [name, value]) =>
    h("div", { key: name }, h("dt", name), h("dd", value ?? "–"));
  return h(
    "section.card.hero",
    { "aria-label": character.name },
    h(
      ".who",
      token(character, game.aura(character)),
      h(".grow", h("h2", character.name), h("small", `at ${character.place}`)),
      h("dl.vitals", game.vitals(character).map(vital)),
    ),
    whoSees(table, character),
    lastHeard(table, character),
    carrying(table, character),
    game.health(character),
    game.reserves(character),
    alertnessGauge(state),
    h("span.tags", stateTags(table, character)),
  );
}
