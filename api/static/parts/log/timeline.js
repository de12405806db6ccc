// A slider over the whole history. It marks what was undone, and can rewind or fork from any moment.
import { addressQuery, keepInAddress } from "../../core/address.js";
import { asProblem, get } from "../../core/connection/server.js";
import { write } from "../../core/connection/writes.js";
import { h } from "../../core/dom.js";
import { attempt, redraw } from "../../core/draw.js";
import { Rewinds, TURNING_POINTS } from "../../core/rewinds.js";
import { button, writeButton } from "../controls.js";

const LINES = 30;
/** In a replay, what the table never saw is mostly preparation, and is hurried through. */
const PAUSE = { seen: 1200, unseen: 100 };
/** Safari refuses a page that changes its address as fast as a slider moves. */
const ADDRESS_LAG = 400;

export class Timeline {
  /** The earlier moment on show, if any. @type {{ state: State, events: Entry[] } | null} */
  moment = null;
  /** @type {number | null} */ #wanted = null;
  #fetching = false;
  /** @type {Map<number, Entry>} */ #turningPoints = new Map();
  #rewinds = new Rewinds([]);
  #complete = false;
  /** Stands for the replay that is running. @type {object | null} */ #replay = null;
  /** Whether the moment that the address names is still on its way. */
  opening = false;
  #addressDue = 0;
  #leaving;

  /** @param {Live} live @param {AbortSignal} leaving */
  constructor(live, leaving) {
    this.live = live;
    this.#leaving = leaving;
    leaving.addEventListener("abort", () => this.#stopAt(null));
    const { event } = addressQuery();
    if (event) attempt(() => this.#open(event));
  }

  /** @param {string} id An event's. */
  async #open(id) {
    this.opening = true;
    try {
      const { version } = await get(`${this.live.path}/events/${encodeURIComponent(id)}`, { view: this.live.view });
      await this.show(version);
    } finally {
      this.opening = false;
    }
  }

  #keepInAddress() {
    clearTimeout(this.#addressDue);
    const keep = () => this.#leaving.aborted || keepInAddress({ event: this.moment?.events.at(-1)?.id });
    this.#addressDue = window.setTimeout(keep, ADDRESS_LAG);
  }

  /** Follows the stream, and reads the rest once if the log does not reach back to the start.
   * @param {import("../../core/connection/stream.js").Message} message */
  heard({ name, data }) {
    if (name === "") this.#learn([data]);
    if (name !== "state" || this.#complete) return;
    this.#complete = true;
    if (this.live.events[0]?.version === 1) return;
    Promise.all(TURNING_POINTS.map((type) => this.#readAll(type))).then(redraw, (error) => {
      asProblem(error);
      this.#complete = false; // The next state tries again.
    });
  }

  /** @param {Entry[]} events */
  #learn(events) {
    const news = events.filter((event) => TURNING_POINTS.includes(event.type));
    for (const event of news) this.#turningPoints.set(event.version, event);
    if (news.length) this.#rewinds = new Rewinds([...this.#turningPoints.values()]);
  }

  /** @param {string} type */
  async #readAll(type) {
    for (let after = 0; after !== null; ) {
      const page = await get(`${this.live.path}/events`, { type, after, limit: 1000, view: this.live.view });
      this.#learn(page.events);
      after = page.next;
    }
  }

  /** One moment is fetched at a time, however fast the slider moves. @param {number | null} version Null is now. */
  async show(version) {
    this.#wanted = version;
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (this.#wanted !== null && this.#wanted !== this.moment?.state.version) {
        const { path, view } = this.live;
        const [at, after] = [this.#wanted, Math.max(0, this.#wanted - LINES)];
        const [state, { events }] = await Promise.all([
          get(path, { view, at, offers: true }),
          get(`${path}/events`, { view, after, limit: at - after }),
        ]);
        this.moment = { state, events };
        redraw();
      }
    } finally {
      this.#fetching = false;
      if (this.#wanted === null) this.moment = null;
      this.#keepInAddress();
    }
  }

  /** Steps from the moment on show, or from the start, until it reaches now or is stopped. */
  async #playOn() {
    const replay = {};
    this.#replay = replay;
    try {
      let version = this.moment?.state.version ?? 1;
      for (; this.#replay === replay && version < (this.live.state?.version ?? 0); version++) {
        await this.show(version);
        const unseen = this.moment?.events.at(-1)?.table_version === null;
        await new Promise((resolve) => setTimeout(resolve, unseen ? PAUSE.unseen : PAUSE.seen));
      }
      if (this.#replay === replay) await this.#stopAt(null);
    } finally {
      if (this.#replay === replay) this.#replay = null;
    }
  }

  /** @param {number | null} version */
  #stopAt(version) {
    this.#replay = null;
    return this.show(version);
  }

  /** @param {Table} table @param {State} then */
  #tools(table, then) {
    const step = this.#rewinds.stepTo(then, table.now);
    const rewind = async () => {
      if (step) await table.send("Rewind", step.verb, { event: step.event }, { onlyAt: table.now.version });
      await this.#stopAt(null);
    };
    const fork = async () => {
      const { id } = await write({
        label: "What if",
        method: "POST",
        path: `${this.live.path}/forks`,
        body: { at: then.version },
      });
      location.hash = `/encounter/${id}`;
    };
    return [step && writeButton("Rewind to here", rewind, ".small"), writeButton("What if…", fork, ".small")];
  }

  /** @param {Table} table */
  draw(table) {
    const { version: latest } = table.now;
    const then = this.moment?.state;
    const oninput = (/** @type {Typed} */ { target }) =>
      this.#stopAt(target.valueAsNumber < latest ? target.valueAsNumber : null);
    const step = 100 / Math.max(1, latest - 1);
    const mark = (/** @type {{ first: number, last: number }} */ { first, last }) =>
      h("span", {
        title: first === last ? `#${first} was undone` : `#${first} to #${last} were undone`,
        style: { left: `${(first - 1.5) * step}%`, width: `${(last - first + 1) * step}%` },
      });
    return h(
      ".timeline",
      { tabindex: -1 },
      h(
        ".row",
        h("h2", "Log"),
        h("small.grow", then ? `Replaying #${then.version} of ${latest}` : `Now, at #${latest}`),
        latest > 1 &&
          button(
            this.#replay ? "Pause" : "Replay",
            () => (this.#replay ? this.#stopAt(this.#wanted) : this.#playOn()),
            ".quiet.small",
            { key: "replay" },
          ),
      ),
      h("input", {
        type: "range",
        min: 1,
        max: latest,
        value: this.#wanted ?? latest,
        "aria-label": "Timeline",
        oninput,
      }),
      h(".marks", { "aria-hidden": true }, this.#rewinds.undoneStretches.map(mark)),
      then &&
        h(
          ".row",
          !this.live.view && !table.now.removed && this.#tools(table, then),
          button("Back to now", () => this.#stopAt(null), ".primary.small"),
        ),
    );
  }
}
