// One viewer's place at one encounter: what every part of a screen is given.

import { ask, asProblem } from "./connection/server.js";
import { write } from "./connection/writes.js";
import { tell } from "./notices.js";
import { inPlainWords } from "./wording.js";

/** The version that a viewer's last write made, which her stream may not have brought yet.
 * @type {WeakMap<Live, number>} */
const lastWritten = new WeakMap();

/** The writes that are for one version only, by route. @type {Record<string, string>} */
const NOT_DONE = { undo: "undone", redo: "redone" };

export class Table {
  /** Told when this viewer's own write has been stored. */
  onPlayed = () => {};

  /** @param {App} app @param {Live} live It has its first state. @param {State} [past] A moment to show instead of now. */
  constructor(app, live, past) {
    this.app = app;
    this.live = live;
    this.past = past;
  }

  get now() {
    return /** @type {State} */ (this.live.state);
  }

  get state() {
    return this.past ?? this.now;
  }

  get me() {
    return this.live.me ?? this.app.me;
  }

  get storyteller() {
    return this.me.characters === null;
  }

  /** Only the storyteller sees secrets, and not while her screen is on the table's view. */
  get seesSecrets() {
    return this.storyteller && !this.live.view;
  }

  get forms() {
    return this.app.rulesets[this.now.ruleset];
  }

  get game() {
    return this.app.games[this.now.ruleset];
  }

  get everyone() {
    return Object.values(this.state.characters);
  }

  get party() {
    return this.everyone.filter(({ side }) => side === "party");
  }

  /** Whether this game has such a command. @param {string} type */
  has(type) {
    return type in this.forms.commands;
  }

  /** @param {string | null | undefined} id */
  character(id) {
    return id != null && Object.hasOwn(this.state.characters, id) ? this.state.characters[id] : undefined;
  }

  /** @param {string} id */
  nameOf = (id) => this.character(id)?.name ?? "someone who has left";

  /** Whether this viewer can give a character's commands. @param {string} id */
  controls(id) {
    return this.me.characters?.includes(id) ?? true;
  }

  /** What the server offers a command's first actor for commands of its type. @param {Command} command */
  offerFor(command) {
    return this.character(actorsOf(command)[0])?.offers?.find((offer) => offer.command.type === command.type);
  }

  /** @param {string} place */
  conditionsAt(place) {
    return Object.hasOwn(this.state.conditions, place) ? this.state.conditions[place] : [];
  }

  /** @param {State} state */
  at(state) {
    return Object.assign(new Table(this.app, this.live, state), { onPlayed: this.onPlayed });
  }

  #reword = (/** @type {unknown} */ error) => {
    const problem = asProblem(error);
    problem.message = inPlainWords(problem.message, (id) => this.character(id)?.name, this.forms.commands);
    const { code, actor = "" } = problem.details;
    // The server's advice is to use Adjust, which a player's page does not have.
    if (code === "missing_trait" && !this.storyteller)
      problem.message = `This needs a number that ${this.nameOf(actor)} does not have yet. Fill it in first.`;
    throw problem;
  };

  /** Asks this encounter something that stores nothing. @param {string} route @param {unknown} body @param {Query} [query] */
  ask(route, body, query) {
    return ask(`${this.live.path}/${route}`, body, query).catch(this.#reword);
  }

  /**
   * Writes to this encounter. The new state comes on the stream. A command that is held up until its moment has
   * passed is refused.
   * @param {string} label @param {string} route Such as `commands` or `undo`. @param {unknown} body
   * @param {{ method?: string, onlyAt?: number, query?: Query, progress?: (share: number) => void }} options
   *   `onlyAt` refuses it if the encounter has moved on.
   * @returns {Promise<{ event?: Entry | null, id?: string }>}
   */
  async send(label, route, body, { method = "POST", onlyAt, query, progress } = {}) {
    const headers = {
      Prefer: "return=minimal",
      "Footfall-Seen": String(Math.max(this.now.version, lastWritten.get(this.live) ?? 0)),
      ...(onlyAt ? { "If-Match": `"${onlyAt}"` } : {}),
    };
    lastWritten.delete(this.live);
    const answer = await write({
      label,
      method,
      path: `${this.live.path}/${route}`,
      body,
      headers,
      query,
      progress,
    }).catch((error) => {
      const problem = asProblem(error);
      if (problem.details.code === "stale_version")
        problem.message = `Someone acted first, so nothing was ${NOT_DONE[route]}. See the log, then decide.`;
      return this.#reword(problem);
    });
    if (answer.event) {
      lastWritten.set(this.live, answer.event.version);
      this.live.expect(answer.event.version);
      tell(answer.event.summary, "result");
    }
    if (answer.event === null) tell("Sent. Only the storyteller can read it.");
    this.onPlayed();
    return answer;
  }

  /** @param {Command} command */
  play(command, label = this.forms.commands[command.type].label) {
    return this.send(label, "commands", command);
  }
}

/** @param {Command} command @returns {string[]} */
export const actorsOf = (command) => command.actors ?? (command.actor ? [command.actor] : []);

/** A command's `actor` or `actors`, for these ids. @param {string[]} ids */
export const asActors = (ids) => (ids.length > 1 ? { actors: ids } : { actor: ids[0] });
