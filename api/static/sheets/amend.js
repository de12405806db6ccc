// Edit an entry of the log, see what would change, and confirm.

import { get } from "../core/connection/server.js";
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

/** @param {Table} table @param {number} event @param {Command | null} command Null strikes it out. */
async function review(table, event, command) {
  /** @type {{ comparison: Schemas["Comparison"], events: Entry[] }} */
  const { comparison, events } = await table.ask("amend", { event, command, dry_run: true });
  const changed = comparison.actions.filter((action) => action.changed);
  const same = comparison.actions.filter((action) => !action.changed && action.version !== event).length;
  openSheet({
    title: "What would change",
    body: () => [
      comparison.warnings.map((warning) => h("p.warning", warning)),
      h(
        "ul.stack",
        changed.map((action) => revised(action, events)),
      ),
      comparison.afterwards.length > 0 && [
        h("h3", "How things would stand"),
        h(
          "ul.stack",
          comparison.afterwards.map((difference) => h("li", difference)),
        ),
      ],
      !changed.length && !comparison.afterwards.length && h("p", "Nothing would come out differently."),
      same > 0 &&
        h(
          "p.muted",
          `${counted(same, "other action")} would play again with the same dice${comparison.afterwards.length ? "" : " and result"}.`,
        ),
    ],
    verb: "Amend",
    submit: () => table.send(`Amend #${event}`, "amend", { event, command }, { onlyAt: events[0].version - 1 }),
  });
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
