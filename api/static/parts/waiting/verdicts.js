// What became of an action that waited stays on the screen until it has been read.

import { Memory } from "../../core/memory.js";
import { button } from "../controls.js";

/** It holds false for one that this browser has seen, and whose verdict has yet to be read. @type {Memory<boolean>} */
const read = new Memory("verdicts read", 200);

/** One that came and went before this browser knew of it is old news, which was read on another.
 * @param {Live} live @param {Proposal[]} settled */
export function unread({ proposals, settledBefore }, settled) {
  const known = new Map(read.entries());
  const news = settled.filter(({ id }) => (known.has(id) ? !known.get(id) : !settledBefore?.has(id)));
  for (const { id } of [...proposals.waiting, ...news]) if (!known.has(id)) read.set(id, false);
  return news;
}

/** @param {Proposal[]} settled */
export function gotIt(settled) {
  const remember = () => {
    for (const { id } of settled) read.set(id, true);
  };
  return button("Got it", remember, ".small");
}
