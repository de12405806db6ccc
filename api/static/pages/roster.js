// A campaign's characters and stock foes.
import { call, get, url } from "../api.js";
import { button, confirm, counted, dialog, fileButton, h, prose } from "../dom.js";
import { loadGame } from "../games/game.js";
import { nameField, sideField, traitFields } from "../parts/fields.js";

export async function rosterTab({ rulesets, reload }, { campaign, path }) {
  const forms = rulesets[campaign.ruleset];
  const [{ characters }, game] = await Promise.all([get(`${path}/roster`), loadGame(campaign.ruleset, forms)]);

  function edit({ id, ...sheet }) {
    const values = structuredClone(sheet);
    const body = h(".fields", nameField(values), sideField(values.side, (side) => (values.side = side)), traitFields(forms.traits, values.traits));
    const submit = () => call(id ? "PATCH" : "POST", `${path}/roster${id ? `/${encodeURIComponent(id)}` : ""}`, values).then(reload);
    dialog({ title: id ? `Edit ${sheet.name}` : "Add to the roster", body, verb: "Save", submit });
  }
  const remove = ({ id, name }) =>
    confirm(`Remove ${name}?`, "Encounters that they are in do not change.", "Remove", () => call("DELETE", `${path}/roster/${encodeURIComponent(id)}`).then(reload));

  async function importFile(file) {
    const answer = await call("POST", `${path}/roster/imports`, file).catch((error) => error);
    if (answer instanceof Error) return dialog({ title: "That file was not imported", body: h("p", prose(answer.message)) });
    await reload();
    const title = `Imported ${counted(answer.characters.length, "character")}`;
    if (answer.warnings.length) dialog({ title, body: h("ul.stack", answer.warnings.map((warning) => h("li", prose(warning)))) });
  }

  const row = (sheet) =>
    h(
      "li.listed",
      h("span.grow", h("b", sheet.name), " ", h("span.tag", sheet.side), h("small", game.figures({ ...sheet.traits, traits: sheet.traits }).join(" · "))),
      button("Edit", () => edit(sheet), "", { "aria-label": `Edit ${sheet.name}` }),
      button("Remove", () => remove(sheet), ".quiet", { "aria-label": `Remove ${sheet.name}` }),
    );
  return [
    h(
      ".row",
      button("Add a character", () => edit({ side: "party", traits: {} }), ".primary"),
      fileButton("Import CSV", ".csv,.tsv,.txt", importFile),
      h("a.button", { href: url(`${path}/roster.csv`) }, "Export CSV"),
      h("a.button", { href: url(`${path}/roster.csv`, { template: true }) }, "Template"),
    ),
    characters.length ? h("ul.card.list", characters.map(row)) : h("p.muted", "Keep the party and your stock foes here, and add them to any encounter in one step."),
  ];
}
