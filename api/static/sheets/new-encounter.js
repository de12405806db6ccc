// The sheet that opens an encounter, and says what it takes from earlier ones.

import { h } from "../core/dom.js";
import { get } from "../core/server.js";
import { write } from "../core/writes.js";
import { fields, named, nameField } from "./controls/fields.js";
import { labelled, menuBox, namedOptions, setter, sortedOptions, textBox, tickBox } from "./controls/inputs.js";
import { openSheet } from "./sheet.js";

/** @param {string} none @param {Listing[]} encounters */
const earlier = (none, encounters) => [{ value: undefined, label: none }, ...namedOptions(encounters)];

/** @param {Listing[]} encounters @param {Values} values The request, which the fields fill in. @returns {View} */
function originFields(encounters, values) {
  /** @type {string[]} */
  let places = [];
  async function setLocation(/** @type {string | undefined} */ id) {
    Object.assign(values, { location_from: id, party_at: undefined });
    places = [];
    /** @type {State | undefined} */
    const state = id && (await get(`/encounters/${id}`));
    if (state && values.location_from === id) places = state.places;
  }
  function setParty(/** @type {string | undefined} */ id) {
    Object.assign(values, { party_from: id }, !id && { party_at: undefined });
  }
  function startingPlace() {
    const [label, set] = ["They start at", setter(values, "party_at")];
    if (!places.length) return labelled(label, textBox(values.party_at, set, { placeholder: "main", maxlength: 200 }));
    return menuBox(
      label,
      [{ value: undefined, label: "Its first place" }, ...sortedOptions(places)],
      values.party_at,
      set,
    );
  }
  const [locations, parties] = [earlier("A new location", encounters), earlier("Add them later", encounters)];
  return () => [
    named("location_from", menuBox("Map, foes and cues from", locations, values.location_from, setLocation)),
    named("party_from", menuBox("The party as it left", parties, values.party_from, setParty)),
    values.party_from && named("party_at", startingPlace()),
  ];
}

/** @param {string} path The campaign's. @param {Forms} forms @param {Listing[]} encounters */
export function newEncounter(path, forms, encounters) {
  const values = { options: {}, draft: false };
  const origins = originFields(encounters, values);
  /** @type {import("./controls/fields.js").CustomFields} */
  const custom = {
    carry_tactics_from: (value, set) =>
      encounters.length > 0 && menuBox("Carry tactics from", earlier("No earlier encounter", encounters), value, set),
  };
  const body = () => [
    nameField(values),
    encounters.length > 0 && origins(),
    h(".fields", fields(forms.options, values.options, { path: "options.", custom })),
    tickBox("Draft", values.draft, setter(values, "draft"), "Unseen by the table until you publish it."),
  ];
  async function submit() {
    const request = { method: "POST", path: `${path}/encounters`, body: values, headers: { Prefer: "return=minimal" } };
    const { id } = await write({ label: "New encounter", ...request });
    location.hash = `/encounter/${id}`;
  }
  openSheet({ title: "New encounter", body, verb: "Open it", submit });
}
