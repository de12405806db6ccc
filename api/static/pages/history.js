// Search everything that has happened in a campaign.
import { h } from "../core/dom.js";
import { get } from "../core/server.js";
import { words } from "../core/words.js";
import { button } from "../parts/controls.js";
import { Filters, leftOut } from "../parts/filters.js";
import { logEntry } from "../parts/log.js";
import { namedOptions } from "../sheets/inputs.js";

/** @param {App} app @param {CampaignContext} context @returns {Promise<View>} */
export async function historyTab({ rulesets }, { campaign, path, encounters }) {
  /** @type {Schemas["FeedPage"] | undefined} */
  let found;
  let asked = 0;
  /** @param {number | null} [before] */
  async function load(before) {
    const mine = ++asked;
    const page = await get(`${path}/events`, {
      ...filters.query,
      before: before ?? Number.MAX_SAFE_INTEGER,
      limit: 50,
    });
    if (mine === asked) found = { ...page, events: [...((before && found?.events) || []), ...page.events] };
  }
  const filters = new Filters(encounters, load);
  const castOf = (/** @type {Listing} */ { id }) =>
    get(`/encounters/${id}`).then(
      (state) => Object.values(state.characters),
      () => [],
    );
  const [roster, casts] = await Promise.all([
    get(`${path}/roster`),
    Promise.all(encounters.slice(0, 20).map(castOf)),
    load(),
  ]);
  const characters = namedOptions([...new Map([...roster.characters, ...casts.flat()].map((c) => [c.id, c])).values()]);
  const types = rulesets[campaign.ruleset].events.map((value) => ({ value, label: words(value) }));
  return () => [
    filters.draw(filters.menu("Character", "actor", "Anyone", characters), filters.menu("Type", "type", "Any", types)),
    leftOut(found),
    h(
      ".card.stack",
      found?.events.length
        ? h(
            "ol.log",
            found.events.map((event) => logEntry(event, { dated: true })),
          )
        : h("p.muted", "Nothing matches."),
      found?.next &&
        h(
          ".row",
          button("Earlier", () => load(found?.next)),
        ),
    ),
  ];
}
