// The owner's list of campaigns.

import { get } from "../core/connection/server.js";
import { write } from "../core/connection/writes.js";
import { h } from "../core/dom.js";
import { putAwayList } from "../parts/between-games/put-away.js";
import { button } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { nameField } from "../sheets/controls/fields.js";
import { choice, setter } from "../sheets/controls/inputs.js";
import { showLink } from "../sheets/invitations.js";
import { openSheet } from "../sheets/sheet.js";

/** @param {App["rulesets"]} rulesets */
function create(rulesets) {
  const body = { ruleset: Object.keys(rulesets)[0] };
  const games = Object.entries(rulesets).map(([value, { title }]) => ({ value, label: title }));
  async function submit() {
    const { id } = await write({ label: "Create campaign", method: "POST", path: "/campaigns", body });
    location.hash = `/campaign/${id}`;
  }
  openSheet({
    title: "New campaign",
    body: () => [nameField(body), choice("Game", games, body.ruleset, setter(body, "ruleset"))],
    verb: "Create campaign",
    submit,
  });
}

async function ownLink() {
  showLink("Your own link", await get("/session/link"), "For your tablet. Whoever has it can do anything here.");
}

/** @param {App} app @returns {Promise<View>} */
export async function campaignsPage(app) {
  /** @type {Schemas["CampaignList"][]} */
  const [{ campaigns, left_out = [] }, away] = await Promise.all([
    get("/campaigns"),
    get("/campaigns", { removed: true }),
  ]);
  const link = (/** @type {Campaign} */ { id, name, ruleset }) =>
    h("a.listed", { href: `#/campaign/${id}` }, h("b.grow", name), h("span.tag", app.rulesets[ruleset].title));
  const row = (/** @type {Campaign} */ campaign) => h("li", { key: campaign.id }, link(campaign));
  return () =>
    frame(
      { app },
      h(
        "main.narrow.stack",
        h("h1", "Campaigns"),
        h(
          ".row",
          button("New campaign", () => create(app.rulesets), ".primary"),
          button("Open on another device", ownLink),
        ),
        campaigns.length
          ? h("ul.card.list", campaigns.map(row))
          : h("p.muted", "A campaign keeps your players, characters and encounters together."),
        left_out.map((id) =>
          h("p.warning", "A campaign cannot be opened. ", h("a", { href: `#/campaign/${id}` }, "See why")),
        ),
        putAwayList(away.campaigns, "/campaigns", link, app.reload),
      ),
    );
}
