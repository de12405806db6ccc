// A campaign: its tabs, and the first of them, its encounters.
import { call, get } from "../api.js";
import { button, dialog, fileButton, h, when } from "../dom.js";
import { field, fields, labelled, nameField } from "../parts/fields.js";
import { frame } from "../parts/frame.js";
import { analyticsTab } from "./analytics.js";
import { historyTab } from "./history.js";
import { rosterTab } from "./roster.js";
import { seatsTab } from "./seats.js";

export function rename(title, name, path, then) {
  const values = { name };
  dialog({ title, body: nameField(values), verb: "Rename", submit: () => call("PATCH", path, values).then(then) });
}

function encountersTab({ rulesets }, { campaign, path, encounters }) {
  const open = ({ id }) => (location.hash = `/encounter/${id}`);
  const create = () => {
    const body = { options: {} };
    const earlier = (_, set) => {
      const options = [h("option", { value: "" }, "No earlier encounter"), encounters.map((e) => h("option", { value: e.id }, e.name))];
      return encounters.length > 0 && labelled("Carry tactics from", h("select", { onchange: ({ target }) => set(target.value || undefined) }, options));
    };
    const draft = field("draft", { type: "boolean", description: "Unseen by the table until you publish it." }, false, (on) => (body.draft = on), {});
    const form = h(".fields", h(".wide", nameField(body)), fields(rulesets[campaign.ruleset].options, body.options, { custom: { carry_tactics_from: earlier } }), draft);
    dialog({ title: "New encounter", body: form, verb: "Open it", submit: () => call("POST", `${path}/encounters`, body).then(open) });
  };
  const link = (e) => h("li", h("a.listed", { href: `#/encounter/${e.id}` }, h("b.grow", e.name), e.fork_of && h("span.tag", "What-if"), e.draft && h("span.tag", "Draft"), h("small", when(e.at))));
  return [
    h(".row", button("New encounter", create, ".primary"), fileButton("Import an encounter", ".jsonl,.json,.ndjson,.txt", (file) => call("POST", `${path}/imports`, file).then(open))),
    encounters.length ? h("ul.card.list", encounters.map(link)) : h("p.muted", "No encounters yet. Open one, add a character or two, and hide."),
  ];
}

const TABS = {
  encounters: ["Encounters", encountersTab],
  roster: ["Roster", rosterTab],
  players: ["Players", seatsTab],
  history: ["History", historyTab],
  analytics: ["Analytics", analyticsTab],
};

export async function campaignPage(app, id, tab) {
  const path = `/campaigns/${id}`;
  const [campaign, { encounters }] = await Promise.all([get(path), get(`${path}/encounters`)]);
  const player = app.me.role === "player";
  const names = player ? ["history", "analytics"] : Object.keys(TABS);
  const current = names.includes(tab) ? tab : names[0];
  const tabs = names.map((name) => h("a", { href: `#/campaign/${id}/${name}`, "aria-current": name === current ? "page" : null }, TABS[name][0]));
  return frame(
    { title: campaign.name },
    h(
      "main.page.stack",
      h(".row", h("h1", campaign.name), h("span.tag", app.rulesets[campaign.ruleset].title), h(".grow"), !player && button("Rename", () => rename("Rename the campaign", campaign.name, path, app.reload), ".quiet")),
      h("nav.tabs", player && h("a", { href: "#" }, "Play"), tabs),
      await TABS[current][1](app, { campaign, path, encounters }),
    ),
  );
}
