// The commands whose sheets are written by hand. Any other's is made from its schema.

import { cueForm } from "../map/cues/cue-form.js";
import { linkForm, patrolForm, placeForm } from "../map/drawing/forms.js";
import { thingForm } from "../map/heist/forms.js";
import { addCharacterForm } from "./add-character.js";
import { adjustForm } from "./adjust.js";
import { conditionsForm } from "./conditions.js";

/** @typedef {import("./compose.js").OwnForm} OwnForm */

/** @typedef {typeof import("./compose.js").compose} Compose */

/** `compose` opens a second sheet, for the command that a cue holds.
 * @param {Table} table @param {Command} command @param {Compose} compose @returns {Promise<OwnForm | null>} */
export async function ownForm(table, command, compose) {
  /** @type {Record<string, (table: Table, command: Command, schema: Schema) => OwnForm | Promise<OwnForm>>} */
  const forms = {
    add_character: addCharacterForm,
    adjust: adjustForm,
    set_conditions: conditionsForm,
    link: linkForm,
    unlink: linkForm,
    set_place: placeForm,
    set_thing: thingForm,
    set_patrol: patrolForm,
    set_cue: (table, cue, schema) => cueForm(table, cue, schema, compose),
  };
  const { schema } = table.forms.commands[command.type];
  return forms[command.type]?.(table, command, schema) ?? table.game.form(table, command);
}
