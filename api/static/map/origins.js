// What a new encounter takes from earlier ones.
import { get } from "../core/server.js";
import { named } from "../sheets/fields.js";
import { labelled, menuBox, namedOptions, plainOptions, textBox } from "../sheets/inputs.js";

/** @param {Listing[]} encounters @param {Values} values The request, which the fields fill in. @returns {View} */
export function originFields(encounters, values) {
  /** @type {string[]} */
  let places = [];
  const earlier = (/** @type {string} */ none) => [{ value: undefined, label: none }, ...namedOptions(encounters)];
  const setter = (/** @type {string} */ name) => (/** @type {string | undefined} */ value) => {
    values[name] = value;
  };
  async function setLocation(/** @type {string | undefined} */ id) {
    Object.assign(values, { location_from: id, party_at: undefined });
    places = [];
    /** @type {State | undefined} */
    const state = id && (await get(`/encounters/${id}`));
    if (state && values.location_from === id) places = [...state.places].sort();
  }
  function setParty(/** @type {string | undefined} */ id) {
    Object.assign(values, { party_from: id }, !id && { party_at: undefined });
  }
  const startingPlace = () =>
    places.length
      ? menuBox(
          "They start at",
          [{ value: undefined, label: "Its first place" }, ...plainOptions(places)],
          values.party_at,
          setter("party_at"),
        )
      : labelled(
          "They start at",
          textBox(values.party_at, setter("party_at"), { placeholder: "main", maxlength: 200 }),
        );
  return () =>
    encounters.length > 0 && [
      named(
        "location_from",
        menuBox("Map, foes and cues from", earlier("A new location"), values.location_from, setLocation),
      ),
      named("party_from", menuBox("The party as it left", earlier("Add them later"), values.party_from, setParty)),
      values.party_from && named("party_at", startingPlace()),
    ];
}
