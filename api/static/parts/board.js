// The places, who is in them, and who sees whom.
import { button, h, signed, words } from "../dom.js";
import { actionButtons, start, storytellerButtons } from "./actions.js";

const conditionTags = (conditions = []) => conditions.map((c) => h("span.tag", `${c.label}: ${words(c.purpose)} ${signed(c.amount)}`));

function sightGrid({ game }, here) {
  const rows = here.filter((c) => c.side === "party" || c.hiding);
  const columns = here.filter((c) => rows.some((row) => row.side !== c.side) && game.observes(c));
  if (!rows.some((c) => c.hiding) || !columns.length) return null;
  const cell = (row, column) => {
    if (row.side === column.side) return h("td");
    const unseen = game.hiddenFrom(row, column) || (row.secret && !column.secret);
    return unseen ? h("td.unseen", "○ hidden") : h("td.seen", "● seen");
  };
  const head = h("tr", h("th", { scope: "col" }, "Seen by →"), columns.map((c) => h("th", { scope: "col" }, c.name)));
  const body = rows.map((row) => h("tr", h("th", { scope: "row" }, row.name), columns.map((column) => cell(row, column))));
  return h(".scroll", { tabindex: 0 }, h("table.sight", { "aria-label": "Who sees whom" }, h("thead", head), h("tbody", body)));
}

function card(table, character, { chosen, choose }) {
  const { state, game } = table;
  const tags = [
    state.acting.includes(character.id) && h("span.tag.turn", "▶ To act"),
    character.secret ? h("span.tag.secret", "Secret") : character.met === false && h("span.tag.secret", "Unmet"),
    character.hiding && h("span.tag.hiding", character.stealth === undefined ? "Hiding" : `Stealth ${character.stealth}`),
    game.tags(character, state).filter(Boolean).map((tag) => h("span.tag", tag)),
    conditionTags(character.conditions),
  ];
  const face = [h("span.name", character.name, h("small", character.side)), h("span.tags", tags)];
  const kind = { class: [character.side === "party" && "party", character.hiding && "hiding"] };
  if (!choose) return h(".character", kind, face);
  const attributes = { type: "button", "aria-pressed": chosen === character.id, "aria-label": character.name, "data-key": `character ${character.id}` };
  return h("button.character", { ...kind, ...attributes, onclick: () => choose(character.id) }, face);
}

function actionTray(table, character) {
  const buttons = actionButtons(table, character);
  return h(
    ".tray",
    { role: "group", "aria-label": `${character.name}'s actions` },
    h(".row", h("b", character.name), h("small.grow", table.game.figures(character).join(" · "))),
    h(".row", buttons.length ? buttons : h("p.muted", "Nothing to do just now."), h(".row.tools", storytellerButtons(table, character))),
  );
}

// With `choose`, the storyteller can pick a character and act.
export function board(table, { chosen, choose } = {}) {
  const { state } = table;
  const everyone = Object.values(state.characters);
  const inUse = (place) => everyone.some((c) => c.place === place) || Object.hasOwn(state.conditions, place);
  // Where sides meet comes first and gets the full width, so that the rest fit in one glance.
  const contested = (place) => new Set(everyone.filter((c) => c.place === place).map((c) => c.side)).size > 1;
  const places = state.places.filter(inUse).sort((a, b) => contested(b) - contested(a));
  const section = (place) => {
    const here = everyone.filter((c) => c.place === place);
    const picked = choose && here.find((c) => c.id === chosen);
    const edit = choose && button("Conditions", () => start(table, { type: "set_conditions", place }), ".quiet", { "aria-label": `Conditions at ${place}` });
    return h(
      "section.card.place",
      { "aria-label": place, class: [contested(place) && "contested"] },
      h(".row", h("h2", place), h("span.tags.grow", conditionTags(Object.hasOwn(state.conditions, place) ? state.conditions[place] : [])), edit),
      here.length > 0 && h(".characters", here.map((c) => card(table, c, { chosen, choose }))),
      picked && actionTray(table, picked),
      sightGrid(table, here),
    );
  };
  return h(".places", places.map(section));
}
