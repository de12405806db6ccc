// Links, their marks, and the arrows of patrols and errands.

import { h } from "../core/dom.js";
import { dotted } from "../core/wording.js";
import { icon } from "../parts/icons.js";
import { linkKey } from "./geometry/floor-plan.js";
import { along, beside, curve, distance, inTheOpen, pathOf } from "./geometry/geometry.js";
import { onlyHere } from "./gestures.js";
import { goalOf } from "./guards/guard-words.js";
import { doorButtons } from "./heist/on-the-map.js";
import { doorState } from "./heist/words.js";

/** @typedef {import("./mode.js").Drawing} Drawing */
/** @typedef {import("./geometry/floor-plan.js").Line} Line */

/** @param {MapLink} link */
export const linkWords = ({ between: [one, other], label, walk, sight, sound, secret, lock }) =>
  dotted([
    `${one} to ${other}`,
    label,
    doorState({ walk, sight, lock })?.words,
    sight && (walk || lock) && "sight",
    secret && "secret",
    !sound && "soundproof",
  ]);

/** @param {Drawing} drawing @param {Line} line */
function corridor({ mode }, { link, key, curve }) {
  const d = pathOf(curve);
  const fromHere = link.between.some((end) => end === mode.chosen?.place);
  const looks = [
    !link.walk && (link.lock ? "locked" : "no-way"),
    link.secret && "secret",
    fromHere && "from-here",
    fromHere && link.between.some((end) => mode.ways?.has(end)) && "way-out",
    mode.marked === key && "marked",
  ];
  const { tapLink } = mode;
  const onclick = onlyHere(() => tapLink?.(link));
  return h(
    "g.link",
    { key, class: looks },
    link.sight && !link.secret && h("path.beam", { d }),
    h("path.walls", { d }),
    h("path.floor", { d }),
    tapLink && h("path.reach", { d, onclick }),
  );
}

/** It runs beside the link that he takes. Between places with no link, it is drawn only if he goes straight there.
 * @param {Drawing} drawing @param {string} from @param {string} to
 * @param {{ next?: boolean, errand?: boolean }} kind `next` is the step that he takes when time passes. */
function arrow({ plan }, from, to, { next, errand } = {}) {
  const [start, end] = [plan.rooms.get(from)?.box, plan.rooms.get(to)?.box];
  if (!start || !end) return null;
  const key = JSON.stringify([from, to, next, errand]);
  const looks = { key, class: [next && "next", errand && "errand"] };
  const ring = h(
    "g.patrol",
    looks,
    h("circle.trail", { cx: end.x - end.width / 2, cy: end.y + end.height / 2, r: plan.em }),
  );
  if (from === to) return next && ring;
  const ends = linkKey([from, to]);
  const link = plan.lines.find((each) => each.key === ends);
  if (!link && !next && plan.lines.length > 0) return errand && ring;
  const line = link
    ? beside({ from: start, bend: link.curve.bend, to: end }, 0.75 * plan.em)
    : curve(start, end, Math.min(1.9 * plan.em, distance(start, end) / 5));
  const part = inTheOpen(line, start, end, 2).end;
  const [behind, tip] = [along(line, part - 0.02), along(line, part)];
  const turn = (Math.atan2(tip.y - behind.y, tip.x - behind.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${turn}) scale(${plan.em / 14})`;
  return h(
    "g.patrol",
    looks,
    h("path.trail", { d: pathOf(line) }),
    h("path.head", { d: "M2 0L-11 6L-8 0L-11-6Z", transform }),
  );
}

/** His next step and, if he is chosen, where his errand ends. @param {Drawing} drawing @param {Character} walker */
function stepArrows(drawing, walker) {
  const { id, place, step } = walker;
  if (!place || !step || !["walks", "waits"].includes(step.does)) return null;
  const errand = Boolean(walker.errand);
  const goal = errand && id === drawing.mode.chosen?.id && goalOf(walker);
  return [arrow(drawing, place, step.to, { next: true, errand }), goal && arrow(drawing, step.to, goal, { errand })];
}

/** @param {Drawing} drawing */
export function underlay(drawing) {
  const { table, plan, mode } = drawing;
  const { route = [], thread } = mode;
  const start = thread && plan.rooms.get(thread.from)?.box;
  return h(
    "svg.lines",
    { "aria-hidden": true },
    plan.lines.map((line) => corridor(drawing, line)),
    route.map((stop, n) => arrow(drawing, stop, route[(n + 1) % route.length])),
    table.everyone.map((walker) => stepArrows(drawing, walker)),
    start && h("path.thread", { d: pathOf(curve(start, thread.to)) }),
  );
}

/** @param {Drawing} drawing @param {Line} line */
export function linkMark({ mode, current, plan }, { link, key, mark, labelled }) {
  const [door, actions] = [doorState(link), mode.reach?.door(link) ?? []];
  const signs = [
    door && !actions.some(({ tone }) => tone === "unlock") && icon(door.sign),
    link.sight && door?.sign !== "window" && icon("eye"),
    link.secret && icon("hiddenDoor"),
    !link.sound && icon("quiet"),
  ];
  const face = [signs, labelled && h("span", link.label)];
  const words = linkWords(link);
  const attributes = {
    key,
    class: [!labelled && !signs.some(Boolean) && "plain", mode.marked === key && "marked"],
    title: words,
    "aria-label": words,
    style: { left: `${Math.round(mark.x)}px`, top: `${Math.round(mark.y)}px` },
  };
  if (actions.length) {
    const [one, other] = link.between.map((end) => plan.rooms.get(end)?.box ?? mark);
    const across = Math.abs(one.x - other.x) > Math.abs(one.y - other.y);
    const rest = (labelled || signs.some(Boolean)) && h("span", face);
    const group = { ...attributes, role: "group", class: [across ? "across" : link.walk && "aside"] };
    return h("span.link-mark.door", group, doorButtons(actions), rest);
  }
  const { tapLink } = mode;
  if (!tapLink) return h("span.link-mark", { ...attributes, role: "img" }, face);
  const onclick = onlyHere(() => tapLink(link));
  const tabindex = link.between.includes(current ?? "") ? 0 : -1;
  return h("button.link-mark", { ...attributes, type: "button", tabindex, onclick }, face);
}
