// Signs in, and shows the page that the address names.
import { asPlayer, call, get } from "./api.js";
import { button, fill, h } from "./dom.js";
import { campaignPage } from "./pages/campaign.js";
import { campaignsPage } from "./pages/campaigns.js";
import { encounterPage } from "./pages/encounter.js";
import { playerPage } from "./pages/player.js";
import { labelled } from "./parts/fields.js";
import { frame } from "./parts/frame.js";

const page = document.getElementById("page");
let leaving = new AbortController();

async function signIn(token) {
  const me = await call("POST", "/session", undefined, { headers: { Authorization: `Bearer ${token}` } });
  if ((me.role === "player") !== asPlayer) location.replace(me.role === "player" ? "/play" : "/");
}

async function choosePage(signal) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    history.replaceState(null, "", location.pathname);
    await signIn(token);
  }
  const [me, rulesets] = await Promise.all([get("/session"), get("/rulesets")]);
  if (me.role === "player" && !asPlayer) location.replace("/play");
  const [, kind, id, tab] = location.hash.split("/");
  const app = { me, rulesets, signal, reload: route };
  if (kind === "campaign") return campaignPage(app, id, tab);
  if (asPlayer) return playerPage(app, id);
  if (kind === "encounter") return encounterPage(app, id);
  return me.campaign ? campaignPage(app, me.campaign) : campaignsPage(app);
}

function signInPage() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `token=${encodeURIComponent(input.value.trim().split("#token=").pop())}`;
  };
  const advice = asPlayer
    ? "This link does not work, or no longer does. Ask your storyteller for a new one."
    : "Open the link that Footfall printed when it started, or paste your token here.";
  const form = h("form.card.stack", { onsubmit }, h("h1", "Sign in"), h("p", advice), labelled("Token or link", input), h("button.primary", "Sign in"));
  return frame({}, h("main.narrow", form));
}

function troublePage(error, signal) {
  if (error.status === 503) setTimeout(() => signal.aborted || route(), 2000);
  return frame({}, h("main.narrow", h(".card.stack", h("p", error.message), h(".row", button("Try again", route), h("a", { href: "#" }, "Start over")))));
}

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const content = await choosePage(signal).catch((error) => (error.status === 401 ? signInPage() : troublePage(error, signal)));
  if (!signal.aborted) fill(page, content);
}

addEventListener("hashchange", () => {
  for (const open of document.querySelectorAll("dialog")) open.close();
  route().then(() => scrollTo(0, 0));
});
route();
