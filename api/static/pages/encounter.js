// The storyteller's screen.
import { busy, call, get, url } from "../api.js";
import { attempt, button, dialog, fill, h } from "../dom.js";
import { loadGame } from "../games/game.js";
import { send, start } from "../parts/actions.js";
import { amend } from "../parts/amend.js";
import { board } from "../parts/board.js";
import { connection, frame } from "../parts/frame.js";
import { Live } from "../parts/live.js";
import { isAction, logEntry, splitKey } from "../parts/log.js";
import { approvalQueue } from "../parts/proposals.js";
import { Timeline } from "../parts/timeline.js";
import { rename } from "./campaign.js";
import { editSeat, partyOf } from "./seats.js";

const AT_ONCE = ["end_combat", "next_round", "next_phase"];
const IN_EVERY_GAME = ["add_character", "adjust", "remove_character", "set_conditions", "disclose", "set_approval", "end_encounter"];

function sceneButtons(table, campaignPath) {
  const { state, forms, game, live } = table;
  const own = game.sceneCommands?.(state) ?? Object.keys(forms.commands).filter((type) => forms.commands[type].sender === "storyteller" && !IN_EVERY_GAME.includes(type));
  const command = (type) => {
    // These go at once, unless there are dice to enter or a refusal to override.
    const atOnce = async () => {
      const preview = await call("POST", `${live.path}/preview`, { type }).catch(() => null);
      return start(table, { type }, { instant: preview?.rolls.length === 0 });
    };
    const empty = type === "add_character" && !Object.keys(state.characters).length;
    return button(forms.commands[type].label, AT_ONCE.includes(type) ? atOnce : () => start(table, { type }), empty ? ".action.primary" : ".action");
  };
  const invite = () => editSeat(campaignPath, partyOf(Object.values(state.characters)));
  return h(".row.scene-buttons", [...own, "add_character", "note"].map(command), button("Invite a player", invite));
}

function moreMenu(table, reload) {
  const { state, live } = table;
  const then = (action) => () => {
    menu.box.close();
    return action();
  };
  const play = (command) => then(() => send(table, "commands", command));
  const open = state.status !== "ended";
  const body = h(
    ".stack",
    open && button(state.approval ? "Stop approving players' actions" : "Approve players' actions first", play({ type: "set_approval", approval: !state.approval })),
    button("Rename", then(() => rename("Rename the encounter", state.name, live.path, reload))),
    h("a.button", { href: url(`${live.path}/export`) }, "Export"),
    open && button("End encounter", play({ type: "end_encounter" })),
  );
  const menu = dialog({ title: state.name, body });
}

function logTools(table) {
  return (event) => {
    if (event.undone || !isAction(event)) return null;
    const hidden = event.table_version !== null && event.type !== "rolls_disclosed" && event.rolls.some((roll) => table.state.characters[splitKey(roll.key)[0]]?.side !== "party");
    const disclose = () => start(table, { type: "disclose", event: event.version }, { instant: true });
    return [
      hidden && button("Show dice", disclose, ".quiet.small.action", { "aria-label": `Show the table the dice of #${event.version}` }),
      button("Amend", () => amend(table, event), ".quiet.small", { "aria-label": `Amend #${event.version}` }),
    ];
  };
}

export async function encounterPage({ me, rulesets, signal, reload }, id) {
  const campaignPath = `/campaigns/${id.split("-")[0]}`;
  const [tools, status, main, log] = [h(".row"), h("span"), h(".stack.grow"), h(".stack")];
  const live = new Live(id, signal, { draw: () => table && draw(), gone: reload });
  let table;
  let [chosen, lastActing] = [null, null];
  const [campaign, { characters: roster }] = await Promise.all([get(campaignPath), get(`${campaignPath}/roster`), live.load()]);
  const forms = rulesets[campaign.ruleset];
  const game = await loadGame(campaign.ruleset, forms);
  const timeline = new Timeline(live);

  const playing = () => !live.shownView && live.state.version === live.now.version;
  const step = (verb) => playing() && live.now[verb] && !busy() && send(table, verb, { event: live.now[verb] }, { "If-Match": `"${live.now.version}"` });
  function choose(characterId) {
    chosen = characterId;
    draw();
  }

  function draw() {
    const { state, now } = live;
    table = { me, forms, game, live, roster, state };
    // The screen follows the turn, so that the next action is one tap nearer.
    if (playing() && lastActing !== (lastActing = state.acting.join()) && state.acting.length && !state.acting.includes(chosen)) [chosen] = state.acting;
    const open = playing() && state.status !== "ended";
    const publish = () => call("PATCH", live.path, { draft: false }).then(() => live.refresh());
    fill(status, connection(live));
    fill(
      tools,
      h("h1.grow", now.name),
      button("↶ Undo", () => step("undo"), ".action", { disabled: !playing() || !now.undo, title: "Ctrl+Z", "aria-label": "Undo" }),
      button("↷ Redo", () => step("redo"), ".action", { disabled: !playing() || !now.redo, title: "Ctrl+Shift+Z", "aria-label": "Redo" }),
      !now.draft && button("Table's view", () => live.look({ view: live.view ? null : "table", at: null }), ".switch", { role: "switch", "aria-checked": Boolean(live.shownView) }),
      button("More", () => moreMenu(table, reload), "", { disabled: !playing() }),
    );
    fill(
      main,
      now.draft && h(".banner.row", h("span.grow", now.fork_of ? "A what-if. The table sees none of it, and it never counts in the analytics." : "A draft. The table sees none of it."), button("Publish", publish)),
      live.shownView && h("p.banner", "This is what the table sees."),
      state.version < now.version && h("p.banner", `This is how things stood just after #${state.version}.`),
      playing() && approvalQueue(table),
      h("section.card.stack", game.track(state), open && sceneButtons(table, campaignPath)),
      Object.keys(state.characters).length ? board(table, open ? { chosen, choose } : {}) : h("p.muted", "No one is here yet."),
      open && !state.characters[chosen] && Object.keys(state.characters).length > 0 && h("p.muted", "Choose a character to see what they can do."),
    );
    const earlier = () => {
      live.lines = Math.min(1000, live.lines + 100);
      return live.refresh();
    };
    const entries = live.events.map((event) => logEntry(event, { tools: playing() ? logTools(table) : null })).reverse();
    fill(log, h("ol.log", { "aria-label": "Log" }, entries), state.version > live.lines && live.lines < 1000 && button("Earlier", earlier));
    timeline.draw(table);
  }

  function onKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    attempt(() => step(key === "y" || event.shiftKey ? "redo" : "undo"));
  }
  addEventListener("keydown", onKey, { signal });

  draw();
  const trail = h("a", { href: `#/campaign/${campaign.id}` }, campaign.name);
  const aside = h("aside.card.stack", h("h2", "Log"), timeline.element, log);
  return frame({ title: live.now.name, trail, tools: status }, h("main.screen.stack", tools, h(".columns", main, aside)));
}
