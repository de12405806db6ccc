// The shop in which an ambush's budget is spent, at the server's prices.

import { h } from "../core/dom.js";
import { named } from "../sheets/controls/fields.js";
import { choice, labelled, numberBox, setter, tickBox } from "../sheets/controls/inputs.js";

/**
 * By default Stealth pays for all that it can, as Alertness is the harder to win back.
 * @param {Record<string, number>} prices @param {number} budget @param {Command} basket
 * @param {number | undefined} offered The Alertness that was typed, if any. @param {boolean} onAlertness
 */
export function bill(prices, budget, basket, offered, onAlertness) {
  const cost = prices.bonus_ki * Object.keys(basket.bonus_ki ?? {}).length + (basket.reorder ? prices.reorder : 0);
  const alertness = onAlertness ? Math.max(0, Math.min(cost, offered ?? cost - budget)) : 0;
  return { cost, alertness, left: budget - cost + alertness };
}

/** @param {Table} table @param {Command} command @returns {import("../sheets/compose.js").OwnForm | null} */
export function shopForm(table, command) {
  const { budget, alertness: level } = /** @type {AloranState} */ (table.state);
  const offers = [table.state, ...table.everyone].flatMap(({ offers = [] }) => offers);
  const { prices, choices = {} } = offers.find((offer) => offer.command.type === command.type) ?? {};
  if (!prices || budget === null) return null;
  const allies = table.everyone.filter(({ id }) => choices[`bonus_ki.${id}`]?.length).map(({ id }) => id);
  /** @type {number | undefined} */
  let offered = command.alertness;
  const elementsFor = (/** @type {string} */ id) => [{ value: undefined, label: "None" }, ...choices[`bonus_ki.${id}`]];

  const grant = (/** @type {string} */ ally) => (/** @type {string | undefined} */ element) => {
    const { [ally]: _, ...others } = command.bonus_ki ?? {};
    command.bonus_ki = element ? { ...others, [ally]: element } : others;
  };

  const body = () => {
    const { cost, alertness, left } = bill(prices, budget, command, offered, level !== null);
    if (level !== null) command.alertness = alertness;
    const unserved = Object.keys(command.bonus_ki ?? {}).length < allies.length;
    const affordable = (left >= prices.bonus_ki && unserved) || (left >= prices.reorder && !command.reorder);
    const pay = (/** @type {Typed} */ { target }) => {
      offered = target.value === "" ? undefined : Math.min(cost, Number(target.value));
      if (Number(target.value) > cost) target.value = String(cost);
    };
    return [
      h(
        "p.till.wide",
        { "aria-live": "polite" },
        h("b", left < 0 ? `${-left} over budget` : `${left} Stealth left`),
        ` of ${budget}`,
        level !== null && h("span", ` · Alertness ${level} → `, h("b", level + alertness)),
        h(
          "small",
          affordable ? "You can still afford something. Whatever is left is lost." : "Whatever is left is lost.",
        ),
      ),
      allies.map((id) =>
        choice(
          `Bonus Ki for ${table.nameOf(id)} (${prices.bonus_ki})`,
          elementsFor(id),
          command.bonus_ki?.[id],
          grant(id),
        ),
      ),
      tickBox(`Re-order the first round (${prices.reorder})`, command.reorder, setter(command, "reorder")),
      level !== null &&
        named("alertness", labelled("Paid in Alertness", numberBox(alertness, pay, { min: 0, oninput: pay }))),
    ];
  };
  const spent = () => /** @type {AloranState} */ (table.state).budget === null;
  return { body, over: () => spent() && "The ambush's budget has been spent." };
}
