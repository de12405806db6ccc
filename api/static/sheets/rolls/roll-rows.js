// The rolls that a command would make: the odds, each pool itemised, and room for stunts and real dice.

import { h, partsOf } from "../../core/dom.js";
import { counted, dotted, percent, rollName, splitKey } from "../../core/wording.js";
import { modifiersOf } from "../../parts/log/dice.js";
import { fields, namesIn } from "../controls/fields.js";
import { folded, tickBox } from "../controls/inputs.js";
import { keypad } from "./keypad.js";
import { isEntered, MAGIC } from "./roll-plan.js";

/** @typedef {import("./roll-plan.js").Row} Row */

/** @param {Table} table @param {Forecast} forecast */
export function odds({ nameOf }, { chance, chance_of, actors, reaching, notes }) {
  const several = Object.keys(actors).length > 1;
  const details = dotted([
    ...Object.entries(actors).map(([id, each]) => several && each !== null && `${nameOf(id)} ${percent(each)}`),
    ...Object.entries(reaching).map(([budget, each]) => each !== null && `${percent(each)} to reach ${budget}`),
  ]);
  return [
    chance !== null && [
      h("p.chance", h("b", percent(chance)), " ", chance_of),
      h(".meter", h("span", { style: { width: `${chance * 100}%` } })),
      details && h("small", details),
    ],
    notes.map((note) => h("p.note", note)),
  ];
}

/** @param {Row} roll */
function size({ pool, success_on, sides, value }) {
  if (value !== undefined) return h("b", value);
  if (pool == null) return pool === null && h("small", "an entered total");
  return h("b", success_on ? counted(pool, "die", "dice") : `${pool}d${sides}`);
}

/**
 * @param {Table} table @param {Row} roll @param {Values} given
 * @param {{ own: boolean, planner: import("./planner.js").Planner, kept?: Roll, open?: boolean, onlyDice?: boolean, command?: Values }} options
 * `kept` is what an amended action rolled. With `onlyDice`, the pool is fixed already.
 */
export function poolRow(table, roll, given, { own, planner, kept, open, onlyDice, command }) {
  const { game, forms } = table;
  const { roller, purpose } = splitKey(roll.key);
  const character = table.character(roller);
  const name = `${character?.name ?? "Newcomer"} · ${rollName(roll.key, command)}`;
  const mayEnter = table.controls(roller);
  const magic = mayEnter && !onlyDice ? partsOf(game.magic(table, roll, given, planner)) : [];
  /** @type {(figure: Child, ...content: Child[]) => Child} */
  const card = (figure, ...content) =>
    h(
      ".pool",
      { key: roll.key, role: "group", "aria-label": name, "data-field": `rolls.${roll.key}` },
      h(".row", h("span.grow", name), figure),
      content,
      magic,
    );
  if (roll.toCome) return magic.length > 0 && card(h("small", `Paid only ${game.occasionOf(purpose)}`));

  const rolled = roll.value === undefined;
  const any = rolled ? namesIn(forms.roll_input) : game.staticInputs;
  const takes = onlyDice ? ["faces", "total"] : any;
  const quick = own && character ? game.quickInputs(character, purpose).filter((input) => takes.includes(input)) : [];
  const path = `rolls.${roll.key}.`;
  /** @type {import("../controls/fields.js").CustomFields} */
  const custom = {
    faces: (faces, set) => [
      Boolean(roll.pool) && given.total == null && keypad(roll, faces ?? [], set),
      kept && !faces && kept.faces.length > 0 && keptDice(kept, faces, set),
    ],
    ...(character && game.inputFields(character)),
  };
  const inputs = (/** @type {string[]} */ only) => fields(forms.roll_input, given, { path, custom, only });
  const rest = takes.filter((input) => !quick.includes(input) && !MAGIC.includes(input));
  const unforetold =
    own && !isEntered(given) && planner.planned.forecast?.chance === null && !(roll.success_on && magic.length);
  const items = dotted([
    roll.base != null && roll.base !== roll.pool && `${roll.base} to start`,
    ...modifiersOf(roll),
    unforetold && roll.expected != null && `about ${roll.expected.toFixed(1)}${roll.success_on ? " successes" : ""}`,
  ]);
  const fold = rolled ? "Real dice and bonuses" : "Stunt and Willpower";
  return card(
    size(roll),
    items && h("small", items),
    mayEnter && quick.length > 0 && h(".fields.quick", inputs(quick)),
    mayEnter && rest.length > 0 && folded(onlyDice ? "Real dice" : fold, inputs(rest), open),
  );
}

/** @param {Roll} kept @param {null | undefined} faces Null drops what was typed. @param {import("../controls/inputs.js").Setter} set */
function keptDice(kept, faces, set) {
  const dice = kept.faces.join(" ");
  if (kept.source !== "entered") return h("small.wide", `Left empty, it keeps ${dice}.`);
  return tickBox(`Keep the real dice ${dice}`, faces !== null, (keep) => set(keep ? undefined : null));
}
