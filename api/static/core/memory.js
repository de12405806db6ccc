// Small things that this browser keeps from one visit to the next.

/** Values by name, of which the oldest are forgotten. @template T */
export class Memory {
  /** @param {string} key Its place in `localStorage`. @param {number} most */
  constructor(key, most) {
    this.key = key;
    this.most = most;
  }

  /** @returns {[string, T][]} The oldest first. */
  entries() {
    return Object.entries(JSON.parse(localStorage.getItem(this.key) ?? "{}"));
  }

  /** @param {string} name */
  get(name) {
    return this.entries().find(([each]) => each === name)?.[1];
  }

  /** @param {string} name @param {T} value */
  set(name, value) {
    const kept = [...this.entries().filter(([other]) => other !== name), [name, value]].slice(-this.most);
    localStorage.setItem(this.key, JSON.stringify(Object.fromEntries(kept)));
  }
}
