// The owner's list of campaigns.
import { call, get } from "../api.js";
import { attempt, button, h } from "../dom.js";
import { choice, nameField } from "../parts/fields.js";
import { frame, signOut } from "../parts/frame.js";

export async function campaignsPage({ rulesets }) {
  const { campaigns } = await get("/campaigns");
  const draft = { ruleset: Object.keys(rulesets)[0] };
  const create = async () => (location.hash = `/campaign/${(await call("POST", "/campaigns", draft)).id}`);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(create);
  };
  const games = Object.entries(rulesets).map(([ruleset, { title }]) => [ruleset, title]);
  const link = (c) => h("li", h("a.listed", { href: `#/campaign/${c.id}` }, h("b.grow", c.name), h("span.tag", rulesets[c.ruleset].title)));
  return frame(
    { tools: button("Sign out", signOut, ".quiet") },
    h(
      "main.narrow.stack",
      h("h1", "Campaigns"),
      campaigns.length ? h("ul.card.list", campaigns.map(link)) : h("p.muted", "A campaign keeps your players, characters and encounters together. Start one below."),
      h("form.card.stack", { onsubmit }, h("h2", "New campaign"), nameField(draft), choice("Game", games, draft.ruleset, (ruleset) => (draft.ruleset = ruleset)), h(".row", h("button.primary", "Create campaign"))),
    ),
  );
}
