import { counted, h } from "../dom.js";
import { choice } from "../parts/fields.js";

export const leading = ["hide", "sneak", "ambush", "ground_roll", "hold_round", "hold_showdown"];
export const rolls = ({ type }) => type === "ground_roll" || type === "hold_showdown";
export const quickInputs = (_, purpose) => (purpose === "damage" || purpose === "join_battle" ? [] : ["stunt", "dice"]);
export const observes = (character) => !character.incapacitated && !character.surrendered;
export const hiddenFrom = (character, observer) => character.hidden_from.includes(observer.id);
export const sceneCommands = (state) => (state.status === "combat" ? ["next_round", "join_battle", "end_combat"] : ["join_battle"]);

const holdOn = (character, state) => state.holds.find((hold) => hold.hostage === character.id);
const holdBy = (character, state) => state.holds.find((hold) => hold.captor === character.id);

export function offers(type, character, state) {
  if (type !== "hold_round") return null;
  const hold = holdOn(character, state);
  const responses = hold.answered || !hold.rounds_left ? ["Surrender"] : ["Cooperate", "Struggle", "Surrender"];
  return responses.map((label) => ({ label, command: { type, response: label.toLowerCase() }, instant: true }));
}

export function fields({ state }, command) {
  const actor = state.characters[command.actor];
  const names = actor?.traits.attacks?.map((attack) => attack.name) ?? [];
  const struggled = actor && holdBy(actor, state)?.stage === "strike";
  return {
    weapon: (value, set) => names.length > 1 && choice("Weapon", names.map((name) => [name, name]), value ?? names[0], set),
    kind: (value, set) => !struggled && choice("Kind", [["withering", "Withering"], ["decisive", "Decisive"]], value ?? "withering", set),
    ...(actor?.initiative == null || command.type === "hide" ? { flurry: () => null } : {}),
  };
}

export function tags(c) {
  return [
    c.crashed && "Crashed",
    c.damage > 0 && !c.incapacitated && `${c.damage} damage`,
    c.incapacitated && "Incapacitated",
    c.surrendered && "Surrendered",
    c.ground?.safe && "Gone to ground",
  ];
}

export function figures({ traits, ...c }) {
  const pools = { Stealth: traits.stealth_pool, Awareness: traits.awareness_pool };
  const values = { Defense: c.defense, Soak: traits.soak, Resolve: c.resolve, Guile: c.guile, "Wound penalty": c.wound_penalty || null };
  return [
    ...Object.entries(pools).filter(([, dice]) => dice != null).map(([name, dice]) => `${name} ${counted(dice, "die", "dice")}`),
    ...Object.entries(values).filter(([, value]) => value != null).map(([name, value]) => `${name} ${value}`),
  ];
}

function holdCounter(hold, nameOf) {
  const stages = { strike: "has struggled: strike or release", choice: "lost the showdown: attack, release or keep holding" };
  const progress = hold.stage in stages ? `${nameOf(hold.hostage)} ${stages[hold.stage]}` : hold.rounds_left ? `${counted(hold.rounds_left, "round")} left` : "a showdown is due";
  const reminder = hold.stage === "holding" && h("small", `${nameOf(hold.hostage)} obeys simple commands that do no harm.`);
  return h("p.counter", h("b", `${nameOf(hold.captor)} holds ${nameOf(hold.hostage)} at bay`), ` · ${progress}`, reminder);
}

function groundCounter({ name, ground }) {
  const pips = "●".repeat(ground.rolls_made).padEnd(3, "○");
  return h("p.counter", h("b", ground.safe ? `${name} has gone to ground` : `${name} is going to ground`), ` · ${pips} ${ground.rolls_made} of 3`);
}

export function track(state) {
  const nameOf = (id) => state.characters[id].name;
  const step = (id) => {
    const c = state.characters[id];
    const now = state.acting.includes(id);
    return h("li", { class: [now && "now", c.turn === "ended" && "done", c.secret && "secret"] }, now ? "▶ " : c.turn === "ended" && "✓ ", c.name, h("b", c.initiative));
  };
  const heading = { exploring: "Exploring", combat: `Round ${state.round}`, ended: "Ended" }[state.status];
  return [
    h(".row", h("h2", heading), h("ol.steps", { "aria-label": "Turn order" }, state.order.map(step))),
    state.holds.map((hold) => holdCounter(hold, nameOf)),
    Object.values(state.characters).filter((c) => c.ground).map(groundCounter),
  ];
}

export function status(c, state) {
  const watchers = Object.values(state.characters).filter((other) => other.side !== c.side && other.place === c.place && observes(other));
  const sight = !c.hiding ? "In plain view." : watchers.length ? `Hidden from ${c.hidden_from.length} of ${watchers.length}.` : "Hidden.";
  if (!observes(c)) return [c.surrendered ? "Surrendered." : "Incapacitated."];
  return [
    c.ground?.safe ? "Gone to ground." : holdOn(c, state) ? "Held at bay." : sight,
    c.crashed && "Crashed.",
    state.acting.includes(c.id) && "Your turn.",
  ];
}
