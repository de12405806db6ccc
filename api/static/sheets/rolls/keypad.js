// Entering real dice: the whole pool in view, and a big key for each face.

import { h } from "../../core/dom.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { die } from "../../parts/log/dice.js";
import { labelled } from "../controls/inputs.js";
import { facesIn } from "./roll-plan.js";

const MOST_KEYS = 20;

/** @param {import("./roll-plan.js").Row} roll @param {number[]} faces @param {import("../controls/inputs.js").Setter} set */
export function keypad(roll, faces, set) {
  const { sides = 0 } = roll;
  const pool = roll.pool ?? 0;
  const empty = Array.from({ length: Math.max(0, pool - faces.length) }, () => h("span.die.empty"));
  const add = (/** @type {number} */ face) => faces.length < pool && set([...faces, face]);
  const erase = () => set(faces.length > 1 ? faces.slice(0, -1) : undefined);
  const keys = Array.from({ length: sides }, (_, n) => button(String(n + 1), () => add(n + 1)));
  const oninput = (/** @type {Typed} */ { target }) => set(facesIn(target.value, sides));
  return h(
    ".keypad.wide",
    { role: "group", "aria-label": "Real dice" },
    h(
      ".dice",
      faces.map((face) => die(face, roll)),
      empty,
      h("small.count", { class: [faces.length > pool && "over"], "aria-live": "polite" }, `${faces.length} of ${pool}`),
    ),
    sides <= MOST_KEYS &&
      h(".keys", keys, button(icon("erase"), erase, ".erase", { "aria-label": "Take the last die back" })),
    labelled("Or type the faces", h("input", { value: faces.join(" "), placeholder: "such as 6 4 2", oninput })),
  );
}
