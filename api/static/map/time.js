// The passing of time, and what will come of it.

import { h } from "../core/dom.js";
import { percent } from "../core/wording.js";
import { playAtOnce, start } from "../parts/actions.js";
import { button, writeButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

/** @param {Table} table */
export const clock = ({ state }) => state.time > 0 && h("span.tag", `Time ${state.time}`);

/** @param {Table} table */
export const timePasses = (table) =>
  writeButton([icon("hourglass"), "Time passes"], () => playAtOnce(table, { type: "pass_time" }), "", { key: "time" });

/** @param {Table} table @param {Forecast | null} forecast */
export function nextSteps(table, forecast) {
  const steps = table.everyone.flatMap(({ name, place, patrol }) =>
    patrol ? [patrol.next === place ? `${name} waits` : `${name} to ${patrol.next}`] : [],
  );
  const risk = forecast?.chance != null &&
    forecast.rolls.length > 0 && [h("b", percent(forecast.chance)), ` ${forecast.chance_of}`];
  const roll = () => start(table, { type: "pass_time" });
  return h(
    ".caption.next-steps",
    clock(table),
    steps.length > 0 && h("small.grow", `Next: ${steps.join(", ")}`),
    risk && button(h("span", risk), roll, ".quiet.small", { title: "If time passes. Tap to enter real dice." }),
  );
}
