// The storyteller's tools for things, locks and secret doors.

import { h } from "../../core/dom.js";
import { dotted, possessive } from "../../core/wording.js";
import { button } from "../../parts/controls.js";
import { compose } from "../../sheets/compose.js";
import { openSheet } from "../../sheets/sheet.js";
import { concealmentFields, lockFields, withoutStrayKey } from "./forms.js";
import { thingEntry, thingsOn } from "./words.js";

/** @param {Table} table @param {{ place: string } | { carrier: string }} spot */
export const addThing = (table, spot) =>
  compose(table, { type: "set_thing", ...spot }, { title: "A new thing", verb: "Add", submit: (it) => table.play(it) });

/** @param {Table} table @param {Thing} thing */
export function changeButton(table, { name, description, notes, goal, bulky, missed, worn }) {
  const command = { type: "set_thing", name, description: description ?? undefined, notes, goal, bulky, missed, worn };
  const others = [{ label: "Remove", submit: () => table.play({ type: "remove_thing", name }) }];
  const change = () => compose(table, command, { title: name, verb: "Save", others, submit: (it) => table.play(it) });
  return button("Change", change, ".quiet.small", { "aria-label": `Change ${name}` });
}

/** What someone carries. With nothing to list, it goes straight to adding. @param {Table} table @param {Character} character */
export function openThingsOn(table, { id, name }) {
  const add = () => addThing(table, { carrier: id });
  if (!thingsOn(table.state, id).length) return add();
  const entry = (/** @type {Thing} */ thing) => thingEntry(table, thing, changeButton(table, thing));
  const body = () => [h("ul.thing-list", thingsOn(table.state, id).map(entry)), h(".row", button("Add a thing", add))];
  return openSheet({ title: `${possessive(name)} things`, body });
}

/** Each says how the link stands, and opens a small sheet. @param {Table} table @param {MapLink} link @param {() => void} close */
export function lockTools(table, link, close) {
  const { schema } = table.forms.commands.link;
  /** @type {(title: string, body: (command: Command) => Child) => () => unknown} */
  const revise = (title, body) => () => {
    close();
    const command = { type: "link", ...link };
    const submit = () => table.play(withoutStrayKey(command));
    return openSheet({ title, body: () => h(".fields.type-here", body(command)), verb: "Save", submit });
  };
  const changeLock = revise("The lock", (command) => lockFields(table, command, schema));
  const changeConcealment = revise("The secret way", (command) => concealmentFields(command, schema));
  return h(
    ".row",
    link.lock && button(dotted([`Lock ${link.lock}`, link.key ?? "no key"]), changeLock, ".small"),
    link.secret &&
      button(link.concealment ? `Concealment ${link.concealment}` : "No concealment", changeConcealment, ".small"),
  );
}
