// The window on the map, for any screen. A `Hand` says what is picked out on it, and what touching it does.
import { h } from "../core/dom.js";
import { redraw } from "../core/draw.js";
import { isUp } from "../parts/character.js";
import { button } from "../parts/controls.js";
import { fit, panned, showing, toMap, toWindow, zoomed } from "./camera.js";
import { clamp, holds, nearestToward } from "./geometry.js";
import { pointIn, watchGestures } from "./gestures.js";
import { glyph } from "./glyphs.js";
import { layOut } from "./layout.js";
import { linkMark, underlay } from "./lines.js";
import { beyond, freeCorner, planOf } from "./plan.js";
import { roomCard } from "./rooms.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./layout.js").Spots} Spots */
/** @typedef {{ label: Child, spoken: string, tone?: string, take: () => unknown }} Way */

/**
 * @typedef {object} Hand
 * @property {Character} [chosen]
 * @property {string[]} [companions]
 * @property {string | null} [focus] The place to keep in the window.
 * @property {Map<string, Way>} [ways] By the place that each leads to.
 * @property {string[]} [route] A patrol's stops.
 * @property {string} [marked] A place's name, or a link's key.
 * @property {boolean} [drawing]
 * @property {Spots} [held] Places that have been moved, but not yet stored.
 * @property {{ from: string, to: Point }} [thread] A drag under way, from a place to a point in the window.
 * @property {(name: string) => unknown} [tapPlace]
 * @property {(link: MapLink) => unknown} [tapLink]
 * @property {(character: Character) => unknown} [tapCharacter]
 * @property {(at: Point) => unknown} [tapGround]
 * @property {import("./gestures.js").Surface["grab"]} [grab]
 * @property {(name: string, direction: Point) => unknown} [nudge]
 * @property {(plan: import("./plan.js").Plan) => Child} [over] Drawn over the map.
 */

/**
 * @typedef {object} Drawing
 * @property {Table} table
 * @property {Hand} hand
 * @property {import("./plan.js").Plan} plan
 * @property {string | undefined} current The place whose buttons the Tab key reaches.
 * @property {(element: Element, character: Character) => void} arrive
 */

const ZOOM = { closest: 1.3, step: 1.35 };
/** How much of the closest zoom is used for a part of a large map. */
const FOLLOWING = 0.6;
/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Whether there is a map worth showing. @param {State} state */
export const hasMap = ({ map }) => map.links.length > 0 || Object.values(map.places).some(({ x }) => x !== null);

let views = 0;

export class MapView {
  #key = views++;
  size = { width: 0, height: 0 };
  /** @type {import("./camera.js").Camera} */ camera = { x: 0, y: 0, zoom: 1, stretch: 1 };
  /** @type {Spots} */ spots = new Map();
  /** @type {import("./plan.js").Plan} */ #plan = { em: 0, rooms: new Map(), lines: [] };
  /** @type {Hand} */ #hand = {};
  /** @type {HTMLElement | undefined} */ #element;
  /** @type {"whole" | "following" | "steered"} */ #framing = "whole";
  /** @type {string | null | undefined} */ #focus;
  /** @type {string | undefined} */ #current;
  /** @type {Map<string, string | null>} Where each character was last drawn. */ #stood = new Map();
  /** @type {Spots} */ #present = new Map();
  /** @type {WeakMap<State, Spots>} */ #laidOut = new WeakMap();
  #closest = ZOOM.closest;
  #corner = "";

  /** @param {number} readable The least zoom at which the whole map is better than a part of it. */
  constructor(readable = 0.42) {
    this.readable = readable;
  }

  /** @param {State} state */
  #spotsOf(state) {
    const ends = state.map.links.map((link) => link.between);
    const spots = this.#laidOut.get(state) ?? layOut(state.map.places, ends, this.#present);
    this.#laidOut.set(state, spots);
    return spots;
  }

  /** Shows the whole map while it can be read, and otherwise follows the focus. @param {State} state @param {Hand} hand */
  #frame(state, { focus }) {
    // An earlier moment is framed like the present, so that replaying moves only what moved.
    const whole = fit([...this.#present.values(), ...this.spots.values()], this.size, this.#closest);
    const moved = focus !== this.#focus;
    this.#focus = focus;
    if (moved) this.#current = undefined;
    if (this.#framing === "steered") {
      if (moved && focus) this.#show(focus);
    } else if (whole.zoom >= this.readable) {
      [this.#framing, this.camera] = ["whole", whole];
    } else if (moved || this.#framing === "whole") this.#follow(state, focus ?? state.places[0]);
  }

  /** Frames a place and its neighbours, unless they are in the window already. @param {State} state @param {string} focus */
  #follow(state, focus) {
    const near = [focus, ...beyond(state, focus)].flatMap((name) => this.spots.get(name) ?? []);
    const inView = near.every((spot) => showing(this.camera, this.size, spot) === this.camera);
    if (inView && this.#framing === "following") return;
    const around = fit(near, this.size, FOLLOWING * this.#closest);
    this.#framing = "following";
    this.camera = { ...around, zoom: Math.max(around.zoom, this.readable) };
    this.#show(focus);
  }

  /** @param {string} name */
  #show(name) {
    const spot = this.spots.get(name);
    if (spot) this.camera = showing(this.camera, this.size, spot);
  }

  /** @param {import("./camera.js").Camera} camera */
  #steer(camera) {
    this.#framing = "steered";
    this.camera = camera;
  }

  /** @param {number} factor */
  #zoom(factor, pivot = { x: this.size.width / 2, y: this.size.height / 2 }) {
    this.#steer(zoomed(this.camera, this.size, pivot, factor));
  }

  #showAll() {
    this.#steer(fit([...this.spots.values()], this.size, this.#closest));
    if (this.camera.zoom >= this.readable && !this.#hand.drawing) this.release();
  }

  /** Stands back and holds still, so that there is room to draw and a tap lands where it was aimed. */
  holdStill() {
    const roomy = clamp(this.size.width / 1000, 0.55, 0.85);
    this.#steer({ ...this.camera, zoom: Math.min(this.camera.zoom * 0.88, roomy), stretch: 1 });
  }

  release() {
    this.#framing = "whole";
  }

  /** @param {Point} at In the window. */
  onMap = (at) => toMap(this.camera, this.size, at);

  /** @param {Point} spot On the map. */
  inWindow = (spot) => toWindow(this.camera, this.size, spot);

  /** @param {Point} at In the window. */
  placeAt = (at) => [...this.#plan.rooms.values()].find(({ box }) => holds(box, at, 6))?.name;

  /** @param {string} name */
  focusOn(name) {
    const rooms = [...(this.#element?.querySelectorAll(".room") ?? [])];
    rooms
      .find((room) => room.getAttribute("data-place") === name)
      ?.querySelector("button")
      ?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} element */
  #attach(element) {
    this.#element = element;
    new ResizeObserver(() => {
      if (!element.isConnected) return;
      const first = !this.size.width;
      this.size = { width: element.clientWidth, height: element.clientHeight };
      this.#closest = (ZOOM.closest * Number.parseFloat(getComputedStyle(document.documentElement).fontSize)) / 16;
      if (this.#framing === "following") this.release();
      if (first && this.#hand.drawing) {
        this.camera = fit([...this.spots.values()], this.size, this.#closest);
        this.holdStill();
      }
      redraw();
    }).observe(element);
    watchGestures(element, {
      grab: (target, at) => this.#hand.grab?.(target, at),
      pan: (by) => this.#steer(panned(this.camera, by)),
      zoom: (pivot, factor) => this.#zoom(factor, pivot),
    });
  }

  /** @param {KeyboardEvent & { target: Element }} event */
  #onKey(event) {
    if (event.target.closest(".popover") || event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROWS[event.key];
    const name = event.target.closest(".room")?.getAttribute("data-place");
    const spot = name && this.spots.get(name);
    if (direction && name && event.shiftKey) this.#hand.nudge?.(name, direction);
    else if (direction && spot) this.focusOn(nearestToward(this.spots, spot, direction) ?? name);
    else if (direction) this.#steer(panned(this.camera, { x: -60 * direction.x, y: -60 * direction.y }));
    else if (["+", "=", "-"].includes(event.key)) this.#zoom(event.key === "-" ? 1 / ZOOM.step : ZOOM.step);
    else if (event.key === "0") this.#showAll();
    else return;
    event.preventDefault();
  }

  /** @param {Element} target */
  #onFocus(target) {
    const name = target.closest(".room")?.getAttribute("data-place");
    if (!name) return;
    this.#current = name;
    if (target.matches(":focus-visible")) this.#show(name);
  }

  /** A token slides from where it stood. @param {Map<string, string | null>} stood @returns {Drawing["arrive"]} */
  #arrivals(stood) {
    return (element, { id, place }) => {
      const [from, to] = [stood.get(id), place].map((name) => (name ? this.#plan.rooms.get(name)?.box : undefined));
      if (!from || !to || from === to || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
      element.animate(
        { translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] },
        { duration: 450, easing: "ease-out" },
      );
    };
  }

  /** @param {Table} table @param {Hand} hand */
  #contents(table, hand) {
    this.#frame(table.state, hand);
    const matters = (/** @type {Character} */ c) => c.id === hand.chosen?.id || isUp(table, c);
    const plan = planOf(table.state, this.spots, this.camera, this.size, matters);
    const current = [this.#current, hand.focus, ...this.spots.keys()].find((name) => name && this.spots.has(name));
    /** @type {Drawing} */
    const drawing = { table, hand, plan, current: current ?? undefined, arrive: this.#arrivals(this.#stood) };
    this.#plan = plan;
    if (this.#framing !== "steered") this.#corner = freeCorner(plan, this.size);
    this.#stood = new Map(table.everyone.map(({ id, place }) => [id, place]));
    return [
      h(
        ".plan",
        { class: [plan.em < 12 && "far"], style: { "font-size": `${plan.em}px` } },
        underlay(drawing),
        [...plan.rooms.values()].map((room) => roomCard(drawing, room)),
        plan.lines.map((line) => linkMark(drawing, line)),
      ),
      hand.over?.(plan),
    ];
  }

  /** @param {Table} table @param {Hand} hand */
  draw(table, hand) {
    this.#hand = hand;
    this.#present = this.#spotsOf(table.now);
    this.spots = new Map([...this.#spotsOf(table.state)].map(([name, spot]) => [name, hand.held?.get(name) ?? spot]));
    const contents = this.size.width > 0 && this.#contents(table, hand);
    const origin = this.inWindow({ x: 0, y: 0 });
    // The second half of a double tap was meant for whatever the first half closed.
    const onclick = (/** @type {MouseEvent & { target: Element }} */ event) =>
      this.#element &&
      event.target === this.#element &&
      event.detail < 2 &&
      hand.tapGround?.(pointIn(this.#element, event));
    const zoomButton = (
      /** @type {import("./glyphs.js").Glyph} */ sign,
      /** @type {string} */ label,
      /** @type {() => void} */ action,
    ) => button(glyph(sign), action, "", { "aria-label": label, title: label });
    return h(
      ".map",
      {
        key: this.#key,
        role: "group",
        "aria-label": "The map",
        "data-drags": true,
        tabindex: 0,
        class: [
          hand.drawing && "drawing",
          this.#framing !== "whole" && "cropped",
          table.storyteller && !table.live.view ? "all-seeing" : "as-known",
        ],
        style: { "background-position": `${origin.x}px ${origin.y}px` },
        created: (/** @type {HTMLElement} */ element) => this.#attach(element),
        onkeydown: (/** @type {KeyboardEvent & { target: Element }} */ event) => this.#onKey(event),
        onfocusin: (/** @type {{ target: Element }} */ { target }) => this.#onFocus(target),
        onclick,
      },
      contents,
      hand.tapPlace &&
        h(
          ".zoom.over-map",
          { class: [this.#corner] },
          zoomButton("closer", "Zoom in", () => this.#zoom(ZOOM.step)),
          zoomButton("further", "Zoom out", () => this.#zoom(1 / ZOOM.step)),
          zoomButton("whole", "Show the whole map", () => this.#showAll()),
        ),
      h(
        "small.keys-hint",
        "Arrow keys pan, or go from place to place. + and − zoom.",
        hand.nudge && " Shift and an arrow move a place.",
      ),
    );
  }
}
