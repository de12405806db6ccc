// Form fields from JSON Schema. Each edits one property of a plain object, and leaves it out while it is empty.
import { button, fill, h, words } from "../dom.js";

let groups = 0;

export function resolve(schema, root) {
  const { anyOf, $ref, ...own } = schema;
  if ($ref) return { ...resolve(root.$defs[$ref.split("/").pop()], root), ...own };
  return anyOf ? { ...resolve(anyOf[0], root), ...own } : schema;
}

export const labelled = (label, control, hint) => h("label.field", { "data-long-hint": hint?.length > 28 }, h("span", label), control, hint && h("small", hint));
export const fieldset = (legend, ...content) => h("fieldset", h("legend", legend), content);
export const folded = (summary, ...content) => h("details", h("summary", summary), h(".fields", content));

function chips(options, isOn, toggle, type = "radio") {
  const name = `group-${groups++}`;
  const chip = ([value, label]) => {
    const input = h("input.hidden-control", { type, name, checked: isOn(value), onchange: () => toggle(value, input.checked) });
    return h("label.chip", input, h("span", label));
  };
  return h(".chips", options.map(chip));
}

export const choice = (legend, options, value, set) => fieldset(legend, chips(options, (option) => option === value, set));

export function several(legend, options, values, set) {
  const chosen = new Set(values);
  const toggle = (value, on) => {
    chosen[on ? "add" : "delete"](value);
    set([...chosen]);
  };
  return fieldset(legend, chips(options, (value) => chosen.has(value), toggle, "checkbox"));
}

// The usual answers as buttons, and a box for any other.
export function choiceOrText(legend, options, value, set, placeholder, required = false) {
  const listed = options.some(([option]) => option === value);
  const picks = chips(options, (option) => option === value, (option) => {
    input.value = "";
    input.required = false;
    set(option);
  });
  const oninput = () => {
    for (const radio of picks.querySelectorAll("input")) radio.checked = false;
    set(input.value.trim() || undefined);
  };
  const input = h("input", { placeholder, "aria-label": placeholder, value: listed ? "" : value, maxlength: 200, required: required && !listed, oninput });
  picks.append(input);
  return fieldset(legend, picks);
}

export const numbersIn = (text) => text.match(/\d+/g)?.map(Number);

function repeated(label, item, values, set, root) {
  const rows = structuredClone(values ?? []);
  const list = h(".stack");
  const changed = () => set(rows.length ? rows : undefined);
  const noun = label.toLowerCase().replace(/s$/, "");
  const edit = (change) => () => {
    change();
    changed();
    draw();
  };
  const draw = () =>
    fill(
      list,
      rows.map((row, n) => h(".fields.inset", fields(item, row, { root, changed }), button("Remove", edit(() => rows.splice(n, 1)), ".quiet"))),
      h(".row", button(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, edit(() => rows.push({})))),
    );
  return fieldset(label, draw());
}

export function field(name, schema, value, set, { root, required }) {
  const label = schema.title && schema.title.toLowerCase() !== name.replaceAll("_", " ") ? schema.title : words(name);
  const hint = schema.description?.replaceAll("`", "");
  const item = schema.items && resolve(schema.items, root);
  const options = (values) => values.map((option) => [option, typeof option === "string" ? words(option) : option]);
  const input = (tag, attributes, read) => {
    const control = h(tag, { value, required, oninput: () => set(read(control.value)), ...attributes });
    return labelled(label, control, hint);
  };
  if (schema.type === "boolean") {
    const box = h("input", { type: "checkbox", checked: value ?? schema.default, onchange: () => set(box.checked) });
    return h("label.check", box, h("span", label, hint && h("small", hint)));
  }
  if (schema.enum) return choice(label, options(schema.enum), value ?? schema.default, set);
  if (schema.type === "integer" && schema.maximum - schema.minimum < 4) {
    const range = Array.from({ length: schema.maximum - schema.minimum + 1 }, (_, n) => schema.minimum + n);
    return choice(label, options(range), value ?? schema.default, set);
  }
  if (schema.type === "integer") {
    const attributes = { type: "number", min: schema.minimum, max: schema.maximum, placeholder: schema.default };
    return input("input", attributes, (text) => (text === "" ? undefined : Number(text)));
  }
  if (item?.properties) return repeated(label, item, value, set, root);
  if (item?.enum) return several(label, options(item.enum), value, set);
  if (item) return input("input", { value: value?.join("/") }, numbersIn);
  const text = { maxlength: schema.maxLength, placeholder: schema.examples && `such as ${schema.examples[0]}` };
  return input(schema.maxLength > 200 ? "textarea" : "input", text, (typed) => typed.trim() || undefined);
}

// `custom[name](value, set)` replaces a field, or hides it by returning nothing.
export function fields(schema, values, { root = schema, only, except = [], custom = {}, changed } = {}) {
  const names = (only ?? Object.keys(schema.properties)).filter((name) => name in schema.properties && !except.includes(name));
  return names.map((name) => {
    const set = (value) => {
      if (value === undefined) delete values[name];
      else values[name] = value;
      changed?.();
    };
    if (Object.hasOwn(custom, name)) return custom[name](values[name], set);
    return field(name, resolve(schema.properties[name], root), values[name], set, { root, required: schema.required?.includes(name) });
  });
}

// The traits that stealth needs come first, and are the ones with an example.
export function traitFields(schema, traits) {
  const usual = Object.keys(schema.properties).filter((name) => schema.properties[name].examples);
  return [fields(schema, traits, { only: usual }), folded("More traits", fields(schema, traits, { except: usual }))];
}

export const sideField = (value, set) => choiceOrText("Side", [["party", "Party"], ["foes", "Foes"]], value, set, "Another side");
export const nameField = (values, label = "Name") =>
  field(label, { type: "string", maxLength: 200 }, values.name, (name) => (values.name = name), { required: true });
