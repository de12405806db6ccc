"""Patrols, watchers, alarms and cues."""

import pytest

from domain.rulebook.admission import STORYTELLER
from projections.odds.ways import ways_out
from tests.support.casts import GUARD, WARDEN, hide_from_all, join_battle, under_stealth, vault
from tests.support.manor import PLAYER, last_told, manor, put
from tests.support.table import effects


def test_a_patrol_walks_its_loop_and_waits_at_a_repeat():
    table = manor()
    table.add("Guard", place="hall", **GUARD)
    table.add("Cook", place="yard", **GUARD)
    version = table.seen["version"]
    table.play("set_patrol", ["guard", "cook"], route=["study", "hall", "roof", "roof"])
    assert (table.seen["version"], table["guard"]["patrol"]["next"]) == (version, "roof")
    walked = []
    for _ in range(4):
        table.play("pass_time")
        walked.append((table["guard"]["place"], table["cook"]["place"]))
    assert walked == [("roof", "hall"), ("roof", "study"), ("study", "hall"), ("hall", "roof")]
    assert (table.seen["time"], last_told(table)["summary"]) == (4, "Time passes.")
    table.play("remove_place", name="study")
    assert [table[id]["patrol"]["next"] for id in ("guard", "cook")] == ["roof", "roof"]
    table.play("set_patrol", ["guard"], route=[])
    assert "patrol" not in table["guard"]


def test_a_patrol_who_is_not_free_stays_and_one_who_comes_upon_a_hider_looks_for_her():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.add("Sleeper", place="hall", **GUARD)
    table.set("sleeper", surrendered=True)
    table.play("set_patrol", ["guard", "sleeper"], route=["gate", "road"])
    hide_from_all(table, "kira", 2)
    assert 0 < table.preview("pass_time")["chance"] < 1
    event = table.play("pass_time", guard_awareness=3)
    assert (event["summary"], table["sleeper"]["place"]) == (
        "Time passes. Guard moves to road. Kira is spotted by Guard. Guard goes after the intruder at road.",
        "hall",
    )
    join_battle(table, kira=8, guard=5)
    table.play("pass_time")
    assert table["guard"]["place"] == "road"


def test_an_alarm_puts_allies_in_earshot_on_guard():
    table = manor()
    table.play("link", between=["hall", "study"], sound=False)
    for place in ("hall", "yard", "gate", "study"):
        table.add(place, place=place, **GUARD)
    version = table.seen["version"]
    table.play("raise_alarm", "hall")
    assert [id for id, c in table.state["characters"].items() if c["traits"].get("on_guard")] == ["hall", "yard"]
    assert table.seen["version"] == version


def test_in_seln_alora_only_the_storyteller_adds_alertness_for_an_alarm():
    table = manor("selnalora", alertness=0)
    table.refuses("storyteller_only", "raise_alarm", "kira", amount=5, by=PLAYER)
    table.play("raise_alarm", "kira", amount=5)
    assert table.state["alertness"] == 5


@pytest.mark.parametrize(
    ("when", "moment"),
    [
        ({"enters": "Gate"}, {"type": "move", "actor": "kira", "to": "gate"}),
        ({"time": 1}, {"type": "pass_time"}),
        ({"alertness": 5}, {"type": "change_alertness", "amount": 7}),
        ({"alarm": True}, {"type": "raise_alarm", "actor": "warden"}),
        ({"alarm": True}, {"type": "change_alertness", "amount": 20}),
        ({"spotted": True}, {"type": "search", "actor": "warden", "rolls": {"warden.air": {"total": 9}}}),
    ],
)
def test_a_cue_comes_due_at_its_moment_and_never_plays_itself(when, moment):
    table = under_stealth(manor("selnalora", alertness=0, alertness_limit=20), kira=5)
    table.add("Warden", place="road", **WARDEN)
    table.play("set_cue", name="Hounds", when=when, command={"type": "add_character", "name": "Hound"})
    table.play("move", "warden", to="gate")
    table.undo()
    assert not table.state["cues"]["Hounds"]["due"]
    table.send(moment)
    assert (table.state["cues"]["Hounds"]["due"], "hound" in table.state["characters"]) == (True, False)
    assert "ound" not in str((table.seen, table.history(table=True))).replace("round", "").replace("found", "").replace(
        "sound", ""
    )
    table.undo()
    assert not table.state["cues"]["Hounds"]["due"]


def test_a_played_cue_is_one_event_that_looks_to_the_table_like_its_command_alone():
    command = {"type": "add_character", "name": "Dog", "place": "road"}
    cued, plain = manor(), manor()
    cued.play("set_cue", name="Bark", when={"time": 9}, text="Psst", command=command)
    event = cued.play("play_cue", name="bark")
    plain.send(command)
    assert (last_told(cued) | {"id": 0}, cued.seen) == (last_told(plain) | {"id": 0}, plain.seen)
    assert (event["type"], event["summary"]) == ("character_added", "Cue: Bark. Psst. Enter Dog, at road.")
    cued.refuses("cue_played", "play_cue", name="Bark")
    assert cued.amend(event["version"], event["command"])[1]["summary"] == event["summary"]


def test_a_cue_is_checked_when_set_and_when_played_and_is_the_storytellers():
    table = manor()
    table.refuses("invalid_request", "set_cue", name="X", when={"time": 1, "alarm": True})
    table.refuses("unknown_command", "set_cue", name="X", when={"time": 1}, command={"type": "teleport"})
    table.refuses("invalid_request", "set_cue", name="X", when={"time": 1}, command={"type": "play_cue", "name": "X"})
    table.play("set_cue", name="X", when={"time": 1}, command={"type": "move", "actor": "kira", "to": "study"})
    table.refuses("no_way", "play_cue", name="X")
    for name in ("X", "Y"):
        table.refuses("storyteller_only", "play_cue", name=name, by=PLAYER)
    assert table.play("play_cue", name="X", override="A trapdoor")["type"] == "moved"


def test_a_cue_that_repeats_comes_due_again_and_one_that_is_changed_stays_due():
    table = manor()
    table.play("set_cue", name="Bell", when={"time": 2}, repeat=True)
    table.play("set_cue", name="Once", when={"time": 2})
    due = []
    for _ in range(4):
        table.play("pass_time")
        table.play("set_cue", name="Bell", when={"time": 2}, repeat=True, text="Dong")
        due.append([name for name, cue in table.state["cues"].items() if cue["due"]])
        for name in due[-1]:
            table.play("dismiss_cue", name=name)
    assert due == [[], ["Bell", "Once"], [], ["Bell"]]


def test_a_watchful_foe_searches_as_a_hider_comes_into_sight_and_the_odds_cover_it():
    table = under_stealth(manor("selnalora"), kira=9)
    table.add("Warden", place="yard", watchful=True, **WARDEN)
    table.add("Clerk", place="gate", **WARDEN)
    (way,) = ways_out(table.encounter, ["kira"], STORYTELLER)
    assert (way["to"], way["chance"]) == ("gate", pytest.approx(15 / 36))
    event = table.play("sneak", "kira", to="gate", warden_air=9)
    assert ([each["key"] for each in event["rolls"]], event["outcome"]["success"]) == (["warden.air"], False)
    table.undo()
    table.play("sneak", "kira", to="gate", warden_air=8)
    assert table.play("sneak", "kira", to="yard")["rolls"] == []


def test_a_patrol_watches_too_but_not_one_who_is_secret_or_has_no_air():
    table = under_stealth(manor("selnalora"), kira=9)
    table.add("Warden", place="gate", **WARDEN)
    table.add("Ghost", place="gate", secret=True, **WARDEN)
    table.add("Clerk", place="gate")
    table.play("set_patrol", ["warden", "ghost", "clerk"], route=["gate", "road"])
    event = table.play("pass_time", warden_air=1)
    assert [each["key"] for each in event["rolls"]] == ["warden.air"]
    assert [each["actor"] for each in effects(event, "could_not_watch")] == ["ghost", "clerk"]
    assert "would search" not in last_told(table)["summary"]


def test_the_fight_takes_in_the_places_in_sight_and_the_best_air_there_challenges():
    table = manor("selnalora")
    put(table, "kira", "gate")
    for name, place, air in (("Clerk", "gate", "1d4"), ("Warden", "roof", "3d6"), ("Cook", "hall", "9d12")):
        table.add(name, place=place, air=air)
    assert under_stealth(table, kira=30).play("ambush", "kira")["outcome"]["challenger"] == "warden"
    table.play("spend_ambush")
    table.play("end_turn", "kira")
    assert table.state["acting"] == ["clerk", "warden"]


@pytest.mark.parametrize(("result", "due"), [(1, True), (9, False)], ids=["disaster", "failure"])
def test_a_disaster_while_sneaking_counts_as_being_spotted(result, due):
    table = under_stealth(vault(), kira=20)
    table.play("set_cue", name="Dogs", when={"spotted": True})
    table.play("sneak", "kira", difficulty=10, kira_earth=result)
    assert table.state["cues"]["Dogs"]["due"] == due
