// Server-sent events, read with `fetch`: EventSource can neither send a token nor notice a silent connection.
import { keepUpWith } from "./edition.js";
import { doubtFlow, FIRST_WORD, isStream, streamsFlow, testFlow } from "./flow.js";
import { mayListen, onHandOver } from "./listening.js";
import { patched } from "./patches.js";
import { asProblem, open, Problem } from "./server.js";

const SILENCE = 25000;
const PAUSES = [250, 1000, 2000];

/** @typedef {{ name: string, data: any, tag?: string }} Message An event of the log has no name. */

/** @param {string} text @returns {{ messages: Message[], rest: string }} */
export function readMessages(text) {
  const blocks = text.split("\n\n");
  const rest = blocks.pop() ?? "";
  const messages = blocks.flatMap((block) => {
    const lines = block.split("\n");
    const field = (/** @type {string} */ name) => lines.find((line) => line.startsWith(name))?.slice(name.length);
    const data = field("data: ");
    const tag = field("tag: ");
    return data === undefined ? [] : [{ name: field("event: ") ?? "", data: JSON.parse(data), ...(tag && { tag }) }];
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

/**
 * Stays connected while the page is visible. `listening.js` says which hidden page does too.
 * Until streams are known to flow, it asks for answers that end as soon as they have news, one after another.
 */
export class Stream {
  #connection = new AbortController();
  #timer = 0;
  #failures = 0;
  /** @type {Map<string, string>} The tag of each thing that it holds, which the server need not send again. */
  #tags = new Map();
  /** @type {unknown} What the next patch applies to. */ #state;

  /** @param {string} path @param {Listener} listener @param {AbortSignal} signal */
  constructor(path, listener, signal) {
    this.path = path;
    this.listener = listener;
    this.signal = signal;
    document.addEventListener("visibilitychange", () => this.reconnect(), { signal });
    onHandOver(() => this.reconnect(), signal);
    addEventListener("online", () => this.reconnect(), { signal });
    signal.addEventListener("abort", () => this.#drop());
  }

  reconnect() {
    this.#drop();
    if (!mayListen() || this.signal.aborted) return;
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

  #expectFirstWord() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      doubtFlow();
      this.reconnect();
    }, FIRST_WORD);
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    for (let next = "caught_up"; ; next = "news") {
      testFlow(this.path);
      const until = streamsFlow() ? null : next;
      const end = await this.#read(until, signal).catch(asProblem);
      if (signal.aborted) return;
      if (end instanceof Problem && !end.unanswered && end.details.status !== 429) {
        this.#drop();
        return this.listener.refused(end);
      }
      if (!until) return this.#retry();
      // One lost answer is asked for again at once, so that a proxy's odd error delays nothing and alarms no one.
      if (end !== "ping") return this.#failures++ ? this.#retry() : this.reconnect();
      this.#failures = 0;
    }
  }

  /** Reads one answer. @param {string | null} until @param {AbortSignal} signal
   * @returns {Promise<Problem | string | undefined>} Why it was closed, or else the name of its last message. */
  async #read(until, signal) {
    if (until) this.#expectMore();
    else this.#expectFirstWord();
    const query = { ...this.listener.query(), until, compact: true, have: [...this.#tags.values()] };
    const response = await open("GET", this.path, { query, signal });
    if (!isStream(response)) return;
    keepUpWith(response.headers.get("Footfall-Edition"));
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    let last;
    for (;;) {
      const chunk = await reader?.read().catch(() => null);
      if (!chunk || chunk.done || signal.aborted) return last;
      if (!until) this.#failures = 0;
      this.#expectMore();
      const { messages, rest } = readMessages(unread + chunk.value);
      unread = rest;
      for (const message of messages) {
        if (message.name === "closed") return new Problem(message.data);
        this.listener.receive(this.#whole(message));
        last = message.name;
      }
    }
  }

  /** Notes what it now holds, and turns a patch into the state that it leads to. @param {Message} message */
  #whole({ name, data, tag }) {
    const isState = name === "state" || name === "patch";
    if (tag) this.#tags.set(isState ? "state" : name, tag);
    if (!isState) return { name, data };
    this.#state = name === "patch" ? patched(this.#state, data) : data;
    // The page gets a copy, so that nothing that it does can spoil the next patch.
    return { name: "state", data: structuredClone(this.#state) };
  }
}
