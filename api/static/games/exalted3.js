// How the pages show Exalted.

import { h } from "../core/dom.js";
import { counted, humanize, signed } from "../core/wording.js";
import { fields } from "../sheets/controls/fields.js";
import { magic, reserves, spending, warnings, willpowerField } from "./exalted3-essence.js";
import { clashField, commandFields } from "./exalted3-fields.js";
import { gists, poolNames, traitSections } from "./exalted3-traits.js";

/** @param {Table} table @param {ExaltedState["holds"][number]} hold */
function holdCounter({ nameOf }, { captor, hostage, stage, rounds_left }) {
  const stages = { strike: `${nameOf(hostage)} has struggled`, choice: `${nameOf(hostage)} lost the showdown` };
  const holding = rounds_left ? `${counted(rounds_left, "round")} left` : "a showdown is due";
  const progress = stage === "strike" || stage === "choice" ? stages[stage] : holding;
  const reminder = stage === "holding" && h("small", `${nameOf(hostage)} obeys simple commands that do no harm.`);
  return h(
    "p.counter",
    { key: captor },
    h("b", `${nameOf(captor)} holds ${nameOf(hostage)} at bay`),
    ` · ${progress}`,
    reminder,
  );
}

/** @param {Exalted} character */
function groundCounter({ id, name, ground }) {
  if (!ground) return null;
  const doing = h("b", ground.safe ? `${name} has gone to ground` : `${name} is going to ground`);
  return h("p.counter", { key: id }, doing, !ground.safe && ` · ${counted(ground.rolls_made, "roll")} made`);
}

/** @type {Partial<Game>} */
export const game = {
  heading: (/** @type {ExaltedState} */ { status, round }) =>
    status === "combat" ? `Round ${round}` : humanize(status),

  order: (/** @type {ExaltedState} */ { order, characters, acting, next }) => ({
    label: "Turn order",
    steps: order.map((id) => {
      const { name, initiative, turn, secret } = characters[id];
      const secretIsUp = next?.actor && characters[next.actor].secret;
      const now = secretIsUp ? id === next.actor : acting.includes(id);
      return { key: id, label: name, figure: initiative, now, done: turn === "ended", secret };
    }),
  }),

  counters: (table, /** @type {ExaltedState} */ { holds, characters }) => [
    holds.map((hold) => holdCounter(table, hold)),
    Object.values(characters).map(groundCounter),
  ],

  tags: (/** @type {Exalted} */ c, /** @type {ExaltedState} */ { holds, characters }) => [
    c.anima && c.anima !== "dim" && humanize(c.anima),
    c.size != null && `Size ${c.size}`,
    c.magnitude != null && `Magnitude ${c.magnitude} of ${c.full_magnitude}`,
    c.crashed && "Crashed",
    c.damage > 0 && !c.health && !c.incapacitated && `${c.damage} damage`,
    c.incapacitated && "Incapacitated",
    c.surrendered && "Surrendered",
    c.ground?.safe && "Gone to ground",
    holds.some((hold) => hold.hostage === c.id) && "Held at bay",
    c.traits?.on_guard === true && "On guard",
    c.aim && `Aiming at ${characters[c.aim.target]?.name ?? "someone"}`,
    c.delayed_to != null && c.turn !== "ended" && `Delayed to ${c.delayed_to}`,
    Boolean(c.withdrawn) && `Withdrawing: ${c.withdrawn}`,
    ...(c.active_charms ?? []),
    Boolean(c.motes?.committed) && `${c.motes?.committed}m committed`,
  ],

  stance: (/** @type {Exalted} */ c) => ({
    guarding: c.traits?.on_guard === true,
    fallen: c.incapacitated || c.surrendered,
  }),

  fighting: (/** @type {Exalted} */ { initiative }) => initiative != null,

  vitals: (/** @type {Exalted} */ c) => [
    ["Initiative", c.initiative],
    ["Stealth", c.hiding ? c.stealth : null],
    ["Defense", c.defense],
  ],

  health(/** @type {Exalted} */ { health, damage, wound_penalty, size }) {
    if (!health || size != null) return null;
    const levels = [...health.map((penalty) => `−${penalty}`), "Inc"];
    const boxes = levels.map((level, n) => h("span.box", { class: [n < damage && "hurt"] }, h("span", level)));
    const label = `Health: ${damage} of ${levels.length} levels lost${wound_penalty ? `, wound penalty ${signed(-wound_penalty)}` : ""}`;
    return h("span.health", { role: "img", "aria-label": label }, boxes);
  },

  figures(/** @type {Exalted} */ { traits = {}, ...c }) {
    const pools = { Stealth: traits.stealth_pool, Awareness: traits.awareness_pool };
    // One in the roster has only her traits.
    const full = { personal: traits.personal_motes, peripheral: traits.peripheral_motes };
    const motes = c.motes ?? (full.personal || full.peripheral ? full : null);
    const values = {
      Defense: c.defense,
      ...(c.defense == null && { Parry: traits.parry, Evasion: traits.evasion }),
      Soak: c.soak,
      Motes: motes && `${motes.personal ?? 0} + ${motes.peripheral ?? 0}`,
      Willpower: c.willpower ?? traits.permanent_willpower,
      Resolve: c.resolve,
      Guile: c.guile,
      Charms: /** @type {unknown[] | undefined} */ (traits.charms)?.length,
      "Wound penalty": c.wound_penalty || null,
    };
    return [
      ...Object.entries(pools).flatMap(([name, dice]) =>
        dice == null ? [] : `${name} ${counted(Number(dice), "die", "dice")}`,
      ),
      ...Object.entries(values).flatMap(([name, value]) => (value == null ? [] : `${name} ${value}`)),
    ];
  },

  reserves,
  aura: (/** @type {Exalted} */ { anima }) => anima !== "dim" && anima,

  fields: commandFields,
  seldom: ["flurry", "range", "defense_bonus"],
  traitSections,
  gists,
  poolNames,

  quickInputs: (/** @type {Exalted} */ { willpower }, purpose) =>
    purpose === "damage" ? [] : ["stunt", "dice", ...(willpower == null ? [] : ["willpower"])],
  inputFields: willpowerField,
  staticInputs: ["stunt", "willpower"],

  magic,
  occasionOf: (purpose) => (purpose === "join_battle" ? "on an Initiative Shift" : "on a hit"),
  spending,
  warnings,

  answerFields: (character, { may = [] }, values) =>
    fields({ properties: { clash: {} } }, values, { only: may, custom: { clash: clashField("Clash", character) } }),

  rolledLater: (table, { type, actor }) =>
    !table.storyteller && ["attack", "ambush"].includes(type) ? [`${actor}.damage`] : [],
};
