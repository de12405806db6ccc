// What a player's character carries.

import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { chooseAmong, offersForSomeone, offersForThing } from "./reach.js";
import { bodiesOn, thingFacts, thingIcon, thingsOn } from "./words.js";

/** A tap on one offers to give it, drop it or put it out of sight. @param {Table} table @param {Character} character */
export function carrying(table, character) {
  const { state } = table;
  const body = (/** @type {Character} */ { id, name }) => {
    const choose = () => chooseAmong(table, name, offersForSomeone(table, character, id));
    return button([icon("person"), name], choose, ".small", { key: `body ${id}` });
  };
  const thing = (/** @type {Thing} */ it) => {
    const choose = () => chooseAmong(table, it.name, offersForThing(character, it.name), thingFacts(it));
    return button([thingIcon(state, it), it.name], choose, ".small", { key: it.name });
  };
  const load = [...bodiesOn(state, character.id).map(body), ...thingsOn(state, character.id).map(thing)];
  return (
    load.length > 0 && h(".row.carrying", { role: "group", "aria-label": "Carrying" }, h("small", "Carrying"), load)
  );
}
