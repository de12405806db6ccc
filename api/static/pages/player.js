// A player's phone.
import { get } from "../api.js";
import { button, fill, h } from "../dom.js";
import { loadGame } from "../games/game.js";
import { actionButtons, start } from "../parts/actions.js";
import { board } from "../parts/board.js";
import { choice, labelled } from "../parts/fields.js";
import { connection, frame } from "../parts/frame.js";
import { Live } from "../parts/live.js";
import { logEntry } from "../parts/log.js";
import { ownProposals } from "../parts/proposals.js";

const LOOK_FOR_NEWS = 3000;

// A new encounter, or a change to this seat, starts the page again.
function followCampaign({ me, signal, reload }, path, encounters) {
  const fingerprint = (seat, list) => JSON.stringify([seat, list[0]]);
  async function look() {
    const now = await Promise.all([get("/session"), get(`${path}/encounters`)]).catch(() => null);
    if (now && !signal.aborted && fingerprint(now[0], now[1].encounters) !== fingerprint(me, encounters)) reload();
  }
  const timer = setInterval(() => document.hidden || look(), LOOK_FOR_NEWS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

export async function playerPage(app, wanted) {
  const { me, rulesets, signal, reload } = app;
  const path = `/campaigns/${me.campaign}`;
  const [campaign, { encounters }] = await Promise.all([get(path), get(`${path}/encounters`)]);
  followCampaign(app, path, encounters);
  const id = wanted ?? encounters[0]?.id;
  if (!id) return frame({ title: campaign.name }, h("main.narrow.stack", h("h1", `Welcome, ${me.name}`), h("p", "The first encounter will appear here when your storyteller opens it.")));

  const [status, headline, content] = [h("span"), h("h1.status", { "aria-live": "polite" }), h(".stack")];
  const forms = rulesets[campaign.ruleset];
  const game = await loadGame(campaign.ruleset, forms);
  const live = new Live(id, signal, { draw, gone: reload });
  live.lines = 8;
  let chosen;
  await live.load();

  function draw() {
    const { state } = live;
    const table = { me, forms, game, live, state };
    const mine = Object.values(state.characters).filter((c) => me.characters?.includes(c.id) && c.traits);
    const character = mine.find((c) => c.id === chosen) ?? mine.find((c) => state.acting.includes(c.id)) ?? mine[0];
    const choose = (other) => {
      chosen = other;
      draw();
    };
    const line = state.status === "ended" ? "The encounter has ended." : character ? game.status(character, state).filter(Boolean).join(" ") : "You are watching.";
    if (headline.textContent !== line) fill(headline, line);
    fill(status, connection(live));
    fill(
      content,
      mine.length > 1 && choice("Playing", mine.map((c) => [c.id, c.name]), character.id, choose),
      character && h("p.muted", h("b", `${character.name}, at ${character.place}`), h("small", game.figures(character).join(" · "))),
      ownProposals(table),
      state.status !== "ended" && h(".big-buttons", character && actionButtons(table, character), button("Note", () => start(table, { type: "note" }), ".action")),
      h("section.card.stack", h("h2", "Latest"), h("ol.log", { "aria-label": "Log" }, live.events.map((event) => logEntry(event)).reverse().slice(0, 5))),
      h("section.card.stack", game.track(state)),
      board(table),
    );
  }

  draw();
  const options = encounters.map((e) => h("option", { value: e.id, selected: e.id === id }, e.name));
  const onchange = ({ target }) => (location.hash = target.selectedIndex ? `/encounter/${target.value}` : "");
  const footer = h(
    "footer.stack",
    encounters.length > 1 && labelled("Encounter", h("select", { onchange }, options)),
    h(".row", ["history", "analytics"].map((tab) => h("a.button", { href: `#/campaign/${campaign.id}/${tab}` }, `Campaign ${tab}`))),
  );
  return frame({ title: live.now.name, trail: live.now.name, tools: status }, h("main.narrow.stack", headline, content, footer));
}
