// What a plain roll is up against: a difficulty, or something of another character's.
import { choice, menuBox, namedOptions } from "../controls/inputs.js";

/**
 * @param {Table} table @param {Command} command @param {Record<string, Choice[]>} choices
 * @param {(id: string) => import("../controls/inputs.js").Option[]} answers What a target can answer with.
 * @returns {import("../controls/fields.js").CustomFields}
 */
export function opposition(table, command, choices, answers) {
  const others = choices.target ?? namedOptions(table.everyone.filter(({ id }) => id !== command.actor));
  const oppose = (/** @type {string | undefined} */ target) => {
    for (const name of ["target", "against", "difficulty"]) delete command[name];
    if (target) Object.assign(command, { target, against: answers(target)[0]?.value });
  };
  return {
    target: (value) =>
      others.length > 0 && menuBox("Against", [{ value: undefined, label: "A difficulty" }, ...others], value, oppose),
    against: (value, set) =>
      command.target && choice(`${table.nameOf(command.target)} answers with`, answers(command.target), value, set),
    ...(command.target && { difficulty: () => null, hidden: () => null }),
  };
}
