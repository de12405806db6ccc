// The top of the storyteller's screen: what comes next, and the commands that are no one character's.

import { h } from "../core/dom.js";
import { fightingAt, offerButton, start } from "./actions.js";
import { button } from "./controls.js";
import { alertnessGauge, order } from "./track.js";

/** @param {Table} table @param {boolean} open Whether the scene can be played from here.
 * @param {Character | undefined} chosen @param {Child} more */
export function sceneCard(table, open, chosen, more) {
  const { state, game } = table;
  const offers = state.offers ?? [];
  const add = () => start(table, { type: "add_character" });
  return h(
    "section.card.track",
    { "aria-label": "The scene", tabindex: -1 },
    h(
      ".row",
      h(".next.grow", h("h2", game.heading(state)), h("p", { "aria-live": "polite" }, state.next?.text)),
      open &&
        h(
          ".row.scene-buttons",
          offers.map((offer) => offerButton(table, fightingAt(table, offer, chosen))),
          button("Add a character", add, "", { class: [!table.everyone.length && "primary"] }),
          button("Note", () => start(table, { type: "note" })),
          more,
        ),
    ),
    h(".row", order(table), alertnessGauge(state)),
    state.next?.warning && h("p.warning", state.next.warning),
  );
}
