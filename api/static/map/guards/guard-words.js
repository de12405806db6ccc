// A guard's next step, in words.

/** @typedef {NonNullable<Character["step"]>} Step */

/** @type {Record<Step["why"], string>} */
const REASONS = {
  noise: "heard a noise",
  fight: "heard fighting",
  alarm: "heard the alarm",
  body: "found a body",
  missing: "missed something",
  intruder: "saw an intruder",
  sent: "was sent",
  patrol: "on patrol",
  post: "going back",
};

/** Where his walk ends. @param {Character} character */
export const goalOf = ({ step, errand, patrol, post }) =>
  step?.does === "walks" ? (errand?.to ?? patrol?.next ?? post) : undefined;

/** What he will do when time passes, such as "walks to yard, making for hall (heard a noise)".
 * @param {Table} table @param {Character} character */
export function stepWords(table, character) {
  const { step } = character;
  if (!step) return null;
  if (step.does === "listens") return "is told of the alarm";
  const goal = goalOf(character);
  const watching = step.intruder && `keeps ${table.nameOf(step.intruder)} in sight`;
  const doing = {
    walks: `walks to ${step.to}${goal && goal !== step.to ? `, making for ${goal}` : ""}`,
    waits: "waits",
    searches: `${watching ? `${watching}, and ` : ""}searches ${step.to}`,
    watches: watching,
  };
  return `${doing[step.does]} (${REASONS[step.why]})${step.told ? ", and is told of the alarm" : ""}`;
}

/** Those on errands come first, then those on their usual way, and last those who stay put.
 * @param {Character[]} characters */
export function busiestFirst(characters) {
  const rank = (/** @type {Character} */ { step }) => (!step ? 2 : Number(["patrol", "post"].includes(step.why)));
  return [...characters].sort((a, b) => rank(a) - rank(b));
}
