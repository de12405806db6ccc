// Signs in, and shows the page that the address names.

import { addressPath } from "./core/address.js";
import { edition } from "./core/connection/edition.js";
import { asProblem, get, Problem, RETRY, request } from "./core/connection/server.js";
import { justWrote, resumeWrite } from "./core/connection/writes.js";
import { h } from "./core/dom.js";
import { attempt, mount, redraw } from "./core/draw.js";
import { campaignOf, homeOf, remembered, signOut, token } from "./core/identity.js";
import { forgetNotice, tell } from "./core/notices.js";
import { watchFingers } from "./core/tap-guards.js";
import { loadGames } from "./games/game.js";
import { campaignPage } from "./pages/campaign.js";
import { campaignsPage } from "./pages/campaigns.js";
import { encounterPage } from "./pages/encounter.js";
import { joinPage } from "./pages/join.js";
import { momentPage } from "./pages/moment.js";
import { playerPage } from "./pages/player.js";
import { sharedScreenPage } from "./pages/shared-screen.js";
import { enter, signInPage, WRONG_LINK } from "./pages/sign-in.js";
import { button } from "./parts/controls.js";
import { frame, message } from "./parts/frame.js";
import { toast } from "./parts/toast.js";
import { anySheet, closeSheets, drawSheets } from "./sheets/sheet.js";

/** @type {View} */
let page = () => null;
let leaving = new AbortController();
/** @type {Pick<App, "me" | "rulesets" | "games"> & { token: string } | undefined} */
let known;
/** A link's token, kept here until the server has said whose it is. @type {string | null} */
let offered = null;

const notFound = () =>
  frame(
    { title: "No such page" },
    message("No such page", h("p", "Check the address, or ", h("a", { href: "/" }, "start from the front page"), ".")),
  );

/** A link that the storyteller copied names her page, and a player's sign-in is for another. @param {string} campaign */
function goToOwnSeat(campaign) {
  const home = homeOf("player");
  const seated = remembered().some(({ me }) => me.role === "player" && me.campaign === campaign);
  if (!seated || location.pathname === home) return false;
  location.replace(home + location.hash);
  return true;
}

/** Who this tab is, and the games. A player may be far away, so her page opens as whoever the browser remembers. */
async function learnWho() {
  const own = token();
  const { me } = /** @type {{ me: Me }} */ (remembered().find((signIn) => signIn.token === own));
  const checking = get("/session").then((now) => Object.assign(me, now));
  checking.then(redraw, (error) => {
    if (asProblem(error).details.status === 401 && own === token()) fail(error, leaving.signal);
  });
  const forms = request("GET", "/rulesets", { query: { edition: edition() }, cache: "default" });
  const [rulesets] = await Promise.all([forms, me.characters === null && checking]);
  return { token: own, me, rulesets, games: await loadGames(rulesets) };
}

/** @param {AbortSignal} signal @returns {Promise<View>} */
async function choosePage(signal) {
  if (!["/", "/play", "/screen"].includes(location.pathname)) return notFound;
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  if (invitation !== null) return joinPage(invitation, route);
  if (location.hash.startsWith("#token=")) {
    offered = new URLSearchParams(location.hash.slice(1)).get("token");
    history.replaceState(null, "", location.pathname);
  }
  if (offered && !(await enter(offered))) return () => null;
  offered = null;
  const [kind, id, tab] = addressPath();
  if (!token() && kind === "encounter" && id && goToOwnSeat(campaignOf(id))) return () => null;
  // What the last person was told may be a secret from the next.
  if (known && known.token !== token()) forgetNotice();
  if (!token()) return signInPage(route);
  if (known?.token !== token()) {
    known = await learnWho();
    attempt(resumeWrite);
  }
  /** @type {App} */
  const app = { ...known, signal, reload: route, fail: (problem) => fail(problem, signal) };
  if (kind === "encounter" && id && app.me.characters !== null) return momentPage(app, id);
  if (app.me.role === "screen") return sharedScreenPage(app);
  if (kind === "campaign" && id) return campaignPage(app, id, tab);
  if (app.me.role === "player") return playerPage(app);
  if (kind === "encounter" && id) return encounterPage(app, id, tab);
  if (kind) return notFound;
  return app.me.campaign ? campaignPage(app, app.me.campaign) : campaignsPage(app);
}

/** @param {Problem} problem @param {AbortSignal} signal @returns {View} */
function troublePage(problem, signal) {
  closeSheets();
  if (problem.details.status === 401) {
    const wrongLink = offered !== null;
    if (!wrongLink) signOut();
    offered = null;
    return signInPage(route, wrongLink ? WRONG_LINK : "Your link no longer works: it has been renewed or removed.");
  }
  if (problem.unanswered) setTimeout(() => signal.aborted || route(), RETRY);
  const ways = () => h(".row", button("Try again", route), h("a", { href: "#" }, "Start over"));
  return () =>
    frame({}, message(problem.unanswered ? "No connection" : "That cannot be shown", h("p", problem.message), ways()));
}

/** After a restore, nothing that the page holds can be trusted. @param {Problem} problem @param {AbortSignal} signal */
function fail(problem, signal) {
  if (problem.details.code !== "store_swapped") return show(troublePage(problem, signal), signal);
  closeSheets();
  tell("The server's log has changed, as it does after a restore, so this page has started afresh.");
  route();
}

/** @param {View} view @param {AbortSignal} signal */
function show(view, signal) {
  if (signal.aborted) return;
  page = view;
  redraw();
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  show(await choosePage(signal).catch((error) => troublePage(asProblem(error), signal)), signal);
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof Problem) return tell(error.message, "problem", error);
  tell("Something went wrong on this page. Reloading it loses nothing.", "problem");
  reportError(error);
}

function start() {
  addEventListener("hashchange", async () => {
    closeSheets();
    await route();
    if (!history.state) scrollTo(0, 0); // A page that left a note for Back finds its own place.
  });
  // Signing out in one tab signs out every tab of that person.
  addEventListener("storage", ({ key }) => key === "sign-ins" && known && !token() && route());
  watchFingers();
  mount(
    document.body,
    () => h(".app", { class: [justWrote() && "just-wrote"] }, page(), toast(anySheet()), drawSheets()),
    report,
  );
  attempt(route);
}

start();
