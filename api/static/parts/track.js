// The round, the order of turns or phases, and Alertness.
import { h } from "../core/dom.js";

/** @param {State & { alertness_limit?: number | null, alarm?: boolean }} state */
export function alertnessGauge({ alertness, alertness_limit: limit, alarm }) {
  if (alertness === null) return null;
  const width = `${Math.min(100, (100 * alertness) / (limit || 1))}%`;
  return h(
    ".gauge",
    { class: [alarm && "alarm"] },
    h("span", "Alertness ", h("b", alertness), limit != null && ` of ${limit}`),
    limit != null && h(".meter", h("span", { style: { width } })),
    alarm && h("span.tag.alarm", "Alarm"),
  );
}

/** @param {Table} table */
export function order({ game, state }) {
  const { label, steps } = game.order(state);
  const step = (/** @type {import("../games/game.js").Step} */ { key, label, figure, now, done, secret }) =>
    h(
      "li",
      { key, class: [done && "done", secret && "secret"], "aria-current": now ? "step" : null },
      label,
      figure != null && [" ", h("b", figure)],
    );
  return steps.length > 0 && h("ol.steps", { "aria-label": label }, steps.map(step));
}

/** @param {Table} table */
export const counters = (table) => table.game.counters(table, table.state);
