// A small card that opens on the map, beside what was tapped.

import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { clamp } from "../geometry/geometry.js";

const WIDTH = 290;
const GAP = 10;

/**
 * @param {object} options
 * @param {string} options.title
 * @param {import("../geometry/geometry.js").Box} options.beside
 * @param {import("../geometry/geometry.js").Size} options.window
 * @param {() => void} options.close
 * @param {...Child} body
 */
export function popover({ title, beside, window, close }, ...body) {
  const [left, right] = [beside.x - beside.width / 2 - GAP - WIDTH, beside.x + beside.width / 2 + GAP];
  const x = right + WIDTH < window.width ? right : left;
  // With no room at either side, it takes the half of the window that the thing is not in.
  const down = x < 0 ? Number(beside.y < window.height / 2) : clamp(beside.y / window.height, 0, 1);
  const style = {
    left: `${x < 0 ? Math.max(0, (window.width - WIDTH) / 2) : x}px`,
    top: `${GAP / 2 + down * (window.height - GAP)}px`,
    translate: `0 ${-100 * down}%`,
    width: `${WIDTH}px`,
  };
  const created = (/** @type {HTMLElement} */ element) =>
    (element.querySelector("input") ?? element).focus({ preventScroll: true });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && close();
  return h(
    ".popover.over-map",
    { key: title, role: "dialog", "aria-label": title, tabindex: -1, style, created, onkeydown },
    h("h2", title),
    body,
    button(icon("cross"), close, ".quiet.small.close", { "aria-label": "Close" }),
  );
}
