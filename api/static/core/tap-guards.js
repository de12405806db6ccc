// Keeps a tap on the thing that it was aimed at.

const LONGEST_PRESS = 2000;
const UNTIL_THE_CLICK = 50;
const REACTION_TIME = 400;

/** @type {(() => void)[] | null} */
let held = null;
let release = 0;

/** @param {number} delay */
function releaseIn(delay) {
  clearTimeout(release);
  release = window.setTimeout(() => {
    const waiting = held ?? [];
    held = null;
    for (const action of waiting) action();
  }, delay);
}

export function watchFingers() {
  addEventListener("pointerdown", ({ target }) => {
    // What is dragged has to be drawn as it moves.
    if (target instanceof Element && target.closest("[type=range], [data-drags]")) return;
    held ??= [];
    releaseIn(LONGEST_PRESS);
  });
  for (const lift of ["pointerup", "pointercancel"]) addEventListener(lift, () => releaseIn(UNTIL_THE_CLICK));
}

/** @param {() => void} action */
export function whenFingerLifts(action) {
  if (held) held.push(action);
  else queueMicrotask(action);
}

/** @type {WeakMap<Element, number>} */
const settling = new WeakMap();

/**
 * A button that writes takes no tap just after it has appeared or moved, as that tap was meant for something else.
 * @param {Element} root @param {() => void} change
 */
export function guardMovedButtons(root, change) {
  const places = () => new Map([...root.querySelectorAll(".writes")].map((b) => [b, b.getBoundingClientRect()]));
  const before = places();
  change();
  for (const [button, now] of places()) {
    const was = before.get(button);
    if (was && Math.abs(was.right - now.right) < now.width / 2 && Math.abs(was.y - now.y) < now.height / 2) continue;
    button.setAttribute("data-settling", "");
    clearTimeout(settling.get(button));
    settling.set(
      button,
      window.setTimeout(() => button.removeAttribute("data-settling"), REACTION_TIME),
    );
  }
}
