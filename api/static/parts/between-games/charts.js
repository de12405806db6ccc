// A chart and its figures, from the same rows. Labels are text, so they wrap and none is cut.
import { h } from "../../core/dom.js";
import { layOut } from "../../map/geometry/layout.js";
import { dataTable } from "../controls.js";

/** @typedef {Schemas["Chart"]} Chart */

const MAP = { width: 320, mostHeight: 220, margin: 18, longestStep: 0.45 };
const MANY_ROWS = 8;
/** In standard deviations. The chart of luck reaches at least this far, so that a little luck looks little. */
const ORDINARY_LUCK = 2;
const LINE = { width: 300, height: 40 };

/** @param {number} value */
const figure = (value) => String(value).replace("-", "−");

/** One scale for the whole chart, which includes 0. @param {Chart} chart */
function scaleOf({ name, rows }) {
  const values = rows.flatMap((row) => row.values.map((value) => value ?? 0));
  if (name === "luck") values.push(-ORDINARY_LUCK, ORDINARY_LUCK);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  return (/** @type {number} */ value) => (value - low) / (high - low || 1);
}

/** @param {Chart} chart */
function bars(chart) {
  const part = scaleOf(chart);
  const bar = (/** @type {number | null} */ value, /** @type {number} */ n) =>
    value !== null &&
    h(
      `.chart-bar.series-${n}`,
      h("span.unseen-text", `${chart.series[n]} `),
      h("b", figure(value)),
      h(
        "span.chart-track",
        { style: { "--zero": `${100 * part(0)}%` } },
        h("i", {
          style: { left: `${100 * part(Math.min(0, value))}%`, width: `${100 * Math.abs(part(value) - part(0))}%` },
        }),
      ),
    );
  return [
    h(
      ".chart-legend",
      { "aria-hidden": true },
      chart.series.map((name, n) => h(`span.series-${n}`, h("i"), name)),
    ),
    h(
      "ul.chart-rows",
      chart.rows.map(({ label, detail, values }, n) =>
        h("li", h(".chart-label", chart.map && h("span.chart-pin", n + 1), label), h("small", detail), values.map(bar)),
      ),
    ),
  ];
}

/** @param {Chart} chart */
function lines(chart) {
  const part = scaleOf(chart);
  const line = (/** @type {(number | null)[]} */ values) => {
    const y = (/** @type {number | null} */ value) => LINE.height * (1 - part(value ?? 0));
    const steps = values.map((value, n) => `V${y(value)}H${((n + 1) * LINE.width) / values.length}`);
    const path = `M0 ${y(values[0])}${steps.join("")}`;
    return h(
      "svg.chart-line",
      { viewBox: `0 0 ${LINE.width} ${LINE.height}`, preserveAspectRatio: "none", "aria-hidden": true },
      h("path.chart-area", { d: `${path}V${y(0)}H0Z` }),
      h("path", { d: path }),
    );
  };
  return h(
    "ul.chart-rows",
    chart.rows.map(({ label, detail, values }) => h("li", h(".chart-label", label), h("small", detail), line(values))),
  );
}

/** Laying out is slow, and the page is described again on every tap. @type {WeakMap<object, import("../../map/geometry/layout.js").Spots>} */
const laidOut = new WeakMap();

/** The map in small. A place has its row's number, as names would not fit. @param {Chart} chart @param {Schemas["MapReport"]} map */
function heatMap({ rows }, map) {
  const spots = laidOut.get(map) ?? layOut(Object.fromEntries(map.places.map((p) => [p.name, p])), map.links);
  laidOut.set(map, spots);
  const [xs, ys] = [[...spots.values()].map(({ x }) => x), [...spots.values()].map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [wide, tall] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const zoom = Math.min((MAP.width - 2 * MAP.margin) / wide, (MAP.mostHeight - 2 * MAP.margin) / tall, MAP.longestStep);
  const at = (/** @type {string} */ name) => {
    const { x, y } = spots.get(name) ?? { x: left, y: top };
    return [(MAP.width - wide * zoom) / 2 + (x - left) * zoom, MAP.margin + (y - top) * zoom];
  };
  const worst = map.places[0].caught;
  const place = (/** @type {Schemas["MapPlace"]} */ { name, caught }) => {
    const number = rows.findIndex(({ label }) => label === name) + 1;
    const radius = caught ? 10 + 7 * Math.sqrt(caught / worst) : number ? 9 : 4;
    return h(
      "g",
      { class: [caught > 0 && "caught"], transform: `translate(${at(name)})` },
      h("title", name),
      h("circle", { r: radius }),
      number > 0 && h("text", number),
    );
  };
  return h(
    "svg.chart-map",
    {
      viewBox: `0 0 ${MAP.width} ${tall * zoom + 2 * MAP.margin}`,
      role: "img",
      "aria-label": "The map, with each place numbered as in the list that follows.",
    },
    map.links.map(([one, other]) => h("path", { d: `M${at(one)}L${at(other)}` })),
    [...map.places].reverse().map(place),
  );
}

/** @param {Chart} chart */
function figures({ title, subject, series, rows }) {
  const cells = rows.map(({ label, values, causes }) =>
    causes ? [label, values.map((value, n) => `${value} (${causes[n]})`).join(", ")] : [label, ...values],
  );
  return dataTable(title, [subject, ...series], cells);
}

/** @param {Chart} chart */
export const chartCard = (chart) =>
  h(
    "section.card.report",
    { key: chart.name, class: [chart.rows.length > MANY_ROWS && "long"], "data-chart": chart.name, tabindex: -1 },
    h("h3", chart.title),
    h("small", chart.note),
    chart.map?.links.length ? heatMap(chart, chart.map) : null,
    chart.kind === "lines" ? lines(chart) : bars(chart),
    h("details", h("summary", "Figures"), figures(chart)),
  );
