// Edit an entry of the log, see what would change, and confirm.

import { asProblem, get, Problem } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { counted } from "../core/wording.js";
import { rollLine } from "../parts/log/dice.js";
import { compose } from "./compose.js";
import { openSheet } from "./sheet.js";

/** @param {Schemas["Revision"]} revision @param {Entry[]} events */
function revised({ version, before, after }, events) {
  const again = events.find((event) => event.replaces === version);
  const change = [h("p", h("del", before)), h("p", after ? h("ins", after) : h("i", "Struck out."))];
  return h(
    "li",
    h("small", `#${version}`),
    before === after ? h("p", after) : change,
    again?.rolls.map((roll) => rollLine(roll, again)),
  );
}

/** @typedef {{ comparison: Schemas["Comparison"], events: Entry[] }} DryRun */

/** @param {number} event @param {DryRun} dryRun */
function whatWouldChange(event, { comparison: { actions, warnings, afterwards }, events }) {
  const changed = actions.filter((action) => action.changed);
  const same = actions.filter((action) => !action.changed && action.version !== event).length;
  return [
    warnings.map((warning) => h("p.warning", warning)),
    h(
      "ul.stack",
      changed.map((action) => revised(action, events)),
    ),
    afterwards.length > 0 && [
      h("h3", "How things would stand"),
      h(
        "ul.stack",
        afterwards.map((difference) => h("li", difference)),
      ),
    ],
    !changed.length && !afterwards.length && h("p", "Nothing would come out differently."),
    same > 0 &&
      h(
        "p.muted",
        `${counted(same, "other action")} would play again with the same dice${afterwards.length ? "" : " and result"}.`,
      ),
  ];
}

/** @param {Table} table @param {number} event @param {Command | null} command Null strikes it out. */
async function review(table, event, command) {
  /** @returns {Promise<DryRun>} */
  const tryOut = () => table.ask("amend", { event, command, dry_run: true });
  let dryRun = await tryOut();
  async function submit() {
    try {
      await table.send(`Amend #${event}`, "amend", { event, command }, { onlyAt: dryRun.events[0].version - 1 });
    } catch (error) {
      if (asProblem(error).details.code !== "stale_version") throw error;
      dryRun = await tryOut();
      throw new Problem({ detail: "Someone acted first, so nothing was amended. This is what would change now." });
    }
  }
  openSheet({ title: "What would change", body: () => whatWouldChange(event, dryRun), verb: "Amend", submit });
}

/** @param {Table} table @param {Entry} event */
export async function amend(table, event) {
  // A cue's deed is the cue's own, so without dice there is nothing to change.
  if (event.command.type === "play_cue" && !event.rolls.length) return review(table, event.version, null);
  const before = await get(table.live.path, { at: event.version - 1, offers: true });
  const command = /** @type {Command} */ (structuredClone(event.command));
  // The server keeps the dice that were rolled, and fits them to the new pool.
  for (const given of Object.values(command.rolls ?? {})) delete given.faces;
  // Later actions name these characters by id, whatever they are called now.
  if (command.type === "add_character") command.ids = event.actors;
  await compose(table.at(before), command, {
    title: `Amend #${event.version}`,
    verb: "See what changes",
    kept: event.rolls,
    submit: (changed) => review(table, event.version, changed),
    others: [{ label: "Strike it out", submit: () => review(table, event.version, null) }],
  });
}
