// Search everything that has happened in a campaign.
import { get } from "../api.js";
import { attempt, button, fill, h, words } from "../dom.js";
import { labelled } from "../parts/fields.js";
import { logEntry } from "../parts/log.js";

function select(label, all, options, set) {
  const choices = [["", all], ...options].map(([value, text]) => h("option", { value }, text));
  return labelled(label, h("select", { onchange: ({ target }) => set(target.value) }, choices));
}

// The controls for an encounter and a span of dates, which are the viewer's own days, not UTC's.
export function spanFilters(encounters, query, changed) {
  const set = (name) => (value) => {
    query[name] = value;
    attempt(changed);
  };
  const day = (label, name, time) => {
    const onchange = ({ target }) => set(name)(target.value && new Date(`${target.value}T${time}`).toISOString());
    return labelled(label, h("input", { type: "date", max: "9999-12-30", onchange }));
  };
  const played = encounters.filter((e) => !e.fork_of).map((e) => [e.id, e.name]);
  return { set, controls: [select("Encounter", "All", played, set("encounter")), day("From", "since", "00:00:00.000"), day("To", "until", "23:59:59.999")] };
}

export async function historyTab({ rulesets }, { campaign, path, encounters }) {
  const query = {};
  const [list, more] = [h("ol.log"), h(".row")];
  let asked = 0;
  async function load(before) {
    const mine = ++asked;
    const page = await get(`${path}/events`, { ...query, before: before ?? Number.MAX_SAFE_INTEGER, limit: 50 });
    if (mine !== asked) return;
    if (!before) fill(list, !page.events.length && h("li.muted", "Nothing matches."));
    list.append(...page.events.map((event) => logEntry(event, { dated: true })));
    fill(more, page.next && button("Earlier", () => load(page.next)));
  }
  const states = encounters.slice(0, 20).map(({ id }) => get(`/encounters/${id}`).then((state) => Object.values(state.characters), () => []));
  const [roster, ...casts] = await Promise.all([get(`${path}/roster`), ...states]);
  const characters = [...new Map([...roster.characters, ...casts.flat()].map((c) => [c.id, c.name]))];
  const { set, controls } = spanFilters(encounters, query, () => load());
  const types = rulesets[campaign.ruleset].events.map((type) => [type, words(type)]);
  await load();
  return [
    h(".card.fields.filters", select("Character", "Anyone", characters, set("actor")), select("Type", "Any", types, set("type")), controls),
    h(".card.stack", list, more),
  ];
}
