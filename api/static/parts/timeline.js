// A slider over the whole history. It marks what was undone, and can rewind or fork from any moment.
import { call, get } from "../api.js";
import { button, fill, h } from "../dom.js";
import { send } from "./actions.js";

async function everyEvent(live, type) {
  const events = [];
  for (let after = 0; after !== null; ) {
    const page = await get(`${live.path}/events`, { type, after, limit: 1000, view: live.shownView });
    events.push(...page.events);
    after = page.next;
  }
  return events;
}

export class Timeline {
  #slider = h("input", { type: "range", min: 1, "aria-label": "Timeline", oninput: () => this.#slide() });
  #marks = h(".marks", { "aria-hidden": true });
  #caption = h(".row");
  #undone = new Set();
  #rewinds = new Set();
  #known = {};
  element = h(".timeline", this.#slider, this.#marks, this.#caption);

  constructor(live) {
    this.live = live;
  }

  async draw(table) {
    const { live } = this;
    const { now, state } = live;
    this.#slider.max = now.version;
    this.#slider.value = live.at ?? now.version;
    const past = state.version < now.version;
    const tools = past && !live.shownView && [button("Rewind to here", () => this.#rewind(table)), button("What if…", () => this.#fork())];
    fill(this.#caption, h("small.grow", past ? `Replaying #${state.version} of ${now.version}` : `Now, at #${now.version}`), tools, past && button("Back to now", () => live.look({ at: null }), ".primary"));
    await this.#learn().catch(() => (this.#known = {}));
    fill(this.#marks, this.#stretches().map(([first, last]) => this.#mark(first, last)));
  }

  #slide() {
    const at = Number(this.#slider.value);
    this.live.look({ at: at < this.live.now.version ? at : null });
  }

  async #learn() {
    const { now, events, shownView: view } = this.live;
    const { version, view: knownView } = this.#known;
    const news = events.filter((event) => event.version > version);
    this.#known = { version: now.version, view };
    if (view === knownView && news.length === now.version - version && !news.some((event) => event.outcome.versions)) return;
    const rewinds = (await Promise.all(["undone", "redone"].map((type) => everyEvent(this.live, type)))).flat().sort((a, b) => a.version - b.version);
    this.#undone = new Set();
    this.#rewinds = new Set(rewinds.map((event) => event.version));
    for (const { type, outcome } of rewinds) for (const affected of outcome.versions) this.#undone[type === "undone" ? "add" : "delete"](affected);
  }

  #stretches() {
    const stretches = [];
    for (const version of [...this.#undone].sort((a, b) => a - b)) {
      if (stretches.at(-1)?.[1] === version - 1) stretches.at(-1)[1] = version;
      else stretches.push([version, version]);
    }
    return stretches;
  }

  #mark(first, last) {
    const mark = h("span", { title: first === last ? `#${first} was undone` : `#${first} to #${last} were undone` });
    const step = 100 / Math.max(1, this.live.now.version - 1);
    Object.assign(mark.style, { left: `${(first - 1.5) * step}%`, width: `${(last - first + 1) * step}%` });
    return mark;
  }

  async #rewind(table) {
    const { now, state } = this.live;
    const [lastAction, unchanged] = [state.undo ?? 1, { "If-Match": `"${now.version}"` }];
    let next = lastAction + 1;
    while (this.#undone.has(next) || this.#rewinds.has(next)) next++;
    if (this.#undone.has(lastAction)) await send(table, "redo", { event: lastAction }, unchanged);
    else if (next <= now.version) await send(table, "undo", { event: next }, unchanged);
    await this.live.look({ at: null });
  }

  async #fork() {
    const fork = await call("POST", `${this.live.path}/forks`, { at: this.live.state.version });
    location.hash = `/encounter/${fork.id}`;
  }
}
