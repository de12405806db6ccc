// The filters of a campaign's history and analytics.
import { h } from "../core/dom.js";
import { labelled, menuBox, namedOptions } from "../sheets/inputs.js";

export class Filters {
  /** @type {Record<string, string | undefined>} */
  query = {};

  /** @param {Listing[]} encounters @param {() => unknown} changed */
  constructor(encounters, changed) {
    this.encounters = encounters;
    this.changed = changed;
  }

  /** @param {string} name @param {string | undefined} value */
  #set(name, value) {
    this.query[name] = value;
    return this.changed();
  }

  /** @param {string} label @param {string} name @param {string} all @param {import("../sheets/inputs.js").Option[]} options */
  menu(label, name, all, options) {
    return menuBox(label, [{ value: undefined, label: all }, ...options], this.query[name], (value) =>
      this.#set(name, value),
    );
  }

  /** The viewer's own day, not UTC's. @param {string} label @param {string} name @param {string} time */
  #day(label, name, time) {
    const onchange = (/** @type {Typed} */ { target }) =>
      this.#set(name, target.value && new Date(`${target.value}T${time}`).toISOString());
    return labelled(label, h("input", { type: "date", max: "9999-12-30", onchange }));
  }

  /** @param {...Child} others */
  draw(...others) {
    const played = namedOptions(this.encounters.filter((encounter) => !encounter.fork_of));
    return h(
      ".card.fields.filters",
      others,
      this.menu("Encounter", "encounter", "All", played),
      this.#day("From", "since", "00:00:00.000"),
      this.#day("To", "until", "23:59:59.999"),
    );
  }
}

/** @param {Values | undefined} answer One that may have had to leave damaged encounters out. */
export const leftOut = (answer) =>
  (answer?.left_out ?? []).map((/** @type {Values} */ { encounter_name, detail }) =>
    h("p.warning", `“${encounter_name}” is left out. ${detail}`),
  );
