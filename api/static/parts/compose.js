// The sheet on which any command is filled in: to play it, to amend one, or to change one before approving it.
import { call } from "../api.js";
import { dialog, h } from "../dom.js";
import { castForm } from "./cast-forms.js";
import { choice, choiceOrText, fields, folded, several } from "./fields.js";
import { nameIn } from "./log.js";
import { Pools } from "./pools.js";

const BASICS = ["type", "actor", "actors", "override", "rolls"];

// A command with nothing to choose and nothing to roll needs no sheet.
export function isInstant({ forms, game, state }, command) {
  const { properties } = forms.commands[command.type].schema;
  return "actor" in properties && !("actors" in properties) && Object.keys(properties).every((name) => BASICS.includes(name)) && !game.rolls(command, state);
}

export const actorsOf = (command) => command.actors ?? (command.actor ? [command.actor] : []);

function companions({ state, me }, command, changed) {
  const actor = state.characters[actorsOf(command)[0]];
  const everyone = Object.values(state.characters);
  const able = (c) => c.side === actor.side && c.place === actor.place && c.actions.includes(command.type) && (me.characters?.includes(c.id) ?? true);
  const options = everyone.filter((c) => (actor ? able(c) || actorsOf(command).includes(c.id) : true)).map((c) => [c.id, c.name]);
  if (actor && options.length < 2) return null;
  return several(actor ? "Who" : "Who, if not everyone facing an enemy", options, actorsOf(command), (ids) => {
    delete command.actor;
    delete command.actors;
    if (actor && ids.length === 1) command.actor = ids[0];
    else if (ids.length) command.actors = ids;
    changed();
  });
}

function commonFields({ state }, command, schema) {
  const actor = state.characters[actorsOf(command)[0]];
  const required = (name) => schema.required.includes(name);
  const places = (name, legend, unchanged) => (value, set) => {
    const others = state.places.filter((place) => name === "place" || place !== actor?.place).map((place) => [place, place]);
    return choiceOrText(legend, [...(required(name) ? [] : [[undefined, unchanged]]), ...others], value, set, "Another place", required(name) && !others.length);
  };
  const target = (value, set) => {
    const enemies = Object.values(state.characters).filter((c) => c.side !== actor.side && c.place === actor.place);
    const legal = actor.targets?.[command.type];
    const options = enemies.filter((c) => (required("target") ? !legal || legal.includes(c.id) || c.id === value : c.hiding)).map((c) => [c.id, c.name]);
    if (!required("target")) return options.length > 0 && choice("Target", [[undefined, "Anyone hidden"], ...options], value, set);
    command.target ??= options[0]?.[0];
    return choice("Target", options, command.target, set);
  };
  return { target, to: places("to", "To", "Stay here"), place: places("place", "Place", "Where the party is") };
}

// `table` holds the state, the game and the viewer. `submit` gets the finished command.
export function compose(table, start, { title, verb, submit, extra, at, kept, forced }) {
  const { forms, game, state, me, live } = table;
  const command = structuredClone(start);
  const { label, schema, sender, storyteller_fields } = forms.commands[command.type];
  const player = me.role === "player";
  const pools = new Pools({ forms, game, state, command, kept, changed: () => changed() });
  let asked = 0;
  let timer;

  async function preview() {
    const mine = ++asked;
    const incomplete = schema.required.some((name) => command[name] === undefined);
    const answer = await call("POST", `${live.path}/preview`, game.forPreview(finish()), { query: { at } }).catch((error) => error);
    if (mine !== asked) return;
    if (answer instanceof Error) pools.trouble(answer.roll);
    else pools.show(answer);
    sheet.show(answer instanceof Error && !incomplete ? answer : null);
    if (!verb) sheet.go.textContent = state.approval && player && command.type !== "note" && command.type !== "end_turn" ? "Ask the storyteller" : answer.rolls?.length ? "Roll" : label;
  }
  function changed() {
    clearTimeout(timer);
    if (!own?.finish) timer = setTimeout(preview, 120);
  }
  function finish() {
    const { rolls = {}, ...rest } = own?.finish?.() ?? command;
    return Object.keys(rolls).length ? { ...rest, rolls } : rest;
  }

  const own = castForm(table, command, schema) ?? game.form(table, command, changed);
  const except = [...BASICS, ...(player ? storyteller_fields : [])];
  const custom = { ...commonFields(table, command, schema), ...game.fields(table, command) };
  const isSwitch = (name) => schema.properties[name].type === "boolean";
  const only = Object.keys(schema.properties).sort((a, b) => isSwitch(a) - isSwitch(b));
  const group = "actors" in schema.properties && companions(table, command, changed);
  const override = !player && (sender !== "storyteller" || command.type === "next_round") && folded("Override a refusal", fields(schema, command, { only: ["override"], changed }));
  if (override) override.open = Boolean(forced || command.override);

  const who = actorsOf(command).map((id) => nameIn(state, id)).join(", ");
  const sheet = dialog({
    title: title ?? (who ? `${who}: ${label}` : label),
    body: h(".fields", game.reminder(command) && h("p.reminder.wide", game.reminder(command)), own?.body ?? [group, fields(schema, command, { only, except, custom, changed })], pools.element, override),
    verb: verb ?? label,
    submit: () => submit(finish()),
    extra,
  });
  if (!own?.finish) preview();
}
