// The Discord channel that a campaign posts to.

import { get } from "../core/connection/server.js";
import { write } from "../core/connection/writes.js";
import { h } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { named } from "../sheets/controls/fields.js";
import { labelled, setter, textBox } from "../sheets/controls/inputs.js";
import { confirm, openSheet } from "../sheets/sheet.js";

const WHAT_IT_GETS =
  "the table's log of the encounter on the phones: the party's dice, whose turn it is and what was undone, and no secrets.";

/** @param {string} path @param {() => unknown} then */
function pasteWebhook(path, then) {
  /** @type {Values} */
  const body = {};
  // It is hidden like a password, as the storyteller may be sharing her screen.
  const box = { type: "password", required: true, autocomplete: "off" };
  openSheet({
    title: "Post to Discord",
    body: () => [
      h(
        "p",
        "In Discord, open the channel's settings, then Integrations and Webhooks. Make a webhook, and copy its URL.",
      ),
      named(
        "url",
        labelled(
          "Webhook URL",
          textBox(body.url, setter(body, "url"), box),
          "Whoever has it can post there, so it is never shown again.",
        ),
      ),
    ],
    verb: "Connect",
    submit: () => write({ label: "Connect Discord", method: "PUT", path, body }).then(then),
  });
}

/** @param {App} app @param {CampaignContext} context @returns {Promise<View>} */
export async function discordTab({ reload }, context) {
  const path = `${context.path}/discord`;
  /** @type {Schemas["DiscordView"]} */
  const { connected, name, problem } = await get(path);
  const disconnect = () =>
    confirm("Disconnect Discord?", "Posting stops, and Footfall forgets the webhook.", "Disconnect", () =>
      write({ label: "Disconnect Discord", method: "DELETE", path }).then(reload),
    );
  return () =>
    h(
      "section.card.stack",
      h("h2", connected ? `Posting as ${name}` : "Not posting to Discord"),
      problem && h("p.warning", { role: "status" }, problem),
      h("p", connected ? "The channel gets " : "A channel can get ", WHAT_IT_GETS),
      connected && h("p.muted", "To post a recap, open an encounter and tap Recap."),
      h(
        ".row",
        button(
          name ? "Paste another webhook" : "Paste a webhook",
          () => pasteWebhook(path, reload),
          connected ? "" : ".primary",
        ),
        name && button("Disconnect", disconnect, ".quiet"),
      ),
    );
}
