// The sheet on which a player gives her part of an action that waits: a stunt, magic, or real dice.
import { h } from "../core/dom.js";
import { splitKey } from "../core/wording.js";
import { Habits } from "./rolls/habits.js";
import { Planner } from "./rolls/planner.js";
import { rowsOf } from "./rolls/roll-plan.js";
import { poolRow } from "./rolls/roll-rows.js";
import { openSheet } from "./sheet.js";

/** @param {Table} table @param {Proposal} proposal @param {string} title @param {View} [occasion] */
export function answer(table, proposal, title, occasion) {
  const route = `proposals/${proposal.id}`;
  const onlyDice = proposal.waits_for === "dice";
  /** @type {import("./rolls/roll-plan.js").Inputs} */
  const inputs = {};
  /** @type {Values} */
  const more = {};
  /** The preview is empty if something that she may not know stands in the way. She can still answer. */
  async function preview(/** @type {typeof inputs} */ rolls) {
    /** @type {Forecast} */
    const forecast = await table.ask(`${route}/preview`, { ...more, rolls }, { fit: true });
    const { rolls: asked, statics, options } = proposal;
    return rowsOf(forecast).length ? forecast : { ...forecast, rolls: asked, statics, options };
  }
  const planner = new Planner(inputs, () => preview);
  const habits = new Habits(table, inputs);
  planner.planned.rows = rowsOf(proposal);
  const warnings = () => table.game.warnings(table, planner.planned.forecast);

  const stillWanted = () =>
    table.live.proposals.waiting.some(({ id, awaited }) => id === proposal.id && (onlyDice || awaited.length));

  function body() {
    const { rows } = planner.planned;
    for (const row of rows) {
      inputs[row.key] ??= {};
      if (!onlyDice) habits.recall(row);
    }
    if (!onlyDice) planner.watch([more, table.now.version]);
    const character = rows.length ? table.character(splitKey(rows[0].key).roller) : undefined;
    return [
      occasion?.(),
      proposal.reason && h("p.reminder", proposal.reason),
      character && h(".fields", table.game.answerFields(character, proposal, more)),
      rows.map((row) =>
        poolRow(table, row, inputs[row.key], {
          own: true,
          open: onlyDice,
          onlyDice,
          planner,
          command: proposal.command,
        }),
      ),
    ];
  }

  async function submit() {
    await planner.catchUp(warnings);
    const { rolls } = planner;
    await table.send(title, `${route}/answer`, { ...more, rolls });
    habits.keep(rolls);
  }

  openSheet({
    title,
    tall: true,
    body,
    warnings,
    over: () => !stillWanted() && "The table has gone on without this answer.",
    foreseen: () => (planner.planned.problem?.unanswered ? null : planner.planned.problem),
    verb: () => (onlyDice ? "Roll" : warnings().length ? "Flare and answer" : "Answer"),
    submit,
  });
}
