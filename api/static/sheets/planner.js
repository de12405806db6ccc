// Keeps a sheet's rolls, odds and prices in step with what is on it.
import { redraw } from "../core/draw.js";
import { asProblem, Problem } from "../core/server.js";
import { inputsFor, plan } from "./roll-plan.js";

/** @typedef {import("./roll-plan.js").Inputs} Inputs */
/** @typedef {(rolls: Inputs) => Promise<Forecast>} Preview */

// A slider that keeps moving is previewed this often, in milliseconds.
const PACE = 100;

/** A refusal is an answer too, but a lost connection is not.
 * @param {Preview} preview @param {Map<string, Forecast | Problem>} answers Those so far. */
export function askingOnce(preview, answers = new Map()) {
  return async (/** @type {Inputs} */ rolls) => {
    const key = JSON.stringify(rolls);
    const answer = answers.get(key) ?? (await preview(rolls).catch(asProblem));
    if (!(answer instanceof Problem && answer.unanswered)) answers.set(key, answer);
    return answer;
  };
}

export class Planner {
  /** @type {import("./roll-plan.js").Plan} */
  planned = { rows: [], forecast: null, problem: null };
  /** The forecast is of how the sheet stood a moment ago. */
  stale = false;
  /** @type {Map<string, Forecast | Problem>} */
  #answers = new Map();
  #subject = "";
  #previewed = "";
  #timer = 0;
  #planning = Promise.resolve();

  /**
   * @param {Inputs} inputs
   * @param {() => Preview | null} previewer Null while there is nothing to preview.
   * @param {Parameters<typeof plan>[2]} earlier
   */
  constructor(inputs, previewer, earlier = {}, onPlanned = () => {}) {
    this.inputs = inputs;
    this.previewer = previewer;
    this.earlier = earlier;
    this.onPlanned = onPlanned;
  }

  get rolls() {
    return structuredClone(inputsFor(this.inputs, this.planned.rows));
  }

  /** Previews again if anything has changed. @param {unknown} about Whatever else the forecast rests on. */
  watch(about) {
    const subject = JSON.stringify(about);
    const now = subject + JSON.stringify(this.rolls);
    if (now === this.#previewed) return;
    if (subject !== this.#subject) this.#answers = new Map();
    this.#timer ||= window.setTimeout(() => this.#replan(), this.#previewed ? PACE : 0);
    this.#subject = subject;
    this.#previewed = now;
    this.stale = true;
  }

  /** A tap that beats the preview must not skip what it would have warned of. @param {() => string[]} warnings */
  async catchUp(warnings) {
    const seen = warnings();
    if (this.#timer) this.#replan();
    await this.#planning;
    if (warnings().some((warning) => !seen.includes(warning)))
      throw new Problem({ detail: "Read the warning, and tap again to go ahead." });
  }

  #replan() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const [preview, answers] = [this.previewer(), this.#answers];
    if (!preview) {
      this.planned = { rows: [], forecast: null, problem: null };
      this.#planning = Promise.resolve();
      return redraw();
    }
    const planning = plan(askingOnce(preview, answers), structuredClone(this.inputs), this.earlier).then((planned) => {
      if (this.#planning !== planning) return;
      // A half-filled field or a lost connection says nothing of which rolls there are, so the rows stay.
      const rowsUnknown = planned.problem && !planned.rows.length;
      this.planned = rowsUnknown ? { ...planned, rows: this.planned.rows } : planned;
      this.stale = Boolean(this.#timer);
      this.onPlanned();
      redraw();
    });
    this.#planning = planning;
  }
}
