// Edit an entry of the log, see what would change, and confirm.
import { call, get } from "../api.js";
import { counted, dialog, h } from "../dom.js";
import { send } from "./actions.js";
import { compose } from "./compose.js";
import { rollLine } from "./log.js";

function revision({ version, before, after }, events) {
  const again = events.find((event) => event.replaces === version);
  const told = before === after ? h("p", after) : [h("p", h("del", before)), h("p", after ? h("ins", after) : h("i", "Struck out."))];
  return h("li", h("small", `#${version}`), told, again?.rolls.map((roll) => rollLine(roll, again)));
}

export async function amend(table, event) {
  const { live } = table;
  const at = event.version - 1;
  const state = await get(live.path, { at });
  // The server keeps the dice that were rolled, and fits them to the new pool.
  const rolls = Object.fromEntries(Object.entries(event.command.rolls ?? {}).map(([key, { faces, ...rest }]) => [key, rest]));

  async function review(command) {
    const body = { event: event.version, command };
    const { comparison, events } = await call("POST", `${live.path}/amend`, { ...body, dry_run: true });
    const changed = comparison.actions.filter((action) => action.changed);
    const same = comparison.actions.length - changed.length;
    dialog({
      title: "What would change",
      body: [
        comparison.warnings.map((warning) => h("p.reminder", warning)),
        changed.length ? h("ul.revisions.stack", changed.map((action) => revision(action, events))) : h("p", "Nothing would come out differently."),
        same > 0 && h("p.muted", `${counted(same, "other action")} would play again with the same dice and result.`),
      ],
      verb: "Amend",
      submit: () => send(table, "amend", body, { "If-Match": `"${events[0].version - 1}"` }),
    });
  }
  const options = { title: `Amend #${event.version}`, verb: "See what changes", submit: review, extra: { "Strike it out": () => review(null) } };
  compose({ ...table, state }, { ...event.command, rolls }, { ...options, at, kept: event.rolls });
}
