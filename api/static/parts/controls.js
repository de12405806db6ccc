// Buttons and other small things that every page uses.
import { h } from "../core/dom.js";
import { justWrote, underWay } from "../core/writes.js";

/** @param {Child} label @param {() => unknown} action @param {string} kind Classes, such as ".primary". @param {Attributes} attributes */
export function button(label, action, kind = "", attributes = {}) {
  const key = attributes["aria-label"] ?? (typeof label === "string" ? label : undefined);
  return h(`button${kind}`, { type: "button", key, onclick: () => action(), ...attributes }, label);
}

/** A button that stores something at once. It rests while a write is under way, and keeps the focus meanwhile.
 * @type {typeof button} */
export function writeButton(label, action, kind = "", attributes = {}) {
  const resting = () => Boolean(underWay()) || justWrote();
  return button(label, () => resting() || action(), `.writes${kind}`, { "aria-disabled": resting(), ...attributes });
}

/** @param {string} label @param {string} accept @param {(file: File) => Promise<unknown>} use */
export function fileButton(label, accept, use) {
  const onchange = async (/** @type {Typed} */ { target }) => {
    const file = target.files?.[0];
    try {
      if (file) await use(file);
    } finally {
      target.value = "";
    }
  };
  return h("label.button", h("input.hidden-control", { type: "file", accept, onchange }), label);
}

/** The API writes the names of fields and commands in backticks. @param {string} text */
export const prose = (text) =>
  h(
    "span",
    text.split("`").map((part, n) => (n % 2 ? h("b", part.replaceAll("_", " ")) : part)),
  );

/** Something wide, which scrolls sideways by keyboard too. @param {string} label @param {Child} content */
export const scroller = (label, content) => h(".scroll", { tabindex: 0, role: "group", "aria-label": label }, content);

/** @param {string} label @param {string[]} columns @param {(string | number | null | undefined)[][]} rows */
export function dataTable(label, columns, rows) {
  const kinds = columns.map((_, n) => (rows.some((row) => typeof row[n] === "number") ? ".number" : ""));
  const head = h(
    "tr",
    columns.map((column, n) => h(`th${kinds[n]}`, { scope: "col" }, column)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell, n) => h(`td${kinds[n]}`, cell ?? "–")),
    ),
  );
  return scroller(label, h("table", h("thead", head), h("tbody", body)));
}

const ICONS = {
  seen: "M2 12Q12 1 22 12Q12 23 2 12M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  hidden: "M2 9Q12 19 22 9M5.5 12L3.5 15.5M9.7 14L9 18M14.3 14L15 18M18.5 12L20.5 15.5",
  undo: "M9 5L4 10L9 15M4 10H14a5 5 0 0 1 0 10H11",
  redo: "M15 5L20 10L15 15M20 10H10a5 5 0 0 0 0 10H13",
  lamp: "M19.5 14.5A8 8 0 1 1 9.5 4.5A7 7 0 0 0 19.5 14.5",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21Q5 15 12 15Q19 15 19.5 21",
  notes: "M5 3H19V21H5ZM9 8H15M9 12H15M9 16H12",
  erase: "M9 5H21V19H9L3 12ZM12 9.5L17 14.5M17 9.5L12 14.5",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
