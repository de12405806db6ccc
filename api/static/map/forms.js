// The sheets for the map's commands, which also serve to amend one or to put one in a cue.
import { h } from "../core/dom.js";
import { Problem } from "../core/server.js";
import { button } from "../parts/controls.js";
import { fields, named } from "../sheets/fields.js";
import { fieldset, menuBox, namedOptions, plainOptions, several } from "../sheets/inputs.js";
import { cueForm } from "./cue-form.js";

/** @typedef {import("../sheets/compose.js").OwnForm} OwnForm */

/** @param {Table} table @param {string[]} [more] */
export const placeOptions = (table, more = []) => plainOptions([...table.state.places, ...more].sort());

/** @param {Table} table @param {Command} command @param {Schema} schema @returns {OwnForm} */
function link(table, command, schema) {
  const end = (/** @type {string} */ label, /** @type {number} */ n) =>
    menuBox(label, placeOptions(table, command.between), command.between[n], (place) => {
      command.between[n] = place;
    });
  const body = () => [
    command.type === "unlink"
      ? named("between", [end("From", 0), end("To", 1)])
      : h("p.wide", `Between ${command.between.join(" and ")}.`),
    fields(schema, command, { except: ["type", "between", "rolls", "override"] }),
  ];
  return { body, finish: () => command };
}

/** @param {Table} _ @param {Command} command @param {Schema} schema @returns {OwnForm} */
function place(_, command, schema) {
  const values = { ...command, rename: command.rename ?? command.name };
  // A box that has been emptied is sent as null, as what is left out stays as it was.
  const emptied = Object.fromEntries(
    ["description", "notes"].filter((name) => name in command).map((name) => [name, null]),
  );
  const renaming = {
    ...schema,
    required: ["rename"],
    properties: { rename: { ...schema.properties?.rename, title: "Name" } },
  };
  const body = () => [fields(renaming, values), fields(schema, values, { only: ["description", "notes", "known"] })];
  return { body, finish: () => ({ ...emptied, ...values }) };
}

/** @param {Table} table @param {Command} command @returns {OwnForm} */
function patrol(table, command) {
  /** @type {string[]} */
  const route = command.route ?? [];
  const walkers = table.everyone.filter(({ id, side }) => side !== "party" || command.actors?.includes(id));
  const choose = (/** @type {string[]} */ ids) => {
    command.actors = ids;
  };
  const stop = (/** @type {{ value: string }} */ { value }) => button(value, () => route.push(value), ".small");
  const body = () => [
    named("actors", several("Who", namedOptions(walkers), command.actors ?? [], choose)),
    fieldset(
      "Stops, in order",
      h(
        ".stack",
        h(
          ".row",
          h("span.grow", route.join(" → ") || "None, which ends the patrol."),
          route.length > 0 && button("Take back", () => route.pop(), ".quiet"),
        ),
        h(".row", placeOptions(table).map(stop)),
      ),
    ),
  ];
  function finish() {
    if (!command.actors?.length) throw new Problem({ detail: "Choose who patrols.", field: "actors" });
    return { ...command, route };
  }
  return { body, finish };
}

/** @type {Record<string, (table: Table, command: Command, schema: Schema) => OwnForm>} */
const FORMS = { link, unlink: link, set_place: place, set_patrol: patrol, set_cue: (...given) => cueForm(...given) };

/** @param {Table} table @param {Command} command */
export const mapForm = (table, command) =>
  FORMS[command.type]?.(table, command, table.forms.commands[command.type].schema);
