// Works out which rolls a command will make, and so which of the inputs typed for rolls still apply.
import { same } from "../core/same.js";
import { Problem } from "../core/server.js";

const MOST_PREVIEWS = 12;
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

/** Those with these keys take any input, though the preview does not reach them. @param {Row[]} rows @param {string[]} keys */
function withUnsized(rows, keys) {
  const others = rows.filter((row) => !(row.toCome && keys.includes(row.key)));
  const unsized = keys.filter((key) => !others.some((row) => row.key === key));
  return [...others, ...unsized.map((key) => ({ key, options: rows.find((row) => row.key === key)?.options }))];
}

/** A choice made earlier, or for another pool, is cut down to what this roll can take. @param {Values} typed @param {Row} row */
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

/**
 * One roll's inputs for a preview. The Excellency waits until Charms have settled what is left of the cap, and faces
 * until the rest has settled the pool, and there are enough of them.
 * @param {Row} row @param {Values} typed @param {Values | undefined} sent @param {number[] | undefined} kept
 */
function previewable(row, typed, sent, kept) {
  const { faces, ...rest } = within(typed, row);
  const { excellency, ...beforeIt } = rest;
  if (rest.charms && !sent) return beforeIt;
  const dice = faces === undefined && rest.total == null ? kept : faces;
  const settled = sent ? sent.excellency === excellency : !Object.keys(rest).length;
  return settled && dice?.length && dice.length === row.pool ? { ...rest, faces: dice } : rest;
}

/**
 * What the next preview sends. Rolls to come wait until the others have settled what there is left to spend.
 * @param {Row[]} rows @param {Inputs} inputs @param {Inputs} sent @param {Pick<Roll, "key" | "faces">[]} kept
 */
function nextInputs(rows, inputs, sent, kept) {
  const next = rows.map((row) => {
    const faces = kept.find((roll) => roll.key === row.key)?.faces;
    return [row.key, previewable(row, inputs[row.key] ?? {}, sent[row.key], faces)];
  });
  const reached = rows.filter((row) => !row.toCome);
  const first = inputsFor(Object.fromEntries(next), reached);
  return same(first, inputsFor(sent, reached)) ? inputsFor(Object.fromEntries(next), rows) : first;
}

/**
 * Previews with no inputs, then with those of the rolls that turned up, and so on: an attack's dice bring up its damage.
 * @param {(rolls: Inputs) => Promise<Forecast | Problem>} preview
 * @param {Inputs} inputs
 * @param {object} earlier
 * @param {Pick<Roll, "key" | "faces">[]} [earlier.kept] The dice that an amended action rolled.
 * @param {string[]} [earlier.carried] Rolls that came with inputs. They stay on show if the server still takes them.
 * @returns {Promise<Plan>}
 */
export async function plan(preview, inputs, { kept = [], carried = [] } = {}) {
  /** @type {Plan} */
  let result = { rows: [], forecast: null, problem: null };
  /** @type {Inputs} */
  let sent = {};
  /** Rolls that only a refusal has named, such as one whose pool is missing. @type {string[]} */
  const named = [];
  for (let n = 0; n < MOST_PREVIEWS; n++) {
    const answer = await preview(sent);
    if (answer instanceof Problem) {
      const key = answer.details.roll;
      if (key && !result.rows.some((row) => row.key === key)) named.push(key);
      result = { rows: withUnsized(result.rows, named), forecast: null, problem: answer };
    } else result = { rows: withUnsized(rowsOf(answer), named), forecast: answer, problem: null };
    const before = sent;
    sent = nextInputs(result.rows, inputs, sent, kept);
    if (same(sent, before)) break;
  }
  for (const key of carried) {
    const row = result.rows.find((each) => each.key === key);
    if (row && (!row.toCome || same(magicIn(inputs[key]), inputs[key]))) continue;
    const { faces: _, ...rest } = inputs[key];
    const stillTaken = !result.forecast || !((await preview({ ...sent, [key]: rest })) instanceof Problem);
    if (stillTaken) result.rows = withUnsized(result.rows, [key]);
  }
  return result;
}

/** Ten-siders print their 10 as a 0. @param {string} text @param {number | undefined} sides */
export const facesIn = (text, sides) =>
  text.match(/\d+/g)?.map((face) => (Number(face) === 0 && sides === 10 ? 10 : Number(face)));
