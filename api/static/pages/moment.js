// An encounter at one moment, as the table saw it. The storyteller's own screen shows hers.

import { Live } from "../core/connection/live.js";
import { h } from "../core/dom.js";
import { campaignOf } from "../core/identity.js";
import { Table } from "../core/table.js";
import { PartyMap } from "../map/party-map.js";
import { hasMap } from "../map/view.js";
import { board } from "../parts/board.js";
import { connection, frame, message } from "../parts/frame.js";
import { log } from "../parts/log/log.js";
import { Timeline } from "../parts/log/timeline.js";
import { alertnessGauge, counters, order } from "../parts/track.js";

const LINES = 8;

/** @param {App} app @param {string} id @returns {View} */
export function momentPage(app, id) {
  /** @type {Live} */
  const live = new Live(`/encounters/${id}`, {
    signal: app.signal,
    closed: app.fail,
    lines: LINES,
    view: "table",
    heard: (news) => timeline.heard(news),
  });
  const timeline = new Timeline(live, app.signal);
  const now = new Table(app, live);
  const map = new PartyMap();

  function encounter() {
    const { moment } = timeline;
    const table = moment ? now.at(moment.state) : now;
    const events = (moment?.events ?? live.events).slice(-LINES);
    return h(
      "main.narrow.stack",
      h(
        ".row",
        h(".grow", h("h1", now.state.name), h("small", table.game.heading(table.state))),
        h("a.button", { href: "#" }, "Back to play"),
      ),
      h("section.card.stack", { "aria-label": "The moment" }, timeline.draw(now), log(events.slice(-1))),
      alertnessGauge(table.state),
      hasMap(table.state) && map.draw(table, { touched: true }),
      order(table),
      counters(table),
      board(table),
      events.length > 1 &&
        h("section.card.stack", h("h2", "Just before"), log(events.slice(0, -1), undefined, "Just before")),
    );
  }

  return () => {
    const trail = app.me.role === "player" && h("a", { href: `#/campaign/${campaignOf(id)}/history` }, "History");
    const ready = live.state && !timeline.opening;
    return frame(
      { app, title: live.state?.name, trail, tools: connection(live) },
      ready ? encounter() : message("One moment…"),
    );
  };
}
