// A browser has six connections to a server, so hidden tabs let go of theirs. One player's tab keeps it, so that it
// can call her back: the one that she looked at last. The tabs agree on which through `localStorage`.

import { randomHex } from "../wording.js";

const KEY = "listening tab";
const thisTab = randomHex(8);

export const mayListen = () => !document.hidden || localStorage.getItem(KEY) === thisTab;

/** Tells a hidden tab that it may have gained or lost the connection.
 * @param {() => void} listener @param {AbortSignal} signal */
export function onHandOver(listener, signal) {
  addEventListener("storage", ({ key }) => key === KEY && document.hidden && listener(), { signal });
}

/** Call it before the page opens its stream. @param {AbortSignal} signal */
export function listenWhileHidden(signal) {
  const take = () => localStorage.setItem(KEY, thisTab);
  const giveUp = () => localStorage.getItem(KEY) === thisTab && localStorage.removeItem(KEY);
  take();
  document.addEventListener("visibilitychange", () => document.hidden || take(), { signal });
  addEventListener("focus", take, { signal });
  addEventListener("storage", ({ key }) => key === KEY && !localStorage.getItem(KEY) && take(), { signal });
  addEventListener("pagehide", giveUp, { signal });
  signal.addEventListener("abort", giveUp);
}
