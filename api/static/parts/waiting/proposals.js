// Actions that wait, on both sides of the screen.

import { get } from "../../core/connection/server.js";
import { h } from "../../core/dom.js";
import { campaignOf } from "../../core/identity.js";
import { same } from "../../core/same.js";
import { actorsOf } from "../../core/table.js";
import { dotted, possessive } from "../../core/wording.js";
import { needsDifficulty } from "../../map/heist/fields.js";
import { traitChanges } from "../../roster/trait-changes.js";
import { answer } from "../../sheets/answer.js";
import { compose } from "../../sheets/compose.js";
import { fields } from "../../sheets/controls/fields.js";
import { MissingTrait } from "../../sheets/missing-trait.js";
import { openSheet } from "../../sheets/sheet.js";
import { button, prose, writeButton } from "../controls.js";
import { changesTo, phrasesOf } from "../describe.js";
import { priceOf } from "./price.js";
import { yetToAnswer } from "./questions.js";
import { gotIt, unread } from "./verdicts.js";

const LAPSES_SHOWN = 3;
const KEPT_IN_ROSTER =
  "The roster already has this change, for encounters to come. Declining keeps it out of this one only. " +
  "You can take it back on the Roster tab.";
/** @type {Record<string, string>} */
const GOING_ON = { dice: "Roll for them", answers: "Go on without them" };
/** @type {Record<string, string>} */
const HEADINGS = { declined: "Declined", lapsed: "Lapsed" };

/** @param {Proposal} proposal */
const commandOf = (proposal) => /** @type {Command} */ (proposal.command);

/** @param {Table} table @param {Proposal} proposal */
function described(table, proposal) {
  const command = commandOf(proposal);
  const who = actorsOf(command).map(table.nameOf).join(", ");
  const offer = table.offerFor(command);
  const details = phrasesOf(table.nameOf, command);
  const traits = table.character(command.actor)?.traits;
  const unplayed = proposal.status !== "approved" && command.set && traits;
  const changes = unplayed ? traitChanges(traits, command.set, table.game.gists) : null;
  const ruling = proposal.status === "waiting" && table.game.ruling(command, offer?.choices ?? {});
  return h(
    ".described",
    h("b", `${who ? `${who}: ` : ""}${table.forms.commands[command.type].label}`),
    command.text && h("q", command.text),
    h("small", dotted([...(changes ?? details), ruling])),
  );
}

/** Closes a sheet about an action once that action has stopped waiting. @param {Table} table @param {string} id */
const settledMeanwhile = (table, id) => () =>
  !table.live.proposals.waiting.some((each) => each.id === id) && "That action is no longer waiting.";

/** Whether it changes traits to what the roster has. @param {Table} table @param {Command} command */
async function isInRoster(table, { actor, set }) {
  if (!set) return false;
  /** @type {Schemas["RosterView"]} */
  const { characters } = await get(`/campaigns/${campaignOf(table.now.id)}/roster`);
  const sheet = characters.find(({ id }) => id === actor);
  return Boolean(sheet) && Object.keys(set).some((trait) => same(sheet?.traits[trait], set[trait]));
}

/** @param {Table} table @param {Proposal} proposal */
async function decline(table, proposal) {
  const { id, by_name } = proposal;
  const kept = await isInRoster(table, commandOf(proposal));
  const body = {};
  const schema = { properties: { message: { type: "string", title: "Why, if you want to say", maxLength: 200 } } };
  openSheet({
    title: `Decline ${possessive(by_name)} action`,
    body: () => [kept && h("p.reminder", KEPT_IN_ROSTER), fields(schema, body)],
    verb: "Decline",
    over: settledMeanwhile(table, id),
    submit: () => table.send("Decline", `proposals/${id}/decline`, body),
  });
}

/** @type {WeakMap<Proposal, MissingTrait>} */
const asking = new WeakMap();

/** @param {Table} table @param {Proposal} proposal @param {() => unknown} approve */
function missingTrait(table, proposal, approve) {
  const { missing, reason } = proposal;
  if (!missing) return reason && h("p.muted", prose(reason));
  if (table.character(missing.actor)?.traits?.[missing.trait] !== undefined) return null;
  const form = asking.get(proposal) ?? new MissingTrait(table, missing.actor, missing.trait);
  asking.set(proposal, form);
  return form.draw(async () => {
    await form.keep();
    if (!table.state.approval) await approve();
  });
}

/** @param {Table} table */
export function approvalQueue(table) {
  const entry = (/** @type {Proposal} */ proposal) => {
    const { id, by_name, waits_for, awaited } = proposal;
    const asked = Boolean(commandOf(proposal).ask) || waits_for === "answers";
    const callOff = () => table.send("Call it off", `proposals/${id}/decline`, {});
    const change = () =>
      compose(table, commandOf(proposal), {
        title: asked ? "Change it, and go on" : `Change ${possessive(by_name)} action`,
        verb: "Approve",
        over: settledMeanwhile(table, id),
        submit: (command) => send({ command }),
      });
    const send = (/** @type {Values} */ body) => table.send("Approve", `proposals/${id}/approve`, body);
    // The sheet asks for whatever else turns out to be missing.
    async function approve() {
      const form = asking.get(proposal);
      if (form?.filledIn) await form.keep();
      await send({}).catch((error) => (error.details?.code === "missing_trait" ? change() : Promise.reject(error)));
    }
    return h(
      "li",
      { key: id },
      !asked && h("small", waits_for === "dice" ? `${by_name} is rolling real dice` : by_name),
      awaited.length > 0 && h("p", { "aria-live": "polite" }, yetToAnswer(table, proposal)),
      described(table, proposal),
      !asked && waits_for !== "dice" && !table.past && priceOf(table, proposal),
      missingTrait(table, proposal, approve),
      h(
        ".row.buttons",
        asked
          ? writeButton("Call it off", callOff, ".quiet")
          : button("Decline", () => decline(table, proposal), ".quiet"),
        h(".spacer"),
        needsDifficulty(table, commandOf(proposal))
          ? button("Give a difficulty", change, ".primary")
          : [
              button("Change", change),
              writeButton(GOING_ON[waits_for] ?? (asked ? "Go on" : "Approve"), approve, ".primary"),
            ],
      ),
    );
  };
  const { waiting, settled } = table.live.proposals;
  const forThem = waiting.every(({ waits_for }) => waits_for === "answers");
  const lapsed = unread(
    table.live,
    settled.filter(({ status }) => status === "lapsed"),
  );
  return (
    waiting.length + lapsed.length > 0 &&
    h(
      "section.card.waiting",
      { tabindex: -1 },
      waiting.length > 0 && [
        h("h2", forThem ? "Waiting for the players" : "Waiting for you"),
        h("ul", waiting.map(entry)),
      ],
      lapsed.length > 0 && lapses(table, lapsed),
    )
  );
}

/** For the storyteller, the latest first. @param {Table} table @param {Proposal[]} lapsed */
function lapses(table, lapsed) {
  const entry = (/** @type {Proposal} */ proposal) =>
    h("li", { key: proposal.id }, described(table, proposal), h("p.muted", prose(proposal.message ?? "")));
  return h(
    "section",
    { key: "lapsed", "aria-label": "Lapsed", "aria-live": "polite" },
    h(".row", h("h2.grow", HEADINGS.lapsed), gotIt(lapsed)),
    h("ul", lapsed.slice(-LAPSES_SHOWN).reverse().map(entry)),
  );
}

/** A decline, a lapse or a change stays on the phone until she has read it. @param {Table} table @param {Proposal} proposal */
function verdict(table, proposal) {
  const { id, status, message, played_as } = proposal;
  const changes = played_as ? changesTo(table.nameOf, commandOf(proposal), /** @type {Command} */ (played_as)) : [];
  const heading = played_as ? "The storyteller changed this" : HEADINGS[status];
  if (!heading) return null;
  return h(
    "section.card.waiting.verdict",
    { key: id },
    h(".row", h("h2.grow", heading), gotIt([proposal])),
    described(table, proposal),
    message && h("p", status === "lapsed" ? prose(message) : message),
    played_as && !changes.length && h("p", "Your part is as you sent it."),
    changes.map((change) => h("p", change)),
  );
}

/** @param {Table} table */
export function ownProposals(table) {
  const own = (/** @type {Proposal} */ { waits_for }) => waits_for !== "answers";
  const [waiting, settled] = [table.live.proposals.waiting.filter(own), table.live.proposals.settled.filter(own)];
  const entry = (/** @type {Proposal} */ proposal) => {
    const withdraw = () => table.send("Withdraw", `proposals/${proposal.id}`, undefined, { method: "DELETE" });
    const owed = Boolean(proposal.rolls?.length);
    const next = owed
      ? button("Enter the dice", () => answer(table, proposal, "Your dice"), ".primary")
      : proposal.can_withdraw && writeButton("Withdraw", withdraw, ".small");
    return h(
      "section.card.waiting",
      { key: proposal.id },
      h(".row", h("h2.grow", owed ? "Waiting for your dice" : "Waiting for the storyteller"), next),
      described(table, proposal),
      proposal.reason && h("p", proposal.reason),
    );
  };
  return [
    waiting.map(entry),
    unread(table.live, settled)
      .map((each) => verdict(table, each))
      .reverse(),
  ];
}
