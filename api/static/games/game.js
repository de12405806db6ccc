// How the pages show a game. They hold none of its rules: those come from the server, as offers.
// A game's own module is optional, and replaces any of these.
import { humanize } from "../core/wording.js";

/** @typedef {{ key: string, label: string, figure?: number | null, now: boolean, done: boolean, secret?: boolean }} Step */
/** @typedef {string | false | null | undefined} Maybe */

export const PLAIN = {
  /** Such as "Round 2". @type {(state: any) => string} */
  heading: (state) => humanize(state.status),

  /** The order of turns or phases. @type {(state: any) => { label: string, steps: Step[] }} */
  order: () => ({ label: "", steps: [] }),

  /** Things under way that everyone should keep in mind. @type {(table: Table, state: any) => Child} */
  counters: () => null,

  /** What is the matter with a character, in a word or two each. @type {(character: any, state: any) => Maybe[]} */
  tags: () => [],

  /** What a token on the map shows, besides hiding. @type {(character: any) => { guarding?: boolean, fallen?: boolean }} */
  stance: () => ({}),

  /** Whether she is in a fight. @type {(character: any, state: any) => boolean} */
  fighting: (_, state) => state.status === "combat",

  /** The difficulty that a lock has until the storyteller changes it. */
  usualLock: 2,

  /** The numbers that change from turn to turn. @type {(character: any) => [string, Child][]} */
  vitals: () => [],

  /** Health, drawn. @type {(character: any) => Child} */
  health: () => null,

  /** What she has left to spend, drawn. @type {(character: any) => Child} */
  reserves: () => null,

  /** A class for her token, if she gives off light. @type {(character: any) => Maybe} */
  aura: () => null,

  /** The sheet's numbers. @type {(character: any) => string[]} */
  figures: ({ traits = {} }) => Object.entries(traits).map(([name, value]) => `${humanize(name)} ${value}`),

  /** A whole sheet for a command. @type {(table: Table, command: Command) => import("../sheets/compose.js").OwnForm | null} */
  form: () => null,

  /** Single fields of a sheet.
   * @type {(table: Table, command: Command, choices: Record<string, Choice[]>, free?: boolean) => import("../sheets/controls/fields.js").CustomFields} */
  fields: () => ({}),

  /** Fields that are folded away at the foot of a sheet. @type {string[]} */
  seldom: [],

  /** Stands in for what has yet to be typed, so that the odds show at once. @type {(command: Command) => Command} */
  forPreview: (command) => (command.type === "disguise" ? { guise: "someone else", ...command } : command),

  /** The roll inputs to show unfolded. @type {(character: any, purpose: string) => string[]} */
  quickInputs: () => [],

  /** Single inputs of a roll. @type {(character: any) => import("../sheets/controls/fields.js").CustomFields} */
  inputFields: () => ({}),

  /** The roll inputs that a static value takes. @type {string[]} */
  staticInputs: [],

  /** The Charms or Arts that a roll can take.
   * @type {(table: Table, row: import("../sheets/rolls/roll-plan.js").Row, given: Values, planner: import("../sheets/rolls/planner.js").Planner) => Child} */
  magic: () => null,

  /** When a roll that is still to come would be made. @type {(purpose: string) => string} */
  occasionOf: () => "if it comes to that",

  /** What a command costs, in a line. @type {(table: Table, forecast: Forecast | null) => string} */
  spending: () => "",

  /** What paying for a command would give away. @type {(table: Table, forecast: Forecast | null) => string[]} */
  warnings: () => [],

  /** What an asked player can choose besides her rolls. @type {(character: any, proposal: Proposal, values: Values) => Child} */
  answerFields: () => null,

  /** Traits with a folded section of their own.
   * @type {(schema: Schema, traits: Values, path: string) => { title: string, names: string[], body: Child }[]} */
  traitSections: () => [],

  /** One row of a trait such as `charms`, in words. @type {Record<string, (row: Values) => string>} */
  gists: {},

  /** Her own pools, which a condition can name. @type {(character: any) => string[]} */
  poolNames: () => [],

  /** The keys of rolls whose pool a player learns only afterwards. @type {(table: Table, command: Command) => string[]} */
  rolledLater: () => [],

  /** What the storyteller should know before she approves. @type {(command: Command, choices: Record<string, Choice[]>) => Maybe} */
  ruling: () => null,
};

/** @param {Record<string, Forms>} rulesets @returns {Promise<Record<string, Game>>} */
export async function loadGames(rulesets) {
  const load = async (/** @type {string} */ name) => [
    name,
    { ...PLAIN, ...(rulesets[name].module && (await import(`./${name}.js`)).game) },
  ];
  return Object.fromEntries(await Promise.all(Object.keys(rulesets).map(load)));
}
