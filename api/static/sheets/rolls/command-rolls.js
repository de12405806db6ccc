// The part of a command's sheet that is about its rolls: what goes into each, and whose players are asked first.

import { Problem } from "../../core/connection/server.js";
import { h, partsOf } from "../../core/dom.js";
import { actorsOf } from "../../core/table.js";
import { listed, splitKey } from "../../core/wording.js";
import { withTraitsRead } from "../controls/fields.js";
import { folded, tickBox } from "../controls/inputs.js";
import { unfilled } from "../controls/problem-field.js";
import { MissingTrait } from "../missing-trait.js";
import { Habits, habitsOf, keepAsking, keepRollingLater, usuallyAsks, usuallyRollsLater } from "./habits.js";
import { Planner } from "./planner.js";
import { magicIn } from "./roll-plan.js";
import { odds, poolRow } from "./roll-rows.js";

/** @typedef {import("./roll-plan.js").Row} Row */

const OFFLINE = "No connection. The dice and odds will appear when it is back.";

export class CommandRolls {
  /** @type {MissingTrait | null} */
  missing = null;
  #watched = false;

  /**
   * @param {Table} table
   * @param {Command} command The sheet edits it in place. Its `rolls` and `ask` are taken out of it, and kept here.
   * @param {object} options
   * @param {() => Command | Problem} options.draft The command as it would be sent.
   * @param {boolean} options.revising Then nothing is filled in from habit.
   * @param {boolean} options.mayAsk
   * @param {Roll[]} [options.kept] The dice of an action that is being amended.
   */
  constructor(table, command, { draft, revising, mayAsk, kept = [] }) {
    this.table = table;
    this.command = command;
    this.draft = draft;
    this.revising = revising;
    this.mayAsk = mayAsk;
    this.kept = kept;
    this.inputs = command.rolls ?? {};
    delete command.rolls;
    delete command.ask;
    const earlier = { kept, carried: Object.keys(this.inputs) };
    this.planner = new Planner(
      this.inputs,
      () => this.#previewer(),
      earlier,
      () => this.#noteMissing(),
    );
    this.habits = new Habits(table, this.inputs);
    this.asking = usuallyAsks(table, command);
    this.rollsLater = usuallyRollsLater();
  }

  get planned() {
    return this.planner.planned;
  }

  /** Those whose players could be asked for their part. */
  get #askable() {
    return this.mayAsk ? (this.planned.forecast?.asks ?? this.planned.problem?.details.asks ?? []) : [];
  }

  get #asked() {
    return this.asking ? this.#askable : [];
  }

  get asks() {
    return this.#asked.length > 0;
  }

  get warnings() {
    return this.table.game.warnings(this.table, this.planned.forecast);
  }

  /** Previews again if anything has changed, on the sheet or in the encounter. */
  watch() {
    this.#watched = true;
    if (!this.revising) this.habits.recallForActors(this.command, this.planned.rows, this.#asked);
    // A description changes no roll.
    this.planner.watch([{ ...this.draft(), text: Boolean(this.command.text) }, this.table.state.version]);
  }

  /** @returns {import("./planner.js").Preview | null} */
  #previewer() {
    const { table } = this;
    const draft = this.draft();
    if (draft instanceof Problem) return null;
    const command = structuredClone(table.game.forPreview(draft));
    return async (rolls) =>
      table.ask(
        "preview",
        { ...(await withTraitsRead(table, command)), rolls },
        { at: table.past?.version, fit: true },
      );
  }

  /** @param {Problem | null} problem */
  #noteMissing(problem = this.planned.problem) {
    const { actor, trait } = problem?.details ?? {};
    const canFillIn = this.table.character(actor)?.traits && this.table.controls(actor ?? "") && !this.table.past;
    if (!canFillIn || !actor || !trait) this.missing = null;
    else if (this.missing?.actor !== actor || this.missing.path !== trait) {
      this.missing = new MissingTrait(this.table, actor, trait);
    }
  }

  /** A refusal for a trait that this sheet can take points to its field, and not to Adjust. @param {Problem} refusal */
  explained(refusal) {
    if (refusal.details.code !== "missing_trait") return refusal;
    this.#noteMissing(refusal);
    const { missing } = this;
    if (!missing) return refusal;
    const problem = unfilled(`set.${missing.trait}`);
    problem.asItStands = () => (this.missing === missing && !missing.waiting ? problem : null);
    return problem;
  }

  /** Waits for the preview, if what is sent rests on it. @param {boolean} priced */
  async #catchUp(priced) {
    const { table, planner } = this;
    const warnings = () => this.warnings;
    // Remembered magic is filled in only once a preview has named the rolls.
    if (!this.revising && habitsOf(table, actorsOf(this.command)).length) {
      await planner.catchUp(warnings, true);
      this.watch();
    }
    const given = Object.values(this.inputs).some((values) => Object.keys(values).length);
    const needed = priced || (this.mayAsk && this.asking);
    if (given || needed) await planner.catchUp(warnings, needed);
  }

  /** What they add to the command. @param {boolean} priced Whether the command itself has a cost to be warned of. */
  async finish(priced) {
    const { table } = this;
    if (this.missing?.filledIn) await this.missing.keep();
    if (this.#watched) await this.#catchUp(priced);
    const { rolls } = this.planner;
    // An amendment keeps a typed total unless it is told to drop it.
    for (const { key, source, faces } of this.kept) {
      const emptied = source === "entered" && !faces.length && rolls[key]?.total === undefined && !rolls[key]?.faces;
      if (emptied && this.planned.rows.some((row) => row.key === key && !row.toCome))
        rolls[key] = { ...rolls[key], total: null };
    }
    // An empty list of faces says that she will roll them herself, once she is told how many.
    for (const key of this.rollsLater ? table.game.rolledLater(table, this.command) : []) {
      rolls[key] = { ...rolls[key], faces: [] };
    }
    return { ...(Object.keys(rolls).length > 0 && { rolls }), ...(this.asks && { ask: true }) };
  }

  #askBox() {
    const choose = (/** @type {boolean} */ ask) => {
      this.asking = ask;
      keepAsking(this.table, this.command, ask);
    };
    const label = `Ask ${listed(this.#askable.map(this.table.nameOf))} first`;
    return tickBox(label, this.asking, choose, "On the phone, for a stunt, magic or real dice.");
  }

  /** @param {Row} row */
  #row(row) {
    const { key } = row;
    const { roller } = splitKey(key);
    this.inputs[key] ??= {};
    const given = this.inputs[key];
    const typed = "faces" in given || "total" in given;
    const sizeUnknown = row.pool === undefined && row.value === undefined;
    return poolRow(this.table, this.#asked.includes(roller) ? { ...row, options: undefined } : row, given, {
      own: actorsOf(this.command).includes(roller),
      kept: this.kept.find((roll) => roll.key === key),
      open: typed || (sizeUnknown && !this.missing),
      planner: this.planner,
      command: this.command,
    });
  }

  /** @param {string} key */
  #realDiceLater(key) {
    const choose = (/** @type {boolean} */ on) => {
      this.rollsLater = on;
      keepRollingLater(on);
    };
    const label = `I will roll real ${splitKey(key).purpose} dice`;
    return tickBox(label, this.rollsLater, choose, "You are told how many when it comes to that.");
  }

  draw() {
    const { table } = this;
    const { forecast, rows } = this.planned;
    const now = rows.filter((row) => !row.toCome);
    const toCome = rows.filter((row) => row.toCome);
    const later = partsOf(toCome.map((row) => this.#row(row)));
    const inUse = toCome.some(({ key }) => Object.keys(magicIn(this.inputs[key])).length > 0);
    const pools = [
      now.map((row) => this.#row(row)),
      later.length > 0 && folded("Magic for the rolls that may follow", h(".pools.wide", later), inUse),
    ];
    return [
      this.#askable.length > 0 && this.#askBox(),
      this.missing && this.asks
        ? h("p.reminder.wide", `${this.missing.lack} The player will be asked for it.`)
        : this.missing?.draw(),
      h(
        "section.odds.wide",
        { "aria-live": "polite" },
        forecast ? odds(table, forecast) : this.planner.offline && h("p.muted", OFFLINE),
      ),
      rows.length > 0 && h(".pools.wide", pools),

      table.game.rolledLater(table, this.command).map((key) => this.#realDiceLater(key)),
    ];
  }
}
