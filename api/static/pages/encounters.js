// A campaign's encounters.
import { h } from "../core/dom.js";
import { when } from "../core/words.js";
import { write } from "../core/writes.js";
import { originFields } from "../map/origins.js";
import { button, fileButton } from "../parts/controls.js";
import { fields, nameField } from "../sheets/fields.js";
import { menuBox, namedOptions, tickBox } from "../sheets/inputs.js";
import { openSheet } from "../sheets/sheet.js";

/** @param {App} app @param {CampaignContext} context @returns {View} */
export function encountersTab({ rulesets }, { campaign, path, encounters }) {
  /** @param {string} label @param {string} route @param {unknown} body */
  async function open(label, route, body) {
    const { id } = await write({
      label,
      method: "POST",
      path: `${path}/${route}`,
      body,
      headers: { Prefer: "return=minimal" },
    });
    location.hash = `/encounter/${id}`;
  }

  function create() {
    const values = { options: {}, draft: false };
    const earlier = [{ value: undefined, label: "No earlier encounter" }, ...namedOptions(encounters)];
    /** @type {import("../sheets/fields.js").CustomFields} */
    const custom = {
      carry_tactics_from: (value, set) => encounters.length > 0 && menuBox("Carry tactics from", earlier, value, set),
    };
    const setDraft = (/** @type {boolean} */ on) => {
      values.draft = on;
    };
    const origins = originFields(encounters, values);
    const body = () => [
      nameField(values),
      origins(),
      h(".fields", fields(rulesets[campaign.ruleset].options, values.options, { path: "options.", custom })),
      tickBox("Draft", values.draft, setDraft, "Unseen by the table until you publish it."),
    ];
    openSheet({
      title: "New encounter",
      body,
      verb: "Open it",
      submit: () => open("New encounter", "encounters", values),
    });
  }

  const link = (/** @type {Listing} */ { id, name, at, draft, fork_of }) =>
    h(
      "li",
      { key: id },
      h(
        "a.listed",
        { href: `#/encounter/${id}` },
        h("b.grow", name),
        id === campaign.current && h("span.tag.turn", "On the phones"),
        fork_of && h("span.tag", "What-if"),
        draft && h("span.tag", "Draft"),
        h("small", when(at)),
      ),
    );
  return () => [
    h(
      ".row",
      button("New encounter", create, ".primary"),
      fileButton("Import an encounter", ".jsonl,.json,.ndjson,.txt", (file) =>
        open(`Import ${file.name}`, "imports", file),
      ),
    ),
    encounters.length
      ? h("ul.card.list", encounters.map(link))
      : h("p.muted", "No encounters yet. Open one, add a character or two, and hide."),
  ];
}
