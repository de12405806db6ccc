// The one link for the whole group, and who has come in through it.

import { copy } from "../core/clipboard.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/draw.js";
import { asProblem, get, Problem } from "../core/server.js";
import { listed, when } from "../core/wording.js";
import { write } from "../core/writes.js";
import { button, writeButton } from "../parts/controls.js";
import { linkFields } from "./invitations.js";
import { openSheet } from "./sheet.js";

const LOOK_EVERY = 2000;
const CAUTION = "Paste it into your group's chat. Whoever has it can take any seat that has not come in yet.";

/** The server keeps no link, so this page keeps those that it made, by campaign.
 * @type {Map<string, Schemas["GroupInvitation"]>} */
const made = new Map();

class InvitationSheet {
  #copied = false;

  /** @param {string} path The campaign's. @param {Schemas["InvitationView"]} view @param {() => unknown} changed */
  constructor(path, view, changed) {
    this.path = `${path}/invitation`;
    this.view = view;
    this.changed = changed;
  }

  async look() {
    const view = await get(this.path).catch(asProblem);
    if (view instanceof Problem || JSON.stringify(view) === JSON.stringify(this.view)) return;
    this.view = view;
    redraw();
    await this.changed();
  }

  async make() {
    const invitation = await write({ label: "Invitation", method: "POST", path: this.path });
    made.set(this.path, invitation);
    this.#copied = false;
    await this.look();
    this.view.expires = invitation.expires;
  }

  async #end() {
    await write({ label: "End the invitation", method: "DELETE", path: this.path });
    await this.look();
  }

  /** @param {Schemas["GroupInvitation"]} invitation */
  #link(invitation) {
    const toChat = () => {
      copy(invitation.link);
      this.#copied = true;
    };
    return [
      linkFields(invitation, CAUTION),
      h(
        ".row",
        button("Copy the link", toChat, ".primary"),
        h("span.muted", { role: "status" }, this.#copied && "Copied."),
      ),
    ];
  }

  #arrivals() {
    const { seats, characters, expires } = this.view;
    const names = (/** @type {Schemas["Named"][]} */ heroes) => listed(heroes.map(({ name }) => name));
    const row = (/** @type {Schemas["OfferedSeat"]} */ { id, name, characters, taken }) =>
      h(
        "li.listed",
        { key: id },
        h("span.grow", h("b", name), h("small", names(characters))),
        expires && h("span.tag", { class: [taken && "turn"] }, taken ? "Has come in" : "Not yet"),
      );
    return h(
      ".stack",
      { key: "arrivals", "aria-live": "polite" },
      seats.length > 0 && h("ul.card.list", { "aria-label": "The players" }, seats.map(row)),
      characters.length > 0 && h("p.muted", `No one plays ${names(characters)} yet.`),
      !seats.length &&
        !characters.length &&
        h("p.reminder", "Add the party to the roster, or no one has a hero to choose."),
    );
  }

  draw() {
    const { expires } = this.view;
    const own = made.get(this.path);
    return [
      !expires && h("p", "No invitation is open. Those who have come in stay in."),
      own?.expires === expires
        ? this.#link(own)
        : expires && h("p", "Its link was shown only when it was made. Find it in your chat, or make a new one."),
      this.#arrivals(),
      expires &&
        h("p.muted", `It is open until ${when(expires)}. A new one ends it, and lets everyone come in once more.`),
      h(
        ".row",
        writeButton("New invitation", () => this.make()),
        expires && writeButton("End it now", () => this.#end(), ".quiet"),
      ),
    ];
  }
}

/** Makes an invitation if none is open, or if the open one is for an address that Footfall no longer has.
 * @param {string} path The campaign's. @param {() => unknown} [changed] */
export async function inviteGroup(path, changed = () => {}) {
  /** @type {[Schemas["InvitationView"], Campaign, Me]} */
  const [view, { invited_to }, { public_url }] = await Promise.all([
    get(`${path}/invitation`),
    get(path),
    get("/session"),
  ]);
  const invitation = new InvitationSheet(path, view, changed);
  if (!view.expires || (public_url && public_url !== invited_to)) await invitation.make();
  const sheet = openSheet({ title: "Invite the group", body: () => invitation.draw(), tall: true });
  const keepLooking = async () => {
    if (!sheet.element?.open) return;
    if (!document.hidden) await invitation.look();
    setTimeout(keepLooking, LOOK_EVERY);
  };
  setTimeout(keepLooking, LOOK_EVERY);
}
