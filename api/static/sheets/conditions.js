// The sheet of the conditions on a character or a place.

import { h } from "../core/dom.js";
import { conditionTags, purposeName } from "../parts/character.js";
import { button, writeButton } from "../parts/controls.js";
import { fields, resolve } from "./controls/fields.js";
import { choice, humanOptions, menuBox } from "./controls/inputs.js";

const LASTING = [
  { value: undefined, label: "Until removed" },
  { value: "turn", label: "Next turn" },
  { value: "round", label: "This round" },
  { value: "fight", label: "This fight" },
];

/** @param {Table} table @param {Schema} condition @param {Schema} root @param {boolean} onPlace
 * @returns {import("./controls/fields.js").CustomFields} */
export function conditionFields(table, condition, root, onPlace) {
  const purpose = resolve(condition.properties?.purpose ?? {}, root);
  const known = [...(purpose.enum ?? purpose.examples ?? []), ...table.everyone.flatMap(table.game.poolNames)];
  const lasting = LASTING.filter(({ value }) => !onPlace || value !== "turn");
  return {
    purpose(value, set) {
      const options = humanOptions(value ? [...known, value] : known).map(({ value }) => ({
        value,
        label: purposeName(value),
      }));
      return menuBox("Changes", [{ value: undefined, label: "Nothing: a tag" }, ...options], value ?? undefined, set);
    },
    until: (value, set) => choice("Lasts", lasting, value ?? undefined, set),
    by_rule: () => null,
  };
}

/** @param {Table} table @param {Command} command @param {Schema} schema @returns {import("./compose.js").OwnForm} */
export function conditionsForm(table, command, schema) {
  const { actor, place } = command;
  const standing = () => (actor ? (table.character(actor)?.conditions ?? []) : table.conditionsAt(place));
  const own = standing().filter(({ by_rule }) => !by_rule);
  const item = resolve(schema.properties?.conditions.items ?? {}, schema);
  const custom = conditionFields(table, item, schema, Boolean(place));
  const blank = () => ({ purpose: "stealth" });
  /** @type {Values[]} */
  const rows = command.conditions ?? (own.length ? structuredClone(own) : [blank()]);

  const row = (/** @type {Values} */ values, /** @type {number} */ n) =>
    h(
      ".fields.inset.wide",
      fields({ ...item, required: [] }, values, {
        root: schema,
        path: `conditions.${n}.`,
        custom,
        except: values.purpose ? [] : ["amount"],
      }),
      button("Remove", () => rows.splice(n, 1), ".quiet"),
    );
  const ruled = (/** @type {(typeof own)[number]} */ condition) => {
    const { label } = condition;
    const end = () => table.play({ type: "remove_condition", actor, label });
    return h(
      ".row.wide",
      { key: label },
      h("span.tags.grow", conditionTags([condition])),
      writeButton("End it now", end, ".small", { "aria-label": `End ${label} now` }),
    );
  };
  const body = () => [
    place && h("p.wide", `At ${place}, for everyone there.`),
    standing()
      .filter(({ by_rule }) => by_rule)
      .map(ruled),
    rows.map(row),
    h(
      ".row.wide",
      button("Add a condition", () => rows.push(blank())),
    ),
  ];
  const finish = () => ({
    ...command,
    conditions: rows
      .filter(({ label, amount }) => label || amount)
      .map(({ amount, ...rest }) => (rest.purpose ? { ...rest, amount } : rest)),
  });
  return { body, finish };
}
