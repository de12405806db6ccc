// The storyteller's map: playing on it, and drawing it.
import { h } from "../core/dom.js";
import { board } from "../parts/board.js";
import { button, writeButton } from "../parts/controls.js";
import { openCues } from "./cues.js";
import { joining, patrolling } from "./errands.js";
import { glyph } from "./glyphs.js";
import { Group } from "./group.js";
import { linkTools, placeTools } from "./inspectors.js";
import { partysPlace } from "./party-map.js";
import { Pen } from "./pen.js";
import { placeFacts } from "./place-facts.js";
import { linkKey } from "./plan.js";
import { popover } from "./popover.js";
import { nextSteps, timePasses } from "./time.js";
import { hasMap, MapView } from "./view.js";
import { moveOrAsk, Odds, waysOut, who } from "./ways.js";

/** @typedef {import("./view.js").Hand} Hand */
/** @typedef {import("./geometry.js").Point} Point */

const HOW_TO_DRAW = "Tap to make a place. Drag from a place to join it, or to make the next.";

export class StorytellerMap {
  #view = new MapView();
  #odds = new Odds();
  drawing = false;
  asList = false;
  /** @type {import("./errands.js").Errand | undefined} */ #errand;
  /** @type {string | undefined} The place, or the key of the link, whose popover is open. */ #opened;
  #group = new Group();
  /** @type {string | null | undefined} */ #focus;
  #pen;

  /** @param {Table} table @param {(id: string | undefined) => void} choose */
  constructor(table, choose) {
    this.table = table;
    this.choose = choose;
    this.#pen = new Pen(table, this.#view);
  }

  /** @param {Table} table */
  isShown = (table) => hasMap(table.now) || (this.drawing && !table.past);

  /** @param {boolean} on */
  setDrawing(on) {
    [this.drawing, this.asList] = [on, false];
    this.#close();
    if (on) this.#view.holdStill();
    else this.#view.release();
  }

  #close = () => {
    [this.#opened, this.#pen.newPlace] = [undefined, undefined];
  };

  /** @param {import("./errands.js").Errand} [errand] */
  #setErrand = (errand) => {
    this.#close();
    this.#errand = errand;
  };

  /** By the way that leads there, if there is one. @param {Character} character @param {string} to */
  #bring(character, to) {
    const companions = this.#group
      .of(this.table, character)
      .slice(1)
      .map(({ id }) => id);
    const way = waysOut(this.table, character, companions).get(to);
    this.choose(character.id);
    return way ? way.take() : this.#moveFreely([character.id, ...companions], to);
  }

  /** @param {string[]} ids @param {string} to */
  #moveFreely(ids, to) {
    this.#close();
    return moveOrAsk(this.table, {
      type: "move",
      ...who(ids),
      to,
      ...(this.table.now.map.links.length > 0 && { free: true }),
    });
  }

  /** @param {Element} target @param {Point} at */
  #grab(target, at) {
    const [pen, from] = [this.#pen, target.closest(".room")?.getAttribute("data-place")];
    const character = this.table.character(target.closest(".piece")?.getAttribute("data-character"));
    if (!from || this.#errand || !(character || this.drawing)) return undefined;
    this.#close();
    if (target.closest("[data-grip]")) return pen.moving(from, at);
    if (character && !this.drawing) return pen.pulling(from, (to) => to && to !== from && this.#bring(character, to));
    return pen.pulling(from, (to, end) => (to ? pen.join(from, to) : pen.begin(end, from)));
  }

  /** @param {string} name @param {Character[]} movers @param {Hand["ways"]} ways */
  #waysTo(name, movers, ways) {
    if (!movers.length || movers[0].place === name) return null;
    const [way, whom] = [ways?.get(name), movers.length > 1 ? "them" : movers[0].name];
    const take = () => {
      this.#close();
      return way?.take();
    };
    const ids = movers.map(({ id }) => id);
    return h(
      ".row",
      way && writeButton(way.spoken, take, ".primary.small"),
      writeButton(`Put ${whom} here`, () => this.#moveFreely(ids, name), ".small", { title: "Anywhere, at no cost" }),
    );
  }

  /** @param {Table} table @param {import("./plan.js").Plan} plan @param {{ movers: Character[], ways: Hand["ways"] } | null} playing */
  #popover(table, { rooms, lines }, playing) {
    const [view, pen, opened] = [this.#view, this.#pen, this.#opened ?? ""];
    const [room, line, { newPlace }] = [rooms.get(opened), lines.find(({ key }) => key === opened), pen];
    if (!room && !line) this.#opened = undefined;
    const close = () => {
      this.#close();
      view.focusOn(room?.name ?? line?.link.between[0] ?? "");
    };
    const frame = { window: view.size, close };
    if (newPlace && playing) {
      const at = newPlace.spot ? view.inWindow(newPlace.spot) : newPlace.at;
      const outline = newPlace.spot && h(".room-to-be", { style: { left: `${at.x}px`, top: `${at.y}px` } });
      const title = newPlace.from ? `A new place, joined to ${newPlace.from}` : "A new place";
      return [outline, popover({ ...frame, title, beside: { ...at, width: 100, height: 50 } }, pen.nameForm(newPlace))];
    }
    if (line && playing)
      return popover(
        { ...frame, title: line.link.between.join(" to "), beside: line.mark },
        linkTools(table, line.link, close),
      );
    if (!room) return null;
    const join = () => {
      close();
      this.#setErrand(joining(pen, room.name, this.#setErrand));
    };
    return popover(
      { ...frame, title: room.name, beside: room.box },
      placeFacts(table, room.name, playing && room.more > 0 ? this.choose : undefined),
      playing && [this.#waysTo(room.name, playing.movers, playing.ways), placeTools(table, room.name, join, close)],
    );
  }

  /** @param {string} key */
  #open = (key) => {
    const again = this.#opened === key;
    this.#close();
    if (!again) this.#opened = key;
  };

  /** @param {Character[]} movers @param {Schemas["WayOut"][]} odds @returns {Hand} */
  #playingHand(movers, odds) {
    const [table, pen, errand, drawing] = [this.table, this.#pen, this.#errand, this.drawing];
    const [chosen, companions] = [movers.at(0), movers.slice(1).map(({ id }) => id)];
    if (errand) {
      const tapCharacter = (/** @type {Character} */ { place }) => place && errand.tap(place);
      return { chosen, companions, route: errand.route, marked: errand.from, tapPlace: errand.tap, tapCharacter };
    }
    const ways = chosen && !drawing ? waysOut(table, chosen, companions, odds) : undefined;
    const tapGround = (/** @type {Point} */ at) => {
      const dismissing = this.#opened !== undefined || pen.newPlace?.name;
      this.#close();
      if (dismissing) return;
      if (drawing) pen.begin(at);
      else this.choose(undefined);
    };
    const tapCharacter = (/** @type {Character} */ { id }) => {
      this.#close();
      this.choose(id);
    };
    return {
      chosen,
      companions,
      ways,
      drawing,
      tapGround,
      tapCharacter,
      route: chosen?.patrol?.route,
      held: pen.held,
      thread: pen.thread,
      marked: pen.thread ? this.#view.placeAt(pen.thread.to) : this.#opened,
      tapPlace: this.#open,
      tapLink: (link) => this.#open(linkKey(link.between)),
      grab: (target, at) => this.#grab(target, at),
      nudge: drawing ? (name, direction) => pen.nudge(name, direction) : undefined,
      over: (plan) => this.#popover(table, plan, { movers, ways }),
    };
  }

  /** @param {Character[]} movers */
  #patrolButton(movers) {
    const begin = () => this.#setErrand(patrolling(this.table, movers, this.#setErrand));
    const able = movers.some(({ side, patrol }) => side !== "party" || patrol);
    return able && !this.asList && button([glyph("loop"), "Patrol"], begin, ".small", { key: "patrol" });
  }

  /** @param {Character[]} movers */
  #bar(movers) {
    const [table, errand, lead] = [this.table, this.#errand, movers.at(0)];
    if (errand) return [h("p.context", { role: "status" }, errand.hint), errand.buttons()];
    if (this.drawing) {
      const add = () => {
        this.#close();
        this.#pen.newPlace = { at: { x: this.#view.size.width / 2, y: 0 } };
      };
      return [
        h(".context", this.#patrolButton(movers), h("p", HOW_TO_DRAW)),
        button("Add a place", add),
        button("Done", () => this.setDrawing(false), ".primary"),
      ];
    }
    const context = lead
      ? [this.#patrolButton(movers), this.#group.switches(table, lead)]
      : h("p", "Choose a token, or drag it to a place.");
    return [
      h(".context", !this.asList && context),
      timePasses(table),
      button([glyph("flag"), h("span.roomy", "Cues")], () => openCues(table), "", { "aria-label": "Cues" }),
      button([glyph("pen"), h("span.roomy", "Draw")], () => this.setDrawing(true), "", { "aria-label": "Draw" }),
      this.#listSwitch(),
    ];
  }

  #listSwitch() {
    const flip = () => {
      this.asList = !this.asList;
    };
    return button("List", flip, ".toggle", { "aria-pressed": this.asList, title: "Everyone, place by place" });
  }

  /** @param {Table} table Now, or a moment of the timeline. @param {Character | undefined} chosen @param {boolean} open Whether it can be played. */
  draw(table, chosen, open) {
    const movers = open && chosen ? this.#group.of(table, chosen) : [];
    const hiders = movers.filter(({ hiding }) => hiding).map(({ id }) => id);
    const { ways = [], waiting = null } = open && !this.drawing ? this.#odds.of(table, hiders) : {};
    this.#focus = chosen?.place ?? (open ? this.#focus : null) ?? partysPlace(table);
    /** @type {Hand} */
    const hand = open
      ? this.#playingHand(movers, ways)
      : {
          chosen,
          marked: this.#opened,
          tapPlace: this.#open,
          tapGround: this.#close,
          tapCharacter: ({ id }) => this.choose(id),
          over: (plan) => this.#popover(table, plan, null),
        };
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && this.#errand && this.#setErrand();
    const bar = open ? this.#bar(movers) : [h("p.context", `Time ${table.state.time}`), this.#listSwitch()];
    return h(
      "section.card.atlas",
      { "aria-label": "Where things are", tabindex: -1, class: [this.asList && "as-list"], onkeydown },
      h(".map-bar", { class: [open && (this.drawing || this.#errand) && "busy"] }, bar),
      this.asList
        ? h(
            ".pane",
            { tabindex: 0, role: "group", "aria-label": "Everyone" },
            board(table, open ? { chosen: chosen?.id, choose: this.choose } : {}),
          )
        : this.#view.draw(table, { ...hand, focus: this.#focus }),
      open && !this.drawing && nextSteps(table, waiting),
    );
  }
}
