// The rolls that a command would make: each pool itemised, the odds, and boxes for stunts and real dice.
import { counted, fill, h, words } from "../dom.js";
import { fields, folded, labelled, numbersIn } from "./fields.js";
import { modifiersOf, nameIn, splitKey } from "./log.js";

function percent(chance) {
  if (chance > 0.995 && chance < 1 - 1e-12) return "over 99%";
  return chance < 0.005 && chance > 0 ? "under 1%" : `${Math.round(chance * 100)}%`;
}

function poolText(roll) {
  if (roll.pool === null) return "an entered total";
  const size = roll.success_on ? counted(roll.pool, "die", "dice") : `${roll.pool}d${roll.sides}`;
  const items = [roll.base !== roll.pool && `${roll.base} to start`, ...modifiersOf(roll)].filter(Boolean);
  return [h("b", size), items.length > 0 && h("small", items.join(" · "))];
}

function oddsText({ chance, actors, reaching }, nameOf) {
  if (chance === null) return null;
  const each = Object.keys(actors).length > 1 ? Object.entries(actors).map(([id, p]) => p !== null && `${nameOf(id)} ${percent(p)}`) : [];
  const budgets = Object.entries(reaching).map(([budget, p]) => p !== null && `${percent(p)} to reach ${budget}`);
  return [h("b", percent(chance)), " to succeed", h("small", [...each, ...budgets].filter(Boolean).join(" · "))];
}

export class Pools {
  #rows = new Map();
  #list = h(".stack");
  #odds = h("p.odds", { "aria-live": "polite" });
  element = h("section.pools.wide", this.#odds, this.#list);

  constructor({ forms, game, state, command, kept, changed }) {
    Object.assign(this, { forms, game, state, command, kept, changed });
  }

  nameOf = (id) => nameIn(this.state, id);

  show(preview) {
    fill(this.#odds, oddsText(preview, this.nameOf));
    const rows = preview.rolls.map((roll) => {
      const row = this.#row(roll.key);
      row.sides = roll.sides;
      fill(row.size, poolText(roll));
      return row.element;
    });
    // Rows that stay are not moved, so that typing in one goes on undisturbed.
    for (const element of [...this.#list.children]) if (!rows.includes(element)) element.remove();
    for (const [n, element] of rows.entries()) if (this.#list.children[n] !== element) this.#list.insertBefore(element, this.#list.children[n] ?? null);
  }

  // After a refusal there are no odds, and the roll at fault, if any, is opened for a total to be typed.
  trouble(key) {
    fill(this.#odds);
    if (!key) return;
    const { element } = this.#row(key);
    if (!element.isConnected) this.#list.append(element);
    element.querySelector("details").open = true;
  }

  #row(key) {
    if (!this.#rows.has(key)) this.#rows.set(key, this.#build(key));
    return this.#rows.get(key);
  }

  #build(key) {
    const [roller, purpose] = splitKey(key);
    const given = { ...this.command.rolls?.[key] };
    const changed = () => {
      const { [key]: _, ...others } = this.command.rolls ?? {};
      this.command.rolls = Object.keys(given).length ? { ...others, [key]: given } : others;
      this.changed();
    };
    const row = { size: h("span.size") };
    const faces = (value, set) => {
      // Ten-siders print their 10 as a 0.
      const oninput = ({ target }) => set(numbersIn(target.value)?.map((face) => (face === 0 && row.sides === 10 ? 10 : face)));
      const had = this.kept?.find((roll) => roll.key === key)?.faces.join(" ");
      return labelled("Real dice", h("input", { value: value?.join(" "), placeholder: had || "such as 6 4 2", inputmode: "decimal", oninput }), had && "Left empty, it keeps these.");
    };
    const group = (options) => fields(this.forms.roll_input, given, { custom: { faces }, changed, ...options });
    const own = [this.command.actor, ...(this.command.actors ?? [])].includes(roller);
    const quick = own ? this.game.quickInputs(this.state.characters[roller], purpose) : [];
    row.element = h(
      ".pool",
      { role: "group", "aria-label": `${this.nameOf(roller)} ${words(purpose)}` },
      h(".row", h("span.grow", `${this.nameOf(roller)} · ${words(purpose)}`), row.size),
      quick.length > 0 && h(".fields.quick", group({ only: quick })),
      folded("Real dice and bonuses", group({ except: quick })),
    );
    return row;
  }
}
