// A picture, laid where it belongs under a map.

import { h } from "../core/dom.js";
import { placedAt, stepped } from "./geometry/geometry.js";
import { patchHoles } from "./patching.js";

/** @typedef {import("./geometry/geometry.js").Point} Point */

/** @param {HTMLCanvasElement} canvas @param {CanvasImageSource} image */
export function fillWith(canvas, image) {
  const context = canvas.getContext("2d");
  if (!context) return;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
}

/** A browser shows a canvas jagged at less than half its size, so the canvas is halved until it is near the size shown.
 * @param {{ origin: Point, zoom: number }} camera `origin` is where the map's 0, 0 is in the window.
 * @param {Point & { key: string, place?: string, width: number, height: number, image: ImageBitmap | HTMLCanvasElement }} picture
 *   Its top left corner and size are on the map.
 * @param {import("./geometry/shapes.js").Shape} [room] The room, if it is one room's piece. */
export function pictureCanvas({ origin, zoom }, { key, place, image, x, y, width, height }, room) {
  function paint(/** @type {HTMLCanvasElement} */ canvas) {
    fillWith(canvas, image);
    if (!room) return;
    const inPixels = (/** @type {Point} */ point) => ({
      x: ((point.x - x) * canvas.width) / width,
      y: ((point.y - y) * canvas.height) / height,
    });
    patchHoles(
      canvas,
      [room.corners, ...room.holes].map((corners) => corners.map(inPixels)),
    );
  }
  const halvings = Math.max(0, Math.floor(Math.log2(image.width / (width * zoom * devicePixelRatio))));
  return h("canvas.picture", {
    key: `${key} ${halvings}`,
    width: Math.ceil(image.width / 2 ** halvings),
    height: Math.ceil(image.height / 2 ** halvings),
    "data-piece": place,
    style: { ...placedAt(stepped(origin, { x, y }, zoom)), width: `${width * zoom}px`, height: `${height * zoom}px` },
    created: paint,
  });
}
