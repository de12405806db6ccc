// Follows the campaign's current encounter, as phones and the shared screen do, over one connection.
import { Live } from "./connection/live.js";
import { Memory } from "./memory.js";
import { Table } from "./table.js";

/** Where each campaign's table last was. Starting there saves a round trip, and its stream says if the table has moved.
 * @type {Memory<string | null>} */
const lastCurrent = new Memory("current encounters", 10);

export class Following {
  /** @type {Table | null} Null until there is an encounter to show. */ table = null;
  /** @type {string | null} */ #id = null;
  /** @type {string | null | undefined} */ #current;
  #leaving = new AbortController();

  /** @param {App} app @param {number} lines @param {(name: string) => void} moved Told when the storyteller moves the table. */
  constructor(app, lines, moved = () => {}) {
    this.app = app;
    this.lines = lines;
    this.moved = moved;
    app.signal.addEventListener("abort", () => this.#leaving.abort());
    this.#id = lastCurrent.get(app.me.campaign ?? "") ?? null;
    this.live = this.#connect();
  }

  /** Whether this viewer has gone to an encounter other than the table's. */
  get strayed() {
    return Boolean(this.#current) && this.#id !== this.#current;
  }

  /** @param {string | null | undefined} id */
  go(id = this.#current) {
    if ((id ?? null) === this.#id) return;
    this.#id = id ?? null;
    this.table = null;
    this.live = this.#connect();
  }

  /** The encounter is gone, so the campaign is asked where the table is. */
  #startOver() {
    if (this.strayed) this.#current = undefined;
    this.go(null);
  }

  #connect() {
    const { app } = this;
    this.#leaving.abort();
    this.#leaving = new AbortController();
    const { signal } = this.#leaving;
    /** @type {Live} */
    const live = new Live(this.#id ? `/encounters/${this.#id}` : `/campaigns/${app.me.campaign}`, {
      signal,
      lines: this.#id ? this.lines : 0,
      closed: (problem) => {
        const guessed = this.#current === undefined;
        return this.#id && (guessed || problem.details.status === 404) ? this.#startOver() : app.fail(problem);
      },
      heard: ({ name }) => {
        if (signal.aborted) return;
        if (name === "state") this.table ??= new Table(app, live);
        if (name === "campaign") this.#follow(live);
      },
    });
    return live;
  }

  /** @param {Live} live */
  #follow({ campaign }) {
    const current = campaign?.current ?? null;
    if (current === this.#current) return;
    this.#current = current;
    lastCurrent.set(this.app.me.campaign ?? "", current);
    if (this.table && current !== this.#id) this.moved(this.table.now.name);
    this.go(current);
  }
}
