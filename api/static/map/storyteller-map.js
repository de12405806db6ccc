// The storyteller's map: playing on it, and drawing it.
import { h } from "../core/dom.js";
import { percent } from "../core/words.js";
import { start } from "../parts/actions.js";
import { board } from "../parts/board.js";
import { button, writeButton } from "../parts/controls.js";
import { cuesOf, openCues } from "./cues.js";
import { joining, patrolling } from "./errands.js";
import { glyph } from "./glyphs.js";
import { linkTools, placeTools } from "./inspectors.js";
import { partysPlace } from "./party-map.js";
import { Pen } from "./pen.js";
import { placeFacts } from "./place-facts.js";
import { linkKey } from "./plan.js";
import { popover } from "./popover.js";
import { hasMap, MapView } from "./view.js";
import { moveOrAsk, Odds, offerOf, playAtOnce, waysOut, who } from "./ways.js";

/** @typedef {import("./view.js").Hand} Hand */
/** @typedef {import("./geometry.js").Point} Point */

const HOW_TO_DRAW = "Tap to make a place. Drag from a place to join it, or to make the next.";

/** What will come of time passing. @param {Table} table @param {Forecast | null} forecast */
function nextSteps(table, forecast) {
  const steps = table.everyone.flatMap(({ name, place, patrol }) =>
    patrol ? [patrol.next === place ? `${name} waits` : `${name} to ${patrol.next}`] : [],
  );
  const risk = forecast?.chance != null &&
    forecast.rolls.length > 0 && [h("b", percent(forecast.chance)), ` ${forecast.chance_of}`];
  const roll = () => start(table, { type: "pass_time" });
  return (
    steps.length > 0 &&
    h(
      ".caption.next-steps",
      h("small.grow", `Next: ${steps.join(", ")}`),
      risk && button(h("span", risk), roll, ".quiet.small", { title: "If time passes. Tap to enter real dice." }),
    )
  );
}

export class StorytellerMap {
  #view = new MapView();
  #odds = new Odds();
  drawing = false;
  asList = false;
  /** @type {import("./errands.js").Errand | undefined} */ #errand;
  /** @type {string | undefined} The place, or the key of the link, whose popover is open. */ #opened;
  /** @type {{ lead?: string, others: string[] }} */ #group = { others: [] };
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

  /** Those who could go along with her. @param {Character} lead */
  #fellows(lead) {
    const alike = (/** @type {Character} */ c) =>
      c.side === lead.side && c.place === lead.place && c.hiding === lead.hiding;
    return this.table.everyone.filter((c) => c !== lead && alike(c) && offerOf(c, lead.hiding ? "sneak" : "move"));
  }

  /** @param {Character | undefined} lead */
  #companions(lead) {
    if (lead?.id !== this.#group.lead) this.#group = { lead: lead?.id, others: [] };
    return (lead ? this.#fellows(lead) : []).filter(({ id }) => this.#group.others.includes(id));
  }

  /** By the way that leads there, if there is one. @param {Character} character @param {string} to */
  #bring(character, to) {
    const companions = character.id === this.#group.lead ? this.#companions(character).map(({ id }) => id) : [];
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
  #errandsTo(name, movers, ways) {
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
        linkTools(table, line.link),
      );
    if (!room) return null;
    const join = () => {
      close();
      this.#setErrand(joining(pen, room.name, this.#setErrand));
    };
    return popover(
      { ...frame, title: room.name, beside: room.box },
      placeFacts(table, room.name, playing && room.more > 0 ? this.choose : undefined),
      playing && [this.#errandsTo(room.name, playing.movers, playing.ways), placeTools(table, room.name, join)],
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
    const [chosen, ...others] = /** @type {(Character | undefined)[]} */ (movers);
    const companions = others.map((other) => other?.id ?? "");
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
      ...{ chosen, companions, ways, drawing, tapGround, tapCharacter },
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

  /** Who goes with the chosen one, and his patrol. @param {Character[]} movers */
  #aboutTheChosen(movers) {
    const [lead] = movers;
    const fellows = this.drawing ? [] : this.#fellows(lead);
    const fellow = (/** @type {Character} */ other) => {
      const along = movers.includes(other);
      const flip = () => {
        this.#group.others = along
          ? this.#group.others.filter((id) => id !== other.id)
          : [...this.#group.others, other.id];
      };
      return button(other.name, flip, ".toggle.small", {
        key: other.id,
        "aria-pressed": along,
        "aria-label": `With ${other.name}`,
      });
    };
    const patrol = () => this.#setErrand(patrolling(this.table, movers, this.#setErrand));
    return [
      (lead.side !== "party" || lead.patrol) && button([glyph("loop"), "Patrol"], patrol, ".small", { key: "patrol" }),
      fellows.length > 0 && [h("small", `${lead.name} with`), fellows.map(fellow)],
    ];
  }

  #playButtons() {
    const { table } = this;
    const passing = { type: "pass_time" };
    const due = cuesOf(table).filter(([, cue]) => cue.due).length;
    return [
      writeButton(
        [glyph("hourglass"), "Time passes", h("b.time", table.now.time)],
        () => playAtOnce(table, passing),
        "",
        { "aria-label": "Time passes" },
      ),
      button([glyph("flag"), h("span.roomy", "Cues"), due > 0 && h("b.due", due)], () => openCues(table), "", {
        "aria-label": "Cues",
      }),
      button([glyph("pen"), h("span.roomy", "Draw")], () => this.setDrawing(true), "", { "aria-label": "Draw" }),
    ];
  }

  /** @param {Character[]} movers */
  #bar(movers) {
    const errand = this.#errand;
    if (errand) return [h("p.context", { role: "status" }, errand.hint), errand.buttons()];
    const context = (/** @type {Child} */ otherwise) => {
      const [patrol, fellows] = movers.length && !this.asList ? this.#aboutTheChosen(movers) : [];
      return h(".context", patrol, fellows || h("p", otherwise));
    };
    if (!this.drawing)
      return [
        context(!movers.length && !this.asList && "Choose a token, or drag it to a place."),
        this.#playButtons(),
        this.#listSwitch(),
      ];
    const add = () => {
      this.#close();
      this.#pen.newPlace = { at: { x: this.#view.size.width / 2, y: 0 } };
    };
    return [context(HOW_TO_DRAW), button("Add a place", add), button("Done", () => this.setDrawing(false), ".primary")];
  }

  #listSwitch() {
    const flip = () => {
      this.asList = !this.asList;
    };
    return button("List", flip, ".toggle", { "aria-pressed": this.asList, title: "Everyone, place by place" });
  }

  /** @param {Table} table Now, or a moment of the timeline. @param {Character | undefined} chosen @param {boolean} open Whether it can be played. */
  draw(table, chosen, open) {
    const movers = open && chosen ? [chosen, ...this.#companions(chosen)] : [];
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
