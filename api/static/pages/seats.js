// Players' seats, with a link and a QR code for each.
import { call, get } from "../api.js";
import { button, confirm, dialog, h } from "../dom.js";
import { labelled, nameField, several } from "../parts/fields.js";

function showInvitation({ name, link, qr }) {
  const local = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(link).hostname);
  const body = [
    qr && h("img.qr", { src: qr, alt: "A QR code of the link" }),
    labelled("Link", h("input", { readonly: true, value: link, onfocus: ({ target }) => target.select() }), "It is shown only now. Whoever has it can play this seat."),
    local && h("p.reminder", "This link works only on this computer. For phones, start Footfall with --lan."),
  ];
  dialog({ title: `Link for ${name}`, body });
}

// `party` maps the ids that a seat can play to their names.
export function editSeat(path, party, seat, then) {
  const values = { name: seat?.name, characters: seat?.characters ?? [] };
  const options = [...new Set([...party.keys(), ...values.characters])].map((id) => [id, party.get(id) ?? id]);
  const plays = options.length ? several("Plays", options, values.characters, (ids) => (values.characters = ids)) : h("p.muted", "Add the party to the roster or an encounter, and you can say who plays whom.");
  async function submit() {
    const answer = await call(seat ? "PATCH" : "POST", `${path}/seats${seat ? `/${seat.id}` : ""}`, values);
    await then?.();
    if (!seat) showInvitation(answer);
  }
  dialog({ title: seat ? `${seat.name}'s seat` : "Invite a player", body: [nameField(values, "Player's name"), plays], verb: seat ? "Save" : "Make the link", submit });
}

export const partyOf = (characters) => new Map(characters.filter((c) => c.side === "party").map((c) => [c.id, c.name]));

export async function seatsTab({ reload, me }, { campaign, path, encounters }) {
  const [{ seats }, { characters }, latest] = await Promise.all([get(`${path}/seats`), get(`${path}/roster`), encounters[0] && get(`/encounters/${encounters[0].id}`)]);
  const party = partyOf([...characters, ...Object.values(latest?.characters ?? {})]);
  const renew = (name, route) => () =>
    confirm(`A new link for ${name}?`, "The old one stops working.", "Make a new link", async () => showInvitation({ ...(await call("POST", route)), name }));
  const remove = (seat) => () => confirm(`Remove ${seat.name}'s seat?`, "Their link stops working at once.", "Remove", () => call("DELETE", `${path}/seats/${seat.id}`).then(reload));
  const row = (seat) =>
    h(
      "li.listed",
      h("span.grow", h("b", seat.name), h("small", seat.characters.map((id) => party.get(id) ?? id).join(", ") || "No characters")),
      h(
        ".row",
        button("Edit", () => editSeat(path, party, seat, reload)),
        button("New link", renew(seat.name, `${path}/seats/${seat.id}/token`)),
        button("Remove", remove(seat), ".quiet"),
      ),
    );
  return [
    h(".row", button("Invite a player", () => editSeat(path, party, null, reload), ".primary"), me.role === "owner" && button("Storyteller's link", renew(`the storyteller of ${campaign.name}`, `${path}/token`))),
    seats.length ? h("ul.card.list", seats.map(row)) : h("p.muted", "Each player gets a link and a QR code, and plays from their own phone."),
  ];
}
