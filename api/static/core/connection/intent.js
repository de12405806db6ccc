// One thing that someone means to store. It keeps its key until its fate is known, so it happens at most once.
import { asProblem, Problem } from "./server.js";

/**
 * @typedef {object} Wish
 * @property {string} label What it is called on the page.
 * @property {string} method
 * @property {string} path
 * @property {unknown} [body]
 * @property {Query} [query]
 * @property {Record<string, string>} [headers]
 * @property {(share: number) => void} [progress] Told how much of a file has been sent.
 */

const TIMING = { answer: 5000, upload: 600000, pauses: [500, 1000, 2000], giveUp: 60000 };

export class Intent {
  /** `stalled` has stopped trying by itself, as the game may have moved on.
   * @type {"sending" | "retrying" | "stalled"} */
  status = "sending";
  #wake = () => {};
  #abandoned = false;

  /** @param {Wish} wish @param {string} key @param {number} since */
  constructor(wish, key, since = Date.now()) {
    this.wish = wish;
    this.key = key;
    this.since = since;
  }

  /**
   * Resolves with the answer, or rejects with the refusal.
   * @param {typeof import("./server.js").request} request @param {() => void} changed
   */
  async send(request, changed, timing = TIMING) {
    const { method, path, body, query, progress } = this.wish;
    const headers = { ...this.wish.headers, "Idempotency-Key": this.key };
    for (let tries = 0; ; tries++) {
      if (Date.now() - this.since > timing.giveUp) await this.#wait("stalled", changed);
      if (this.#abandoned)
        throw new Problem({ detail: "It may or may not have happened. Check before you repeat it." });
      // Each try waits longer, so that something that is merely slow gets its answer.
      const patience = body instanceof Blob ? timing.upload : timing.answer * (tries + 1);
      try {
        return await request(method, path, { body, query, headers, patience, progress });
      } catch (error) {
        const { unanswered, details } = asProblem(error);
        // Being told to slow down says nothing of an earlier try that got no answer.
        if (!unanswered && !(details.status === 429 && this.status !== "sending")) throw error;
      }
      await this.#wait("retrying", changed, timing.pauses[Math.min(tries, timing.pauses.length - 1)]);
    }
  }

  tryNow() {
    this.since = Date.now();
    if (this.status === "stalled") this.status = "retrying";
    this.#wake();
  }

  abandon() {
    this.#abandoned = true;
    this.#wake();
  }

  /** @param {"retrying" | "stalled"} status @param {() => void} changed @param {number} [pause] @returns {Promise<void>} */
  #wait(status, changed, pause) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.status = status;
      if (pause !== undefined) setTimeout(resolve, pause);
      changed();
    });
  }
}
