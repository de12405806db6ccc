// The sheet on which any command is filled in: to play it, to amend one, or to change one before approving it.

import { asProblem, Problem } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { offerAfter, renameWithin } from "../core/renamings.js";
import { actorsOf } from "../core/table.js";
import { commandFields } from "./command-fields.js";
import { fields, namesIn, withTraitsRead } from "./controls/fields.js";
import { folded, labelled, textBox } from "./controls/inputs.js";
import { unfilled } from "./controls/problem-field.js";
import { ownForm } from "./own-forms.js";
import { CommandRolls } from "./rolls/command-rolls.js";
import { openSheet } from "./sheet.js";

/** @typedef {import("./sheet.js").SheetOptions["over"]} Over */

/**
 * A sheet's own body for a command. `finish` gives the command, or throws a problem if it is not ready.
 * @typedef {{ body: View, finish?: () => Command, over?: Over }} OwnForm
 */

/**
 * @typedef {object} Composing
 * @property {(command: Command) => unknown} submit
 * @property {Offer} [offer] Its choices and note. Without one, those of the actor's offer of that type.
 * @property {string} [title]
 * @property {Over} [over]
 * @property {string} [verb] With one, the sheet revises or prepares a command, and does not play it now.
 * @property {{ label: string, submit: () => unknown }[]} [others]
 * @property {Roll[]} [kept] The dice of an action that is being amended.
 * @property {boolean} [later] It is for a moment to come, so how things stand now neither limits nor foretells it.
 * @property {boolean} [forced] Opens with the override showing.
 */

/** @type {import("./controls/fields.js").CustomFields[string]} */
const description = (text, set) =>
  labelled("Describe it", textBox(text, set, { rows: 1, placeholder: "The stunt, in your own words" }, "textarea"));

class Composer {
  /** The version whose names of places the command has. */
  #namedAt;

  /** @param {Table} table @param {Command} command It is edited in place. @param {Composing} options @param {OwnForm | null} own */
  constructor(table, command, options, own) {
    this.table = table;
    this.command = command;
    this.options = options;
    this.own = own;
    this.#namedAt = table.now.version;
    this.form = table.forms.commands[command.type];
    // The log calls a roll by the pool that its command names.
    if (this.offer?.choices?.pool?.length) command.pool ??= this.form.schema.properties?.pool.default;
    const revising = Boolean(options.verb);
    this.revising = revising;
    const mayAsk = !revising && !own;
    this.rolls = new CommandRolls(table, command, { draft: () => this.draft, revising, mayAsk, kept: options.kept });
  }

  /** A place that is renamed while the sheet is open stays the one chosen. An amendment keeps the names of its time. */
  #followRenamings() {
    const { table, options } = this;
    const since = table.live.renamings.filter(({ version }) => version > this.#namedAt && version <= table.now.version);
    this.#namedAt = table.now.version;
    if (table.past || !since.length) return;
    renameWithin(this.command, since);
    this.options = { ...options, offer: options.offer && offerAfter(options.offer, since) };
  }

  /** @param {string} field */
  #takes(field) {
    return namesIn(this.form.schema).includes(field);
  }

  get offer() {
    return this.options.later ? undefined : (this.options.offer ?? this.table.offerFor(this.command));
  }

  /** The command as it stands, without its rolls. @returns {Command | Problem} */
  get draft() {
    this.#followRenamings();
    try {
      return this.own?.finish?.() ?? this.command;
    } catch (error) {
      return asProblem(error);
    }
  }

  /** What is wrong already. A field that has yet to be filled in is not. */
  get foreseen() {
    const { problem } = this.rolls.planned;
    const previewed = this.table.game.forPreview(this.command);
    const incomplete = this.form.schema.required?.some((name) => previewed[name] === undefined);
    const unfinished = this.own?.finish ? !problem?.details.roll : incomplete;
    // The last preview may be from before she filled a field in.
    const outdated = this.rolls.planner.stale && problem?.details.code === "invalid_request";
    return unfinished || outdated || this.rolls.missing || problem?.unanswered ? null : problem;
  }

  /** @returns {Promise<Command>} */
  async finish() {
    this.#readyDraft();
    const rolls = await this.rolls.finish(Boolean(this.offer?.cost));
    // The draft is read again, as a place may have been renamed during that wait.
    return { ...(await withTraitsRead(this.table, this.#readyDraft())), ...rolls };
  }

  #readyDraft() {
    const { draft } = this;
    if (draft instanceof Problem) throw draft;
    const field = !this.own && !this.revising && this.form.schema.required?.find((name) => draft[name] === undefined);
    if (field) throw unfilled(field);
    return draft;
  }

  get verb() {
    const { table, form, rolls, command } = this;
    const waits = table.state.approval || Boolean(this.options.offer?.waits);
    if (!table.storyteller && waits && !["note", "end_turn"].includes(command.type)) return "Ask the storyteller";
    if (rolls.asks) return "Ask";
    const rolling = rolls.planned.rows.length > 0 && !this.own;
    if (rolls.warnings.length) return rolling ? "Flare and roll" : "Flare";
    return rolling ? "Roll" : (this.options.offer?.label ?? form.label);
  }

  get verbToEndTurn() {
    const [first] = this.verb.split(" ");
    return `${["Ask", "Roll", "Flare"].includes(first) ? first : "Do it"} and end turn`;
  }

  get canEndTurn() {
    const { table, command } = this;
    const applies =
      this.#takes("end_turn") && command.type !== "end_turn" && this.offer?.choices?.end_turn?.length !== 0;
    if (!applies || this.revising || command.flurry) return false;
    return actorsOf(command).some((id) => table.character(id)?.actions.includes("end_turn"));
  }

  draw() {
    this.#followRenamings();
    const { table, command, options, own, offer, revising } = this;
    const { schema } = this.form;
    if (!options.later && this.#takes("rolls")) this.rolls.watch();
    const overridable = table.storyteller && !own?.finish && command.type !== "note";
    const overriding = Boolean(options.forced || command.override);
    const free = overriding || Boolean(options.later);
    const describing = !own && this.#takes("text") && !schema.required?.includes("text");
    const { warning } = table.state.next ?? {};
    const { usual, seldom } = own
      ? { usual: own.body(), seldom: null }
      : commandFields(table, command, offer, { free, revising });
    return h(
      ".fields",
      { class: [!own && "command"] },
      offer?.note && h("p.reminder.wide", offer.note),
      warning && !revising && !own?.finish && h("p.warning.wide", warning),
      usual,
      describing && fields(schema, command, { only: ["text"], custom: { text: description } }),
      this.rolls.draw(),
      seldom,
      overridable && folded("Override a refusal", fields(schema, command, { only: ["override"] }), overriding),
    );
  }
}

/** @param {Table} table @param {Command} start @param {Composing} options */
export async function compose(table, start, options) {
  const command = structuredClone(start);
  const own = await ownForm(table, command, compose);
  const composer = new Composer(table, command, options, own);
  const label = options.offer?.label ?? composer.form.label;
  const who = actorsOf(command).map(table.nameOf).join(", ");
  async function submit(/** @type {Values} */ more) {
    const finished = await composer.finish();
    try {
      await options.submit({ ...finished, ...more });
    } catch (error) {
      throw error instanceof Problem ? composer.rolls.explained(error) : error;
    }
    composer.rolls.habits.keep(finished.rolls);
  }
  const andEndTurn = () => ({ label: composer.verbToEndTurn, submit: () => submit({ end_turn: true }) });
  openSheet({
    title: options.title ?? (who ? `${who}: ${label}` : label),
    tall: command.type !== "note",
    body: () => composer.draw(),
    over: options.over ?? own?.over,
    foreseen: () => composer.foreseen,
    price: () => table.game.spending(table, composer.rolls.planned.forecast),
    warnings: () => composer.rolls.warnings,
    verb: options.verb ?? (() => composer.verb),
    submit: () => submit({}),
    others: () => options.others ?? (composer.canEndTurn ? [andEndTurn()] : []),
  });
}
