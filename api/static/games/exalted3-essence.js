// Power against being seen: the Excellency's slider, Charms, their price, and the anima.

import { h } from "../core/dom.js";
import { counted, dotted, humanize, listed, percent, possessive, splitKey } from "../core/wording.js";
import { choice, setter, several, tickBox, unlessEmpty } from "../sheets/controls/inputs.js";
import { isEntered } from "../sheets/rolls/roll-plan.js";
import { charmCost, charmEffects } from "./exalted3-traits.js";

/** @typedef {{ personal: number, peripheral: number, willpower: number, anima: string }} Cost */

/** @type {Record<string, string>} */
const FLARES = { glowing: "glow", burning: "burn", bonfire: "blaze" };
/** @type {Record<string, string>} */
const DANGERS = {
  glowing: "will glow, for all to see. Stealth gets harder until it fades.",
  burning: "will burn. That ends all hiding, and any hide or sneak fails.",
  bonfire: "will be a bonfire. That ends all hiding, and any hide or sneak fails.",
};

/** @param {Cost | undefined} cost */
function price(cost) {
  const { personal = 0, peripheral = 0, willpower = 0 } = cost ?? {};
  const motes = peripheral
    ? [personal && `${personal} personal`, `${peripheral} ${personal ? "" : "from "}peripheral`]
    : [personal && counted(personal, "mote")];
  return listed([...motes, willpower && `${willpower} Willpower`].filter(Boolean).map(String));
}

/**
 * Such as "4 motes: 88%, still dark." and "5 from peripheral: 79%, and you glow."
 * @param {Cost | undefined} cost @param {string} gain @param {string} anima As it is now.
 * @param {string | null} name Null speaks to her own player.
 */
export function bargain(cost, gain, anima, name) {
  const verb = cost && cost.anima !== anima && FLARES[cost.anima];
  const light = verb ? `and ${name ? `${name} ${verb}s` : `you ${verb}`}` : `still ${anima === "dim" ? "dark" : anima}`;
  return `${price(cost) || "No motes"}: ${gain ? `${gain}, ` : ""}${light}.`;
}

/** The chance if it can be known and is hers, or else what the roll or value comes to.
 * @param {Forecast} forecast @param {import("../sheets/rolls/roll-plan.js").Row} row @param {Values} given */
function gainOf({ actors, chance_of, chance }, { key, value, expected }, given) {
  const { roller, purpose } = splitKey(key);
  const theirs = chance !== null && `${percent(chance)} ${chance_of}`;
  if (value !== undefined) return `${humanize(purpose)} ${value}${theirs ? ` (${theirs})` : ""}`;
  const own = purpose === "damage" ? null : actors[roller];
  if (own != null) return percent(own);
  if (expected == null) return "";
  return isEntered(given) ? counted(expected, "success", "successes") : `about ${expected.toFixed(1)} successes`;
}

/** @param {Forecast | null | undefined} forecast @param {string} id */
const costOf = (forecast, id) => /** @type {Cost | undefined} */ (forecast?.costs[id]);

/** @param {Exalted} character @param {string | undefined} value @param {import("../sheets/controls/inputs.js").Setter} set */
export function payFrom({ motes }, value, set) {
  if (!motes) return null;
  const pools = [
    { value: "personal", label: "Personal", cost: String(motes.personal) },
    { value: "peripheral", label: "Peripheral", cost: String(motes.peripheral) },
  ];
  return choice("Pay from", pools, value ?? "personal", set);
}

/** @param {{ traits?: Values }} character @param {string[]} names */
const charmChips = ({ traits }, names) =>
  /** @type {Values[]} */ (traits?.charms ?? [])
    .filter(({ name }) => names.includes(name))
    .map((charm) => ({ value: charm.name, label: charm.name, cost: charmCost(charm), hint: charmEffects(charm) }));

/** @type {Game["magic"]} */
export function magic(table, row, given, planner) {
  const character = /** @type {Exalted | undefined} */ (table.character(splitKey(row.key).roller));
  if (!character || !row.options) return null;
  const { excellency: most = 0, step = 1, charms: fitting = [] } = row.options;
  if (!most && !fitting.length) return null;
  const { forecast } = planner.planned;
  const motes = Math.min(most, given.excellency ?? 0);
  const cost = costOf(forecast, character.id);
  const anima = character.anima ?? "dim";
  const inUse = motes > 0 || Boolean(given.charms);
  const flares = (inUse || !row.toCome) && cost && cost.anima !== anima;
  const said =
    forecast && bargain(cost, gainOf(forecast, row, given), anima, table.storyteller ? character.name : null);
  const slider = h("input", {
    type: "range",
    min: 0,
    max: most,
    step,
    value: motes,
    "aria-valuetext": counted(motes, "mote"),
    oninput: (/** @type {Typed} */ { target }) => unlessEmpty(setter(given, "excellency"))(Number(target.value)),
  });
  const charms = charmChips(character, fitting);
  return h(
    ".magic",
    { class: [flares && "flares", planner.stale && "stale"] },
    !row.toCome && h("p.bargain", { role: "status" }, said),
    most > 0 && h("label.slider", h("span", "Excellency"), slider, h("b", { "aria-hidden": true }, `${motes}m`)),
    charms.length > 0 && several("Charms", charms, given.charms ?? [], unlessEmpty(setter(given, "charms"))),
    inUse && payFrom(character, given.pay_from, setter(given, "pay_from")),
  );
}

/** @param {Exalted} character @returns {import("../sheets/controls/fields.js").CustomFields} */
export const willpowerField = ({ willpower }) => ({
  willpower: (value, set) =>
    tickBox(
      willpower == null ? "Willpower" : `Willpower (${willpower} left)`,
      value,
      unlessEmpty(set),
      "Spend a point to add one.",
    ),
});

/** @type {Game["spending"]} */
export const spending = (table, forecast) =>
  dotted(
    table.everyone.map(({ id, name }) => {
      const spent = price(costOf(forecast, id));
      return spent && `${name} spends ${spent}`;
    }),
  );

/** @type {Game["warnings"]} */
export const warnings = (table, forecast) =>
  /** @type {Exalted[]} */ (table.everyone).flatMap(({ id, name, anima }) => {
    const after = costOf(forecast, id)?.anima;
    return after && after !== anima && DANGERS[after] ? `${possessive(name)} anima ${DANGERS[after]}` : [];
  });

/** @param {Exalted} character */
export function reserves({ motes, willpower, traits = {} }) {
  /** @type {[string, number | null | undefined, unknown][]} */
  const pools = [
    ["Personal", motes?.personal, traits.personal_motes],
    ["Peripheral", motes?.peripheral, traits.peripheral_motes],
    ["Willpower", willpower, traits.permanent_willpower],
  ];
  const held = pools.filter(([, now, full]) => now != null && (now || full));
  // A small card has room only for "Motes 13 + 33".
  const brief = (/** @type {string} */ name, /** @type {number} */ n) =>
    name === "Willpower" ? name : n ? "+" : "Motes";
  const gauge = (/** @type {(typeof pools)[number]} */ [name, now, full], /** @type {number} */ n) =>
    h(
      "span.reserve",
      { key: name, class: [name.toLowerCase()], title: `${name} ${now} of ${full ?? 0}` },
      h("span.what", name),
      h("span.brief", { "aria-hidden": true }, brief(name, n)),
      h("b", now),
      h("span.meter", h("span", { style: { width: `${Math.min(100, (100 * Number(now)) / Number(full || 1))}%` } })),
    );
  return held.length > 0 && h("span.reserves", held.map(gauge));
}
