// The storyteller is told whenever someone comes in to a seat through the group's invitation.

import { get } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { Memory } from "../core/memory.js";
import { possessive, when } from "../core/wording.js";
import { start } from "./actions.js";
import { button } from "./controls.js";

/** For each campaign, the time of the latest arrival that she has read of. @type {Memory<string>} */
const readUpTo = new Memory("arrivals read", 50);

/** One who is not in the roster keeps the id that her seat knows. @param {Table} table @param {Campaign} campaign @param {string} id */
async function addHero(table, campaign, id) {
  /** @type {[Schemas["RosterView"], Schemas["PartyList"]]} */
  const [roster, party] = await Promise.all([
    get(`/campaigns/${campaign.id}/roster`),
    get(`/campaigns/${campaign.id}/party`),
  ]);
  const inRoster = roster.characters.some((sheet) => sheet.id === id);
  const name = party.characters.find((hero) => hero.id === id)?.name;
  await start(table, { type: "add_character", ...(inRoster ? { from_roster: id } : { id, name, side: "party" }) });
}

/** @param {Campaign} campaign @param {Table} [table] The encounter on show, to which a hero may have to be added. */
export function arrivalsBanner(campaign, table) {
  const latest = (/** @type {Schemas["Arrival"]} */ { at }) => at[at.length - 1];
  const news = campaign.arrivals?.filter((seat) => latest(seat) > (readUpTo.get(campaign.id) ?? "")) ?? [];
  if (!news.length) return null;
  const line = (/** @type {Schemas["Arrival"]} */ seat) => {
    const { id, name, characters, at } = seat;
    const open = table && table.now.status !== "ended" && campaign.current === table.now.id;
    const absent = open && characters.length > 0 && !characters.some((hero) => table.character(hero));
    return h(
      "div",
      { key: id },
      `Someone came in as ${name}${at.length > 1 ? " again" : ""}, ${when(latest(seat))}. `,
      absent && button(`Add ${possessive(name)} hero`, () => addHero(table, campaign, characters[0]), ".small"),
    );
  };
  const gotIt = () => readUpTo.set(campaign.id, news.map(latest).sort()[news.length - 1]);
  return h(
    ".banner.row",
    { key: "arrivals", role: "status" },
    h(".grow", news.map(line)),
    button("Got it", gotIt, ".small"),
  );
}
