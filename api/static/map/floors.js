// What lies under the tokens of rooms that have outlines: the picture, the floors, their light, and the walls.

import { h } from "../core/dom.js";
import { onlyHere } from "./gestures.js";
import { pictureCanvas } from "./picture-canvas.js";
import { roomLooks } from "./rooms.js";

/** @typedef {import("./mode.js").Drawing} Drawing */

/** The paths are in the map's own units, so that panning changes only one attribute.
 * @param {Drawing} drawing @param {string} kind @param {...Child} children */
function layer({ plan: { origin, zoom } }, kind, ...children) {
  const transform = `translate(${origin.x} ${origin.y}) scale(${zoom})`;
  return h(`svg.layer.${kind}`, { "aria-hidden": true }, h("g", { transform }, children));
}

/** @param {Drawing} drawing */
function paints({ plan: { zoom } }) {
  const square = 40 * 2 ** Math.max(0, Math.ceil(Math.log2(0.5 / zoom)));
  const hatch = 9 / zoom;
  const pattern = (/** @type {number} */ side) => ({ width: side, height: side, patternUnits: "userSpaceOnUse" });
  /** @type {(id: string, ...offsets: number[]) => Child} */
  const glow = (id, ...offsets) =>
    h(
      "radialGradient",
      { id, r: 0.72 },
      offsets.map((offset) => h("stop", { offset })),
    );
  return h(
    "defs",
    h(
      "pattern",
      { id: "flagstones", ...pattern(square) },
      h("path", { d: `M0 ${square}V0H${square}`, "stroke-width": 2 / zoom }),
    ),
    h(
      "pattern",
      { id: "hatching", ...pattern(hatch), patternTransform: "rotate(45)" },
      h("path", { d: `M0 0V${hatch}`, "stroke-width": 2.5 / zoom }),
    ),
    glow("lamplight", 0, 1),
    glow("darkness", 0, 1),
  );
}

/** @param {Drawing} drawing @param {import("./pictures.js").Picture[]} pictures */
export function floors(drawing, pictures) {
  const { plan, mode } = drawing;
  const rooms = [...plan.shapes].map(([name, shape]) => {
    const shift = plan.rooms.get(name)?.shift;
    const transform = shift && `translate(${shift.x} ${shift.y})`;
    return { name, shape, attributes: { key: name, class: roomLooks(drawing, name), transform } };
  });
  /** @type {(draw: (shape: import("./geometry/shapes.js").Shape, name: string) => Child) => Child} */
  const each = (draw) => rooms.map(({ name, shape, attributes }) => h("g", attributes, draw(shape, name)));
  const whole = pictures.some(({ place }) => place === undefined);
  return [
    rooms.length > 0 &&
      layer(
        drawing,
        "under",
        paints(drawing),
        !whole &&
          h(
            "g.footings",
            each(({ walls }) => h("path", { d: walls })),
          ),
        each(({ floor }) => [h("path.ground", { d: floor }), h("path.flagstones", { d: floor })]),
      ),
    pictures.map((picture) => pictureCanvas(plan, picture, plan.shapes.get(picture.place ?? ""))),
    rooms.length > 0 &&
      layer(
        drawing,
        "over",
        each(({ floor }, name) => [
          h(
            "path.light",
            { d: floor, "data-floor": name, onclick: onlyHere(() => mode.tapPlace?.(name)) },
            h("title", name),
          ),
          h("path.unseen", { d: floor }),
        ]),
        each(({ walls }) => h("path.wall", { d: walls })),
        each(({ walls }) => h("path.picked", { d: walls })),
      ),
  ];
}
