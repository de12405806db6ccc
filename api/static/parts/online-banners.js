// What a storyteller must be told of her far players: that their links lead nowhere, or that Discord gets nothing.

import { h } from "../core/dom.js";
import { inviteGroup } from "../sheets/group-invitation.js";
import { writeButton } from "./controls.js";

/** Whether the address has changed since the group was last invited, or else since this page was opened.
 * @param {App} app @param {Campaign | undefined} campaign @param {Me} me As the server now gives it. */
function hasMoved(app, campaign, { public_url }) {
  const earlier = campaign?.invited_to ?? app.me.public_url;
  return Boolean(public_url && earlier && earlier !== public_url);
}

/** @param {App} app @param {Campaign} campaign @param {Me} me @param {() => unknown} [changed] */
export function addressBanner(app, campaign, me, changed) {
  const invite = () => inviteGroup(`/campaigns/${campaign.id}`, changed);
  return (
    hasMoved(app, campaign, me) &&
    h(
      ".banner.row",
      { key: "address", role: "status" },
      h("span.grow", "Footfall has a new address, so your players need a new link."),
      writeButton("Invite them again", invite, ".primary"),
    )
  );
}

/** @param {Campaign} campaign */
export const discordBanner = ({ id, discord_problem }) =>
  discord_problem &&
  h(
    ".banner.row",
    { key: "discord", role: "status" },
    h("span.grow", discord_problem),
    h("a.button", { href: `#/campaign/${id}/discord` }, "Discord"),
  );
