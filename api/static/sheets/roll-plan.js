// Works out which rolls a command will make, and so which of the inputs typed for rolls still apply.
import { Problem } from "../core/server.js";

const MOST_PREVIEWS = 10;

/** @typedef {Record<string, Values>} Inputs What was typed for each roll, by its key. */
/** @typedef {{ excellency?: number, step?: number, charms?: string[], arts?: string[] }} Options What a roll can take. */
/**
 * A roll, or a static `value` such as a Defense. One with only a key has no pool yet.
 * @typedef {Partial<PlannedRoll> & { key: string, options?: Options, value?: number, expected?: number | null }} Row
 */
/** @typedef {{ rows: Row[], forecast: Forecast | null, problem: Problem | null }} Plan */

/** @param {Pick<Forecast, "rolls"> & Partial<Pick<Forecast, "statics" | "options" | "expected">>} forecast @returns {Row[]} */
export function rowsOf({ rolls, statics = {}, options = {}, expected = {} }) {
  const values = Object.entries(statics).map(([key, value]) => ({ key, value }));
  return [...rolls, ...values].map((row) => ({ ...row, options: options[row.key], expected: expected[row.key] }));
}

/** A choice made earlier, or for another pool, is cut down to what this roll can take. @param {Values} typed @param {Row} row */
function within(typed, { options, pool, value }) {
  if (pool === undefined && value === undefined) return typed;
  const { excellency = 0, step = 1, charms = [], arts = [] } = options ?? {};
  const motes = Math.min(typed.excellency ?? 0, excellency);
  const fitting = (/** @type {string[] | undefined} */ names, /** @type {string[]} */ offered) => {
    const left = names?.filter((name) => offered.includes(name));
    return left?.length ? left : undefined;
  };
  const cut = {
    ...typed,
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
  const result = { rows: [], forecast: null, problem: null };
  /** @type {Inputs} */
  let sent = {};
  for (let n = 0; n < MOST_PREVIEWS; n++) {
    const answer = await preview(sent);
    if (answer instanceof Problem) {
      const key = answer.details.roll;
      const asked = key && !result.rows.some((row) => row.key === key) ? [{ key }] : [];
      Object.assign(result, { rows: [...result.rows, ...asked], forecast: null, problem: answer });
    } else Object.assign(result, { rows: rowsOf(answer), forecast: answer, problem: null });
    const next = result.rows.map((row) => {
      const faces = kept.find((roll) => roll.key === row.key)?.faces;
      return [row.key, previewable(row, inputs[row.key] ?? {}, sent[row.key], faces)];
    });
    const before = JSON.stringify(sent);
    sent = inputsFor(Object.fromEntries(next), result.rows);
    if (JSON.stringify(sent) === before) break;
  }
  for (const key of carried.filter((other) => !result.rows.some((row) => row.key === other))) {
    const { faces: _, ...rest } = inputs[key];
    const stillTaken = !result.forecast || !((await preview({ ...sent, [key]: rest })) instanceof Problem);
    if (stillTaken) result.rows = [...result.rows, { key }];
  }
  return result;
}

/** Ten-siders print their 10 as a 0. @param {string} text @param {number | undefined} sides */
export const facesIn = (text, sides) =>
  text.match(/\d+/g)?.map((face) => (Number(face) === 0 && sides === 10 ? 10 : Number(face)));
