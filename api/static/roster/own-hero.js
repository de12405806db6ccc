// A player keeps her own hero. The roster takes her edits at once, and an encounter once the storyteller agrees.

import { get, Problem } from "../core/connection/server.js";
import { write } from "../core/connection/writes.js";
import { h } from "../core/dom.js";
import { tell } from "../core/notices.js";
import { same } from "../core/same.js";
import { dotted } from "../core/wording.js";
import { button } from "../parts/controls.js";
import { readTraits, traitFields } from "../sheets/controls/fields.js";
import { tickBox } from "../sheets/controls/inputs.js";
import { openMenu, openSheet } from "../sheets/sheet.js";
import { editEntry } from "./editing.js";
import { traitChanges } from "./trait-changes.js";

/** @typedef {Schemas["SheetView"]} Sheet */

/** @param {Me} me */
const rosterPath = (me) => `/campaigns/${me.campaign}/roster`;

/** @param {Me} me @returns {Promise<Sheet[]>} */
async function ownSheets(me) {
  /** @type {Schemas["RosterView"]} */
  const { characters } = await get(rosterPath(me));
  return characters.filter(({ id }) => me.characters?.includes(id));
}

/** @param {Table | null} table */
const heroesInPlay = (table) =>
  table && table.now.status !== "ended" && table.has("adjust")
    ? table.party.filter(({ id }) => table.controls(id))
    : [];

/** Sends the encounter what she has changed, and nothing else, as the storyteller may have adjusted the rest.
 * @param {Table} table @param {Character} hero @param {Values} before @param {Values} after
 * @returns {Promise<boolean>} Whether there was anything to send. */
async function bringIntoPlay(table, { id, name }, before, after) {
  /** @type {Values} */
  const now = table.character(id)?.traits ?? {};
  const changed = Object.keys({ ...before, ...after }).filter(
    (trait) => !same(before[trait], after[trait]) && !same(now[trait], after[trait]),
  );
  const set = Object.fromEntries(changed.map((trait) => [trait, after[trait] ?? null]));
  if (changed.length) await table.play({ type: "adjust", actor: id, set }, `Change ${name}`);
  return changed.length > 0;
}

/** The traits that differ between the encounter and the roster, as after a change was declined, withdrawn or undone.
 * One whose change is still waiting is left out. @param {Table} table @param {Character} hero @param {Values} roster */
function differing(table, hero, roster) {
  /** @type {Values} */
  const now = hero.traits ?? {};
  const asked = table.live.proposals.waiting.flatMap(({ command }) =>
    command.actor === hero.id ? Object.keys(command.set ?? {}) : [],
  );
  const names = Object.keys({ ...now, ...roster }).filter(
    (name) => !same(now[name], roster[name]) && !asked.includes(name),
  );
  const of = (/** @type {Values} */ traits) => Object.fromEntries(names.map((name) => [name, traits[name]]));
  return { inPlay: of(now), inRoster: of(roster) };
}

/** @param {App} app @param {string} ruleset @param {Table | null} table @param {Sheet} sheet */
function editInRoster(app, ruleset, table, sheet) {
  const inPlay = () => heroesInPlay(table).find(({ id }) => id === sheet.id);
  let askAgain = false;
  async function saved(/** @type {Values} */ before, /** @type {Values} */ after) {
    const hero = inPlay();
    const from = table && hero && askAgain ? { ...before, ...differing(table, hero, before).inPlay } : before;
    if (!(table && hero && (await bringIntoPlay(table, hero, from, after)))) tell(`${sheet.name} is saved.`);
  }
  function note() {
    const hero = inPlay();
    const apart = table && hero && differing(table, hero, sheet.traits);
    const changes = apart ? traitChanges(apart.inPlay, apart.inRoster, table.game.gists) : [];
    const choose = (on = false) => {
      askAgain = on;
    };
    return [
      h(
        "p.reminder.wide",
        "This is kept for encounters to come.",
        hero && " In this one, a change waits for the storyteller.",
      ),
      changes.length > 0 &&
        h(
          ".stack.wide",
          h("p", `${sheet.name} plays this encounter with other values than the roster's, which are below.`),
          tickBox("Ask for the roster's in this encounter", askAgain, choose, dotted(changes)),
        ),
    ];
  }
  editEntry({ ...app, reload: async () => {} }, ruleset, rosterPath(app.me), sheet, { note, saved });
}

/** For a hero who is only in this encounter. @param {Table} table @param {Character} hero */
function editInPlay(table, hero) {
  const before = hero.traits ?? {};
  const values = structuredClone(before);
  async function submit() {
    const after = await readTraits(table.now.ruleset, table.forms.traits, values, "set.");
    if (!(await bringIntoPlay(table, hero, before, after))) throw new Problem({ detail: "Nothing has been changed." });
  }
  const body = () =>
    h(
      ".fields",
      h(
        "p.reminder.wide",
        `${hero.name} is not in the roster, so this is for this encounter alone. A change waits for the storyteller.`,
      ),
      traitFields(table.forms.traits, values, table.game, "set."),
    );
  openSheet({ title: `Edit ${hero.name}`, body, verb: "Save", submit, tall: true });
}

/** @param {App} app @param {Live} live @param {Table | null} table */
export function ownHeroButton(app, live, table) {
  const [me, ruleset] = [live.me ?? app.me, live.campaign?.ruleset];
  if (!ruleset || !(live.campaign?.own_sheets || heroesInPlay(table).length)) return null;
  const choose = async () => {
    const sheets = await ownSheets(me);
    const others = heroesInPlay(table).filter((hero) => !sheets.some(({ id }) => id === hero.id));
    const heroes = [
      ...sheets.map((sheet) => ({ ...sheet, edit: () => editInRoster(app, ruleset, table, sheet) })),
      ...(table ? others.map((hero) => ({ ...hero, edit: () => editInPlay(table, hero) })) : []),
    ];
    if (!heroes.length) throw new Problem({ detail: "Your hero is not in the roster yet. Ask your storyteller." });
    if (heroes.length === 1) return heroes[0].edit();
    openMenu("Which hero?", (item) =>
      h(
        ".menu",
        heroes.map(({ id, name, edit }) => item(name, edit, "", { key: id })),
      ),
    );
  };
  return button("Edit my hero", choose);
}

/** Keeps what she filled in during play, so that she is not asked again, unless the roster has something else there.
 * @param {Me} me @param {string} id @param {string} trait @param {unknown} before @param {unknown} after */
export async function keepInRoster(me, id, trait, before, after) {
  const sheet = (await ownSheets(me)).find((each) => each.id === id);
  if (!sheet || !same(sheet.traits[trait], before)) return;
  const { name, side, traits } = sheet;
  const body = { traits: { ...traits, [trait]: after }, was: { name, side, traits } };
  await write({ label: `Save ${name}`, method: "PATCH", path: `${rosterPath(me)}/${encodeURIComponent(id)}`, body });
}
