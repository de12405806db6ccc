// The rooms that have outlines, in the map's own units.
import { holds, overlap } from "./geometry.js";
import { areaOf, boundsOf, encloses, nearestWall, spaceIn, wallsOf } from "./polygons.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {import("./polygons.js").Polygon} Polygon */

/**
 * @typedef {object} Shape
 * @property {Polygon} corners
 * @property {Polygon[]} holes The smaller rooms that lie within it.
 * @property {Box} bounds
 * @property {Box} space Where its name and tokens go.
 * @property {string} walls An SVG path.
 * @property {string} floor The same, less its holes.
 */

/** The side of a room that suits the usual size of type. */
const USUAL_SIDE = 150;
const LARGE_SIDE = 240;
/** @type {WeakMap<State["map"], Map<string, Shape>>} */
const byMap = new WeakMap();
/** @type {WeakMap<State["map"], number>} */
const grains = new WeakMap();
/** Finding space is slow, and outlines seldom change from one state to the next. @type {Map<string, Box>} */
const spaces = new Map();
const MOST_SPACES = 2000;

/** @param {Polygon} corners */
export const pathRound = (corners) => `M${corners.map(({ x, y }) => `${x} ${y}`).join("L")}Z`;

/** @param {Polygon} inner @param {Polygon} outer */
const liesWithin = (inner, outer) =>
  inner.every((corner) => encloses(outer, corner) || nearestWall(wallsOf(outer), corner).gap < 1) &&
  encloses(outer, cachedSpace(inner, []));

/** @param {Polygon} corners @param {Polygon[]} holes */
function cachedSpace(corners, holes) {
  if (spaces.size > MOST_SPACES) spaces.clear();
  const key = [corners, ...holes].map(pathRound).join();
  const space = spaces.get(key) ?? spaceIn(corners, holes);
  spaces.set(key, space);
  return space;
}

/** A corridor may ring a room that this viewer does not know of. Its own position, off to one side, is then the only
 * sign of where its floor is. @param {Box} space @param {{ x: number | null, y: number | null }} place @returns {Box} */
function aboutItsPosition(space, { x, y }) {
  if (x === null || y === null) return space;
  const [width, height] = [space.width - 2 * Math.abs(x - space.x), space.height - 2 * Math.abs(y - space.y)];
  const central = holds({ ...space, width: 0.6 * space.width, height: 0.6 * space.height }, { x, y });
  return central || Math.min(width, height) < USUAL_SIDE / 4 ? space : { x, y, width, height };
}

/** Largest first, so that a room within another is drawn over it. @param {State["map"]} map @returns {Map<string, Shape>} */
export function shapesOf(map) {
  const known = byMap.get(map);
  if (known) return known;
  const rooms = Object.entries(map.places)
    .flatMap(([name, place]) => {
      const corners = place.outline?.map(([x, y]) => ({ x, y }));
      return corners ? [{ name, place, corners, bounds: boundsOf(corners), area: areaOf(corners) }] : [];
    })
    .sort((a, b) => b.area - a.area);
  /** @type {Map<string, Shape>} */
  const shapes = new Map();
  for (const { name, place, corners, bounds, area } of rooms) {
    const smaller = rooms.filter((other) => other.area < area && overlap(other.bounds, bounds)).map((it) => it.corners);
    const within = smaller.filter((other) => liesWithin(other, corners));
    const holes = within.filter((hole, n) => !within.slice(0, n).some((larger) => liesWithin(hole, larger)));
    const space = aboutItsPosition(cachedSpace(corners, smaller), place);
    const floor = [corners, ...holes].map(pathRound).join("");
    shapes.set(name, { corners, holes, bounds, space, walls: pathRound(corners), floor });
  }
  byMap.set(map, shapes);
  return shapes;
}

/** How much larger than usual this map's rooms are, as a plan can be drawn to any scale. @param {State["map"]} map */
export function grainOf(map) {
  const [shapes, known] = [shapesOf(map), grains.get(map)];
  if (known) return known;
  // A map file may have dozens of pillars and pools, which have outlines but no way in.
  const linked = new Set(map.links.flatMap((link) => link.between));
  const sides = Object.entries(map.places).flatMap(([name, { x }]) => {
    if (linked.size && !linked.has(name)) return [];
    const shape = shapes.get(name);
    return shape ? Math.sqrt(areaOf(shape.corners)) : x === null ? [] : USUAL_SIDE;
  });
  const typical = sides.sort((a, b) => a - b)[Math.floor(0.6 * sides.length)];
  // The only room that a player knows is taken to be a large one, or the names beyond its doors would dwarf it.
  const alone = sides.length === 1 && linked.size > 1;
  const grain = typical && shapes.size ? typical / (alone ? LARGE_SIDE : USUAL_SIDE) : 1;
  grains.set(map, grain);
  return grain;
}

/** The smallest room that holds a point. @param {Map<string, Shape>} shapes @param {Point} point */
export const shapeAt = (shapes, point) =>
  [...shapes].reverse().find(([, { corners }]) => encloses(corners, point))?.[0];
