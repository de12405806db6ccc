// A campaign's reports, each as a chart with its figures beneath.
import { h } from "../core/dom.js";
import { attempt } from "../core/draw.js";
import { download, get } from "../core/server.js";
import { words } from "../core/words.js";
import { button, dataTable } from "../parts/controls.js";
import { Filters, leftOut } from "../parts/filters.js";
import { theme } from "../parts/frame.js";

const DOWNLOADS = ["actions.csv", "rolls.csv", "actions.jsonl", "rolls.jsonl"];

/** @param {number | null} number */
const tenths = (number) => (number === null ? null : Math.round(number * 10) / 10);

/** @typedef {[chart: string, title: string, note: string, columns: string[], rows: (string | number | null | undefined)[][]]} Figures */

/** @param {Schemas["Reports"]} analytics @param {Listing[]} encounters @returns {Figures[]} */
function reports({ stealth, cover_blown, alertness, tactics, payoffs, spotlight, luck }, encounters) {
  const nameOf = (/** @type {string} */ id) => encounters.find((e) => e.id === id)?.name;
  const exact = stealth.every((row) => row.expected !== null);
  const stealthNote = exact
    ? "Attempts that succeeded, against the sum of their odds."
    : "What the dice scored, against their average.";
  /** @type {Figures[]} */
  const all = [
    [
      "stealth",
      "Hides and sneaks",
      stealthNote,
      ["Who", "Action", "Tries", "Won", "Expected"],
      stealth.map((r) => [r.name, r.action, r.attempts, r.successes, tenths(r.expected)]),
    ],
    [
      "cover_blown",
      "Who blows the party's cover",
      "First counts the encounters in which they slipped first.",
      ["Who", "How", "First", "Times"],
      cover_blown.map((r) => [r.name, r.how, r.first, r.times]),
    ],
    [
      "alertness",
      "Alertness over time",
      "One step for each change.",
      ["Encounter", "Cause", "Change", "To"],
      alertness.timeline.slice(-200).map((p) => [nameOf(p.encounter), p.cause, p.change, p.alertness]),
    ],
    ["alertness_causes", "Alertness by cause", "", ["Cause", "Change"], Object.entries(alertness.causes)],
    [
      "tactics",
      "Repeated tactics",
      "The Penalty is the Stealth that repeating cost.",
      ["Who", "Tactic", "Uses", "Penalty"],
      tactics.map((r) => [r.name, r.tactic, r.uses, r.penalty]),
    ],
    [
      "ambush_damage",
      "Ambush damage",
      "Withering is in Initiative, and decisive in health levels.",
      ["Who", "Kind", "Ambushes", "Damage"],
      payoffs.ambush_damage.map((r) => [r.name, r.kind, r.ambushes, r.damage]),
    ],
    [
      "purchases",
      "What ambushes bought",
      "",
      ["Purchase", "Times", "Points"],
      Object.entries(payoffs.purchases).map(([what, p]) => [what, p.bought, p.points]),
    ],
    ["holds_ended", "How holds ended", "", ["Ending", "Holds"], Object.entries(payoffs.holds_ended)],
    ["going_to_ground", "Going to ground", "", ["Outcome", "Times"], Object.entries(payoffs.going_to_ground)],
    [
      "spotlight",
      "The spotlight",
      "By seat.",
      ["Seat", "Actions", "Stunts"],
      spotlight.map((r) => [r.name, r.actions, r.stunts]),
    ],
    [
      "luck",
      "The luck of the dice",
      "Standard deviations from the average. Within 2 either way is ordinary.",
      ["Who", "Dice", "Rolls", "Scored", "Average"],
      luck.map((r) => [r.name, r.source, r.rolls, r.rolled, tenths(r.expected)]),
    ],
  ];
  return all.filter((report) => report[4].length);
}

/** @param {App} app @param {CampaignContext} context @returns {Promise<View>} */
export async function analyticsTab({ signal }, { path, encounters }) {
  /** @type {Schemas["Charted"]} */
  let shown;
  let asked = 0;
  async function load() {
    const mine = ++asked;
    const answer = await get(`${path}/analytics/charts`, { ...filters.query, theme: theme() });
    if (mine === asked || !shown) shown = answer;
  }
  const filters = new Filters(encounters, load);
  addEventListener("themechange", () => attempt(load), { signal });
  await load();

  const report = (/** @type {Figures} */ [chart, title, note, columns, rows]) =>
    h(
      "section.card.report",
      { key: chart },
      h("h2", title),
      note && h("small", note),
      h("img", {
        src: `data:image/svg+xml,${encodeURIComponent(shown.charts[chart])}`,
        alt: `A chart of: ${title}. Its figures follow.`,
      }),
      h("details", h("summary", "Figures"), dataTable(title, columns, rows)),
    );
  return () => {
    const tiles = Object.entries(shown.analytics.actions).map(
      ([action, { attempts, successes }]) =>
        attempts > 0 &&
        h(".card.tile", h("small", words(action)), h("b", `${successes} of ${attempts}`), h("small", "succeeded")),
    );
    const drawn = reports(shown.analytics, encounters).map(report);
    return [
      filters.draw(),
      leftOut(shown.analytics),
      h(".tiles", tiles),
      drawn.length ? h(".reports", drawn) : h("p.muted", "Nothing to count yet."),
      h(
        ".row",
        h("span", "Download"),
        DOWNLOADS.map((file) => button(file, () => download(`${path}/downloads/${file}`, filters.query))),
      ),
    ];
  };
}
