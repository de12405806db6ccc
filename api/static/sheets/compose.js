// The sheet on which any command is filled in: to play it, to amend one, or to change one before approving it.
import { h } from "../core/dom.js";
import { asProblem, Problem } from "../core/server.js";
import { actorsOf } from "../core/table.js";
import { listed, splitKey } from "../core/words.js";
import { mapForm } from "../map/forms.js";
import { castForm } from "./cast-forms.js";
import { commandFields } from "./command-fields.js";
import { fields, readTraits } from "./fields.js";
import { Habits, habit, keepHabit } from "./habits.js";
import { folded, labelled, textBox, tickBox } from "./inputs.js";
import { MissingTrait } from "./missing.js";
import { Planner } from "./planner.js";
import { odds, poolRow } from "./pools.js";
import { openSheet } from "./sheet.js";

/**
 * A sheet's own body for a command. `finish` gives the command, or throws a problem if it is not ready.
 * @typedef {{ body: View, finish?: () => Command }} OwnForm
 */

/**
 * @typedef {object} Composing
 * @property {(command: Command) => unknown} submit
 * @property {Offer} [offer] Its choices and note. Without one, those of the actor's offer of that type.
 * @property {string} [title]
 * @property {string} [verb]
 * @property {{ label: string, submit: () => unknown }[]} [others]
 * @property {Roll[]} [kept] The dice of an action that is being amended.
 * @property {boolean} [later] It is for a moment to come, so how things stand now neither limits nor foretells it.
 * @property {boolean} [forced] Opens with the override showing.
 */

/** @type {import("./fields.js").CustomFields[string]} */
const description = (text, set) =>
  labelled("Describe it", textBox(text, set, { rows: 2, placeholder: "The stunt, in your own words" }, "textarea"));

/** @param {Table} table @param {Command} command */
async function withTraitsRead({ state, forms }, command) {
  const name = ["traits", "set"].find((field) => command[field]);
  return name
    ? { ...command, [name]: await readTraits(state.ruleset, forms.traits, command[name], `${name}.`) }
    : command;
}

class Composer {
  /** @type {MissingTrait | null} */
  missing = null;

  /** @param {Table} table @param {Command} start @param {Composing} options @param {OwnForm | null} own */
  constructor(table, start, options, own) {
    const { rolls = {} } = start;
    delete start.rolls;
    delete start.ask;
    this.table = table;
    this.command = start;
    this.options = options;
    this.own = own;
    this.inputs = rolls;
    this.carried = Object.keys(rolls);
    this.form = table.forms.commands[start.type];
    const earlier = { kept: options.kept, carried: this.carried };
    this.planner = new Planner(
      rolls,
      () => this.#previewer(),
      earlier,
      () => this.#noteMissing(),
    );
    this.habits = new Habits(table, rolls);
    this.asking = Boolean(habit(this.#askingHabit)?.ask);
  }

  get planned() {
    return this.planner.planned;
  }

  /** A storyteller who asks for defences may still want to roll for a hero herself. */
  get #askingHabit() {
    const hero = this.table.character(actorsOf(this.command)[0])?.side === "party";
    return `ask ${hero ? "actors" : "others"}`;
  }

  /** Those whose players could be asked for their part. */
  get askable() {
    return this.options.verb || this.own ? [] : (this.planned.forecast?.asks ?? []);
  }

  /** Rolls that the preview does not reach. */
  get #toCome() {
    return this.table.game.rollsToCome(this.command).filter((key) => !this.planned.rows.some((row) => row.key === key));
  }

  get asks() {
    return this.asking && this.askable.length > 0;
  }

  get warnings() {
    return this.table.game.warnings(this.table, this.planned.forecast);
  }

  get offer() {
    const { table, command, options } = this;
    if (options.later) return undefined;
    return options.offer ?? table.character(actorsOf(command)[0])?.offers?.find((o) => o.command.type === command.type);
  }

  /** The command as it stands, without its rolls. @returns {Command | Problem} */
  get draft() {
    try {
      return this.own?.finish?.() ?? this.command;
    } catch (error) {
      return asProblem(error);
    }
  }

  /** Previews again if anything has changed, on the sheet or in the encounter. */
  #watch() {
    if (this.options.later || !("rolls" in (this.form.schema.properties ?? {}))) return;
    // A description changes no roll.
    this.planner.watch([{ ...this.draft, text: Boolean(this.command.text) }, this.table.state.version]);
  }

  /** @returns {import("./planner.js").Preview | null} */
  #previewer() {
    const { table, draft } = this;
    if (draft instanceof Problem) return null;
    const command = structuredClone(table.game.forPreview(draft));
    return async (rolls) =>
      table.ask("preview", { ...(await withTraitsRead(table, command)), rolls }, { at: table.past?.version });
  }

  #noteMissing() {
    const { actor, trait } = this.planned.problem?.details ?? {};
    const askable = this.table.character(actor) && this.table.storyteller && !this.table.past;
    if (!askable || !actor || !trait) this.missing = null;
    else if (this.missing?.actor !== actor || this.missing.trait !== trait.split(".")[0]) {
      this.missing = new MissingTrait(this.table, actor, trait);
    }
  }

  /** What is wrong already. A field that has yet to be filled in is not. */
  get foreseen() {
    const { problem } = this.planned;
    const incomplete = this.form.schema.required?.some(
      (name) => this.table.game.forPreview(this.command)[name] === undefined,
    );
    const unfinished = this.own?.finish ? !problem?.details.roll : incomplete;
    return unfinished || this.missing || problem?.unanswered ? null : problem;
  }

  /** @returns {Promise<Command>} */
  async finish() {
    const { inputs, options, draft } = this;
    if (draft instanceof Problem) throw draft;
    if (this.missing?.filledIn) await this.missing.keep();
    const given = Object.values(inputs).some((values) => Object.keys(values).length);
    if (given || this.asking || this.offer?.cost) await this.planner.settle(() => this.warnings);
    const { rolls } = this.planner;
    // An amendment keeps a typed total unless it is told to drop it.
    for (const { key, source, faces } of options.kept ?? []) {
      const emptied = source === "entered" && !faces.length && rolls[key]?.total === undefined && !rolls[key]?.faces;
      if (emptied && this.planned.rows.some((row) => row.key === key)) rolls[key] = { ...rolls[key], total: null };
    }
    for (const key of this.#toCome) {
      const magic = Object.entries(inputs[key] ?? {}).filter(([name]) => this.table.game.magicInputs.includes(name));
      if (magic.length) rolls[key] = Object.fromEntries(magic);
    }
    for (const key of this.table.game.rolledLater(this.table, this.command)) {
      if (inputs[key]?.faces?.length === 0) rolls[key] = { ...rolls[key], faces: [] };
    }
    const command = await withTraitsRead(this.table, draft);
    return { ...command, ...(Object.keys(rolls).length > 0 && { rolls }), ...(this.asks && { ask: true }) };
  }

  get verb() {
    const { table, form, planned, command } = this;
    const waits = table.state.approval || Boolean(this.options.offer?.waits);
    if (!table.storyteller && waits && !["note", "end_turn"].includes(command.type)) return "Ask the storyteller";
    if (this.asks) return "Ask";
    const rolls = planned.rows.length > 0 && !this.own;
    if (this.warnings.length) return rolls ? "Flare and roll" : "Flare";
    return rolls ? "Roll" : (this.options.offer?.label ?? form.label);
  }

  get verbToEndTurn() {
    const first = this.verb.split(" ")[0];
    const waits = this.asks || (!this.table.storyteller && this.table.state.approval);
    return `${waits ? "Ask" : ["Roll", "Flare"].includes(first) ? first : "Do it"} and end turn`;
  }

  get canEndTurn() {
    const { table, command, form } = this;
    const onTheirTurn = actorsOf(command).some((id) => table.character(id)?.actions.includes("end_turn"));
    return (
      onTheirTurn && command.type !== "end_turn" && !command.flurry && "end_turn" in (form.schema.properties ?? {})
    );
  }

  #isOwn = (/** @type {import("./plan.js").Row} */ { key }) => actorsOf(this.command).includes(splitKey(key).roller);

  #isAsked = (/** @type {import("./plan.js").Row} */ { key }) =>
    this.asks && this.askable.includes(splitKey(key).roller);

  /** Never for an action that is being revised, nor for someone else's roll, which would spend what is theirs. */
  #recallHabits() {
    const { table, options, command, inputs } = this;
    if (options.verb) return;
    for (const row of this.planned.rows) {
      const hers = table.storyteller || table.me.characters?.includes(splitKey(row.key).roller);
      if (this.#isAsked(row)) for (const name of table.game.magicInputs) delete inputs[row.key]?.[name];
      else if (hers && this.#isOwn(row)) this.habits.recall(row, command.pool);
    }
  }

  #askBox() {
    const choose = (/** @type {boolean} */ ask) => {
      this.asking = ask;
      keepHabit(this.#askingHabit, { ask });
    };
    const label = `Ask ${listed(this.askable.map(this.table.nameOf))} first`;
    return tickBox(label, this.asking, choose, "On the phone, for a stunt, magic or real dice.");
  }

  #row = (/** @type {import("./plan.js").Row} */ roll) => {
    this.inputs[roll.key] ??= {};
    const own = this.#isOwn(roll);
    const kept = this.options.kept?.find(({ key }) => key === roll.key);
    const typed = this.carried.includes(roll.key) && ["faces", "total"].some((name) => name in this.inputs[roll.key]);
    const open = typed || (roll.pool === undefined && roll.value === undefined && !this.missing);
    const row = this.#isAsked(roll) ? { ...roll, options: undefined } : roll;
    return poolRow(this.table, row, this.inputs[roll.key], { own, kept, open, planner: this.planner });
  };

  #magicToCome = (/** @type {string} */ key) => {
    this.inputs[key] ??= {};
    return this.table.game.magicToCome(this.table, key, this.inputs[key]);
  };

  /** No faces yet says that she will roll them herself, once she is told how many. */
  #later = (/** @type {string} */ key) => {
    const choose = (/** @type {boolean} */ on) => {
      this.inputs[key] = { ...this.inputs[key], faces: on ? [] : undefined };
      if (!on) delete this.inputs[key].faces;
    };
    const label = `I will roll real ${splitKey(key).purpose} dice`;
    return tickBox(
      label,
      this.inputs[key]?.faces?.length === 0,
      choose,
      "You are told how many when it comes to that.",
    );
  };

  draw() {
    this.#recallHabits();
    this.#watch();
    const { table, command, form, options, own, offer, planned } = this;
    const overridable = table.storyteller && !own?.finish && command.type !== "note";
    const { warning } = table.state.next ?? {};
    const free = Boolean(options.forced || command.override);
    const describing = "text" in (form.schema.properties ?? {}) && !form.schema.required?.includes("text");
    return h(
      ".fields",
      offer?.note && h("p.reminder.wide", offer.note),
      warning && !options.verb && !own?.finish && h("p.warning.wide", warning),
      own
        ? own.body()
        : commandFields(table, command, offer, {
            free: free || Boolean(options.later),
            revising: Boolean(options.verb),
          }),
      this.missing?.draw(),
      this.askable.length > 0 && this.#askBox(),
      h("section.odds.wide", { "aria-live": "polite" }, planned.forecast && odds(table, planned.forecast)),
      planned.rows.length > 0 && h(".pools.wide", planned.rows.map(this.#row)),
      this.#toCome.map(this.#magicToCome),
      table.game.rolledLater(table, command).map(this.#later),
      describing && !own && fields(form.schema, command, { only: ["text"], custom: { text: description } }),
      overridable && folded("Override a refusal", fields(form.schema, command, { only: ["override"] }), free),
    );
  }
}

/** @param {Table} table @param {Command} start @param {Composing} options */
export async function compose(table, start, options) {
  const command = structuredClone(start);
  const own = (await castForm(table, command)) ?? mapForm(table, command) ?? table.game.form(table, command);
  const composer = new Composer(table, command, options, own);
  const label = options.offer?.label ?? composer.form.label;
  const who = actorsOf(command).map(table.nameOf).join(", ");
  async function submit(/** @type {Values} */ more) {
    const finished = await composer.finish();
    await options.submit({ ...finished, ...more });
    composer.habits.keep(finished.rolls);
  }
  const andEndTurn = () => ({ label: composer.verbToEndTurn, submit: () => submit({ end_turn: true }) });
  openSheet({
    title: options.title ?? (who ? `${who}: ${label}` : label),
    tall: command.type !== "note",
    body: () => composer.draw(),
    foreseen: () => composer.foreseen,
    price: () => table.game.spending(table, composer.planned.forecast),
    warnings: () => composer.warnings,
    verb: options.verb ?? (() => composer.verb),
    submit: () => submit({}),
    others: () => options.others ?? (!options.verb && composer.canEndTurn ? [andEndTurn()] : []),
  });
}
