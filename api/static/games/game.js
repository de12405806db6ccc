// What the pages ask of a game. A game's own module is optional, and replaces any of these.
import { h, words } from "../dom.js";

const PLAIN = {
  leading: [], // The actions to make stand out.
  sceneCommands: null, // (state) => the storyteller's commands that make sense now.
  offers: () => null, // Buttons for one action, in place of the usual one.
  moreOffers: () => [],
  rolls: () => true, // Whether a command with no fields may roll dice.
  form: () => null, // A whole sheet for a command.
  fields: () => ({}), // Single fields of a sheet.
  forPreview: (command) => command,
  quickInputs: () => [], // The roll inputs to show unfolded.
  reminder: () => null,
  ruling: () => null, // What the storyteller should know before approving a command.
  observes: () => true,
  hiddenFrom: (character) => character.hiding,
  tags: () => [],
  figures: (character) => Object.entries(character.traits).map(([name, value]) => `${words(name)} ${value}`),
  track: (state) => h("h2", words(state.status)),
  status: (character, state) => [character.hiding ? "Hiding." : "In plain view.", state.acting.includes(character.id) && "Your turn."],
};

export async function loadGame(ruleset, forms) {
  return { ...PLAIN, ...(forms.module ? await import(`./${ruleset}.js`) : {}) };
}
