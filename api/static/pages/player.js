// A player's page, on a phone or a laptop. styles/player.css lays it out for each.

import { listenWhileHidden } from "../core/connection/listening.js";
import { h } from "../core/dom.js";
import { Following } from "../core/following.js";
import { encounterOptions } from "../core/namesakes.js";
import { tell } from "../core/notices.js";
import { dotted, dottedWhole, possessive } from "../core/wording.js";
import { PartyMap } from "../map/party-map.js";
import { hasMap } from "../map/view.js";
import { moreButton, offerButton, sortOffers, start } from "../parts/actions.js";
import { board } from "../parts/board.js";
import { isUp } from "../parts/character.js";
import { button } from "../parts/controls.js";
import { connection, frame, message } from "../parts/frame.js";
import { heroCard, turnBanner } from "../parts/hero.js";
import { log } from "../parts/log/log.js";
import { alarmIsUp } from "../parts/mood.js";
import { alertnessGauge, counters, order } from "../parts/track.js";
import { ownProposals } from "../parts/waiting/proposals.js";
import { questions } from "../parts/waiting/questions.js";
import { Summons } from "../parts/waiting/summons.js";
import { ownHeroButton } from "../roster/own-hero.js";
import { choice, menuBox, namedOptions } from "../sheets/controls/inputs.js";
import { recapButton } from "../sheets/recap.js";
import { anySheet, closeSheets } from "../sheets/sheet.js";

const LINES = matchMedia("(min-width: 900px)").matches ? 20 : 6;
const ROOM = 4;

/** Under the thumb, with a fixed place for each button. @param {Table} table @param {Character | undefined} character */
function dock(table, character) {
  const note = (/** @type {typeof button} */ make) => make("Note", () => start(table, { type: "note" }));
  const { first = [], rest = [], endTurn = undefined } = character ? sortOffers(character, ROOM) : {};
  const watching = table.me.characters?.length
    ? "Your hero is not in this encounter. You can watch until the storyteller adds them."
    : "You are watching.";
  return h(
    "section.dock",
    { role: "group", "aria-label": character ? `${possessive(character.name)} actions` : "Actions", tabindex: -1 },
    first.map((offer) => offerButton(table, offer)),
    !character?.offers?.length && h("p.muted", character ? "Nothing to do just now." : watching),
    h(".slot.more", character && rest.length ? moreButton(table, character, rest, note) : note(button)),
    h(".slot.end", endTurn && offerButton(table, endTurn)),
  );
}

class Phone {
  /** @type {string | undefined} */ #chosen;
  #up = "";
  #heard = { encounter: "", version: 0 };
  #map = new PartyMap();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.summons = new Summons(app.signal);
    listenWhileHidden(app.signal);
    this.following = new Following(app, LINES, (name) => {
      tell(`The storyteller has moved on from “${name}”${anySheet() ? ", so your sheet was closed" : ""}.`);
      closeSheets();
    });
  }

  /** Of a seat's characters, the one whose turn has just come, or else the one last chosen. @param {Table} table */
  #playing(table) {
    const mine = table.everyone.filter((c) => table.me.characters?.includes(c.id) && c.traits);
    const up = mine.filter((c) => isUp(table, c)).map((c) => c.id);
    if (up.join() !== this.#up && up.length && !up.includes(this.#chosen ?? "")) [this.#chosen] = up;
    this.#up = up.join();
    return { mine, character: mine.find((c) => c.id === this.#chosen) ?? mine.at(0) };
  }

  /** An undo changes her screen, and the log that says why may be out of view. @param {Table} table */
  #tellOfRewinds({ now, live: { events } }) {
    const fresh = this.#heard.encounter === now.id ? events.filter(({ version }) => version > this.#heard.version) : [];
    this.#heard = { encounter: now.id, version: Math.max(now.version, events.at(-1)?.version ?? 0) };
    const rewind = fresh.filter(({ type }) => type === "undone" || type === "redone").at(-1);
    if (!rewind) return;
    const corrected =
      rewind.command.type === "amend" && fresh.find(({ replaces }) => replaces === rewind.command.event);
    tell(corrected ? `Corrected: ${corrected.summary}` : rewind.summary, "result");
  }

  #elsewhere() {
    const { following, app } = this;
    const { encounters, state } = following.live;
    return h(
      "footer.stack",
      encounters.length > 1 && menuBox("Encounter", encounterOptions(encounters), state?.id, (id) => following.go(id)),
      h(
        ".row",
        ownHeroButton(app, following.live, following.table),
        recapButton(following.live, false),
        ["history", "analytics"].map((tab) =>
          h("a.button", { href: `#/campaign/${app.me.campaign}/${tab}` }, `Campaign ${tab}`),
        ),
      ),
    );
  }

  /** @param {Table} table */
  #encounter(table) {
    const { following } = this;
    const { mine, character } = this.#playing(table);
    this.#tellOfRewinds(table);
    const choose = (/** @type {string} */ id) => {
      this.#chosen = id;
    };
    const figures = () => character && h("p.muted.figures", dottedWhole(table.game.figures(character)));
    const pane = (/** @type {string} */ label) => ({ tabindex: 0, role: "group", "aria-label": label });
    return h(
      "main.phone.stack",
      h(
        ".calls.stack",
        following.strayed &&
          h(
            ".banner.row",
            h("span.grow", "The table is in another encounter."),
            button("Join them", () => following.go()),
          ),
        questions(table),
        turnBanner(table, character),
      ),
      h(
        ".at-a-glance.stack",
        h(
          ".own.stack",
          pane("How I stand"),
          mine.length > 1 && h(".playing", choice("Playing", namedOptions(mine), character?.id, choose)),
          character ? heroCard(table, character) : alertnessGauge(table.state),
          h(".stack", { "aria-live": "polite" }, ownProposals(table)),
          figures(),
        ),
        hasMap(table.state) && this.#map.draw(table, { character, touched: true }),
      ),
      table.state.status !== "ended" && dock(table, character),
      h(".order.stack", pane("What is under way"), order(table), counters(table)),
      h(".told.card", pane("What has happened"), h("h2.unseen-text", "Latest"), log(table.live.events)),
      h(".board.stack", pane("Who is where"), board(table), figures()),
      this.#elsewhere(),
    );
  }

  draw() {
    const { app, following } = this;
    const { table, live } = following;
    const title = table?.now.name ?? live.campaign?.name;
    const welcome = message(
      `Welcome, ${(live.me ?? app.me).name}`,
      h("p", "An encounter will appear here when your storyteller opens it."),
      ownHeroButton(app, live, null),
    );
    const waiting = live.connected && !live.lines ? welcome : message("One moment…");
    const tools = [connection(live), this.summons.chimeSwitch()];
    return frame(
      {
        app,
        title: dotted([this.summons.call(table), title]),
        trail: h("span", title),
        tools,
        alarm: alarmIsUp(table?.now),
      },
      table ? this.#encounter(table) : waiting,
    );
  }
}

/** @param {App} app @returns {View} */
export function playerPage(app) {
  const phone = new Phone(app);
  return () => phone.draw();
}
