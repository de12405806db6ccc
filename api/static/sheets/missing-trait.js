// Asks for a trait where it turns out to be needed, and keeps it on the character.

import { h } from "../core/dom.js";
import { same } from "../core/same.js";
import { possessive } from "../core/wording.js";
import { writeButton } from "../parts/controls.js";
import { keepInRoster } from "../roster/own-hero.js";
import { fields, labelOf, resolve } from "./controls/fields.js";
import { fieldset } from "./controls/inputs.js";
import { unfilled } from "./controls/problem-field.js";

export class MissingTrait {
  /** @type {Values} */
  #values;
  /** A player has sent it, and it waits for the storyteller. */
  #waits = false;

  /** @param {Table} table @param {string} actor @param {string} path Such as `soak` or `attacks.withering`. */
  constructor(table, actor, path) {
    this.table = table;
    this.actor = actor;
    this.path = path;
    const [name, part] = path.split(".");
    this.trait = name;
    this.part = part;
    this.known = table.character(actor)?.traits?.[name];
    this.schema = resolve(table.forms.traits.properties?.[name] ?? {}, table.forms.traits);
    const known = structuredClone(this.known);
    if (this.schema.type === "object")
      this.#values = { [name]: { .../** @type {Values} */ (known), [part]: undefined } };
    else this.#values = { [name]: known ?? (this.schema.type === "array" ? [{}] : undefined) };
    this.before = JSON.stringify(this.#values);
  }

  get filledIn() {
    return JSON.stringify(this.#values) !== this.before;
  }

  get waiting() {
    return this.#waits && this.table.live.proposals.waiting.some(({ command }) => command.type === "adjust");
  }

  get #label() {
    return labelOf(this.trait, this.table.forms.traits.properties?.[this.trait]);
  }

  /** What is missing, in words: "Stealth pool", "Larceny pool" or "Withering for this attack". */
  get #what() {
    if (!this.part) return this.#label;
    const one = this.#label.toLowerCase().replace(/s$/, "");
    return `${labelOf(this.part)} ${this.schema.type === "object" ? one : `for this ${one}`}`;
  }

  get lack() {
    return `${this.table.nameOf(this.actor)} has no ${this.#what} yet.`;
  }

  /** Whether the sheet has changed there since this was asked, by whoever's hand. */
  get changed() {
    return !same(this.table.character(this.actor)?.traits?.[this.trait], this.known);
  }

  /** @returns {Promise<boolean>} False if it waits for the storyteller. */
  async keep() {
    const { table, actor, trait } = this;
    if (!this.filledIn) throw unfilled(`set.${trait}`);
    const set = structuredClone(this.#values);
    const answer = await table.play(
      { type: "adjust", actor, set },
      `${possessive(table.nameOf(actor))} ${this.#label}`,
    );
    this.before = JSON.stringify(set);
    this.#waits = Boolean(answer.id);
    if (!table.storyteller) await keepInRoster(table.me, actor, trait, this.known, set[trait]);
    return !this.#waits;
  }

  /** Of a list such as `attacks`, a player is asked only for the number that is lacking. */
  #fields() {
    const { table, trait, part, known } = this;
    const root = table.forms.traits;
    if (table.storyteller || !part || !this.schema.items)
      return fields(root, this.#values, { path: "set.", only: [trait] });
    const item = resolve(this.schema.items, root);
    return this.#values[trait].map((/** @type {Values} */ row, /** @type {number} */ n) => {
      const own = (/** @type {string[]} */ only) => fields(item, row, { root, path: `set.${trait}.${n}.`, only });
      if (!Array.isArray(known)) return own(["name", part]);
      return known[n][part] === undefined && fieldset(row.name, own([part]));
    });
  }

  /** @param {() => unknown} keep */
  draw(keep = () => this.keep()) {
    const { table, actor, trait } = this;
    const name = table.nameOf(actor);
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      return keep();
    };
    return h(
      ".missing.wide",
      { key: `${actor}.${trait}`, role: "group", "aria-label": `Missing from ${name}`, onkeydown },
      h("p", `${this.lack} What is it?`),
      h(".fields", this.#fields()),
      this.waiting
        ? h("p", { role: "status" }, "Sent. You can go on once the storyteller agrees.")
        : h(".row", writeButton(`Keep for ${name}`, keep, ".primary")),
    );
  }
}
