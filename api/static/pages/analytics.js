// A campaign's reports, each as a chart with its figures beneath.
import { get, url } from "../api.js";
import { dataTable, fill, h, words } from "../dom.js";
import { theme } from "../parts/frame.js";
import { spanFilters } from "./history.js";

const tenths = (number) => (number === null ? null : Math.round(number * 10) / 10);

function reports({ stealth, cover_blown, alertness, tactics, payoffs, spotlight, luck }, encounters) {
  const nameOf = (id) => encounters.find((e) => e.id === id)?.name;
  const exact = stealth.every((row) => row.expected !== null);
  const stealthNote = exact ? "Attempts that succeeded, against the sum of their odds." : "What the dice scored, against their average.";
  return [
    ["stealth", "Hides and sneaks", stealthNote, ["Who", "Action", "Tries", "Won", "Expected"], stealth.map((r) => [r.name, r.action, r.attempts, r.successes, tenths(r.expected)])],
    ["cover_blown", "Who blows the party's cover", "First counts the encounters in which they slipped first.", ["Who", "How", "First", "Times"], cover_blown.map((r) => [r.name, r.how, r.first, r.times])],
    ["alertness", "Alertness over time", "One step for each change.", ["Encounter", "Cause", "Change", "To"], alertness.timeline.slice(-200).map((p) => [nameOf(p.encounter), p.cause, p.change, p.alertness])],
    ["alertness_causes", "Alertness by cause", "", ["Cause", "Change"], Object.entries(alertness.causes)],
    ["tactics", "Repeated tactics", "The Penalty is the Stealth that repeating cost.", ["Who", "Tactic", "Uses", "Penalty"], tactics.map((r) => [r.name, r.tactic, r.uses, r.penalty])],
    ["ambush_damage", "Ambush damage", "Withering is in Initiative, and decisive in health levels.", ["Who", "Kind", "Ambushes", "Damage"], payoffs.ambush_damage.map((r) => [r.name, r.kind, r.ambushes, r.damage])],
    ["purchases", "What ambushes bought", "", ["Purchase", "Times", "Points"], Object.entries(payoffs.purchases).map(([what, p]) => [what, p.bought, p.points])],
    ["holds_ended", "How holds ended", "", ["Ending", "Holds"], Object.entries(payoffs.holds_ended)],
    ["going_to_ground", "Going to ground", "", ["Outcome", "Times"], Object.entries(payoffs.going_to_ground)],
    ["spotlight", "The spotlight", "By seat.", ["Seat", "Actions", "Stunts"], spotlight.map((r) => [r.name, r.actions, r.stunts])],
    ["luck", "The luck of the dice", "Standard deviations from the average. Within 2 either way is ordinary.", ["Who", "Dice", "Rolls", "Scored", "Average"], luck.map((r) => [r.name, r.source, r.rolls, r.rolled, tenths(r.expected)])],
  ].filter((report) => report[4].length);
}

export async function analyticsTab({ signal }, { path, encounters }) {
  const query = {};
  const content = h(".stack");
  let asked = 0;
  async function load() {
    const mine = ++asked;
    const { analytics, charts } = await get(`${path}/analytics/charts`, { ...query, theme: theme() });
    if (mine !== asked) return;
    const tile = ([action, { attempts, successes }]) => attempts > 0 && h(".card.tile", h("small", words(action)), h("b", `${successes} of ${attempts}`), h("small", "succeeded"));
    const report = ([chart, title, note, columns, rows]) =>
      h(
        "section.card.report",
        h("h2", title),
        note && h("small", note),
        h("img", { src: `data:image/svg+xml,${encodeURIComponent(charts[chart])}`, alt: `A chart of: ${title}. Its figures follow.` }),
        h("details", h("summary", "Figures"), dataTable(columns, rows)),
      );
    const download = (file) => h("a.button", { href: url(`${path}/downloads/${file}`, query) }, file);
    const drawn = reports(analytics, encounters).map(report);
    fill(
      content,
      h(".tiles", Object.entries(analytics.actions).map(tile)),
      drawn.length ? h(".reports", drawn) : h("p.muted", "Nothing to count yet."),
      h(".row", h("span", "Download"), ["actions.csv", "rolls.csv", "actions.jsonl", "rolls.jsonl"].map(download)),
    );
  }
  addEventListener("themechange", load, { signal });
  await load();
  return [h(".card.fields.filters", spanFilters(encounters, query, load).controls), content];
}
