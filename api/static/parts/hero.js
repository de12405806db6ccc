// The top of a phone: whose turn it is, and how my character stands.

import { h } from "../core/dom.js";
import { listed } from "../core/wording.js";
import { recentSounds, SOUNDS } from "../map/guards/noises.js";
import { isUp, stateTags, token } from "./character.js";
import { icon } from "./icons.js";
import { alertnessGauge } from "./track.js";

const MOST_NAMES = 4;

/** @param {Table} table @param {Character | undefined} character */
export function turnBanner(table, character) {
  const { state, game } = table;
  const mine = character && isUp(table, character);
  const next = state.next?.text ?? "";
  const plain = next === `${character?.name}'s turn.`;
  return h(
    "section.turn",
    { class: [mine && "mine"], "aria-live": "polite" },
    h("h1", mine ? "Your turn." : next || "Nothing has begun."),
    h("p", game.heading(state), mine && !plain && ` · ${next}`),
  );
}

/** The last thing that the party heard and did not see. @param {Table} table */
function lastHeard(table) {
  const sound = recentSounds(table).find(({ made }) => !made);
  return sound && h("p.heard", icon("sound"), h("span", `${SOUNDS[sound.what]}, from ${sound.place ?? "somewhere"}.`));
}

/** @param {Table} table @param {Character} character */
function whoSeesMe(table, { sight = {}, hiding }) {
  const those = (/** @type {boolean} */ seeing) => {
    const names = Object.keys(sight)
      .filter((id) => sight[id] === seeing)
      .map(table.nameOf);
    const rest = names.length - MOST_NAMES + 1;
    return listed(rest > 1 ? [...names.slice(0, MOST_NAMES - 1), `${rest} others`] : names);
  };
  const [seenBy, hiddenFrom] = [those(true), those(false)];
  return h(
    ".who-sees",
    seenBy && h("p.seen", icon("eye"), h("span", `Seen by ${seenBy}.`)),
    hiddenFrom && h("p.hidden", icon("closedEye"), h("span", `Hidden from ${hiddenFrom}.`)),
    !seenBy &&
      !hiddenFrom &&
      h(
        "p",
        { class: [hiding && "hidden"] },
        icon(hiding ? "closedEye" : "eye"),
        h("span", hiding ? "Hidden, with no foe in sight." : "In plain view, with no foe in sight."),
      ),
  );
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
    whoSeesMe(table, character),
    lastHeard(table),
    game.health(character),
    game.reserves(character),
    alertnessGauge(state),
    h("span.tags", stateTags(table, character)),
  );
}
