// Form fields from JSON Schema. Each edits one property of a plain object, and leaves it out while it is empty.

import { ask, asProblem } from "../../core/connection/server.js";
import { h, partsOf } from "../../core/dom.js";
import { humanize } from "../../core/wording.js";
import { button } from "../../parts/controls.js";
import {
  choice,
  choiceOrText,
  fieldset,
  folded,
  humanOptions,
  labelled,
  numberBox,
  setter,
  several,
  textBox,
  tickBox,
} from "./inputs.js";
import { namedNumbers } from "./named-numbers.js";

/** @typedef {import("./inputs.js").Setter} Setter */
/** @typedef {Record<string, (value: any, set: Setter) => Child>} CustomFields */

/** @param {Schema} schema @param {Schema} root @returns {Schema} */
export function resolve(schema, root) {
  const { anyOf, $ref, ...own } = schema;
  if ($ref) return { ...resolve(root.$defs?.[$ref.split("/").pop() ?? ""] ?? {}, root), ...own };
  return anyOf ? { ...resolve(anyOf[0], root), ...own } : schema;
}

/** @param {Schema} schema */
export const namesIn = (schema) => Object.keys(schema.properties ?? {});

/** @param {string} name @param {Schema} [schema] */
export const labelOf = (name, schema) =>
  schema?.title && schema.title.toLowerCase() !== name.replaceAll("_", " ") ? schema.title : humanize(name);

/** @param {string} label @param {Schema} item @param {Values[]} rows @param {Setter} set @param {Schema} root @param {string} path */
function repeated(label, item, rows, set, root, path) {
  const noun = label.toLowerCase().replace(/s$/, "");
  const row = (/** @type {Values} */ values, /** @type {number} */ n) => {
    const remove = () => set(rows.length > 1 ? rows.filter((other) => other !== values) : undefined);
    return h(
      ".fields.inset",
      fields(item, values, { root, path: `${path}.${n}.` }),
      button("Remove", remove, ".quiet"),
    );
  };
  const add = button(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, () => set([...rows, {}]));
  return fieldset(label, h(".stack", rows.map(row), h(".row", add)));
}

/** @param {string} name @param {Schema} schema @param {any} value @param {Setter} set
 * @param {{ root: Schema, path: string, required?: boolean }} context @returns {Child} */
function field(name, schema, value, set, { root, path, required }) {
  const { type, minimum = Number.NaN, maximum = Number.NaN, maxLength = 0, examples } = schema;
  const label = labelOf(name, schema);
  const hint = schema.description?.replaceAll("`", "");
  const item = schema.items && resolve(schema.items, root);
  if (type === "boolean") return tickBox(label, value ?? schema.default, set, hint);
  if (schema.enum) return choice(label, humanOptions(schema.enum), value ?? schema.default, set);
  if (type === "integer" && maximum - minimum < 4) {
    const range = Array.from({ length: maximum - minimum + 1 }, (_, n) => minimum + n);
    return choice(label, humanOptions(range), value ?? schema.default, set);
  }
  if (type === "integer") {
    const attributes = { min: schema.minimum, max: schema.maximum, placeholder: schema.default, required };
    return labelled(label, numberBox(value, set, attributes), hint);
  }
  if (type === "object" && schema.additionalProperties) return namedNumbers(label, value, set);
  if (item?.properties) return repeated(label, item, value ?? [], set, root, path);
  if (item?.enum) return several(label, humanOptions(item.enum), value ?? [], set);
  // A list of numbers stays as it was typed, for `readTraits`.
  if (item) return labelled(label, textBox(Array.isArray(value) ? value.join("/") : value, set), hint);
  const attributes = { maxlength: schema.maxLength, placeholder: examples && `such as ${examples[0]}`, required };
  return labelled(label, textBox(value, set, attributes, maxLength > 200 ? "textarea" : "input"), hint);
}

/**
 * @param {Schema} schema @param {Values} values
 * @param {object} options
 * @param {Schema} [options.root] Where `$ref` points.
 * @param {string} [options.path] What comes before a field's name in a problem, such as "traits.".
 * @param {string[]} [options.only] @param {string[]} [options.except]
 * @param {CustomFields} [options.custom] Replaces a field, or hides it by returning nothing.
 * @returns {Child}
 */
export function fields(schema, values, { root = schema, path = "", only, except = [], custom = {} } = {}) {
  const properties = schema.properties ?? {};
  const names = (only ?? namesIn(schema)).filter((name) => name in properties && !except.includes(name));
  return names.map((name) => {
    const set = setter(values, name);
    const context = { root, path: path + name, required: schema.required?.includes(name) };
    const drawn = Object.hasOwn(custom, name)
      ? custom[name](values[name], set)
      : field(name, resolve(properties[name], root), values[name], set, context);
    return named(path + name, drawn);
  });
}

/** Marks controls as the place for problems with this field. @param {string} name @param {Child} controls */
export function named(name, controls) {
  const parts = partsOf(controls);
  for (const { attributes } of parts)
    Object.assign(attributes, { "data-field": name, key: name + (attributes.key ?? "") });
  return parts;
}

/**
 * The traits that stealth needs come first, and are the ones with an example.
 * @param {Schema} schema @param {Values} traits @param {Game} [game] It folds some of the rest into sections.
 */
export function traitFields(schema, traits, game, path = "traits.") {
  const usual = namesIn(schema).filter((name) => schema.properties?.[name].examples);
  const sections = game?.traitSections(schema, traits, path) ?? [];
  return [
    fields(schema, traits, { path, only: usual }),
    folded("More traits", fields(schema, traits, { path, except: [...usual, ...sections.flatMap((s) => s.names)] })),
    sections.map(({ title, body }) => folded(title, body)),
  ];
}

/**
 * Has the server read lists that were typed as text, such as a health track, as it would a roster's cell.
 * @param {string} ruleset @param {Schema} schema @param {Values} values @param {string} path @returns {Promise<Values>}
 */
export async function readTraits(ruleset, schema, values, path) {
  const isList = (/** @type {string} */ name) => resolve(schema.properties?.[name] ?? {}, schema).type === "array";
  const typed = Object.entries(values).filter(([name, value]) => typeof value === "string" && isList(name));
  if (!typed.length) return values;
  try {
    return { ...values, ...(await ask(`/rulesets/${ruleset}/traits`, Object.fromEntries(typed))) };
  } catch (error) {
    const { details } = asProblem(error);
    details.field = path + (details.field ?? typed[0][0]);
    throw error;
  }
}

/** @param {Table} table @param {Command} command */
export async function withTraitsRead({ state, forms }, command) {
  const name = ["traits", "set"].find((field) => command[field]);
  return name
    ? { ...command, [name]: await readTraits(state.ruleset, forms.traits, command[name], `${name}.`) }
    : command;
}

/** @type {CustomFields[string]} */
export const sideField = (value, set) =>
  choiceOrText("Side", humanOptions(["party", "foes"]), value, set, "Another side");

/** @param {Values} values */
export const nameField = (values, title = "Name") =>
  fields({ properties: { name: { type: "string", title, maxLength: 200 } }, required: ["name"] }, values);
