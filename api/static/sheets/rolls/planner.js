// Keeps a sheet's rolls, odds and prices in step with what is on it.

import { asProblem, Problem, RETRY } from "../../core/connection/server.js";
import { redraw } from "../../core/draw.js";
import { carryOver, inputsFor, magicIn, plan } from "./roll-plan.js";

/** @typedef {import("./roll-plan.js").Inputs} Inputs */
/** @typedef {(rolls: Inputs) => Promise<Forecast>} Preview */

// A slider that keeps moving is previewed this often, in milliseconds.
const PACE = 100;

/** Caches each preview by its inputs. A refusal is cached too, but a lost connection is not.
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
  /** What the rows on show were planned for. */
  #subjectOfRows = "";
  #timer = 0;
  #retry = 0;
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

  /** The last preview got no answer, and another will follow. */
  get offline() {
    return Boolean(this.planned.problem?.unanswered);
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

  /** A tap that beats the preview must not skip what it would have warned of, so magic is never spent without one.
   * @param {() => string[]} warnings @param {boolean} [needed] Whether something other than magic needs it too. */
  async catchUp(warnings, needed = false) {
    const seen = warnings();
    const mustKnow = needed || Object.values(this.rolls).some((typed) => Object.keys(magicIn(typed)).length);
    if (this.#timer || (this.offline && mustKnow)) this.#replan();
    let awaited;
    while (awaited !== this.#planning) {
      awaited = this.#planning; // A newer one may take its place meanwhile.
      await awaited;
    }
    if (this.offline && mustKnow) {
      const problem = new Problem({ detail: "This was not sent, as what it would cost is not known yet." });
      const afterwards = new Problem({ detail: "This was not sent. Check what it costs, and tap again." });
      problem.asItStands = () => (this.offline ? problem : afterwards);
      throw problem;
    }
    if (warnings().some((warning) => !seen.includes(warning)))
      throw new Problem({ detail: "Read the warning, and tap again to go ahead." });
  }

  /** Makes the next `watch` preview again. A closed sheet calls no `watch`, so the retries stop with it. */
  #askAgain() {
    this.#previewed = "";
    redraw();
  }

  #replan() {
    clearTimeout(this.#timer);
    clearTimeout(this.#retry);
    this.#timer = 0;
    const [preview, answers] = [this.previewer(), this.#answers];
    if (!preview) {
      this.planned = { rows: [], forecast: null, problem: null };
      this.#planning = Promise.resolve();
      return redraw();
    }
    const subject = this.#subject;
    const shown = subject === this.#subjectOfRows ? this.planned.rows : [];
    const inputs = structuredClone(this.inputs);
    const planning = plan(askingOnce(preview, answers), inputs, this.earlier, shown).then((planned) => {
      if (this.#planning !== planning) return;
      this.#subjectOfRows = subject;
      // A half-filled field or a lost connection says nothing of which rolls there are, so the rows stay.
      const rowsUnknown = planned.problem && !planned.rows.length;
      carryOver(this.inputs, this.planned.rows, planned.rows);
      this.planned = rowsUnknown ? { ...planned, rows: this.planned.rows } : planned;
      this.stale = Boolean(this.#timer);
      if (this.offline) this.#retry = window.setTimeout(() => this.#askAgain(), RETRY);
      this.onPlanned();
      redraw();
    });
    this.#planning = planning;
  }
}
