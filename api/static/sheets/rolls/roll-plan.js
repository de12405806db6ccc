// Works out which rolls a command will make, and so which of the inputs typed for rolls still apply.

import { Problem } from "../../core/connection/server.js";
import { same } from "../../core/same.js";
import { splitKey } from "../../core/wording.js";

/** The roll inputs that a game's `magic` draws, and that are remembered. */
export const MAGIC = ["excellency", "charms", "arts", "pay_from"];

/** @typedef {Record<string, Values>} Inputs What was typed for each roll, by its key. */
/** @typedef {{ excellency?: number, step?: number, charms?: string[], arts?: string[] }} Options What a roll can take. */
/**
 * A roll, or a static `value` such as a Defense. One with neither `pool` nor `value` has no size yet.
 * One that is `toCome` is made only if an earlier roll goes well, and takes nothing but magic.
 * @typedef {Partial<PlannedRoll> & { key: string, options?: Options, value?: number, expected?: number | null, toCome?: boolean }} Row
 */
/** @typedef {{ rows: Row[], forecast: Forecast | null, problem: Problem | null }} Plan */

/** @param {Pick<Forecast, "rolls"> & Partial<Pick<Forecast, "statics" | "options" | "expected">>} forecast @returns {Row[]} */
export function rowsOf({ rolls, statics = {}, options = {}, expected = {} }) {
  const values = Object.entries(statics).map(([key, value]) => ({ key, value }));
  const reached = [...rolls, ...values];
  const toCome = Object.keys(options)
    .filter((key) => !reached.some((row) => row.key === key))
    .map((key) => ({ key, toCome: true }));
  return [...reached, ...toCome].map((row) => ({ ...row, options: options[row.key], expected: expected[row.key] }));
}

/** @param {Values} typed */
export const magicIn = (typed) => Object.fromEntries(Object.entries(typed).filter(([name]) => MAGIC.includes(name)));

/** Whether real dice or a total were given, which leaves nothing to chance. @param {Values} typed */
export const isEntered = ({ total, faces }) => total != null || faces?.length > 0;

/** Those with these keys take any input, though the preview does not reach them. @param {Row[]} rows @param {string[]} keys */
function withUnsized(rows, keys) {
  const others = rows.filter((row) => !(row.toCome && keys.includes(row.key)));
  const unsized = keys.filter((key) => !others.some((row) => row.key === key));
  return [...others, ...unsized.map((key) => ({ key, options: rows.find((row) => row.key === key)?.options }))];
}

/** A choice made earlier, or for another pool, is cut down to the roll's `options`, as it was in the preview.
 * @param {Values} typed @param {Row} row */
function within(typed, { options, pool, value, toCome }) {
  if (!options && pool === undefined && value === undefined) return typed;
  const { excellency = 0, step = 1, charms = [], arts = [] } = options ?? {};
  const motes = Math.min(typed.excellency ?? 0, excellency);
  const fitting = (/** @type {string[] | undefined} */ names, /** @type {string[]} */ offered) => {
    const left = names?.filter((name) => offered.includes(name));
    return left?.length ? left : undefined;
  };
  const cut = {
    ...(toCome ? magicIn(typed) : typed),
    excellency: motes - (motes % step) || undefined,
    charms: fitting(typed.charms, charms),
    arts: fitting(typed.arts, arts),
  };
  return Object.fromEntries(Object.entries(cut).filter(([, given]) => given !== undefined));
}

/** What to send: the inputs of the rolls on show, and no others. @param {Inputs} inputs @param {Row[]} rows @returns {Inputs} */
export function inputsFor(inputs, rows) {
  const typed = rows.filter(({ key }) => Object.hasOwn(inputs, key));
  const given = typed.map((row) => /** @type {const} */ ([row.key, within(inputs[row.key], row)]));
  return Object.fromEntries(given.filter(([, values]) => Object.keys(values).length));
}

/** When a roll gives way to another by the same character, as when she chooses another element, what she typed goes
 * with it. Magic does not, as it may not fit.
 * @param {Inputs} inputs @param {Row[]} before @param {Row[]} after */
export function carryOver(inputs, before, after) {
  const onlyIn = (/** @type {Row[]} */ rows, /** @type {Row[]} */ others) =>
    rows.filter(({ key, pool }) => pool !== undefined && !others.some((row) => row.key === key)).map(({ key }) => key);
  const gone = onlyIn(before, after);
  for (const key of onlyIn(after, before)) {
    const old = gone.find((each) => splitKey(each).roller === splitKey(key).roller);
    if (!old || !inputs[old]) continue;
    const typed = Object.entries(inputs[old]).filter(([name]) => !MAGIC.includes(name));
    inputs[key] = { ...magicIn(inputs[key] ?? {}), ...Object.fromEntries(typed) };
    delete inputs[old];
  }
}

/** All that was typed, with an amended action's dice where nothing replaces them.
 * @param {Inputs} inputs @param {Pick<Roll, "key" | "faces">[]} kept @returns {Inputs} */
function toPreview(inputs, kept) {
  const keys = new Set([...Object.keys(inputs), ...kept.map(({ key }) => key)]);
  const entries = [...keys].map((key) => {
    const { faces = kept.find((roll) => roll.key === key)?.faces, ...rest } = inputs[key] ?? {};
    return /** @type {const} */ ([key, faces?.length && rest.total == null ? { ...rest, faces } : rest]);
  });
  return Object.fromEntries(entries.filter(([, values]) => Object.keys(values).length));
}

/** The roll that a refusal is about gets a row, so that it can be put right there.
 * @param {Row[]} rows @param {Problem} problem @param {Inputs} sent */
function withRollAtFault(rows, { details }, sent) {
  const key = details.roll ?? Object.keys(sent).find((each) => details.field?.startsWith(`rolls.${each}.`));
  return key && !rows.some((row) => row.key === key) ? withUnsized(rows, [key]) : rows;
}

/**
 * Previews everything that was typed, which the server cuts down to fit, and makes rows of the answer.
 * @param {(rolls: Inputs) => Promise<Forecast | Problem>} preview It asks with `fit`.
 * @param {Inputs} inputs
 * @param {object} earlier
 * @param {Pick<Roll, "key" | "faces">[]} [earlier.kept] The dice that an amended action rolled.
 * @param {string[]} [earlier.carried] Rolls that came with inputs. They stay on show if the server still takes them.
 * @param {Row[]} shown The rows on show, if only the inputs have changed since. They stay if the inputs are refused.
 * @returns {Promise<Plan>}
 */
export async function plan(preview, inputs, { kept = [], carried = [] } = {}, shown = []) {
  const sent = toPreview(inputs, kept);
  const answer = await preview(sent);
  const unreached = (/** @type {Row[]} */ rows, /** @type {string[]} */ keys) =>
    keys.filter((key) => {
      const row = rows.find((each) => each.key === key);
      return !row || (row.toCome && !same(magicIn(inputs[key]), inputs[key]));
    });
  if (answer instanceof Problem) {
    let rows = shown;
    if (!rows.length && Object.keys(sent).length && !answer.unanswered) {
      const bare = await preview({});
      rows = bare instanceof Problem ? withRollAtFault([], bare, {}) : rowsOf(bare);
    }
    rows = withRollAtFault(rows, answer, sent);
    return { rows: withUnsized(rows, unreached(rows, carried)), forecast: null, problem: answer };
  }
  const taken = (/** @type {string} */ key) => !answer.ignored?.includes(key);
  // An amendment keeps its dice, so it has no odds. Its review shows what comes of it.
  const forecast = kept.length ? { ...answer, chance: null, actors: {}, expected: {} } : answer;
  const reached = rowsOf(forecast);
  const rows = withUnsized(reached, unreached(reached, carried.filter(taken)));
  // A total for a roll that is not reached yet is dropped, unless it stands in for a missing trait.
  const totals = Object.keys(sent).filter((key) => sent[key].total != null && taken(key));
  const spare = unreached(rows, totals);
  const needed = spare.length > 0 && (await preview(inputsFor(sent, rows))) instanceof Problem;
  return { rows: needed ? withUnsized(rows, spare) : rows, forecast, problem: null };
}

/** Ten-siders print their 10 as a 0. @param {string} text @param {number | undefined} sides */
export const facesIn = (text, sides) =>
  text.match(/\d+/g)?.map((face) => (Number(face) === 0 && sides === 10 ? 10 : Number(face)));
