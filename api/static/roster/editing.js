// The form for one of the roster's characters.

import { asProblem, get, Problem } from "../core/connection/server.js";
import { write } from "../core/connection/writes.js";
import { h } from "../core/dom.js";
import { named, nameField, readTraits, sideField, traitFields } from "../sheets/controls/fields.js";
import { setter } from "../sheets/controls/inputs.js";
import { openSheet } from "../sheets/sheet.js";
import { notesField } from "./notes.js";
import { fieldName, spelt, takeInNewer } from "./values.js";

/** @typedef {import("./values.js").Entry} Entry */

/** @param {App} app @param {string} ruleset @param {string} path The roster's. @param {Entry & { id?: string }} entry
 * @param {{ note: View, saved: (before: Values, after: Values) => unknown }} [player] A player edits only the traits. */
export function editEntry({ rulesets, games, reload }, ruleset, path, { id: stored, ...entry }, player) {
  const schema = rulesets[ruleset].traits;
  const values = structuredClone(entry);
  let [id, was] = [stored, entry];

  /** Someone saved first. What was typed here stays, and a second Save keeps both edits. */
  async function catchUp() {
    /** @type {Schemas["RosterView"]} */
    const { characters } = await get(path);
    const found = characters.find((each) => each.id === id);
    reload();
    if (!found && player) return `Nothing was saved: ${was.name} is no longer in the party's roster.`;
    if (!found) {
      id = undefined;
      return `Nothing was saved: someone has removed ${was.name}. Save again to bring them back.`;
    }
    const { id: _, ...theirs } = found;
    const changes = takeInNewer(values, was, theirs).map(
      ({ field, now, clash }) =>
        `${fieldName(field)}: now ${spelt(now).slice(0, 200)}${clash ? ", which yours will replace" : ""}.`,
    );
    was = theirs;
    return `Nothing was saved: someone has changed ${was.name} meanwhile. ${changes.join(" ")} Save again to add your edits.`;
  }

  async function submit() {
    const traits = await readTraits(ruleset, schema, values.traits, "traits.");
    const body = player ? { traits, was } : { ...values, traits, notes: values.notes ?? null, ...(id && { was }) };
    const target = id ? { method: "PATCH", path: `${path}/${encodeURIComponent(id)}` } : { method: "POST", path };
    try {
      const { id: _, ...saved } = await write({ label: `Save ${values.name}`, ...target, body });
      was = saved;
    } catch (error) {
      const overtaken = id && ["edited_meanwhile", "not_found"].includes(asProblem(error).details.code ?? "");
      throw overtaken ? new Problem({ detail: await catchUp() }) : error;
    }
    await player?.saved(entry.traits, was.traits);
    await reload();
  }

  const body = () =>
    h(
      ".fields",
      player ? player.note() : [nameField(values), named("side", sideField(values.side, setter(values, "side")))],
      traitFields(schema, values.traits, games[ruleset]),
      !player && notesField(values),
    );
  openSheet({ title: id ? `Edit ${entry.name}` : "Add to the roster", body, verb: "Save", submit, tall: true });
}
