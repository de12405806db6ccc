// Putting an encounter or a campaign away, and bringing it back.

import { write } from "../../core/connection/writes.js";
import { h } from "../../core/dom.js";
import { tell } from "../../core/notices.js";
import { confirm } from "../../sheets/sheet.js";
import { writeButton } from "../controls.js";

/** @param {string} name @param {string} path @param {string} effect @param {() => unknown} then */
function putAway(name, path, effect, then) {
  confirm(`Put “${name}” away?`, `${effect} Nothing is erased, and you can bring it back.`, "Put away", async () => {
    await write({ label: "Put away", method: "DELETE", path });
    tell(`“${name}” is put away.`);
    await then();
  });
}

/** @param {{ id: string, name: string }} encounter @param {boolean} onPhones @param {() => unknown} then */
export function putEncounterAway({ id, name }, onPhones, then) {
  const phones = onPhones ? " The phones will go back to the encounter that they showed before, if any." : "";
  putAway(
    name,
    `/encounters/${id}`,
    `It leaves the list, History and Analytics, and no one can play it.${phones}`,
    then,
  );
}

/** @param {Campaign} campaign @param {() => unknown} then */
export function putCampaignAway({ id, name }, then) {
  putAway(
    name,
    `/campaigns/${id}`,
    "It leaves your list, and the links of its storyteller and players stop working meanwhile.",
    then,
  );
}

/** @param {string} name @param {string} path @param {() => unknown} [then] */
function bringBackButton(name, path, then) {
  const bringBack = async () => {
    await write({ label: "Bring back", method: "POST", path: `${path}/restore` });
    tell(`“${name}” is back.`);
    await then?.();
  };
  return writeButton("Bring back", bringBack, "", { "aria-label": `Bring back ${name}` });
}

/** @param {string} name @param {string} path @param {() => unknown} [then] */
export const putAwayBanner = (name, path, then) =>
  h(
    ".banner.row",
    h("span.grow", "This is put away. You can read it, but not change it."),
    bringBackButton(name, path, then),
  );

/** @template {{ id: string, name: string }} T
 * @param {T[]} things @param {string} under The API's path to them. @param {(thing: T) => Child} link @param {() => unknown} then */
export function putAwayList(things, under, link, then) {
  const row = (/** @type {T} */ thing) =>
    h("li.with-tools", { key: thing.id }, link(thing), bringBackButton(thing.name, `${under}/${thing.id}`, then));
  return (
    things.length > 0 &&
    h("details", { key: "put away" }, h("summary", `Put away (${things.length})`), h("ul.card.list", things.map(row)))
  );
}
