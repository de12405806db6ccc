// The storyteller's screen.
import { h } from "../core/dom.js";
import { attempt } from "../core/draw.js";
import { campaignOf } from "../core/identity.js";
import { Live } from "../core/live.js";
import { download } from "../core/server.js";
import { Table } from "../core/table.js";
import { splitKey } from "../core/words.js";
import { underWay, write } from "../core/writes.js";
import { dueCues, openCues } from "../map/cues.js";
import { StorytellerMap } from "../map/storyteller-map.js";
import { offerButton, start } from "../parts/actions.js";
import { board, seenBy } from "../parts/board.js";
import { button, icon, writeButton } from "../parts/controls.js";
import { connection, frame, message } from "../parts/frame.js";
import { isAction, log } from "../parts/log.js";
import { approvalQueue } from "../parts/proposals.js";
import { putAwayBanner, putEncounterAway } from "../parts/put-away.js";
import { Timeline } from "../parts/timeline.js";
import { alertnessGauge, counters, order } from "../parts/track.js";
import { tray } from "../parts/tray.js";
import { amend } from "../sheets/amend.js";
import { editSeat, shareScreen } from "../sheets/invitations.js";
import { recapButton } from "../sheets/recap.js";
import { rename } from "../sheets/rename.js";
import { anySheet, confirm, openMenu } from "../sheets/sheet.js";

/** @param {Table} table */
function moreMenu(table) {
  const { now, live } = table;
  const campaign = `/campaigns/${campaignOf(now.id)}`;
  const open = now.status !== "ended";
  const approval = () => table.play({ type: "set_approval", approval: !now.approval });
  const end = () =>
    confirm("End the encounter?", "No one can act in it after that, unless you undo.", "End encounter", () =>
      table.play({ type: "end_encounter" }),
    );
  const toTheList = () => location.assign(`#/campaign/${campaignOf(now.id)}`);
  openMenu(now.name, (item) =>
    h(
      ".menu",
      item("Invite a player", () => editSeat(campaign)),
      item("Show on a shared screen", () => shareScreen(campaign)),
      open &&
        "set_approval" in table.forms.commands &&
        item(now.approval ? "Stop approving players' actions" : "Approve players' actions first", approval),
      open && "set_cue" in table.forms.commands && item("Cues", () => openCues(table)),
      item("Rename", () => rename("Rename the encounter", now.name, live.path)),
      item("Export", () => download(`${live.path}/export`)),
      open && item("End encounter", end),
      item("Put away", () => putEncounterAway(now, live.campaign?.current === now.id, toTheList)),
    ),
  );
}

/** @param {Table} table @param {Entry} event */
function logTools(table, event) {
  const published = table.live.events.some(
    ({ type, version }) => type === "encounter_published" && version > event.version,
  );
  if (event.undone || published || !isAction(event)) return null;
  const foeRolled = event.rolls.some((roll) => table.character(splitKey(roll.key).roller)?.side !== "party");
  const disclosable = foeRolled && event.table_version !== null && event.type !== "rolls_disclosed";
  const disclose = () => table.play({ type: "disclose", event: event.version });
  return [
    disclosable &&
      writeButton("Show dice", disclose, ".quiet.small", {
        "aria-label": `Show dice of #${event.version} to the table`,
      }),
    button("Amend", () => amend(table, event), ".quiet.small", { "aria-label": `Amend #${event.version}` }),
  ];
}

/** Where the phones are, and the tap that brings them here. @param {Table} table */
function audienceBanner({ now, live }) {
  const { campaign, encounters } = live;
  if (live.view) return h("p.banner", "This is what the table sees.");
  if (now.removed) return putAwayBanner(now.name, live.path);
  if (now.draft) {
    const publish = () => write({ label: "Publish", method: "PATCH", path: live.path, body: { draft: false } });
    const text = `${now.fork_of ? "A what-if" : "A draft"}. The table sees none of it until you publish it.`;
    return h(".banner.row", h("span.grow", text), writeButton("Publish", publish));
  }
  if (!campaign || campaign.current === now.id) return null;
  const elsewhere = encounters.find(({ id }) => id === campaign.current);
  const bring = () =>
    write({ label: "Bring them here", method: "PATCH", path: `/campaigns/${campaign.id}`, body: { current: now.id } });
  const text = elsewhere ? `The phones show “${elsewhere.name}”.` : "The phones show no encounter.";
  return h(".banner.row", h("span.grow", text), writeButton("Bring them here", bring));
}

/** @param {Table} table @param {boolean} open Whether the scene can be played from here. @param {Child} more */
function trackCard(table, open, more) {
  const { state, game } = table;
  const offers = state.offers ?? [];
  const add = () => start(table, { type: "add_character" });
  return h(
    "section.card.track",
    { "aria-label": "The scene", tabindex: -1 },
    h(
      ".row",
      h(".next.grow", h("h2", game.heading(state)), h("p", { "aria-live": "polite" }, state.next?.text)),
      open &&
        h(
          ".row.scene-buttons",
          offers.map((offer) => offerButton(table, offer)),
          button("Add a character", add, "", { class: [!table.everyone.length && "primary"] }),
          button("Note", () => start(table, { type: "note" })),
          more,
        ),
    ),
    h(".row", order(table), alertnessGauge(state)),
    state.next?.warning && h("p.warning", state.next.warning),
  );
}

class StorytellerScreen {
  /** @type {string | undefined} */ chosen;
  #turn = "";
  /** @type {Element | undefined} */ #logPane;

  /** @param {App} app @param {string} id @param {"table" | undefined} view */
  constructor(app, id, view) {
    this.app = app;
    this.id = id;
    /** @type {Live} */
    this.live = new Live(`/encounters/${id}`, {
      signal: app.signal,
      closed: app.fail,
      lines: 60,
      view,
      heard: (news) => this.timeline.heard(news),
    });
    /** @type {Timeline} */
    this.timeline = new Timeline(this.live, app.signal);
    this.table = new Table(app, this.live);
    this.map = new StorytellerMap(this.table, this.#choose);
    this.table.onPlayed = () => this.#logPane?.scrollTo(0, 0);
    addEventListener("keydown", (event) => this.#onKey(event), { signal: app.signal });
  }

  /** @param {string | undefined} id */
  #choose = (id) => {
    this.chosen = id;
  };

  /** Now, or the moment that the timeline is at. */
  get shown() {
    const { moment } = this.timeline;
    return moment ? this.table.at(moment.state) : this.table;
  }

  get playing() {
    return !this.live.view && !this.timeline.moment && !this.live.state?.removed;
  }

  /** @param {"undo" | "redo"} verb */
  step(verb) {
    const { now } = this.table;
    if (!this.playing || !now[verb] || underWay()) return;
    return this.table.send(verb === "undo" ? "Undo" : "Redo", verb, { event: now[verb] }, { onlyAt: now.version });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const key = event.key.toLowerCase();
    const typing = event.target instanceof Element && event.target.matches("textarea, input:not([type=range])");
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || anySheet() || typing || !this.live.state)
      return;
    event.preventDefault();
    attempt(() => this.step(key === "y" || event.shiftKey ? "redo" : "undo"));
  }

  /** The tray follows the turn, so that the next action is one tap nearer. */
  #followTheTurn() {
    const { next, round } = this.table.now;
    const turn = `${round} ${next?.actor}`;
    if (turn !== this.#turn && next?.actor) this.chosen = next.actor;
    this.#turn = turn;
    if (!this.table.character(this.chosen)) this.chosen = this.table.everyone.find((c) => c.side === "party")?.id;
  }

  #tools() {
    const { table, live, id, playing } = this;
    const stepper = (/** @type {"undo" | "redo"} */ verb, /** @type {string} */ label, /** @type {string} */ title) =>
      writeButton([icon(verb), h("span.roomy", label)], () => this.step(verb), "", {
        disabled: !playing || !table.now[verb],
        title,
        "aria-label": label,
      });
    // The view is in the address, so that a reload in front of the players shows no secret.
    const switchView = () => location.replace(`#/encounter/${id}${live.view ? "" : "/table"}`);
    return h(
      ".row.screen-tools",
      stepper("undo", "Undo", "Ctrl+Z"),
      stepper("redo", "Redo", "Ctrl+Shift+Z"),
      !table.now.draft &&
        button("Table's view", switchView, ".switch", { role: "switch", "aria-checked": Boolean(live.view) }),
      recapButton(live, !live.view),
      button("More", () => moreMenu(table), "", { disabled: !playing }),
    );
  }

  #stage() {
    const { moment } = this.timeline;
    const { shown: table, map } = this;
    const open = this.playing && table.state.status !== "ended";
    const mapped = map.isShown(table);
    const cards = () =>
      table.everyone.length
        ? board(table, open ? { chosen: this.chosen, choose: this.#choose } : {})
        : h("p.muted.nobody", "No one is here yet.");
    return h(
      ".stage",
      trackCard(
        table,
        open,
        !mapped && "link" in table.forms.commands && button("Draw a map", () => map.setDrawing(true)),
      ),
      h(
        ".pane.stack",
        { tabindex: 0, role: "group", "aria-label": "The board" },
        moment ? h("p.banner", `This is how things stood just after #${moment.state.version}.`) : audienceBanner(table),
        counters(table),
        mapped ? map.draw(table, table.character(this.chosen), open) : cards(),
      ),
      open && !(mapped && map.drawing) && tray(table, table.character(this.chosen), mapped && !map.asList),
    );
  }

  #side() {
    const { table, live, timeline, playing } = this;
    const created = (/** @type {Element} */ pane) => {
      this.#logPane = pane;
    };
    return h(
      ".side",
      playing && [dueCues(table), approvalQueue(table)],
      this.map.isShown(this.shown) && !this.map.asList && seenBy(this.shown),
      h(
        "section.card.chronicle",
        { "aria-label": "What has happened" },
        timeline.draw(table),
        h(
          ".pane",
          { tabindex: 0, role: "group", "aria-label": "Entries", created },
          log(timeline.moment?.events ?? live.events, playing ? (event) => logTools(table, event) : undefined),
          !timeline.moment && live.hasEarlier && button("Earlier", () => live.loadEarlier()),
        ),
      ),
    );
  }

  draw() {
    const { app, live } = this;
    if (!live.state || this.timeline.opening)
      return frame({ app, tools: connection(live) }, message("Opening the encounter…"));
    this.#followTheTurn();
    const trail = [
      h("a", { href: `#/campaign/${campaignOf(this.id)}` }, live.campaign?.name),
      h("h1", live.state.name),
    ];
    return h(
      ".screen",
      frame(
        { app, title: live.state.name, trail, tools: [this.#tools(), connection(live)] },
        h("main", this.#stage(), this.#side()),
      ),
    );
  }
}

/** @param {App} app @param {string} id @param {string} [view] @returns {View} */
export function encounterPage(app, id, view) {
  const screen = new StorytellerScreen(app, id, view === "table" ? view : undefined);
  return () => screen.draw();
}
