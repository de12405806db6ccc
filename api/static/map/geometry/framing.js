// Where the camera is: on the whole map while that can be read, else following the focus, or where someone has put it.
import { fit, panned, showing, toMap, toWindow, zoomed } from "./camera.js";
import { clamp } from "./geometry.js";

/** @typedef {import("./geometry.js").Point} Point */

const CLOSEST = 1.3;
const CLOSEST_TO_SCALE = 2;
const LARGEST_TYPE = 15;
/** How much of the closest zoom is used for a part of a large map. */
const FOLLOWING = 0.6;

export class Framing {
  #nearby = 0;
  /** The window's size. */
  size = { width: 0, height: 0 };
  /** @type {"whole" | "following" | "steered"} */ kind = "whole";
  /** @type {import("./camera.js").Camera} */ camera = { x: 0, y: 0, zoom: 1, stretch: 1 };
  /** How much larger than usual the map's rooms are. */
  grain = 1;
  #toScale = false;
  #typeScale = 1;

  /** @param {{ cards: number, outlines: number, wholePlan?: number }} readable The least zoom at which a map can be read.
   * Below `wholePlan`, the focus and its ways out are better than the whole of a map that has outlines. */
  constructor(readable) {
    this.readable = readable;
  }

  get #closest() {
    return ((this.#toScale ? CLOSEST_TO_SCALE : CLOSEST) * this.#typeScale) / this.grain;
  }

  get largestType() {
    return this.#toScale ? LARGEST_TYPE * this.#typeScale : undefined;
  }

  get #readable() {
    return (this.#toScale ? this.readable.outlines : this.readable.cards) / this.grain;
  }

  /** @param {import("./camera.js").Camera} whole */
  #isBestWhole({ zoom }) {
    return zoom >= Math.max(this.#readable, this.#toScale ? (this.readable.wholePlan ?? 0) / this.grain : 0);
  }

  /** @param {number} grain @param {boolean} toScale It has outlines or a picture, which must not be stretched. */
  suit(grain, toScale) {
    this.grain = grain;
    this.#toScale = toScale;
    if (toScale) this.camera = { ...this.camera, stretch: 1 };
  }

  /** @param {import("./geometry.js").Size} size @param {number} scale How much larger than usual the page's type is. */
  resize(size, scale) {
    this.size = size;
    this.#typeScale = scale;
    if (this.kind === "following") this.release();
  }

  /**
   * @param {Point[]} all
   * @param {{ spot: Point | undefined, near: Point[], moved: boolean }} focus `near` has it and its neighbours.
   */
  update(all, { spot, near, moved }) {
    const whole = fit(all, this.size, this.#closest, this.#toScale);
    const newWayOut = near.length > this.#nearby;
    this.#nearby = near.length;
    if (this.kind === "steered") {
      if (moved) this.show(spot);
    } else if (this.#isBestWhole(whole)) {
      this.kind = "whole";
      this.camera = whole;
    } else if (moved || newWayOut || this.kind === "whole") this.#follow(spot, near);
  }

  /** @param {Point | undefined} spot @param {Point[]} near */
  #follow(spot, near) {
    const inView = near.every((each) => showing(this.camera, this.size, each) === this.camera);
    if (inView && this.kind === "following") return;
    const around = fit(near, this.size, FOLLOWING * this.#closest, this.#toScale);
    this.kind = "following";
    this.camera = { ...around, zoom: Math.max(around.zoom, this.#readable) };
    this.show(spot);
  }

  /** @param {Point | undefined} spot */
  show(spot) {
    if (spot) this.camera = showing(this.camera, this.size, spot);
  }

  /** @param {import("./camera.js").Camera} camera */
  #steer(camera) {
    this.kind = "steered";
    this.camera = camera;
  }

  /** @param {Point} by */
  pan(by) {
    this.#steer(panned(this.camera, by));
  }

  /** @param {number} factor */
  zoom(factor, pivot = { x: this.size.width / 2, y: this.size.height / 2 }) {
    this.#steer(zoomed(this.camera, this.size, pivot, factor, this.grain));
  }

  /** @param {Point[]} all @returns {boolean} Whether they can be read so. */
  showAll(all) {
    this.#steer(fit(all, this.size, this.#closest, this.#toScale));
    return this.#isBestWhole(this.camera);
  }

  /** Zooms out a little and stops following, so that there is room to draw and a tap lands where it was aimed. */
  holdStill() {
    const roomy = (clamp(this.size.width / 1000, 0.55, 0.85) * (this.#toScale ? 2 : 1)) / this.grain;
    this.#steer({ ...this.camera, zoom: Math.min(this.camera.zoom * 0.88, roomy), stretch: 1 });
  }

  release() {
    this.kind = "whole";
  }

  /** @param {Point} at In the window. */
  onMap = (at) => toMap(this.camera, this.size, at);

  /** @param {Point} spot On the map. */
  inWindow = (spot) => toWindow(this.camera, this.size, spot);
}
