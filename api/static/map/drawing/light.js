// Light is an ordinary condition on a place. The server lists the ones that take a single tap.

/** @typedef {ReturnType<Table["conditionsAt"]>} Conditions */
/** @typedef {Forms["lights"]} Lights */

/** @param {Lights} lights @param {Conditions[number]} condition */
const isLight = (lights, { label }) => lights.some((light) => light.label === label);

/** @param {Lights} lights @param {Conditions} conditions */
export const lightIn = (lights, conditions) => conditions.find((condition) => isLight(lights, condition));

/** @param {Lights} lights @param {Conditions} conditions @param {Lights[number] | undefined} light */
export const withLight = (lights, conditions, light) => [
  ...conditions.filter((condition) => !isLight(lights, condition)),
  ...(light ? [light] : []),
];
