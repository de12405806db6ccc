import { counted, fill, h, words } from "../dom.js";
import { actorsOf } from "../parts/compose.js";
import { choice, choiceOrText, field } from "../parts/fields.js";

const ELEMENTS = ["air", "earth", "water", "fire"];
const GRADES = ["disaster", "failure", "success", "flourish"];
const [BONUS_KI, REORDER, REPEAT] = [5, 15, 5];

export const leading = ["hide", "sneak", "ambush", "spend_ambush"];
export const rolls = (command, state) => command.type === "end_turn" && state.characters[command.actor].hiding;
export const quickInputs = (character, element) => (character.bonus_ki?.includes(element) ? ["bonus_ki"] : []);
export const forPreview = (command) => (command.type === "hide" ? { tactic: "a new tactic", ...command } : command);
export const reminder = ({ type }) => type === "hide" && "Does Earth allow it here? Could a foe still guess where they are?";

export function sceneCommands({ status, alertness }) {
  const now = { exploring: ["start_combat"], ambush: ["spend_ambush"], combat: ["next_phase", "end_combat"] }[status];
  return [...now, ...(alertness === null ? [] : ["change_alertness"]), "new_scene"];
}

const alliesOf = (actor, state) => Object.values(state.characters).filter((c) => c.side === "party" && !c.secret && c.place === actor.place);

// An ally in plain view bars a plain ambush, but not one in which an Art covers him.
export function moreOffers(c, state) {
  const foes = Object.values(state.characters).some((other) => other.side !== c.side && other.place === c.place && !other.secret);
  const possible = state.status === "exploring" && c.side === "party" && c.hiding && foes && !c.actions.includes("ambush");
  const covered = Object.fromEntries(alliesOf(c, state).filter((ally) => !ally.hiding).map((ally) => [ally.id, c.id]));
  return possible && !c.secret ? [{ label: "Ambush, covering allies", command: { type: "ambush", covered } }] : [];
}

const squashed = (text) => text.toLowerCase().replace(/\s/g, "");

export function ruling(command, state) {
  if (command.type !== "hide") return null;
  const used = Object.entries(state.characters[actorsOf(command)[0]]?.tactics ?? {});
  const repeat = used.find(([tactic]) => squashed(tactic) === squashed(command.tactic));
  if (repeat) return `A repeat, at −${REPEAT * repeat[1]}`;
  return used.length > 0 && `Is it new? Used so far: ${used.map(([tactic]) => tactic).join(", ")}`;
}

export function fields({ state }, command) {
  const actor = state.characters[actorsOf(command)[0]];
  if (!actor) return {};
  const used = Object.entries(actor.tactics ?? {}).map(([tactic, uses]) => [tactic, `${tactic} (−${REPEAT * uses})`]);
  const inCombat = command.type === "hide" && actor.place === state.combat_place;
  const usable = ELEMENTS.filter((element) => ["air", "earth"].includes(element) || (!inCombat && actor.traits[element]));
  const coverFor = (ally, covered, set) => {
    const others = alliesOf(actor, state).filter((c) => c.hiding && c.stealth > ally.stealth);
    const options = [[undefined, `Own (${ally.stealth})`], ...others.map((c) => [c.id, `${c.name}'s (${c.stealth}), by an Art`])];
    return others.length > 0 && choice(`${ally.name}'s Stealth`, options, covered[ally.id], (id) => set(Object.assign(covered, { [ally.id]: id })));
  };
  return {
    tactic: (value, set) => choiceOrText("Tactic", used, value, set, "A new tactic", !used.length),
    element: (value, set) => choice("Element", usable.map((element) => [element, words(element)]), value ?? "earth", set),
    grade: (value, set) => choice("Grade", [[undefined, "As rolled"], ...GRADES.map((grade) => [grade, words(grade)])], value, set),
    covered: (covered = {}, set) => alliesOf(actor, state).map((ally) => coverFor(ally, covered, set)),
  };
}

// The shop in which an ambush's budget is spent.
export function form({ state }, command, changed) {
  if (command.type !== "spend_ambush") return null;
  const allies = alliesOf({ place: state.combat_place }, state);
  const till = h("p.till.wide", { "aria-live": "polite" });
  const extra = h("input", { type: "number", min: 0, "aria-label": "Paid in Alertness", oninput: () => settle(Number(extra.value)) });
  const cost = () => BONUS_KI * Object.keys(command.bonus_ki ?? {}).length + REORDER * Boolean(command.reorder);

  // By default Stealth pays for all that it can, as Alertness is the harder to win back.
  function settle(alertness = (extra.value = Math.max(0, cost() - state.budget))) {
    if (state.alertness !== null) command.alertness = alertness;
    const left = state.budget - cost() + (command.alertness ?? 0);
    const affordable = (left >= BONUS_KI && Object.keys(command.bonus_ki ?? {}).length < allies.length) || (left >= REORDER && !command.reorder);
    fill(
      till,
      h("b", left < 0 ? `${-left} over budget` : `${left} Stealth left`),
      ` of ${state.budget}`,
      state.alertness !== null && h("span", ` · Alertness ${state.alertness} → `, h("b", state.alertness + alertness)),
      affordable && h("small", "You can still afford something. Whatever is left is lost."),
    );
    changed();
  }
  const grant = (ally) => (element) => {
    const { [ally.id]: _, ...others } = command.bonus_ki ?? {};
    command.bonus_ki = element ? { ...others, [ally.id]: element } : others;
    settle();
  };
  const reorder = (on) => {
    command.reorder = on;
    settle();
  };
  const elements = [[undefined, "None"], ...ELEMENTS.map((element) => [element, words(element)])];
  const body = [
    till,
    allies.map((ally) => choice(`Bonus Ki for ${ally.name} (${BONUS_KI})`, elements, command.bonus_ki?.[ally.id], grant(ally))),
    field("reorder", { type: "boolean", title: `Re-order the first round (${REORDER})` }, command.reorder, reorder, {}),
    state.alertness !== null && h("label.field", h("span", "Paid in Alertness"), extra),
  ];
  queueMicrotask(() => settle((extra.value = command.alertness ?? 0)));
  return { body };
}

export function tags(c) {
  return (c.bonus_ki ?? []).map((element) => `Bonus ${words(element)}`).concat(c.traits?.rank === "boss" && "Boss");
}

export function figures({ traits }) {
  return [...ELEMENTS, "speed"].filter((name) => name in traits).map((name) => `${words(name)} ${traits[name]}`);
}

function alertnessGauge({ alertness, alertness_limit: limit, alarm }) {
  const meter = limit !== null && h("progress", { max: limit, value: alertness, "aria-label": "Alertness" });
  return h("p.gauge", "Alertness ", h("b", alertness), limit !== null && ` of ${limit}`, meter, alarm && h("span.tag.alarm", "⚠ Alarm"));
}

export function track(state) {
  const step = (phase, n) => h("li", { class: [n === state.phase_index && "now", n < state.phase_index && "done"] }, n === state.phase_index ? "▶ " : n < state.phase_index && "✓ ", words(phase));
  const heading = { exploring: "exploring", ambush: `ambush, with ${counted(state.budget, "point")} to spend`, combat: `round ${state.round}`, ended: "ended" }[state.status];
  return [
    h(".row", h("h2.grow", `Scene ${state.scene}: ${heading}`), state.alertness !== null && alertnessGauge(state)),
    state.phases.length > 0 && h("ol.steps", { "aria-label": "Phases" }, state.phases.map(step)),
  ];
}

export function status(c, state) {
  return [
    c.hiding ? `Stealth ${c.stealth}.` : "In plain view.",
    state.status === "ambush" && `Ambush: ${state.budget} to spend.`,
    state.acting.includes(c.id) && "Your turn.",
    state.alarm && "The alarm is up.",
  ];
}
