"""Each finding is true of what was played, however the dice were given, and agrees with the rest of the page."""

import re
from collections import Counter
from random import Random
from typing import NamedTuple

import pytest

from domain.audience import Audience
from domain.encounter.secrecy.telling import telling
from projections.analytics.charts import charts_of
from projections.analytics.counting import facts_of
from projections.analytics.findings import findings_of
from projections.analytics.labels import Labels
from projections.analytics.place_reports import map_reports
from projections.analytics.reports import Standing, analyse
from projections.analytics.tiles import tiles_of
from tests.support.casts import TRAITS
from tests.support.random_players.random_play import played, standing
from tests.support.table import Table

EASES = ("fewer eyes", "takes less hiding", "bad bet")
HARDENS = ("hardly being tested", "no rest")


class Page(NamedTuple):
    report: dict
    findings: dict
    advice: dict
    tiles: dict
    charts: dict


def told_of(table, audience):
    records = [table.records[version - 1] for version in (1, *standing(table))]
    return [(record.event, told) for record in records if (told := telling(record, audience=audience))]


def page(table, audience=Audience.STORYTELLER, after=0):
    told = told_of(table, audience)[after:]
    report = analyse([Standing("e", t.version, e.id, e.at, facts_of(e, t, audience=audience)) for e, t in told], {})
    maps = map_reports(report["places"], {"e": table.encounter.scene_for(audience)}) if report["places"] else []
    labels = Labels(report, {"e": "The manor"})
    findings = findings_of(report, maps, labels, audience)
    return Page(
        report,
        {each["chart"]: each["text"] for each in findings},
        {each["chart"]: each["advice"] for each in findings if each["advice"]},
        {tile["action"]: tile for tile in tiles_of(report)},
        {chart["name"]: chart["rows"] for chart in charts_of(report, maps, labels)},
    )


def yard(ruleset, hero=None, foe=None):
    table = Table(ruleset)
    table.add("Kira", "party", "yard", **TRAITS[ruleset][0] | (hero or {}))
    table.add("Guard", "foes", "yard", **TRAITS[ruleset][1] | (foe or {}))
    return table


def hide_again(table, **fields):
    if table["kira"]["hiding"]:
        table.play("reveal", "kira")
    tactic = {"tactic": f"trick {len(table.records)}"} if table.game.ruleset == "selnalora" else {}
    return table.play("hide", "kira", **tactic | fields)


@pytest.mark.parametrize(("hers", "his"), [(5, 0), ([8] * 8, 0), (5, [2] * 4), (0, 5)])
def test_a_typed_total_on_either_side_has_no_odds_and_so_gives_no_verdict(hers, his):
    table = yard("exalted3")
    for _ in range(16):
        hide_again(table, kira_stealth=hers, guard_awareness=his)
    shown = page(table)
    assert (shown.report["stealth"][0]["expected"], shown.advice.get("stealth")) == (None, None)
    assert "on average" not in shown.findings["stealth"]


def test_typed_faces_have_odds_and_a_typed_total_among_them_is_left_out_of_those():
    table = yard("exalted3", {"stealth_pool": 14}, {"awareness_pool": 1})
    chance = table.preview("hide", "kira")["chance"]
    for _ in range(6):
        hide_again(table, kira_stealth=[8] * 14, guard_awareness=[2])
    hide_again(table, kira_stealth=5, guard_awareness=0)
    shown = page(table)
    assert shown.findings["stealth"].endswith(
        f"The odds are known for 6, of which it won 6. Its chance was about {chance:.0%} a try."
    )
    assert "hardly being tested" in shown.advice["stealth"]


def test_a_grade_that_the_storyteller_gave_is_not_taken_for_certain():
    table = yard("selnalora")
    hide_again(table, kira_earth=15)
    table.play("sneak", "kira", grade="success")
    assert [row["expected"] for row in page(table).report["stealth"]] == [None, None]


def test_hides_that_no_one_opposed_do_not_make_a_party_that_keeps_being_found_untested():
    table = yard("selnalora")
    for _ in range(8):
        hide_again(table)
        table.play("search", "guard", guard_air=99)
    shown = page(table)
    assert shown.findings["stealth"] == (
        "The party succeeded in 8 of 8 hides and sneaks, and its cover was blown 8 times at other moments."
        " No foe rolled at the moment of a hide or a sneak."
    )
    assert list(shown.advice) == ["map_1"]


def test_spending_on_hides_that_no_one_opposed_wins_no_contest_and_is_not_called_a_waste():
    table = yard("exalted3", {"personal_motes": 200, "peripheral_motes": 0, "excellencies": ["all"]})
    paid = {"kira.stealth": {"excellency": 2, "faces": [8] * (TRAITS["exalted3"][0]["stealth_pool"] + 2)}}
    hide_again(table, rolls=paid)
    table.play("move", "guard", to="lane")
    for _ in range(3):
        hide_again(table, rolls=paid)
    shown = page(table)
    assert "succeeded in 4 of 4 tries with it. By the odds of 1 of them," in shown.findings["bought"]
    assert "bought" not in shown.advice


def test_a_roll_that_a_trap_forces_is_not_her_own_action():
    table = yard("selnalora")
    trap = {"type": "challenge", "element": "air", "difficulty": 10, "text": "A trap goes off."}
    table.play("set_cue", name="Darts", when={"enters": "hall"}, command=trap)
    table.play("move", "kira", to="hall")
    before = [page(table, audience).charts["spotlight"] for audience in Audience]
    table.play("play_cue", name="Darts")
    assert [page(table, audience).charts["spotlight"] for audience in Audience] == before


def test_two_guards_who_find_her_at_once_blow_her_cover_once():
    table = yard("selnalora")
    table.add("Cook", "foes", "yard", **TRAITS["selnalora"][1])
    hide_again(table, kira_earth=5)
    table.play("search", ["guard", "cook"], guard_air=9, cook_air=9)
    assert page(table).findings["cover_blown"] == "The party's cover was blown once, when Kira slipped."


def test_a_tie_names_every_place_and_every_hero_in_it():
    table = yard("exalted3")
    table.add("Bram", "party", "hall", **TRAITS["exalted3"][0])
    table.add("Cook", "foes", "hall", **TRAITS["exalted3"][1])
    table.play("hide", "kira", kira_stealth=1, guard_awareness=5)
    table.play("hide", "bram", bram_stealth=1, cook_awareness=5)
    findings = page(table).findings
    assert re.fullmatch(r".* once at (yard|hall), .*, and as often at (?!\1)(yard|hall)\.", findings["map_1"])
    assert findings["cover_blown"] == "The party's cover was blown twice: Kira and Bram slipped once each."


def test_all_that_repeating_cost_a_hero_is_told_and_nothing_that_it_cost_a_foe():
    table = yard("selnalora")
    for tactic in ("crowd", "crowd", "smoke", "shadows", "shadows", "shadows"):
        hide_again(table, tactic=tactic, kira_earth=30)
    for _ in range(5):
        table.play("hide", "guard", tactic="barrel", guard_earth=0)
    assert page(table).findings["tactics"] == (
        "Repeating tactics took 20 off Kira's rolls to hide: 15 for “shadows” and 5 for “crowd”."
    )


def test_a_hold_counts_when_it_ends():
    table = yard("exalted3")
    table.play("join_battle", kira_join_battle=6, guard_join_battle=0)
    started = table.play("hold_at_bay", "kira", target="guard", override="A trap")

    def tile(**span):
        return [page(table, **span).tiles["hold_at_bay"][figure] for figure in ("successes", "attempts", "unfinished")]

    assert tile() == [0, 0, 1]
    table.play("hold_round", "guard", response="surrender")
    assert tile() == tile(after=started["version"]) == [1, 1, 0]
    table.undo()
    assert tile() == [0, 0, 1]


def check_that_it_agrees(table, audience):
    """Returns the ways in which its advice leans."""
    shown, told = page(table, audience), told_of(table, audience)
    ours = [f for e, t in told for f in t.effects if f.get("actor") and e.cast[f["actor"]].side == "party"]
    tries = Counter(f["success"] for f in ours if f["type"] == "attempted" and f["action"] in ("hide", "sneak"))
    tiles = [tile for action, tile in shown.tiles.items() if action in ("hide", "sneak")]
    counts = [sum(tile[figure] for tile in tiles) for figure in ("successes", "attempts")]
    assert counts == [tries[True], tries.total()]
    assert all(0 <= tile["successes"] <= tile["attempts"] for tile in shown.tiles.values())

    slips = sum(row["values"][0] for row in shown.charts.get("cover_blown", ()))
    assert slips == sum(row["values"][0] for row in shown.charts.get("map_1", ()))
    if tries:
        text = shown.findings["stealth"]
        assert f"succeeded in {counts[0]} of {counts[1]} " in text
        other = re.search(r"blown (\w+)", text)
        assert slips == tries[False] + (int({"once": 1, "twice": 2}.get(other[1], other[1])) if other else 0)
    assert shown.findings.keys() <= shown.charts.keys()

    advice = " ".join(shown.advice.values())
    leans = {name for name, signs in (("eases", EASES), ("hardens", HARDENS)) if any(s in advice for s in signs)}
    assert len(leans) < 2, advice
    assert "hardly being tested" not in advice or slips < tries.total() / 5
    return leans


@pytest.mark.parametrize("ruleset", TRAITS)
@pytest.mark.parametrize("seed", range(4))
def test_the_page_agrees_with_itself_under_random_play_with_undo(ruleset, seed):
    for events in (100, 300):
        for audience in (Audience.STORYTELLER, Audience.TABLE):
            check_that_it_agrees(played(ruleset, seed, events)[0], audience)


def a_night_of_hiding(ruleset, rng):
    """Strong or weak heroes, whose dice are the server's, typed as faces or typed as totals, and then amended."""
    exalted, skill = ruleset == "exalted3", rng.choice([1, 4, 12])
    magic = {"personal_motes": 200, "peripheral_motes": 0, "excellencies": ["all"]}
    hero = {"stealth_pool": skill + 1} | magic if exalted else {"earth": f"{skill}d8"}
    foe = {"awareness_pool": rng.choice([1, 6])} if exalted else {"air": rng.choice(["1d4", "4d8"]), "watchful": True}
    table, purpose = yard(ruleset, hero, foe), "stealth" if exalted else "earth"
    spent = {"excellency": 2} if exalted and rng.random() < 0.6 else {}

    def roll():
        pool = skill + exalted + spent.get("excellency", 0)
        faces = {"faces": [rng.randint(1, 10 if exalted else 8) for _ in range(pool)]}
        return spent | rng.choice([{}, faces, faces, {"total": rng.randint(0, 2 * skill)}])

    for _ in range(14):
        event = hide_again(table, rolls={f"kira.{purpose}": roll()})
        if rng.random() < 0.15:
            table.amend(event["version"], event["command"] | {"rolls": {f"kira.{purpose}": roll()}})
        if rng.random() < 0.15:
            table.play("search", "guard")
    return table


@pytest.mark.parametrize("ruleset", TRAITS)
def test_advice_never_leans_both_ways_whoever_rolls_the_dice(ruleset):
    tables = [a_night_of_hiding(ruleset, Random(seed)) for seed in range(20)]
    leans = [check_that_it_agrees(table, Audience.STORYTELLER) for table in tables]
    assert set().union(*leans) == {"eases", "hardens"}
