// Buttons that play commands.
import { busy, write } from "../api.js";
import { button, dialog, h } from "../dom.js";
import { compose, isInstant } from "./compose.js";

export async function send({ live }, path, body, headers) {
  try {
    return await write("POST", `${live.path}/${path}`, body, headers);
  } finally {
    await live.refresh();
  }
}

export function start(table, command, { instant = isInstant(table, command), forced } = {}) {
  const submit = (finished) => send(table, "commands", finished);
  if (!instant || forced) return compose(table, command, { submit, forced });
  return busy() || submit(command);
}

export function actionButtons(table, character) {
  const { forms, game, state } = table;
  const offers = character.actions.flatMap((type) => game.offers(type, character, state) ?? [{ label: forms.commands[type].label, command: { type } }]);
  return [...offers, ...game.moreOffers(character, state)].map(({ label, command, instant }) => {
    const kind = game.leading.includes(command.type) ? ".primary" : "";
    return button(label, () => start(table, { actor: character.id, ...command }, { instant }), `.action${kind}`);
  });
}

export function storytellerButtons(table, character) {
  const actor = character.id;
  const anything = () => {
    const commands = Object.entries(table.forms.commands).filter(([, form]) => form.sender === "character");
    const choose = (type) => () => {
      sheet.box.close();
      start(table, { type, actor }, { forced: true });
    };
    const body = [h("p", "Give a reason, and this character can act out of turn, act again, or do what the rules would bar."), h(".row", commands.map(([type, form]) => button(form.label, choose(type))))];
    const sheet = dialog({ title: `${character.name}: override`, body });
  };
  return [
    button("Adjust", () => start(table, { type: "adjust", actor }), ".quiet.small"),
    button("Conditions", () => start(table, { type: "set_conditions", actor }), ".quiet.small"),
    button("Override", anything, ".quiet.small"),
    button("Remove", () => start(table, { type: "remove_character", actor }), ".quiet.small.action"),
  ];
}
