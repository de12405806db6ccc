// A campaign and its tabs.

import { get } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { arrivalsBanner } from "../parts/arrivals.js";
import { putAwayBanner, putCampaignAway } from "../parts/between-games/put-away.js";
import { button } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { addressBanner, discordBanner } from "../parts/online-banners.js";
import { rename } from "../sheets/rename.js";
import { analyticsTab } from "./analytics.js";
import { discordTab } from "./discord.js";
import { encountersTab } from "./encounters.js";
import { historyTab } from "./history.js";
import { rosterTab } from "./roster.js";
import { seatsTab } from "./seats.js";

/** @type {Record<string, { title: string, load: (app: App, context: CampaignContext) => View | Promise<View>, players?: boolean }>} */
const TABS = {
  encounters: { title: "Encounters", load: encountersTab },
  roster: { title: "Roster", load: rosterTab },
  players: { title: "Players", load: seatsTab },
  history: { title: "History", load: historyTab, players: true },
  analytics: { title: "Analytics", load: analyticsTab, players: true },
  discord: { title: "Discord", load: discordTab },
};

/** @param {App} app @param {string} id @param {string} [tab] @returns {Promise<View>} */
export async function campaignPage(app, id, tab = "") {
  const path = `/campaigns/${id}`;
  /** @type {[Campaign, Schemas["EncounterList"], Me]} */
  const [campaign, { encounters }, me] = await Promise.all([get(path), get(`${path}/encounters`), get("/session")]);
  const player = app.me.role === "player";
  const names = Object.keys(TABS).filter((name) => !player || TABS[name].players);
  const current = names.includes(tab) ? tab : names[0];
  const content = await TABS[current].load(app, { campaign, path, encounters });
  const link = (/** @type {string} */ name) =>
    h("a", { href: `#/campaign/${id}/${name}`, "aria-current": name === current ? "page" : null }, TABS[name].title);
  const toTheList = () => {
    location.hash = "";
  };
  const tools = () => [
    button("Rename", () => rename("Rename the campaign", campaign.name, path, app.reload), ".quiet"),
    app.me.role === "owner" && button("Put away", () => putCampaignAway(campaign, toTheList), ".quiet"),
  ];
  return () =>
    frame(
      { app, title: campaign.name },
      h(
        "main.page.stack",
        h(
          ".row",
          h(".grow", h("h1", campaign.name), h("small", app.rulesets[campaign.ruleset].title)),
          !player && !campaign.removed && tools(),
        ),
        campaign.removed && putAwayBanner(campaign.name, path, app.reload),
        !player &&
          !campaign.removed && [
            addressBanner(app, campaign, me, app.reload),
            arrivalsBanner(campaign),
            current !== "discord" && discordBanner(campaign),
          ],
        h("nav.tabs", { "aria-label": "The campaign" }, player && h("a", { href: "#" }, "Play"), names.map(link)),
        h(".stack", { key: current, tabindex: -1 }, content()),
      ),
    );
}
