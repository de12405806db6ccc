// Light is an ordinary condition on a place. These are the ones that take a single tap.

/** @typedef {ReturnType<Table["conditionsAt"]>} Conditions */

export const LIGHTS = [
  { label: "Bright light", amount: -2 },
  { label: "Lamplight", amount: -1 },
  { label: "Shadow", amount: 1 },
  { label: "Darkness", amount: 2 },
];

/** @param {Conditions[number]} condition */
const isLight = ({ label }) => LIGHTS.some((light) => light.label === label);

/** @param {Conditions} conditions */
export const lightIn = (conditions) => conditions.find(isLight);

/** @param {Conditions} conditions @param {(typeof LIGHTS)[number] | undefined} light */
export const withLight = (conditions, light) => [
  ...conditions.filter((condition) => !isLight(condition)),
  ...(light ? [{ ...light, purpose: "stealth" }] : []),
];
