// A room that the table does not know is cut out of the piece round it. This paints floor and wall over the hole,
// from the piece's own colours, so that a secret does not catch the eye.

import { between, stepped, toward } from "./geometry/geometry.js";
import { wallsOf } from "./geometry/polygons.js";
import { pathRound } from "./geometry/shapes.js";

/** @typedef {import("./geometry/geometry.js").Point} Point */
/** @typedef {import("./geometry/polygons.js").Polygon} Polygon */

/** The piece is judged by this many samples each way. */
const SAMPLES = 96;
/** A patch overlaps its hole by this share of the room's longer side, to cover a wall that is painted round it. */
const OVERLAP = 0.025;
/** A painted wall is copied in at most this many stripes. */
const STRIPES = 64;
const OPAQUE = 255;

/** @param {number} width @param {number} height */
const blank = (width, height) =>
  /** @type {CanvasRenderingContext2D} */ (
    Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
  );

/** The pixels of a small copy, each as red, green, blue and opacity. @param {HTMLCanvasElement} canvas */
function samplesOf(canvas) {
  const small = blank(SAMPLES, SAMPLES);
  small.drawImage(canvas, 0, 0, SAMPLES, SAMPLES);
  const { data } = small.getImageData(0, 0, SAMPLES, SAMPLES);
  return Array.from({ length: SAMPLES ** 2 }, (_, n) => data.subarray(4 * n, 4 * n + 4));
}

/** The colour of middling brightness, which is the floor's and not a wall's or a lamp's. @param {Uint8ClampedArray[]} pixels */
function usualColour(pixels) {
  const brightness = (/** @type {Uint8ClampedArray} */ [red, green, blue]) => red + green + blue;
  const [red, green, blue] = pixels.sort((a, b) => brightness(a) - brightness(b))[pixels.length >> 1];
  return `rgb(${red} ${green} ${blue})`;
}

/** @param {Polygon[]} outlines */
const pathOf = (outlines) => new Path2D(outlines.map(pathRound).join(""));

/** The painted pixels at this distance from a wall, or none if there are too few to go by. Its far side is unpainted.
 * @param {ImageData} piece @param {Point[]} wall @param {number} depth */
function paintedAt({ data, width, height }, [from, to], depth) {
  const along = toward(from, to);
  const painted = Array.from({ length: SAMPLES }, (_, n) => between(from, to, (n + 0.5) / SAMPLES))
    .flatMap((spot) => [depth, -depth].map((side) => stepped(spot, { x: along.y, y: -along.x }, side)))
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < width && y < height)
    .map(({ x, y }) => 4 * (Math.floor(y) * width + Math.floor(x)))
    .map((at) => data.subarray(at, at + 4))
    .filter((pixel) => pixel[3] === OPAQUE);
  return painted.length > SAMPLES / 8 ? painted : [];
}

/** A room with nothing in it: plain floor, and along each wall its usual colour at each depth. A wall that is wholly
 * cut out takes after the others.
 * @param {ImageData} piece @param {Polygon[]} outlines @param {string} floorColour @param {number} deepest */
function bareRoom(piece, outlines, floorColour, deepest) {
  const [room, walls] = [blank(piece.width, piece.height), outlines.flatMap(wallsOf)];
  room.fillStyle = floorColour;
  room.fillRect(0, 0, piece.width, piece.height);
  room.lineJoin = "round";
  const cutOut = walls.map((wall) => !paintedAt(piece, wall, deepest).length);
  const stripe = Math.ceil(deepest / STRIPES);
  for (let depth = Math.ceil(deepest); depth > 0; depth -= stripe) {
    const beside = walls.map((wall) => paintedAt(piece, wall, depth - stripe / 2));
    room.lineWidth = 2 * depth;
    for (const [n, wall] of walls.entries()) {
      const painted = cutOut[n] ? beside.flat() : beside[n];
      room.globalCompositeOperation = painted.length ? "source-over" : "destination-out";
      if (painted.length) room.strokeStyle = usualColour(painted);
      room.stroke(pathOf([wall]));
    }
  }
  return room.canvas;
}

/** @param {HTMLCanvasElement} canvas The piece is already on it.
 * @param {Polygon[]} outlines Its own, and those of the known rooms within it, in the canvas's pixels. */
export function patchHoles(canvas, outlines) {
  const { width, height } = canvas;
  const [overlap, floor] = [OVERLAP * Math.max(width, height), pathOf(outlines)];
  const holes = blank(width, height);
  holes.fill(floor, "evenodd");
  holes.globalCompositeOperation = "destination-out";
  holes.drawImage(canvas, 0, 0);
  // Every piece stops a little short of its walls, and that is no hole.
  holes.lineWidth = Math.max(4, 2 * overlap);
  holes.stroke(floor);

  const missing = samplesOf(holes.canvas).filter((pixel) => pixel[3] > 0);
  if (!missing.length) return;
  const painted = samplesOf(canvas).filter((pixel) => pixel[3] === OPAQUE);
  // A room that is mostly unpainted, such as one in a line drawing, has no floor to copy.
  if (painted.length < missing.length) return;

  const piece = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const bare = bareRoom(piece.getImageData(0, 0, width, height), outlines, usualColour(painted), 2 * overlap);
  piece.clip(floor, "evenodd");
  piece.globalCompositeOperation = "destination-out";
  for (const x of [-overlap, 0, overlap]) for (const y of [-overlap, 0, overlap]) piece.drawImage(holes.canvas, x, y);
  piece.globalCompositeOperation = "destination-over";
  piece.drawImage(bare, 0, 0);
}
