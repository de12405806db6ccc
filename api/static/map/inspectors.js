// What the storyteller can do to a place or a link, where it is drawn.
import { h } from "../core/dom.js";
import { signed } from "../core/words.js";
import { start } from "../parts/actions.js";
import { button, writeButton } from "../parts/controls.js";
import { glyph } from "./glyphs.js";
import { LIGHTS, lightIn, withLight } from "./light.js";
import { playAtOnce } from "./ways.js";

/** @param {Child} label @param {boolean} on @param {() => unknown} flip @param {string} key */
const toggle = (label, on, flip, key) => writeButton(label, flip, ".toggle", { key, "aria-pressed": on });

/** @param {Table} table @param {string} place */
function lightSwitches(table, place) {
  const conditions = table.conditionsAt(place);
  const lit = lightIn(conditions)?.label;
  const one = (/** @type {(typeof LIGHTS)[number]} */ light) => {
    const { label, amount } = light;
    const flip = () =>
      table.play({
        type: "set_conditions",
        place,
        conditions: withLight(conditions, lit === label ? undefined : light),
      });
    return toggle([glyph(amount < 0 ? "sun" : "moon"), label, h("i.cost", signed(amount))], lit === label, flip, label);
  };
  return h(".toggles", { role: "group", "aria-label": "Light, and what it does to Stealth" }, LIGHTS.map(one));
}

/** @param {Table} table @param {string} name @param {() => void} join */
export function placeTools(table, name, join) {
  const { description, notes, known, visited } = table.state.map.places[name];
  const details = { type: "set_place", name, description: description ?? undefined, notes, ...(!visited && { known }) };
  return [
    lightSwitches(table, name),
    h(
      ".row.tools",
      button("Add someone", () => start(table, { type: "add_character", place: name }), ".quiet.small"),
      button("Join to…", join, ".quiet.small"),
      button("Describe", () => start(table, details), ".quiet.small"),
      button("Conditions", () => start(table, { type: "set_conditions", place: name }), ".quiet.small"),
      !table.everyone.some(({ place }) => place === name) &&
        writeButton("Remove", () => table.play({ type: "remove_place", name }), ".quiet.small"),
    ),
  ];
}

/** @param {Table} table @param {MapLink} link */
export function linkTools(table, link) {
  const flip = (/** @type {"walk" | "sight" | "sound" | "secret"} */ name) => () =>
    playAtOnce(table, { type: "link", ...link, [name]: !link[name] });
  return [
    link.label && h("p.description", link.label),
    h(
      ".toggles",
      toggle([glyph("eye"), "Sight"], link.sight, flip("sight"), "sight"),
      toggle([glyph("lock"), "Locked"], !link.walk, flip("walk"), "walk"),
      toggle([glyph("key"), "Secret"], link.secret, flip("secret"), "secret"),
      toggle([glyph("quiet"), "Soundproof"], !link.sound, flip("sound"), "sound"),
    ),
    h(
      ".row.tools",
      button("Label and more", () => start(table, { type: "link", ...link }), ".quiet.small"),
      writeButton("Remove", () => table.play({ type: "unlink", between: link.between }), ".quiet.small"),
    ),
  ];
}
