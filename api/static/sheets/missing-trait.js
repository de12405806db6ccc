// Asks for a trait where it turns out to be needed, and keeps it on the character.
import { h } from "../core/dom.js";
import { Problem } from "../core/server.js";
import { writeButton } from "../parts/controls.js";
import { fields, labelOf, resolve } from "./controls/fields.js";

export class MissingTrait {
  /** @type {Values} */
  #values;

  /** @param {Table} table @param {string} actor @param {string} trait */
  constructor(table, actor, trait) {
    this.table = table;
    this.actor = actor;
    const [name, part] = trait.split(".");
    this.trait = name;
    const known = structuredClone(table.character(actor)?.traits?.[name]);
    const { type } = resolve(table.forms.traits.properties?.[name] ?? {}, table.forms.traits);
    if (type === "object") this.#values = { [name]: { .../** @type {Values} */ (known), [part]: undefined } };
    else this.#values = { [name]: known ?? (type === "array" ? [{}] : undefined) };
    this.before = JSON.stringify(this.#values);
  }

  get filledIn() {
    return JSON.stringify(this.#values) !== this.before;
  }

  async keep() {
    const { table, actor, trait } = this;
    if (!this.filledIn) throw new Problem({ detail: "Fill this in first.", field: `set.${trait}` });
    const label = `${table.nameOf(actor)}'s ${labelOf(trait, table.forms.traits.properties?.[trait])}`;
    await table.play({ type: "adjust", actor, set: this.#values }, label);
    this.before = JSON.stringify(this.#values);
  }

  /** @param {() => unknown} keep */
  draw(keep = () => this.keep()) {
    const { table, actor, trait } = this;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      return keep();
    };
    return h(
      ".missing.wide",
      { key: `${actor}.${trait}`, role: "group", "aria-label": `Missing from ${table.nameOf(actor)}`, onkeydown },
      h("p", `This needs something that is not on ${table.nameOf(actor)}'s sheet yet.`),
      h(".fields", fields(table.forms.traits, this.#values, { path: "set.", only: [trait] })),
      h(".row", writeButton(`Keep for ${table.nameOf(actor)}`, keep, ".primary")),
    );
  }
}
