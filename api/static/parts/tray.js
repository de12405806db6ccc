// The storyteller's tray: what the chosen character can do. It keeps one place and size, whoever is chosen.

import { h } from "../core/dom.js";
import { dottedWhole, possessive } from "../core/wording.js";
import { heistTags } from "../map/heist/words.js";
import { moreButton, offerButton, sortOffers } from "./actions.js";
import { stateTags, token } from "./character.js";
import { seldomTools, storytellerTools } from "./storyteller-tools.js";

const ROOM = 5;

/** @param {Table} table @param {Character | undefined} character
 * @param {boolean} cardless A map has taken the place of the cards, which show health and state. */
export function tray(table, character, cardless) {
  if (!character)
    return h("section.card.tray.empty", { tabindex: -1 }, h("p.muted", "Choose a character to see what they can do."));
  const { first, rest, endTurn } = sortOffers(character, ROOM);
  return h(
    "section.card.tray",
    { role: "group", "aria-label": `${possessive(character.name)} actions`, tabindex: -1 },
    h(
      ".who",
      token(character, table.game.aura(character)),
      h(
        ".grow",
        h(
          ".standing",
          h("b", character.name),
          cardless && [table.game.health(character), stateTags(table, character), heistTags(table, character)],
        ),
        h("small", dottedWhole(table.game.figures(character))),
      ),
      h(".tools", storytellerTools(table, character)),
    ),
    h(
      ".offers",
      first.map((offer) => offerButton(table, offer)),
      moreButton(table, character, rest, (item) => seldomTools(table, character, item)),
      !character.offers?.length && h("p.muted", "Nothing to do just now."),
      h(".spacer"),
      endTurn && offerButton(table, endTurn),
    ),
  );
}
