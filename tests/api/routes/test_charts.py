"""Whom the analytics count, what they call them, and the charts and findings that follow."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.casts import GUARD, KIRA
from tests.support.client import totals
from tests.support.long_campaign import ten_heists

TABLE = {"view": "table"}


def charts(campaign, **query):
    return {chart["name"]: chart for chart in campaign.get("/analytics/charts", svg=False, **query)["figures"]}


def bars(campaign, name, **query):
    return [(row["label"], *row["values"]) for row in charts(campaign, **query)[name]["rows"]]


def findings(campaign, **query):
    return campaign.get("/analytics/charts", svg=False, **query)["findings"]


def hide(stealth, actor="kira"):
    return {"type": "hide", "actor": actor, "rolls": totals(**{f"{actor}_stealth": stealth}, guard_awareness=2)}


def amend(encounter, event, command):
    return encounter.post("/amend", {"event": event["version"], "command": command})["events"][1]


@pytest.mark.parametrize("view", [{}, TABLE])
def test_an_action_counts_once_as_last_amended_in_any_copy(gate, view):
    first = gate.play(**hide(0))
    campaign = gate.campaign
    copy = campaign.imported(gate.export())

    def counted(**query):
        report = campaign.get("/analytics", **view, **query)
        rows = map(json.loads, campaign.ok("GET", "/downloads/actions.jsonl", **view, **query).text.splitlines())
        assert [row["success"] for row in rows if row["type"] == "hide_attempted"] == [
            bool(report["actions"]["hide"]["successes"])
        ]
        return (*report["actions"]["hide"].values(), [row["first"] for row in report["cover_blown"]])

    again = amend(copy, first, hide(5))
    assert (counted(), counted(encounter=copy.id)) == ((1, 1, []), (1, 1, []))
    assert campaign.get("/analytics", encounter=gate.id, **view)["actions"]["hide"] == {"attempts": 1, "successes": 0}
    amend(copy, again, hide(1))
    assert counted() == (1, 0, [1])
    amend(gate, first, hide(6))
    assert counted() == (1, 1, [])


def test_what_followed_an_amended_action_counts_once_too(gate):
    first = gate.play(**hide(5))
    gate.play("search", actor="guard", rolls=totals(guard_awareness=9))
    amend(gate.campaign.imported(gate.export()), first, hide(4))
    assert bars(gate.campaign, "cover_blown") == [("Kira", 1, 1)]


def test_a_record_goes_by_the_name_in_the_roster(campaign):
    campaign.post("/roster", {"name": "Guard", "traits": GUARD})
    campaign.post("/roster", {"name": "Kira", "side": "party", "traits": KIRA})
    encounter = campaign.encounter()
    encounter.play("add_character", from_roster="kira")
    encounter.play("add_character", from_roster="guard", count=3)
    encounter.play("adjust", actor="kira", set={"name": "The washerwoman"})
    for id in ("guard-1", "guard-3", "guard-2", "kira"):
        encounter.play("hide", actor=id)
    assert [row[:2] for row in bars(campaign, "stealth")] == [("Guard: hide", 3), ("Kira: hide", 1)]

    campaign.ok("PATCH", "/roster/guard", {"name": "Traitor"})
    assert bars(campaign, "stealth")[1][:2] == ("Traitor: hide", 3)
    assert "Traitor" not in campaign.ok("GET", "/analytics/charts", **TABLE).text
    campaign.ok("DELETE", "/roster/guard")
    assert bars(campaign, "stealth")[0][:2] == ("Guard: hide", 3)


def test_someone_outside_the_roster_goes_by_her_usual_name(campaign):
    campaign.gate().play(**hide(5))
    disguised = campaign.gate()
    disguised.play("adjust", actor="kira", set={"name": "The washerwoman"})
    disguised.play(**hide(5))
    assert bars(campaign, "spotlight") == [("Kira", 2)]


def test_two_who_share_a_name_have_a_bar_each(gate):
    gate.play("add_character", id="twin", name="Kira", side="party", traits=KIRA)
    for id in ("kira", "twin"):
        gate.play("hide", actor=id, rolls={f"{id}.stealth": {"faces": [2] * 8}, "guard.awareness": {"total": 1}})
    for name, chart in charts(gate.campaign).items():
        assert [row["label"].removesuffix(": hide") for row in chart["rows"]] == ["Kira (kira)", "Kira (twin)"], name


def test_every_row_of_an_svg_is_drawn_with_its_whole_label(owner):
    answer = ten_heists(owner).get("/analytics/charts", theme="dark")
    rows = {chart["name"]: [row["label"] for row in chart["rows"]] for chart in answer["figures"]}
    assert (len(set(rows["stealth"])), len(set(rows["alertness"]))) == (14, 10)
    for name, labels in rows.items():
        assert set(labels) <= set(ElementTree.fromstring(answer["charts"][name]).itertext()), name


def test_a_secret_foes_search_blows_cover_for_the_storyteller_alone(campaign):
    encounter = campaign.encounter()
    for name in ("Kira", "Bram"):
        encounter.play("add_character", name=name, side="party", traits=KIRA, place="hall")
    encounter.play("add_character", name="Spy", traits=GUARD, secret=True, place="hall")
    encounter.play("hide", actors=["kira", "bram"], rolls=totals(kira_stealth=3, bram_stealth=3, spy_awareness=0))
    encounter.play("search", actor="spy", rolls=totals(spy_awareness=9))
    assert bars(campaign, "cover_blown") == [("Kira", 1, 1), ("Bram", 1, 1)]
    assert bars(campaign, "map_1") == [("hall", 2, 2)]
    assert bars(campaign, "map_1", **TABLE) == [("hall", 0, 2)]
    assert "cover_blown" not in charts(campaign, **TABLE)
    assert "spy" not in campaign.ok("GET", "/analytics/charts", **TABLE).text.lower()


def test_a_players_chart_of_hides_has_no_figure_that_rests_on_hidden_dice(gate):
    gate.play("hide", actor="kira", rolls={"kira.stealth": {"faces": [8] * 8}, "guard.awareness": {"faces": [2] * 4}})
    gate.play("hide", actor="guard", rolls=totals(guard_stealth=0, kira_awareness=1))
    assert charts(gate.campaign, **TABLE)["stealth"]["series"] == ["Tries", "Won"]
    assert bars(gate.campaign, "stealth", **TABLE) == [("Guard: hide", 1, 0), ("Kira: hide", 1, 1)]
    assert bars(gate.campaign, "stealth") == [("Guard: hide", 1, 0, None), ("Kira: hide", 1, 1, 0.7)]


def test_the_spotlight_goes_by_character_and_finds_whoever_stood_by(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    gate.play("hide", actor="kira", rolls={"kira.stealth": {"total": 9, "stunt": 1}, "guard.awareness": {"total": 0}})
    for _ in range(3):
        gate.play("search", actor="kira")
    gate.play("search", actor="guard", rolls=totals(guard_awareness=0))
    report = gate.campaign.get("/analytics")
    assert [(row["name"], row["actions"]) for row in report["spotlight"]] == [("Storyteller", 5)]
    assert [(row["name"], row["in_party"], row["actions"]) for row in report["spotlight_by_character"]] == [
        ("Kira", True, 4),
        ("Bram", True, 0),
        ("Guard", False, 1),
    ]
    assert bars(gate.campaign, "spotlight") == [("Kira", 4, 1), ("Bram", 0, None)]
    text = "Bram has had little to do: 0 actions in 1 encounter, while Kira took 4 actions in 1 encounter."
    ours, theirs = findings(gate.campaign)[0], findings(gate.campaign, **TABLE)[1]
    assert (ours["text"], bool(ours["advice"]), theirs) == (text, True, ours | {"advice": None})


def caught_in_the_hall(encounter):
    encounter.play("add_character", name="Kira", side="party", traits=KIRA, place="gate")
    encounter.play("hide", actor="kira", rolls=totals(kira_stealth=3))
    encounter.play("sneak", actor="kira", to="hall", rolls=totals(kira_stealth=1, guard_awareness=4))


def test_encounters_on_one_map_add_up_by_place_and_the_table_sees_its_own_map(campaign):
    first = campaign.encounter("The manor")
    for between in (["gate", "hall"], ["hall", "stair"], ["stair", "vault"]):
        first.play("link", between=between)
    first.play("add_character", name="Guard", traits=GUARD, place="hall")
    caught_in_the_hall(first)
    second = campaign.enter(campaign.post("/encounters", {"name": "Again", "location_from": first.id}))
    caught_in_the_hall(second)
    elsewhere = campaign.encounter("The barge")
    elsewhere.play("link", between=["gate", "deck"])
    elsewhere.play("add_character", name="Kira", side="party", traits=KIRA, place="deck")
    elsewhere.play("hide", actor="kira", rolls=totals(kira_stealth=3))
    elsewhere.play("set_place", name="deck", rename="hold")

    for view, places in (({}, {"gate", "hall", "stair", "vault"}), (TABLE, {"gate", "hall", "stair"})):
        manor = charts(campaign, **view)["map_1"]["map"]
        assert (manor["encounters"], {place["name"] for place in manor["places"]}) == ([first.id, second.id], places)
        assert bars(campaign, "map_1", **view) == [("hall", 2, 2), ("gate", 0, 2)]
        assert bars(campaign, "map_2", **view) == [("hold", 0, 1)]
    assert findings(campaign)[0]["text"] == (
        "The party's cover was blown twice at hall, on the map of “The manor”, always by Guard."
    )
    second.undo()
    assert bars(campaign, "map_1") == [("hall", 1, 1), ("gate", 0, 2)]


def test_an_encounter_that_is_only_prepared_is_no_ones_idle_evening(gate):
    gate.play(**hide(5))
    gate.campaign.gate()
    assert [row["detail"] for row in charts(gate.campaign)["spotlight"]["rows"]] == ["In 1 encounter"]


def test_an_empty_campaign_has_no_charts_or_findings(campaign):
    campaign.gate()
    answer = campaign.get("/analytics/charts")
    assert (answer["findings"], answer["figures"], answer["charts"]) == ([], [], {})


MAGIC = {"personal_motes": 40, "peripheral_motes": 0, "permanent_willpower": 5, "excellencies": ["all"]}
SURE_FOOT = {"name": "Sure Foot", "purposes": ["stealth"], "motes": 3, "double": 9, "reroll": [1]}


@pytest.fixture
def exalted(campaign):
    encounter = campaign.encounter()
    encounter.play("add_character", name="Kira", side="party", traits=KIRA | MAGIC | {"charms": [SURE_FOOT]})
    encounter.play("add_character", name="Guard", traits=GUARD | MAGIC)
    return encounter


@pytest.mark.parametrize(
    ("bought", "motes", "willpower", "dice"),
    [({"excellency": 4, "willpower": True}, 4, 1, 4), ({"charms": ["sure foot"]}, 3, 0, 0)],
)
def test_what_spending_gained_is_the_difference_between_two_previews(exalted, bought, motes, willpower, dice):
    def hiding(**given):
        return {"type": "hide", "actor": "kira", "rolls": {"kira.stealth": given, "guard.awareness": {"excellency": 2}}}

    gained = exalted.post("/preview", hiding(**bought))["chance"] - exalted.post("/preview", hiding())["chance"]
    event = exalted.play(**hiding(**bought))
    (row,), (tables,) = (exalted.campaign.get("/analytics", **view)["spending"] for view in ({}, TABLE))
    assert gained > 0.05
    assert row == {
        "character": "kira",
        "name": "Kira",
        "on": "stealth",
        "uses": 1,
        "motes": motes,
        "willpower": willpower,
        "dice_added": dice,
        "successes_added": willpower,
        "contests": 1,
        "won": event["outcome"]["success"],
        "contests_with_odds": 1,
        "wins_gained": pytest.approx(gained, abs=0.001),
    }
    assert tables == row | {"contests_with_odds": 0, "wins_gained": None}


def test_motes_that_light_her_anima_gain_only_what_is_left_after_its_penalty(exalted):
    def hiding(**given):
        return {"type": "hide", "actor": "kira", "rolls": {"kira.stealth": given}}

    exalted.play("adjust", actor="kira", set={"peripheral_motes": 20})
    flaring = hiding(excellency=5, pay_from="peripheral")
    gained = exalted.post("/preview", flaring)["chance"] - exalted.post("/preview", hiding())["chance"]
    assert "anima is glowing" in exalted.play(**flaring)["summary"]
    (row,) = exalted.campaign.get("/analytics")["spending"]
    assert row["wins_gained"] == pytest.approx(gained, abs=0.001)


def test_spending_on_a_watch_a_plain_roll_or_a_defence_is_won_or_lost_too(exalted):
    keen = {
        "kira.awareness": {"excellency": 2, "faces": [7] * 7},
        "guard.stealth": {"faces": [7] * GUARD["stealth_pool"]},
    }
    exalted.play("hide", actor="guard", rolls=keen)
    exalted.play(
        "roll", actor="kira", pool="athletics", difficulty=3, rolls={"kira.roll": {"excellency": 1, "total": 2}}
    )
    exalted.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=0, guard_join_battle=5))
    parried = {"guard.attack": {"total": 5}, "kira.defense": {"excellency": 4}}
    exalted.play("attack", actor="guard", target="kira", rolls=parried)
    rows = exalted.campaign.get("/analytics")["spending"]
    assert [(row["on"], row["motes"], row["contests"], row["won"], row["contests_with_odds"]) for row in rows] == [
        ("awareness", 2, 1, 1, 1),
        ("athletics", 1, 1, 0, 0),
        ("defense", 4, 1, 1, 0),
    ]
    assert rows[0]["wins_gained"] > 0.1


def test_what_is_put_away_leaves_the_charts_and_gives_an_amended_action_back(gate):
    first = gate.play(**hide(0))
    copy = gate.campaign.imported(gate.export())
    amend(copy, first, hide(5))
    copy.ok("DELETE")
    assert bars(gate.campaign, "stealth") == [("Kira: hide", 1, 0)]
    gate.ok("DELETE")
    assert charts(gate.campaign) == {}
    copy.post("/restore")
    assert bars(gate.campaign, "stealth") == [("Kira: hide", 1, 1)]


def test_advice_needs_a_pattern_and_whoever_merely_sneaks_most_is_not_blamed(gate):
    def advised():
        return {finding["chart"] for finding in findings(gate.campaign) if finding["advice"]} - {"spotlight"}

    def tries(actor, *results):
        for stealth in results:
            gate.play(**hide(stealth, actor))
            if gate.get()["characters"][actor]["hiding"]:
                gate.play("reveal", actor=actor)

    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    tries("bram", 0, 0)
    assert advised() == set()
    tries("kira", 5, 5, 5, 5)
    assert advised() == {"cover_blown"}
    tries("kira", 0, 0, 0)
    assert advised() == set()
