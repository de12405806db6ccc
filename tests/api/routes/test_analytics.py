import csv
import io
import json
from collections import Counter
from random import Random

import pytest

from tests.support.client import Client, play_at_random, played_encounter, totals
from tests.support.processes import eventually, footfall


def recount(campaign, **view):
    """From each encounter's own history, by the counting rules in the manual."""
    listed = [each for each in campaign.get("/encounters")["encounters"] if not each["fork_of"]]
    standing = {e["id"]: e for each in listed for e in campaign.enter(each).events(**view) if not e["undone"]}
    counts = Counter()
    for event in standing.values():
        type, outcome = event["type"], event["outcome"]
        if type in ("hide_attempted", "sneak_attempted"):
            for result in outcome.get("actors", {}).values():
                counts.update(
                    {(type.split("_")[0], "attempts"): 1, (type.split("_")[0], "successes"): result["success"]}
                )
        elif type in ("ambush_sprung", "ground_rolled") and outcome:
            action = "ambush" if type == "ambush_sprung" else "ground_roll"
            counts.update({(action, "attempts"): 1, (action, "successes"): outcome["success"]})
        # The table gets no outcome for an ambush on someone whom it cannot see, and a theft has none.
        for tried in event["effects"]:
            if (action := tried.get("action")) == "take" or (action == "ambush" and not outcome):
                counts.update({(action, "attempts"): 1, (action, "successes"): tried["success"]})
        counts["hold_at_bay", "attempts"] += type == "hold_started" and bool(outcome)
        counts["hold_at_bay", "successes"] += outcome.get("response") == "surrender"
        counts["dice"] += sum(len(roll["faces"]) for roll in event["rolls"])
        counts["stunts"] += sum("stunt" in roll for roll in event["rolls"])
        if not view:
            counts["penalty"] += sum(r.get("penalty", 0) for r in outcome.get("actors", {}).values())
    return +counts


def reported(campaign, **view):
    report = campaign.get("/analytics", **view)
    counts = Counter({(action, name): n for action, each in report["actions"].items() for name, n in each.items()})
    counts.update(
        dice=sum(row["dice"] for row in report["luck"]), stunts=sum(row["stunts"] for row in report["spotlight"])
    )
    assert sum(row["attempts"] for row in report["stealth"]) == counts["hide", "attempts"] + counts["sneak", "attempts"]
    if not view:
        counts["penalty"] = sum(row["penalty"] for row in report["tactics"])
    return +counts


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_analytics_equal_a_plain_recount_under_undo_redo_forks_and_imports(owner, ruleset, seed):
    campaign, rng = owner.campaign(ruleset), Random(seed)
    original = played_encounter(campaign, rng, 120)
    copy, fork = campaign.imported(original.export()), campaign.enter(original.post("/forks", {"at": 20}))
    for encounter in (original, copy):
        encounter.undo()
    for encounter in (original, copy, fork):
        play_at_random(encounter, rng, 30)
    for view in ({}, {"view": "table"}):
        assert reported(campaign, **view) == recount(campaign, **view)
    assert reported(campaign)["hide", "attempts"] > 3


def test_actual_against_expected_and_who_slipped_first(gate):
    gate.play("add_character", name="Bram", side="party", traits={"stealth_pool": 1})
    hide = {"type": "hide", "actor": "bram"}
    chance = gate.post("/preview", hide)["chance"]
    gate.play(**hide, rolls={"bram.stealth": {"faces": [7]}, "guard.awareness": {"faces": [10, 2, 2, 2]}})
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=0, guard_awareness=1))
    report, table = gate.campaign.get("/analytics"), gate.campaign.get("/analytics", view="table")
    bram = {
        "character": "bram",
        "name": "Bram",
        "action": "hide",
        "attempts": 1,
        "successes": 0,
        "rolled": 1,
        "expected_rolled": 0.5,
    }
    assert (report["stealth"][0], table["stealth"][0]) == (
        bram | {"expected": round(chance, 3)},
        bram | {"expected": None},
    )
    assert [(row["name"], row["how"], row["first"]) for row in report["cover_blown"]] == [
        ("Bram", "failed to hide", 1),
        ("Kira", "failed to hide", 0),
    ]
    assert [(row["name"], row["source"], row["rolled"], row["expected"]) for row in report["luck"]] == [
        ("Bram", "entered", 1, 0.5),
        ("Everyone else", "entered", 2, 2),
    ]
    assert [row["name"] for row in table["luck"]] == ["Bram"]


def test_the_demo_fills_every_report_and_a_rebuild_gives_the_same_figures(start, new_store):
    node = start("--demo", **new_store())
    node.restart()
    owner = Client(node.url)
    paths = [f"/campaigns/{each['id']}" for each in owner.get("/campaigns")["campaigns"]]
    exalted, seln = (owner.get(f"{path}/analytics") for path in paths)
    assert exalted["actions"]["hold_at_bay"] == {"attempts": 4, "successes": 1}
    assert exalted["payoffs"]["holds_ended"] == {"struck down a struggle": 1, "released": 1, "surrender": 1}
    assert exalted["payoffs"]["going_to_ground"] == {"escaped": 1, "came back": 1}
    assert [(row["name"], row["damage"]) for row in exalted["payoffs"]["ambush_damage"]] == [
        ("Kira", 6),
        ("Wren", 7),
        ("Assassin", 4),
    ]
    assert seln["payoffs"]["purchases"] == {
        "Bonus Ki": {"bought": 1, "points": 5},
        "Re-order": {"bought": 1, "points": 15},
    }
    assert [(row["uses"], row["penalty"]) for row in seln["tactics"] if row["tactic"] == "lantern shadows"] == [(3, 15)]
    assert [point["alertness"] for point in seln["alertness"]["timeline"]] == [0, 3, 8, 13, 5, 10, 8, 16, 21, 26, 0]
    assert seln["alertness"]["causes"]["Broken glass"] == 5
    assert owner.get(f"{paths[1]}/analytics", view="table")["alertness"]["causes"] == {
        "storyteller": 6,
        "round of combat": 20,
        "ambush purchase": 8,
    }
    charted = [owner.get(f"{path}/analytics/charts") for path in paths]
    assert len({name for each in charted for name in each["charts"] if not name.startswith("map_")}) >= 11
    assert "took 30 off Moth's rolls" in str(charted[1]["findings"])
    assert "Add light" not in str(charted[1]["findings"])
    tiles = {tile["action"]: (tile["successes"], tile["attempts"], tile["unfinished"]) for tile in charted[0]["tiles"]}
    assert (tiles["hide"], tiles["sneak"], tiles["hold_at_bay"]) == ((14, 16, 0), (11, 13, 0), (1, 3, 1))
    assert "succeeded in 25 of 29" in str(charted[0]["findings"])

    def figures():
        return [
            owner.get(path + what, **view)
            for path in paths
            for what in ("/analytics", "/events")
            for view in ({}, {"view": "table"})
        ]

    before = figures()
    assert footfall("rebuild", "--data", node.data, **node.variables).returncode == 0
    assert figures() == before


def test_analytics_and_history_narrow_to_an_encounter_or_a_span_of_dates(campaign):
    first, second = campaign.gate(), campaign.gate()
    at = first.play("hide", actor="kira")["at"]
    second.play("hide", actor="guard")

    def hides(**span):
        count = campaign.get("/analytics", **span)["actions"]["hide"]["attempts"]
        assert count == len(campaign.feed(type="hide_attempted", **span))
        return count

    assert [hides(encounter=second.id), hides(since="2999-01-01"), hides(until="2000-01-01"), hides(since=at)] == [
        1,
        0,
        0,
        2,
    ]
    assert hides(since=at[:10], until=at[:10], encounter=first.id) == hides(until=at, encounter=first.id) == 1
    assert [event["encounter"] for event in campaign.feed(type="hide_attempted", actor="guard")] == [second.id]
    assert campaign.refused("GET", "/analytics", since="14/03/2026") == (422, "invalid_request")


def test_the_feed_resumes_with_no_gap_or_repeat_and_carries_undos(campaign):
    first, second = campaign.gate(), campaign.gate()
    read, cursor = [], 0
    for step in (first.note, second.note, first.undo, lambda: campaign.imported(first.export()), second.note):
        step()
        while (page := campaign.get("/events", after=cursor, limit=2))["events"]:
            read, cursor = read + page["events"], page["cursor"]
    assert [(e["encounter"], e["version"]) for e in read] == [(e["encounter"], e["version"]) for e in campaign.feed()]
    assert (len(read), [event["outcome"] for event in read if event["type"] == "undone"]) == (
        15,
        [{"versions": [4]}] * 2,
    )
    assert [e["cursor"] for e in campaign.get("/events", before=cursor, limit=3)["events"]] == [
        e["cursor"] for e in read[-2:-5:-1]
    ]


def test_downloads_are_tidy_and_a_formula_stays_text(campaign):
    encounter = campaign.encounter("+Heist")
    encounter.play("add_character", id="kira", name="=1+1", side="party", traits={"stealth_pool": 2})
    encounter.play("hide", actor="kira", rolls={"kira.stealth": {"faces": [10], "dice": -1, "label": "@Lamps"}})
    encounter.note("Oops")
    encounter.undo()
    campaign.imported(encounter.export())
    for table, rows in (("actions", 2), ("rolls", 1)):
        sheet = list(
            csv.DictReader(io.StringIO(campaign.ok("GET", f"/downloads/{table}.csv").content.decode("utf-8-sig")))
        )
        lines = [json.loads(line) for line in campaign.ok("GET", f"/downloads/{table}.jsonl").text.splitlines()]
        assert (len(sheet), len(lines), list(sheet[0])) == (rows, rows, list(lines[0]))
        assert (sheet[-1]["character"], sheet[-1]["encounter"], lines[-1]["character"]) == ("'=1+1", "'+Heist", "=1+1")
    assert (sheet[0]["faces"], sheet[0]["total"], sheet[0]["modifiers"]) == ("10", "2", "'@Lamps -1 to pool")


def test_a_heros_stunt_counts_for_her_when_it_answers_a_foes_action(campaign):
    gate = campaign.gate()
    rolls = {"guard.stealth": {"total": 0}, "kira.awareness": {"stunt": 1, "total": 3}}
    gate.play("hide", actor="guard", rolls=rolls)
    gate.play("join_battle", rolls={"kira.join_battle": {"total": 0}, "guard.join_battle": {"total": 9}})
    attack = {"type": "attack", "actor": "guard", "target": "kira", "rolls": {"guard.attack": {"total": 0}}}
    kira = gate.player("kira")
    asked = gate.post("/commands", attack | {"ask": True})
    kira.post(f"/proposals/{asked['id']}/answer", {"rolls": {"kira.defense": {"stunt": 2}}})
    for view in ({}, {"view": "table"}):
        rows = campaign.get("/analytics", **view)["spotlight_by_character"]
        assert {row["character"]: row["stunts"] for row in rows} == {"kira": 2, "guard": 0}


def test_a_cues_alertness_is_put_down_to_it_for_the_storyteller_alone(owner):
    night = owner.campaign("selnalora").gate(alertness=0)
    for name, rest in (("Bell wire", {"amount": 10}), ("Tray", {"amount": 3, "reason": "A crash"})):
        night.play("set_cue", name=name, when={"alarm": True}, command={"type": "change_alertness", **rest})
        night.play("play_cue", name=name)
    night.play("change_alertness", amount=1)
    assert night.campaign.get("/analytics")["alertness"]["causes"] == {"Bell wire": 10, "A crash": 3, "storyteller": 1}
    assert night.campaign.get("/analytics", view="table")["alertness"]["causes"] == {"storyteller": 14}


def test_an_amendment_moves_no_play_to_another_date_and_says_when_it_strikes_out(gate):
    hide = gate.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    sneak = gate.play("sneak", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    note = gate.note()
    eventually(lambda: gate.note()["at"] > note["at"])
    events = gate.post("/amend", {"event": hide["version"], "command": hide["command"] | {"text": "A barrel"}})[
        "events"
    ]
    assert [event["at"] for event in events[1:3]] == [hide["at"], sneak["at"]]
    then = gate.campaign.get("/analytics", until=note["at"])["actions"]
    assert (then["hide"]["attempts"], then["sneak"]["attempts"]) == (1, 1)
    gate.post("/amend", {"event": events[2]["version"], "command": None})
    struck = [event for event in gate.events() if event["type"] == "undone"][-1]
    assert struck["summary"].startswith("Struck out: Kira sneaks")
