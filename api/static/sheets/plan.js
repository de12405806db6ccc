// Works out which rolls a command will make, and so which of the inputs typed for rolls still apply.
import { Problem } from "../core/server.js";

const MOST_PREVIEWS = 8;

/** @typedef {Record<string, Values>} Inputs What was typed for each roll, by its key. */
/** @typedef {Partial<PlannedRoll> & { key: string }} Row A roll with only a key has no pool yet. */
/** @typedef {{ rows: Row[], forecast: Forecast | null, problem: Problem | null }} Plan */

/** What to send: the inputs of the rolls on show, and no others. @param {Inputs} inputs @param {Row[]} rows @returns {Inputs} */
export function inputsFor(inputs, rows) {
  const given = rows.filter(({ key }) => Object.hasOwn(inputs, key) && Object.keys(inputs[key]).length);
  return Object.fromEntries(given.map(({ key }) => [key, inputs[key]]));
}

/**
 * One roll's inputs for a preview. Faces wait until the rest has settled the pool, and until there are enough of them.
 * @param {Row} row @param {Values} typed @param {Values | undefined} sent @param {number[] | undefined} kept
 */
function previewable(row, typed, sent, kept) {
  const { faces, ...rest } = typed;
  const dice = faces === undefined && rest.total == null ? kept : faces;
  const settled = sent !== undefined || !Object.keys(rest).length;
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
    } else Object.assign(result, { rows: answer.rolls, forecast: answer, problem: null });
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
