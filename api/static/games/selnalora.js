// How the pages show Seln Alora.
import { actorsOf } from "../core/table.js";
import { humanize, possessive } from "../core/wording.js";
import { linkBetween } from "../map/geometry/floor-plan.js";
import { resolve } from "../sheets/controls/fields.js";
import { choice, choiceOrText, folded, humanOptions, labelled, numberBox } from "../sheets/controls/inputs.js";
import { opposition } from "../sheets/rolls/opposition.js";
import { PLAIN } from "./game.js";
import { gists, magic, traitSections } from "./selnalora-arts.js";
import { shopForm } from "./selnalora-shop.js";

const ELEMENTS = humanOptions(["air", "earth", "water", "fire"]);
const GRADES = ["flourish", "success", "failure", "disaster"];

/** @param {Table} table @param {Record<string, Choice[]>} choices @returns {import("../sheets/controls/fields.js").CustomFields[string]} */
const coverFields = (table, choices) => (covered, set) =>
  table.everyone.map(({ id, name, stealth }) => {
    const options = choices[`covered.${id}`] ?? [];
    const own = { value: undefined, label: `Own (${stealth})` };
    const cover = (/** @type {string | undefined} */ by) => set({ ...covered, [id]: by });
    return options.length > 0 && choice(`${possessive(name)} Stealth`, [own, ...options], covered?.[id], cover);
  });

/** @param {Table} table @returns {import("../sheets/controls/fields.js").CustomFields[string]} */
const noiseField = (table) => (byGrade, set) => {
  const grade = (/** @type {string} */ name) => (/** @type {number | undefined} */ amount) => {
    const amounts = Object.entries({ ...byGrade, [name]: amount }).filter(([, each]) => each !== undefined);
    set(amounts.length ? Object.fromEntries(amounts) : undefined);
  };
  const boxes = GRADES.map((name) => labelled(`On a ${humanize(name)}`, numberBox(byGrade?.[name], grade(name))));
  return table.state.alertness !== null && folded("It raises Alertness", boxes, Boolean(byGrade));
};

/** The way's own terrain counts without being typed.
 * @param {Table} table @param {Command} command @returns {import("../sheets/controls/fields.js").CustomFields[string]} */
const terrainField = (table, command) => (value, set) => {
  const from = table.character(actorsOf(command)[0])?.place ?? "";
  const own = linkBetween(table.state, [from, command.to])?.terrain ?? 0;
  const box = numberBox(value || undefined, set, { min: 0, max: 100, placeholder: own });
  return labelled("Difficult Terrain", box, "Sneaking adds a step.");
};

/** Whether its `alertness` is an amount for each grade. @param {Table} table @param {Command} command */
function isNoisy({ forms }, { type }) {
  const { schema } = forms.commands[type];
  return resolve(schema.properties?.alertness ?? {}, schema).type === "object";
}

/** @type {Partial<Game>} */
export const game = {
  heading: (/** @type {AloranState} */ { scene, status, round }) =>
    `Scene ${scene}: ${status === "combat" ? `round ${round}` : status}`,

  order: (/** @type {AloranState} */ { phases, phase_index }) => ({
    label: "Phases",
    steps: phases.map((phase, n) => ({
      key: String(n),
      label: humanize(phase),
      now: n === phase_index,
      done: n < (phase_index ?? 0),
    })),
  }),

  tags: (/** @type {Aloran} */ { bonus_ki = [], traits }) => [
    ...bonus_ki.map((element) => `Bonus ${humanize(element)}`),
    traits?.rank === "boss" && "Boss",
    traits?.watchful === true && "Watchful",
  ],

  stance: (/** @type {Aloran} */ { traits }) => ({ guarding: traits?.watchful === true }),

  usualLock: 10,

  vitals: (/** @type {Aloran} */ c) => [["Stealth", c.hiding ? c.stealth : null]],

  figures: (/** @type {Aloran} */ { traits = {} }) =>
    Object.entries(traits).flatMap(([name, value]) =>
      name === "rank" || typeof value === "boolean"
        ? []
        : `${humanize(name)} ${Array.isArray(value) ? value.length : value}`,
    ),

  form: (table, command) => (command.type === "spend_ambush" ? shopForm(table, command) : null),

  fields: (table, command, choices) => ({
    ...(command.type === "challenge" && opposition(table, command, choices, () => ELEMENTS)),
    ...(isNoisy(table, command) && { alertness: noiseField(table) }),
    ...(command.type === "sneak" && { terrain: terrainField(table, command) }),
    tactic: (value, set) => choiceOrText("Tactic", choices.tactic ?? [], value, set, "A new tactic", true),
    covered: coverFields(table, choices),
  }),

  traitSections,
  gists,

  magic,

  forPreview: (command) =>
    command.type === "hide" ? { tactic: "a new tactic", ...command } : PLAIN.forPreview(command),

  inputFields: (/** @type {Aloran} */ { bonus_ki = [] }) => ({
    ...(bonus_ki.length === 0 && { bonus_ki: () => null }),
  }),

  quickInputs: (/** @type {Aloran} */ { bonus_ki = [] }, purpose) =>
    bonus_ki.some((element) => element === purpose) ? ["bonus_ki"] : [],

  ruling({ tactic }, { tactic: used = [] }) {
    const repeat = used.find(({ value }) => value === tactic);
    if (repeat) return `A repeat, at ${repeat.cost}`;
    return used.length > 0 && `Used so far: ${used.map(({ label, cost }) => `${label} (${cost})`).join(", ")}`;
  },
};
