// What a waiting action would spend, and whose anima it would light, for the storyteller who rules on it.

import { h } from "../../core/dom.js";
import { redraw } from "../../core/draw.js";

/** @type {WeakMap<Proposal, { version: number, forecast?: Forecast }>} */
const previews = new WeakMap();

/** It shows nothing until the preview answers, or if that fails. @param {Table} table @param {Proposal} proposal */
export function priceOf(table, proposal) {
  const { version } = table.now;
  if (previews.get(proposal)?.version !== version) {
    const latest = { ...previews.get(proposal), version };
    previews.set(proposal, latest);
    table
      .ask("preview", proposal.command)
      .then((forecast) => Object.assign(latest, { forecast }))
      .then(redraw, () => {});
  }
  const { forecast = null } = previews.get(proposal) ?? {};
  const price = table.game.spending(table, forecast);
  return [price && h("small", price), table.game.warnings(table, forecast).map((warning) => h("p.warning", warning))];
}
