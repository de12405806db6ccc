// The storyteller's buttons on an entry of the log.

import { splitKey } from "../../core/wording.js";
import { amend } from "../../sheets/amend.js";
import { button, writeButton } from "../controls.js";
import { isAction } from "./log.js";

/** @param {Table} table @param {Entry} event */
export function logTools(table, event) {
  const published = table.live.events.some(
    ({ type, version }) => type === "encounter_published" && version > event.version,
  );
  if (event.undone || published || !isAction(event)) return null;
  const foeRolled = event.rolls.some((roll) => table.character(splitKey(roll.key).roller)?.side !== "party");
  const disclosable = foeRolled && event.table_version !== null && event.type !== "rolls_disclosed";
  const disclose = () => table.play({ type: "disclose", event: event.version });
  return [
    disclosable &&
      writeButton("Show dice", disclose, ".quiet.small", {
        "aria-label": `Show dice of #${event.version} to the table`,
      }),
    button("Amend", () => amend(table, event), ".quiet.small", { "aria-label": `Amend #${event.version}` }),
  ];
}
