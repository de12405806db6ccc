// The table's view for a TV: large, and with no controls.
import { h } from "../core/dom.js";
import { Following } from "../core/following.js";
import { PartyMap } from "../map/party-map.js";
import { hasMap } from "../map/view.js";
import { board, seenBy } from "../parts/board.js";
import { characterCard } from "../parts/character.js";
import { connection, message, setTitle } from "../parts/frame.js";
import { log } from "../parts/log/log.js";
import { alarmIsUp, alarmSign } from "../parts/mood.js";
import { alertnessGauge, counters, order } from "../parts/track.js";

const LINES = 8;

/** Nobody can scroll a TV. @param {HTMLElement} content */
function shrinkToFit(content) {
  const room = /** @type {HTMLElement} */ (content.parentElement);
  const observer = new ResizeObserver(() => {
    content.style.scale = String(Math.min(1, room.clientHeight / content.offsetHeight));
  });
  observer.observe(content);
  observer.observe(room);
}

/** @param {Table} table @param {PartyMap} map */
function encounter(table, map) {
  const { state, game, live } = table;
  const party = table.party.map((hero) => characterCard(table, hero, {}));
  return h(
    "main",
    { class: [alarmIsUp(state) && "alarmed"] },
    h(
      "header",
      h(
        ".grow",
        h("p.where", `${state.name} · ${game.heading(state)}`),
        h("h1", { "aria-live": "polite" }, state.next?.text || state.name),
      ),
      alarmIsUp(state) && alarmSign(),
      alertnessGauge(state),
    ),
    hasMap(state)
      ? h(
          ".stage",
          order(table),
          counters(table),
          map.draw(table, { touched: false }),
          h(".under-map", h(".characters", party), seenBy(table)),
        )
      : h(".stage", h(".stack", { created: shrinkToFit }, order(table), counters(table), board(table))),
    h("section.card.latest", h("h2.unseen-text", "Latest"), log(live.events)),
  );
}

/** @param {App} app @returns {View} */
export function sharedScreenPage(app) {
  const following = new Following(app, LINES);
  const map = new PartyMap();
  return () => {
    const { table, live } = following;
    setTitle(table?.now.name ?? live.campaign?.name);
    const waiting = message(
      live.campaign?.name ?? "Footfall",
      h("p", "The encounter will appear here when the storyteller opens it."),
    );
    return h(".shared-screen", table ? encounter(table, map) : waiting, !live.connected && connection(live));
  };
}
