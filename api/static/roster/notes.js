// The storyteller's notes on a character.

import { Problem } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { named } from "../sheets/controls/fields.js";
import { labelled, setter, textBox } from "../sheets/controls/inputs.js";
import { openSheet } from "../sheets/sheet.js";

/** @param {Values} values */
export function notesField(values, rows = 4) {
  const box = textBox(values.notes ?? undefined, setter(values, "notes"), { rows }, "textarea");
  return named("notes", labelled("Notes", box, "Only the storyteller sees these."));
}

/** @param {Table} table @param {Character} character */
function editNotes(table, { id, name, notes }) {
  const values = { notes };
  let known = notes;
  async function submit() {
    const now = table.character(id)?.notes;
    if (now !== known) {
      known = now;
      const theirs = now ? `They now say: ${now.slice(0, 500)}` : "They are now empty.";
      throw new Problem({ detail: `Someone has changed these notes. Save again to replace them. ${theirs}` });
    }
    if (values.notes !== now) await table.play({ type: "set_notes", actor: id, notes: values.notes });
  }
  openSheet({ title: `Notes on ${name}`, body: () => h(".fields", notesField(values, 12)), verb: "Save", submit });
}

/** They stay behind a tap, as players may be able to see the storyteller's screen.
 * @param {Table} table @param {Character} character */
export const notesButton = (table, character) =>
  table.has("set_notes") &&
  button(icon("notes"), () => editNotes(table, character), ".quiet", {
    "aria-label": "Notes",
    class: [character.notes && "has-notes"],
    title: character.notes ? "Read or change the notes" : "Write notes",
  });
