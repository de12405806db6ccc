// Things that the storyteller does by tapping places in turn: joining two, and drawing a patrol.
import { listed } from "../../core/wording.js";
import { button, writeButton } from "../../parts/controls.js";

/**
 * @typedef {object} Picking
 * @property {string} hint
 * @property {(place: string) => unknown} tap
 * @property {View} buttons
 * @property {string[]} [route]
 * @property {string} [from]
 */

/** @param {import("./pen.js").Pen} pen @param {string} from @param {() => void} done @returns {Picking} */
export function joining(pen, from, done) {
  const tap = (/** @type {string} */ to) => {
    done();
    return pen.join(from, to);
  };
  return { hint: `Tap the place to join ${from} to.`, from, tap, buttons: () => button("Cancel", done, ".quiet") };
}

/** @param {Table} table @param {Character[]} walkers @param {() => void} done @returns {Picking} */
export function patrolling(table, walkers, done) {
  const route = [walkers[0].place ?? ""];
  const set = async (/** @type {string[]} */ stops) => {
    await table.play({ type: "set_patrol", actors: walkers.map(({ id }) => id), route: stops });
    done();
  };
  // Tapping the first stop again closes the loop, which a route does by itself.
  const save = () => set(route.length > 2 && route.at(-1) === route[0] ? route.slice(0, -1) : route);
  return {
    hint: `Tap the stops of ${listed(walkers.map(({ name }) => name))}, in order. Twice is a wait.`,
    route,
    tap: (place) => route.push(place),
    buttons: () => [
      button("Cancel", done, ".quiet"),
      walkers.some(({ patrol }) => patrol) && writeButton("End the patrol", () => set([])),
      button("Take back", () => route.pop(), "", { disabled: !route.length }),
      writeButton("Set the patrol", save, ".primary", { disabled: !route.length }),
    ],
  };
}
