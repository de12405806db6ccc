// A field that holds numbers by name, such as a character's other pools.
import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { fieldset, numberBox, textBox } from "./inputs.js";

/** @typedef {{ name?: string, number?: number }} Row */

/** @type {WeakMap<Values, Row[]>} A row that is half typed has no place in the value itself. */
const rowsOf = new WeakMap();

/** @param {string} label @param {Values | undefined} value @param {import("./inputs.js").Setter} set */
export function namedNumbers(label, value, set) {
  const noun = label.toLowerCase().replace(/s$/, "");
  const rows = (value && rowsOf.get(value)) ?? Object.entries(value ?? {}).map(([name, number]) => ({ name, number }));
  const keep = (/** @type {Row[]} */ changed) => {
    const numbers = Object.fromEntries(changed.flatMap(({ name, number }) => (name ? [[name, number]] : [])));
    rowsOf.set(numbers, changed);
    set(changed.length ? numbers : undefined);
  };
  const line = (/** @type {Row} */ row, /** @type {number} */ n) => {
    const change = (/** @type {Row} */ part) => keep(rows.map((each) => (each === row ? { ...row, ...part } : each)));
    return h(
      ".named-number",
      textBox(row.name, (name) => change({ name }), { "aria-label": `Name of ${noun} ${n + 1}`, required: true }),
      numberBox(row.number, (number) => change({ number }), {
        "aria-label": row.name ?? `Size of ${noun} ${n + 1}`,
        min: 0,
        required: true,
      }),
      button("Remove", () => keep(rows.filter((each) => each !== row)), ".quiet"),
    );
  };
  return fieldset(
    label,
    h(
      ".stack",
      rows.map(line),
      h(
        ".row",
        button(`Add a ${noun}`, () => keep([...rows, {}])),
      ),
    ),
  );
}
