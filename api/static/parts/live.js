// An encounter's state, log and waiting actions, kept current. It catches up by itself after sleep or a restart.
import { get, url } from "../api.js";

const WATCHDOG = 15000;

export class Live {
  connected = false;
  lines = 60;
  at = null;
  view = null;
  #source;
  #loading;
  #again;
  #retry;

  constructor(id, signal, { draw, gone }) {
    Object.assign(this, { path: `/encounters/${id}`, signal, draw, gone });
    // Hidden pages let go, as a browser has only six connections to a server.
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#drop() : this.refresh()), { signal });
    addEventListener("online", () => this.refresh(), { signal });
    const watchdog = setInterval(() => document.hidden || this.refresh(), WATCHDOG);
    signal.addEventListener("abort", () => {
      clearInterval(watchdog);
      this.#drop();
    });
  }

  async load() {
    const { at, view, lines, path } = this;
    const now = await get(path, { view });
    const state = at && at < now.version ? await get(path, { view, at }) : now;
    const after = Math.max(0, state.version - lines);
    const [{ events }, proposals] = await Promise.all([
      get(`${path}/events`, { view, after, limit: state.version - after }),
      get(`${path}/proposals`),
    ]);
    Object.assign(this, { now, state, events, proposals, shownView: view });
    if (!this.#source && !this.signal.aborted) this.#listen();
  }

  refresh() {
    this.#again = true;
    return (this.#loading ??= this.#catchUp().finally(() => (this.#loading = null)));
  }

  look({ at = this.at, view = this.view }) {
    if (view !== this.view) this.#drop();
    Object.assign(this, { at, view });
    return this.refresh();
  }

  async #catchUp() {
    while (this.#again && !this.signal.aborted) {
      this.#again = false;
      try {
        await this.load();
      } catch (error) {
        if (error.status !== 503) return this.gone(error);
        this.#lost();
      }
      this.draw();
    }
  }

  #listen() {
    const source = (this.#source = new EventSource(url(`${this.path}/stream`, { view: this.shownView, after: this.now.version, proposals: true })));
    source.onmessage = () => this.refresh();
    source.addEventListener("proposals", source.onmessage);
    source.onopen = () => {
      this.connected = true;
      this.draw();
    };
    source.onerror = () => {
      this.#lost();
      this.draw();
    };
  }

  #lost() {
    this.#drop();
    this.connected = false;
    this.#retry = setTimeout(() => this.refresh(), 1000);
  }

  #drop() {
    clearTimeout(this.#retry);
    this.#source?.close();
    this.#source = null;
  }
}
