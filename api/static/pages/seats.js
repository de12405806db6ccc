// Who has a link: the players' seats, shared screens and the storyteller.

import { get } from "../core/connection/server.js";
import { write } from "../core/connection/writes.js";
import { h } from "../core/dom.js";
import { possessive } from "../core/wording.js";
import { button, writeButton } from "../parts/controls.js";
import { cameIn, inviteGroup } from "../sheets/group-invitation.js";
import { editSeat, shareScreen, showInvitation } from "../sheets/invitations.js";
import { confirm } from "../sheets/sheet.js";

/** @param {App} app @param {CampaignContext} context @returns {Promise<View>} */
export async function seatsTab({ reload, me }, { campaign, path }) {
  /** @type {[Schemas["SeatList"], Schemas["PartyList"], Schemas["ScreenList"], Schemas["InvitationView"]]} */
  const [{ seats }, { characters }, { screens }, invitation] = await Promise.all([
    get(`${path}/seats`),
    get(`${path}/party`),
    get(`${path}/screens`),
    get(`${path}/invitation`),
  ]);
  const nameOf = (/** @type {string} */ id) =>
    characters.find((member) => member.id === id)?.name ?? "someone no longer in the party";

  const invite = () => inviteGroup(path, reload);
  const alsoEnds = (/** @type {string} */ route) =>
    invitation.expires && route.includes("/seats/")
      ? " So does the group's invitation. A new one lets in whoever gets it."
      : "";

  const renew = (/** @type {string} */ name, /** @type {string} */ route) =>
    confirm(`A new link for ${name}?`, `The old one stops working.${alsoEnds(route)}`, "Make a new link", async () => {
      const renewed = await write({ label: "New link", method: "POST", path: route });
      await reload();
      showInvitation(name, renewed);
    });
  const removeButton = (/** @type {string} */ name, /** @type {string} */ route) => {
    const remove = () => write({ label: `Remove ${name}`, method: "DELETE", path: route }).then(reload);
    return button(
      "Remove",
      () => confirm(`Remove ${name}?`, `The link stops working at once.${alsoEnds(route)}`, "Remove", remove),
      ".quiet",
      { "aria-label": `Remove ${name}` },
    );
  };
  const seatRow = (/** @type {Schemas["SeatView"]} */ seat) =>
    h(
      "li.listed",
      { key: seat.id },
      h(
        "span.grow",
        h("b", seat.name),
        h("small", seat.characters.map(nameOf).join(", ") || "No characters"),
        cameIn(campaign.arrivals, seat.id),
      ),
      h(
        ".row",
        button("Edit", () => editSeat(path, seat, reload), "", { "aria-label": `Edit ${possessive(seat.name)} seat` }),
        button("New link", () => renew(seat.name, `${path}/seats/${seat.id}/token`), "", {
          "aria-label": `New link for ${seat.name}`,
        }),
        removeButton(`${possessive(seat.name)} seat`, `${path}/seats/${seat.id}`),
      ),
    );
  const screenRow = (/** @type {Schemas["Named"]} */ { id, name }) =>
    h(
      "li.listed",
      { key: id },
      h("span.grow", h("b", name), h("small", "Shows the table's view")),
      removeButton(name, `${path}/screens/${id}`),
    );

  return () => [
    h(
      ".row",
      writeButton("Invite the group", invite, ".primary"),
      button("Invite a player", () => editSeat(path, undefined, reload)),
      writeButton("Add a shared screen", () => shareScreen(path, reload)),
      me.role === "owner" &&
        button("Storyteller's link", () => renew(`the storyteller of ${campaign.name}`, `${path}/token`)),
    ),
    seats.length + screens.length
      ? h("ul.card.list", seats.map(seatRow), screens.map(screenRow))
      : h("p.muted", "Send the whole group one link, or give each player their own."),
  ];
}
