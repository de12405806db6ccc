// The places, who is in them, and who sees whom.

import { h } from "../core/dom.js";
import { stepWords } from "../map/guards/guard-words.js";
import { thingList } from "../map/heist/in-popovers.js";
import { changeButton } from "../map/heist/laying-out.js";
import { thingsAt } from "../map/heist/words.js";
import { start } from "./actions.js";
import { characterCard, conditionTags } from "./character.js";
import { button, scroller } from "./controls.js";
import { icon } from "./icons.js";
import { sightLines } from "./sight.js";

/** @typedef {{ chosen?: string, choose?: (id: string) => void, unscrolled?: boolean }} Choosing
 * With `choose`, the storyteller can act. `unscrolled` is for a screen that nobody can scroll. */

/** @param {Table} table @param {string} label @param {Character[]} here */
function sightGrid(table, label, here) {
  const rows = here.filter(({ sight = {} }) => Object.keys(sight).length);
  const columns = table.everyone.filter(({ id }) => rows.some(({ sight = {} }) => Object.hasOwn(sight, id)));
  if (!rows.length) return null;
  const cell = (/** @type {Character} */ { sight = {}, disguise }, /** @type {Character} */ { id }) => {
    if (!Object.hasOwn(sight, id)) return h("td", { key: id });
    if (sight[id] && disguise?.fooled.includes(id))
      return h("td.hidden", { key: id }, h("span", icon("mask"), "fooled"));
    const how = sight[id] ? "seen" : "hidden";
    return h("td", { key: id, class: [how] }, h("span", icon(sight[id] ? "eye" : "closedEye"), how));
  };
  const head = h(
    "tr",
    h("th", { scope: "col" }, "Seen by"),
    columns.map(({ id, name }) => h("th", { key: id, scope: "col" }, name)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      { key: row.id },
      h("th", { scope: "row" }, row.name),
      columns.map((column) => cell(row, column)),
    ),
  );
  return scroller(label, h("table.sight", h("thead", head), h("tbody", body)));
}

/** One grid of who sees whom in every place, to stand beside a map. @param {Table} table */
export function seenBy(table) {
  const grid = sightGrid(table, "Who sees whom", table.everyone);
  return grid && h(".card.seen-by", grid);
}

/** @param {Table} table @param {string} place @param {Character[]} here @param {Choosing} choosing */
function placeCard(table, place, here, choosing) {
  const edit = () => start(table, { type: "set_conditions", place });
  const editable = choosing.choose && table.has("set_conditions");
  return h(
    "section.card.place",
    { key: place, "aria-label": place, class: [new Set(here.map((c) => c.side)).size > 1 && "contested"] },
    h(
      ".row",
      h("h2", place),
      h("span.tags.grow", conditionTags(table.conditionsAt(place))),
      editable && button("Conditions", edit, ".quiet.small", { "aria-label": `Conditions at ${place}` }),
    ),
    here.length > 0 &&
      h(
        ".characters",
        here.map((character) => characterCard(table, character, choosing)),
      ),
    thingList(table, undefined, place, () => {}, choosing.choose && ((thing) => changeButton(table, thing))),
    here.map(
      (walker) =>
        walker.step && h("small.step", { key: walker.id }, `Next: ${walker.name} ${stepWords(table, walker)}.`),
    ),
    choosing.unscrolled ? sightLines(table, here) : sightGrid(table, `Who sees whom at ${place}`, here),
  );
}

/** @param {Table} table @param {Choosing} choosing */
export function board(table, choosing = {}) {
  const { everyone } = table;
  const places = table.state.places.map((place) => ({ place, here: everyone.filter((c) => c.place === place) }));
  const inUse = places.filter(
    ({ place, here }) => here.length || table.conditionsAt(place).length || thingsAt(table.state, place).length,
  );
  // The reader's own hero comes first, and then where sides meet, so that they are in view.
  const own = (/** @type {Character[]} */ here) => Number(here.some((c) => table.me.characters?.includes(c.id)));
  const sides = (/** @type {Character[]} */ here) => Math.min(2, new Set(here.map((c) => c.side)).size);
  inUse.sort((a, b) => own(b.here) - own(a.here) || sides(b.here) - sides(a.here));
  return h(
    ".places",
    inUse.map(({ place, here }) => placeCard(table, place, here, choosing)),
  );
}
