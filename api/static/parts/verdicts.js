// What became of an action that waited stays on the screen until it has been read.

import { Memory } from "../core/memory.js";
import { button } from "./controls.js";

/** @type {Memory<true>} */
const read = new Memory("verdicts read", 200);

/** @param {Proposal[]} settled */
export function unread(settled) {
  const ids = new Map(read.entries());
  return settled.filter(({ id }) => !ids.has(id));
}

/** @param {Proposal[]} settled */
export function gotIt(settled) {
  const remember = () => {
    for (const { id } of settled) read.set(id, true);
  };
  return button("Got it", remember, ".small");
}
