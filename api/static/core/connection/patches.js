// Applies a patch that api/requests/patches.py made.

/** A whole new value in brackets, or the members that changed.
 * @typedef {[any] | { in: Record<string, Patch>, keys?: string[], length?: number }} Patch */

/** @param {any} old It is left as it is. @param {Patch} patch @returns {any} */
export function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0];
  const member = (/** @type {string | number} */ key) =>
    Object.hasOwn(patch.in, key) ? patched(old[key], patch.in[key]) : old[key];
  if (Array.isArray(old)) return Array.from({ length: patch.length ?? 0 }, (_, index) => member(index));
  return Object.fromEntries((patch.keys ?? Object.keys(old)).map((key) => [key, member(key)]));
}
