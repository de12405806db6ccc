// Arts: written once on the character, and then one tap on any roll that they fit.

import { dotted, humanize, listed, signed, splitKey } from "../core/wording.js";
import { labelled, numberBox, setter, several, tickBox, unlessEmpty } from "../sheets/controls/inputs.js";
import { powerCards, purposesField } from "../sheets/powers.js";

const PURPOSES = ["stealth", "air", "earth", "water", "fire"];

/** @param {Values} art */
const effects = ({ bonus, dice }) => [bonus && signed(bonus), dice && `${signed(dice)} Ki`].filter(Boolean).join(", ");

/** @type {import("../sheets/powers.js").PowerForm} */
const ART = {
  trait: "arts",
  one: "an Art",
  gist: (art) =>
    dotted([
      effects(art),
      art.purposes?.length ? `on ${listed(art.purposes.map(humanize))}` : !art.covers && "on no roll yet",
      art.covers && "covers allies",
    ]),
  body: (_, part) =>
    part(["purposes", "bonus", "dice", "covers"], {
      purposes: purposesField("Used on", PURPOSES),
      bonus: (value, set) => labelled("Adds to the Result", numberBox(value || undefined, set)),
      dice: (value, set) => labelled("Adds Ki dice", numberBox(value || undefined, set, { min: 0 })),
      covers: (value, set) => tickBox("Covers allies", value, set, "In an ambush, they can use this one's Stealth."),
    }),
};

export const gists = { arts: ART.gist };

/** @type {Game["traitSections"]} */
export const traitSections = (schema, traits, path) => [
  { title: "Arts", names: ["arts"], body: powerCards(ART, schema, traits, path) },
];

/** @type {Game["magic"]} */
export function magic(table, { key, options }, given) {
  const arts = /** @type {Values[]} */ (table.character(splitKey(key).roller)?.traits?.arts ?? [])
    .filter(({ name }) => options?.arts?.includes(name))
    .map((art) => ({ value: art.name, label: art.name, cost: effects(art) }));
  return arts.length > 0 && several("Arts", arts, given.arts ?? [], unlessEmpty(setter(given, "arts")));
}
