// Plain data, compared by what it holds.

/** Null and undefined are alike. @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
