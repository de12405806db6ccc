// Players' actions that wait for approval, on both sides of the screen.
import { busy, write } from "../api.js";
import { button, dialog, h, words } from "../dom.js";
import { send } from "./actions.js";
import { actorsOf, compose } from "./compose.js";
import { labelled } from "./fields.js";
import { nameIn, splitKey } from "./log.js";

function describe({ state, forms, game }, command) {
  const nameOf = (id) => nameIn(state, id);
  const spell = ([name, value]) => {
    if (typeof value === "boolean") return `${words(name)}: ${value ? "yes" : "no"}`;
    if (value?.constructor === Object) return `${words(name)}: ${Object.entries(value).map(([id, what]) => `${nameOf(id)} (${nameOf(what)})`).join(", ")}`;
    return `${words(name)}: ${name === "target" ? nameOf(value) : [value].flat().join(" ")}`;
  };
  const { type, actor, actors, rolls = {}, ...rest } = command;
  const inputs = Object.entries(rolls).map(([key, given]) => `${words(splitKey(key)[1])} roll, ${Object.entries(given).map(spell).join(", ").toLowerCase()}`);
  const who = actorsOf(command).map(nameOf).join(", ");
  const details = [...Object.entries(rest).map(spell), ...inputs, game.ruling(command, state)].filter(Boolean);
  return h("span.grow", h("b", `${who ? `${who}: ` : ""}${forms.commands[type].label}`), h("small", details.join(" · ")));
}

export function approvalQueue(table) {
  const entry = ({ id, command, by_name }) => {
    const approve = (body) => send(table, `proposals/${id}/approve`, body);
    const change = () => compose(table, command, { title: `Change ${by_name}'s action`, verb: "Approve", submit: (changed) => approve({ command: changed }) });
    const decline = () => {
      const why = h("input", { maxlength: 200 });
      const submit = () => send(table, `proposals/${id}/decline`, { message: why.value.trim() || null });
      dialog({ title: `Decline ${by_name}'s action`, body: labelled("Why, if you want to say", why), verb: "Decline", submit });
    };
    const buttons = [button("Decline", decline, ".quiet"), button("Change", change), button("Approve", () => busy() || approve({}), ".primary.action")];
    return h("li.row", h("span.tag", by_name), describe(table, command), h(".row", buttons));
  };
  const { waiting } = table.live.proposals;
  return waiting.length > 0 && h("section.card.waiting", h("h2", "Waiting for you"), h("ul.stack", waiting.map(entry)));
}

export function ownProposals(table) {
  const { live } = table;
  const { waiting, settled } = live.proposals;
  const withdraw = (id) => () => write("DELETE", `${live.path}/proposals/${id}`).finally(() => live.refresh());
  const last = settled.at(-1);
  if (waiting.length) {
    const entries = waiting.map(({ id, command }) => h("li.row", describe(table, command), button("Withdraw", withdraw(id))));
    return h("section.card.waiting", h("h2", "Waiting for the storyteller"), h("ul.stack", entries));
  }
  if (last?.status !== "declined" || live.events.some((event) => event.by === last.by && event.at > last.at)) return null;
  return h("section.card.waiting", h("h2", "Declined"), describe(table, last.command), last.message && h("p", last.message));
}
