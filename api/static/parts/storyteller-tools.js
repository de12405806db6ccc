// What the storyteller can do to a character, whoever has the turn.

import { h } from "../core/dom.js";
import { openThingsOn } from "../map/heist/laying-out.js";
import { notesButton } from "../roster/notes.js";
import { confirm, openMenu } from "../sheets/sheet.js";
import { start } from "./actions.js";
import { button, writeButton } from "./controls.js";

/** @param {Table} table @param {Character} character */
function override(table, { id, name, place, side }) {
  const commands = Object.entries(table.forms.commands).filter(([, form]) => form.sender === "character");
  const enemies = table.everyone.filter((other) => other.side !== side);
  const target = (enemies.find((enemy) => enemy.place === place) ?? enemies[0])?.id;
  openMenu(`${name}: override`, (item) => [
    h("p", "Give a reason, and this character can act out of turn, act again, or do what the rules would bar."),
    h(
      ".menu",
      commands.map(([type, { label, schema }]) => {
        const command = { type, actor: id, ...(schema.required?.includes("target") && { target }) };
        return item(label, () => start(table, command, { forced: true }));
      }),
    ),
  ]);
}

/** Someone who is down for another reason, such as his wounds, cannot just be brought round.
 * @param {Table} table @param {Character} character */
function knockOutButton(table, { id: actor, down, knocked_out }) {
  const label = down ? "Bring round" : "Knock out";
  const play = () => table.play({ type: "adjust", actor, set: { down: !down } }, label);
  return (knocked_out || !down) && writeButton(label, play, ".quiet", { key: `${actor} ${label}` });
}

/** The tools that stand beside the character's name. @param {Table} table @param {Character} character */
export const storytellerTools = (table, character) => [
  table.has("adjust") && [
    knockOutButton(table, character),
    button("Adjust", () => start(table, { type: "adjust", actor: character.id }), ".quiet"),
  ],
  notesButton(table, character),
];

/** The tools that are under More. @param {Table} table @param {Character} character @param {typeof button} item */
export function seldomTools(table, character, item) {
  const { id: actor, name } = character;
  const remove = () => table.play({ type: "remove_character", actor });
  const surrender = () => table.play({ type: "adjust", actor, set: { surrendered: true } }, "Surrender");
  return [
    h("h3", "The storyteller's"),
    "surrendered" in character && !character.down && item("Gives up the fight", surrender),
    table.has("set_conditions") && item("Conditions", () => start(table, { type: "set_conditions", actor })),
    table.has("set_thing") && item("Things", () => openThingsOn(table, character)),
    item("Override", () => override(table, character)),
    item("Remove", () => confirm(`Remove ${name}?`, "Undo brings them back.", "Remove", remove)),
  ];
}
