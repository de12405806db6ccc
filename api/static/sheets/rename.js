// Renaming a campaign or an encounter.
import { write } from "../core/connection/writes.js";
import { nameField } from "./controls/fields.js";
import { openSheet } from "./sheet.js";

/** @param {string} title @param {string} name @param {string} path @param {() => unknown} [then] */
export function rename(title, name, path, then) {
  const body = { name };
  const submit = () => write({ label: "Rename", method: "PATCH", path, body }).then(then);
  openSheet({ title, body: () => nameField(body), verb: "Rename", submit });
}
