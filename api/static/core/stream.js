// Server-sent events, read with `fetch`: EventSource can neither send a token nor notice a silent connection.
import { asProblem, open, Problem } from "./server.js";

const SILENCE = 25000;
const PAUSES = [250, 1000, 2000];

/** @typedef {{ name: string, data: any }} Message An event of the log has no name. */

/** @param {string} text @returns {{ messages: Message[], rest: string }} */
export function readMessages(text) {
  const blocks = text.split("\n\n");
  const rest = blocks.pop() ?? "";
  const messages = blocks.flatMap((block) => {
    const lines = block.split("\n");
    const field = (/** @type {string} */ name) => lines.find((line) => line.startsWith(name))?.slice(name.length);
    const data = field("data: ");
    return data === undefined ? [] : [{ name: field("event: ") ?? "", data: JSON.parse(data) }];
  });
  return { messages, rest };
}

/**
 * @typedef {object} Listener
 * @property {() => Query} query Asked at each connection, so that it can resume.
 * @property {(message: Message) => void} receive
 * @property {() => void} lost
 * @property {(problem: Problem) => void} refused The stream is over.
 */

/** Stays connected while the page is visible. A hidden page lets go, as a browser has six connections to a server. */
export class Stream {
  #connection = new AbortController();
  #timer = 0;
  #failures = 0;

  /** @param {string} path @param {Listener} listener @param {AbortSignal} signal */
  constructor(path, listener, signal) {
    this.path = path;
    this.listener = listener;
    this.signal = signal;
    document.addEventListener("visibilitychange", () => this.reconnect(), { signal });
    addEventListener("online", () => this.reconnect(), { signal });
    signal.addEventListener("abort", () => this.#drop());
  }

  reconnect() {
    this.#drop();
    if (document.hidden || this.signal.aborted) return;
    this.#connection = new AbortController();
    this.#listen(this.#connection.signal);
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#connection.abort();
  }

  #retry() {
    this.#drop();
    this.listener.lost();
    const pause = PAUSES[Math.min(this.#failures++, PAUSES.length - 1)];
    this.#timer = window.setTimeout(() => this.reconnect(), pause);
  }

  #expectMore() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#retry(), SILENCE);
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    const problem = await this.#read(signal).catch(asProblem);
    if (signal.aborted) return;
    const passing = !problem || problem.unanswered || problem.details.status === 429;
    if (passing) return this.#retry();
    this.#drop();
    this.listener.refused(problem);
  }

  /** @param {AbortSignal} signal @returns {Promise<Problem | undefined>} */
  async #read(signal) {
    this.#expectMore();
    const response = await open("GET", this.path, { query: this.listener.query(), signal });
    if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) return; // A proxy's own page.
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (;;) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done || signal.aborted) return;
      this.#failures = 0;
      this.#expectMore();
      const { messages, rest } = readMessages(unread + chunk.value);
      unread = rest;
      for (const message of messages) {
        if (message.name === "closed") return new Problem(message.data);
        this.listener.receive(message);
      }
    }
  }
}
