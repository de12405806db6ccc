// Where the door of a link between outlined rooms goes, and moving it.

import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { climbs, doorwayOf } from "../geometry/doorways.js";
import { crossing, placedAt, stepped } from "../geometry/geometry.js";
import { nearestWall, onFloor, wallsOf } from "../geometry/polygons.js";
import { shapesOf } from "../geometry/shapes.js";
import { Aiming } from "./aiming.js";

/** @typedef {import("../geometry/geometry.js").Point} Point */
/** @typedef {import("../drawing/pen.js").Pen} Pen */

const PLAIN_LINK = { label: null, walk: true, sight: false, sound: true, secret: false };

/** @param {Point} point @returns {[number, number]} */
const pairOf = ({ x, y }) => [Math.round(x), Math.round(y)];

/** @param {State["map"]} map @param {string[]} ends */
const shapesAt = (map, ends) => ends.flatMap((end) => shapesOf(map).get(end) ?? []);

/** @param {State["map"]} map @param {MapLink} link */
export const hasDoor = (map, link) => shapesAt(map, link.between).length > 0;

/** A new link's door is where her drag crossed the wall that its rooms share, or else in the middle of that wall.
 * Rooms that share no wall get no position, and the map draws a way from one to the other.
 * @param {State["map"]} map @param {[string, string]} ends @param {[Point, Point]} [stroke] On the map. */
export function newDoor(map, ends, stroke) {
  const walls = shapesAt(map, ends).flatMap(({ corners }) => wallsOf(corners));
  const crossings = stroke ? walls.flatMap((wall) => crossing(stroke, wall) ?? []) : [];
  const doors = [...crossings.map(pairOf), undefined]
    .map((at) => doorwayOf(map, { ...PLAIN_LINK, between: ends, at }, new Map()))
    .flatMap((doorway) => (doorway?.adjoining && doorway.door) || []);
  // Near a corner, a door may be close to both rooms and yet open into a third.
  const [, beyond] = shapesAt(map, ends);
  const door =
    doors.find(({ at, facing, width, depth }) => onFloor(beyond, stepped(at, facing, depth / 2 + width / 4))) ??
    doors.at(0);
  return door && pairOf(door.at);
}

/** A door goes in the nearest wall of its rooms. A stair may stand on the floor.
 * @param {Pen} pen @param {MapLink} link @param {Point} at In the window. */
function spotFor({ table, view }, link, at) {
  const [point, shapes] = [view.framing.onMap(at), shapesAt(table.now.map, link.between)];
  const walls = shapes.flatMap(({ corners }) => wallsOf(corners));
  const standing = climbs(link) && shapes.some((shape) => onFloor(shape, point));
  return standing || !walls.length ? point : nearestWall(walls, point).at;
}

/** @param {Pen} pen @param {MapLink} link @param {Point} at In the window. */
const putDoor = (pen, link, at) => pen.changeLink(link.between, { at: pairOf(spotFor(pen, link, at)) });

/** @param {Pen} pen @param {MapLink} link @returns {import("../gestures.js").Drag} */
export function draggingDoor(pen, link) {
  const cancel = () => {
    pen.door = undefined;
  };
  const move = (/** @type {Point} */ at) => {
    pen.door = spotFor(pen, link, at);
  };
  const drop = (/** @type {Point} */ at) => {
    cancel();
    return putDoor(pen, link, at);
  };
  return { move, drop, cancel };
}

/** The door that is being dragged. @param {Pen} pen */
export const doorToBe = ({ door, view }) => door && h("span.corner", { style: placedAt(view.framing.inWindow(door)) });

/** @param {Pen} pen @param {MapLink} link @param {() => void} done @returns {import("../drawing/picking.js").Picking} */
export function placingDoor(pen, link, done) {
  const aiming = new Aiming(pen.view.framing);
  const put = (/** @type {Point} */ at) => {
    done();
    return putDoor(pen, link, at);
  };
  return {
    hint: `Tap where the door between ${link.between.join(" and ")} is.`,
    tap: () => {},
    over: () => aiming.draw("Where the door is", put),
    buttons: () => button("Cancel", done, ".quiet"),
  };
}
