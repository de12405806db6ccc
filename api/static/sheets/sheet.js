// Modal forms. One closes when its `submit` succeeds, and otherwise shows the problem beside the field at fault.

import { asProblem, Problem } from "../core/connection/server.js";
import { justWrote, underWay } from "../core/connection/writes.js";
import { h, partsOf } from "../core/dom.js";
import { keepFocus, redraw } from "../core/draw.js";
import { tell } from "../core/notices.js";
import { button, closing, problemLine } from "../parts/controls.js";
import { problemNotice, sendingLine } from "../parts/toast.js";
import { pathToField, UNFILLED } from "./controls/problem-field.js";

/**
 * @typedef {object} SheetOptions
 * @property {string} title
 * @property {View} body
 * @property {string | (() => string)} [verb] The main button. Without one, the sheet is only for reading.
 * @property {() => unknown} [submit]
 * @property {() => { label: string, submit: () => unknown }[]} [others] Other ways to finish.
 * @property {() => Problem | null} [foreseen] What is known to be wrong before it is sent.
 * @property {() => string[]} [warnings] What to weigh first. They stay in view, by the buttons.
 * @property {() => string} [price] What it costs. That stays in view too.
 * @property {() => string | false | undefined} [over] Why there is nothing left to do on it. It then closes, and says so.
 * @property {boolean} [danger]
 * @property {boolean} [tall] Takes its full height at once, so that nothing moves as it fills.
 */

/** @type {Sheet[]} */
const opened = [];
let serial = 0;

class Sheet {
  key = serial++;
  busy = false;
  #refusals = 0;
  #restoreFocus = keepFocus();
  /** @type {Problem | null} */ problem = null;
  /** @type {HTMLDialogElement | undefined} */ element;

  /** @param {SheetOptions} options */
  constructor(options) {
    this.options = options;
  }

  close = () => {
    if (!opened.includes(this)) return;
    opened.splice(opened.indexOf(this), 1);
    this.element?.close();
    this.#restoreFocus();
    redraw();
  };

  /** @param {() => unknown} submit */
  async run(submit) {
    if (this.busy) return underWay()?.tryNow();
    this.busy = true;
    this.problem = null;
    try {
      await submit();
      this.close();
    } catch (error) {
      if (!opened.includes(this)) throw error;
      this.problem = asProblem(error);
      this.#refusals += 1;
      redraw();
    } finally {
      this.busy = false;
    }
  }

  /** The browser's own bubbles cannot point into a folded section. @param {() => unknown} submit */
  #finish(submit) {
    return this.run(() => {
      /** @type {HTMLInputElement | null | undefined} */
      const wrong = this.element?.querySelector("input:invalid, textarea:invalid");
      if (!wrong) return submit();
      wrong.focus();
      const field = wrong.closest("[data-field]")?.getAttribute("data-field") ?? undefined;
      throw new Problem({ detail: complaint(wrong), field });
    });
  }

  /** @param {HTMLDialogElement} element */
  #show(element) {
    this.element = element;
    element.showModal();
    // Without something that must be typed, Enter confirms, and a phone's keyboard stays away.
    const first =
      element.querySelector("[required]:invalid, .type-here input") ??
      element.querySelector("[type=submit]:not(.danger)");
    /** @type {HTMLElement | null} */ (first ?? element.querySelector("footer button"))?.focus();
  }

  /** It stays open while its own write is under way, as that write may be what left nothing to do. */
  #closeIfOver() {
    const why = !this.busy && opened.includes(this) && this.options.over?.();
    if (!why) return;
    tell(why);
    this.close();
  }

  draw() {
    if (this.options.over) queueMicrotask(() => this.#closeIfOver());
    const { title, verb, submit = () => {}, others, danger, tall, foreseen, warnings, price } = this.options;
    const body = partsOf(this.options.body());
    const problem = this.problem?.asItStands() ?? foreseen?.();
    // Each refusal makes a new line, which comes into view once it is drawn.
    const said = problem && problemLine(problem, { key: this.#refusals, created: this.problem && bringIntoView });
    const field = problem?.details.field ?? (problem?.details.roll && `rolls.${problem.details.roll}`);
    const path = field ? pathToField(body, field) : [];
    if (said) path.at(-1)?.children.push(said);
    for (const part of path) if (part.selector.startsWith("details")) part.attributes.open = true;

    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      return justWrote() && this.busy ? null : this.#finish(submit);
    };
    const forget = () => {
      this.problem = null;
    };
    const buttons = h(
      ".row.buttons",
      button(verb && !this.busy ? "Cancel" : "Close", this.close, ".quiet", { key: "close" }),
      h(".spacer"),
      others?.().map((other) => button(other.label, () => this.#finish(other.submit), ".writes")),
      verb &&
        h(
          "button.primary.writes",
          { type: "submit", class: [danger && "danger"] },
          typeof verb === "string" ? verb : verb(),
        ),
    );
    const stuck = this.busy && (underWay()?.status ?? "sending") !== "sending";
    const created = (/** @type {HTMLDialogElement} */ element) => this.#show(element);
    return h(
      "dialog",
      { key: this.key, "aria-label": title, class: [tall && "tall"], created, onclose: this.close },
      h(
        "form.writes",
        { novalidate: true, onsubmit, "aria-busy": this.busy },
        h("h2", title),
        h(".sheet-body", { tabindex: 0, role: "group", "aria-label": "Details", inert: stuck, oninput: forget }, body),
        h(
          "footer",
          h(".said", { "aria-live": "polite" }, sendingLine() ?? problemNotice()),
          !path.length && said,
          warnings?.().map((warning) => h("p.warning", { role: "alert" }, warning)),
          h("small.price", price?.()),
          buttons,
        ),
      ),
    );
  }
}

/** @param {Element} line */
function bringIntoView(line) {
  for (let fold = line.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  line.scrollIntoView({ block: "center" });
}

/** @param {HTMLInputElement} input */
function complaint({ validity, min, max }) {
  if (validity.valueMissing) return UNFILLED;
  if (validity.rangeOverflow) return `The most is ${max}.`;
  return validity.rangeUnderflow ? `The least is ${min}.` : "Type a whole number.";
}

/** @param {SheetOptions} options */
export function openSheet(options) {
  const sheet = new Sheet(options);
  opened.push(sheet);
  redraw();
  return sheet;
}

/** @param {string} title @param {string} text @param {string} verb @param {() => unknown} submit */
export const confirm = (title, text, verb, submit) =>
  openSheet({ title, body: () => h("p", text), verb, submit, danger: true });

/** A list of things to do, which closes as one is chosen.
 * @param {string} title @param {(item: typeof button) => Child} body */
export function openMenu(title, body) {
  /** @type {typeof button} */
  const item = (label, action, kind, attributes) =>
    button(
      label,
      closing(() => sheet.close(), action),
      `.writes${kind ?? ""}`,
      attributes,
    );
  const sheet = openSheet({ title, body: () => body(item) });
}

export const anySheet = () => opened.length > 0;
export const drawSheets = () => opened.map((sheet) => sheet.draw());

export function closeSheets() {
  for (const sheet of [...opened].reverse()) sheet.close();
}
