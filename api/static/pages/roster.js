// A campaign's characters and stock foes.
import { h } from "../core/dom.js";
import { asProblem, download, get, Problem } from "../core/server.js";
import { counted, dotted } from "../core/words.js";
import { write } from "../core/writes.js";
import { button, fileButton, prose } from "../parts/controls.js";
import { named, nameField, readTraits, sideField, traitFields } from "../sheets/fields.js";
import { confirm, openSheet } from "../sheets/sheet.js";

/** @typedef {{ id?: string, name?: string, side: string, traits: Values }} RosterEntry */

/** @param {App} app @param {CampaignContext} context @returns {Promise<View>} */
export async function rosterTab({ rulesets, games, reload }, { campaign: { ruleset }, path }) {
  const schema = rulesets[ruleset].traits;
  /** @type {{ characters: RosterEntry[] }} */
  const { characters } = await get(`${path}/roster`);
  const pathOf = (/** @type {string | undefined} */ id) => `${path}/roster${id ? `/${encodeURIComponent(id)}` : ""}`;

  /** @param {RosterEntry} entry */
  function edit({ id, name, side, traits }) {
    const values = structuredClone({ name, side, traits });
    const setSide = (/** @type {string} */ chosen) => {
      values.side = chosen;
    };
    async function submit() {
      const body = { ...values, traits: await readTraits(ruleset, schema, values.traits, "traits.") };
      await write({ label: `Save ${values.name}`, method: id ? "PATCH" : "POST", path: pathOf(id), body });
      await reload();
    }
    const body = () =>
      h(
        ".fields",
        nameField(values),
        named("side", sideField(values.side, setSide)),
        traitFields(schema, values.traits, games[ruleset]),
      );
    openSheet({ title: id ? `Edit ${name}` : "Add to the roster", body, verb: "Save", submit, tall: true });
  }

  const remove = (/** @type {RosterEntry} */ { id, name }) =>
    confirm(`Remove ${name}?`, "Encounters that they are in do not change.", "Remove", () =>
      write({ label: `Remove ${name}`, method: "DELETE", path: pathOf(id) }).then(reload),
    );

  /** @param {File} file */
  async function importFile(file) {
    const answer = await write({
      label: `Import ${file.name}`,
      method: "POST",
      path: `${path}/roster/imports`,
      body: file,
    }).catch(asProblem);
    if (answer instanceof Problem)
      return openSheet({ title: "That file was not imported", body: () => h("p", prose(answer.message)) });
    await reload();
    const body = () =>
      h(
        "ul.stack",
        answer.warnings.map((/** @type {string} */ warning) => h("li", prose(warning))),
      );
    if (answer.warnings.length)
      openSheet({ title: `Imported ${counted(answer.characters.length, "character")}`, body });
  }

  const row = (/** @type {RosterEntry} */ entry) =>
    h(
      "li.listed",
      { key: entry.id },
      h(
        "span.grow",
        h("b", entry.name),
        " ",
        h("span.tag", entry.side),
        h("small", dotted(games[ruleset].figures({ ...entry.traits, traits: entry.traits }))),
      ),
      button("Edit", () => edit(entry), "", { "aria-label": `Edit ${entry.name}` }),
      button("Remove", () => remove(entry), ".quiet", { "aria-label": `Remove ${entry.name}` }),
    );
  return () => [
    h(
      ".row",
      button("Add a character", () => edit({ side: "party", traits: {} }), ".primary"),
      fileButton("Import CSV", ".csv,.tsv,.txt", importFile),
      button("Export CSV", () => download(`${path}/roster.csv`)),
      button("Template", () => download(`${path}/roster.csv`, { template: true })),
    ),
    characters.length
      ? h("ul.card.list", characters.map(row))
      : h("p.muted", "Keep the party and your stock foes here, and add them to any encounter in one step."),
  ];
}
