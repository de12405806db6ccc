// The sheets that set a scene up. They roll nothing, so they have no preview.
import { mistake } from "../api.js";
import { button, fill, h } from "../dom.js";
import { choiceOrText, fields, fieldset, folded, resolve, several, sideField, traitFields } from "./fields.js";

const placeField = (state) => (value, set) =>
  choiceOrText("Place", [...new Set([...state.places, value])].map((place) => [place, place]), value, set, "Another place");

function addCharacter({ state, forms, roster }, command, schema) {
  const party = Object.values(state.characters).filter((c) => c.side === "party");
  command.place ??= party[0]?.place ?? state.places[0] ?? "main";
  const ownTraits = command.from_roster && command.traits && { traits: command.traits }; // Kept when amending.
  command.traits ??= {};
  const fromRoster = () => [command.from_roster ?? []].flat();
  const side = command.side ?? (party.length ? "foes" : "party");
  const fresh = { name: command.name, side };
  const newcomer = fieldset(roster.length ? "Or someone new" : "Who", h(".fields", fields(schema, fresh, { only: ["name", "side"], custom: { side: sideField } })));
  const sheet = h(".fields.wide", traitFields(forms.traits, command.traits));
  const picker = h(".wide.stack");
  const pick = (ids) => {
    command.from_roster = ids.length === 1 ? ids[0] : ids;
    newcomer.hidden = sheet.hidden = ids.length > 0;
    newcomer.querySelector("input").required = !ids.length && !roster.length;
  };
  const absent = roster.filter((sheet) => sheet.side === "party" && !state.characters[sheet.id]).map((sheet) => sheet.id);
  const everyone = () => {
    pick(absent);
    draw();
  };
  const draw = () => fill(picker, several("From the roster", roster.map((sheet) => [sheet.id, sheet.name]), fromRoster(), pick), absent.length > 1 && h(".row", button("The whole party", everyone)));
  pick(fromRoster());
  const finish = () => {
    const { from_roster, traits, ...rest } = command;
    if (fromRoster().length) return { ...rest, from_roster, ...ownTraits };
    if (!fresh.name) throw mistake("Choose from the roster, or give a name.");
    return { ...rest, ...fresh, traits };
  };
  const placing = fields(schema, command, { only: ["place", "count", "secret"], custom: { place: placeField(state) } });
  return { body: [roster.length > 0 && draw(), newcomer, placing, sheet], finish };
}

function adjust({ state, forms }, command, schema) {
  const character = state.characters[command.actor];
  const settable = resolve(schema.properties.set, schema);
  const traits = Object.keys(forms.traits.properties);
  const before = Object.fromEntries(Object.keys(settable.properties).map((name) => [name, (traits.includes(name) ? character.traits : character)[name] ?? undefined]));
  const values = structuredClone({ ...before, ...command.set });
  const finish = () => {
    const differ = Object.keys(before).filter((name) => JSON.stringify(values[name]) !== JSON.stringify(before[name]));
    return { ...command, set: Object.fromEntries(differ.map((name) => [name, values[name] ?? null])) };
  };
  const group = (options) => fields(settable, values, { root: schema, custom: { side: sideField, place: placeField(state) }, ...options });
  return { body: [group({ except: traits }), folded("Traits", group({ only: traits })), fields(schema, command, { only: ["reason"] })], finish };
}

function setConditions({ state }, command, schema) {
  const standing = command.actor ? state.characters[command.actor].conditions : state.conditions[command.place];
  command.conditions ??= standing?.length ? standing : [{ purpose: "stealth" }];
  const body = [command.place && h("p.wide", `At ${command.place}, for everyone there.`), fields(schema, command, { only: ["conditions"] })];
  return { body, finish: () => ({ conditions: [], ...command }) };
}

const FORMS = { add_character: addCharacter, adjust, set_conditions: setConditions };
export const castForm = (table, command, schema) => FORMS[command.type]?.(table, command, schema);
