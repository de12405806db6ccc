"""Places, links, what the table knows of them, patrols and cues."""

import pytest

from domain import limits
from domain.encounter.opening import Origins, location_of
from domain.errors import Refusal
from domain.rulebook.admission import STORYTELLER
from projections.ways import ways_out
from tests.support.casts import GUARD, KIRA, THIEF, WARDEN, hide_from_all, join_battle, under_stealth
from tests.support.table import Table, effects, roll, seat

PLAYER = seat("kira")


def manor(ruleset="exalted3", **options):
    """road - gate = yard - hall - study, where = can be seen across. The roof overlooks the gate."""
    table = Table(ruleset, **options)
    table.play("link", between=["road", "gate"])
    table.play("link", between=["gate", "yard"], sight=True)
    table.play("link", between=["yard", "hall"])
    table.play("link", between=["hall", "study"])
    table.play("link", between=["roof", "gate"], sight=True, walk=False)
    table.add("Kira", "party", "road", **KIRA if ruleset == "exalted3" else THIEF)
    return table


def put(table, actor, place, **rolls):
    return table.play("move", actor, to=place, free=True, **rolls)


def last_told(table):
    return table.history(table=True)[-1]


def test_a_place_stays_when_it_is_empty_and_only_an_empty_one_can_be_removed():
    table = Table("exalted3")
    table.add("Cook", place="kitchen")
    table.refuses("place_occupied", "remove_place", name="Kitchen")
    table.play("move", "cook", to="hall")
    assert list(table.state["map"]["places"]) == ["hall", "kitchen"]
    table.play("remove_place", name="kitchen")
    assert table.state["places"] == ["hall"]
    table.refuses("unknown_place", "remove_place", name="kitchen")


def test_set_place_changes_only_what_it_is_given_and_a_link_is_replaced_whole():
    table = manor()
    table.play("set_place", name="Hall", description="Cold.", x=1, y=2)
    table.play("set_place", name="hall", x=5, description=None, notes="A trap.")
    hall = table.state["map"]["places"]["hall"]
    assert (hall["x"], hall["y"], hall["description"], hall["notes"]) == (5, 2, None, "A trap.")
    table.play("link", between=["yard", "gate"], label="Arch")
    (link,) = [link for link in table.state["map"]["links"] if link["label"]]
    assert (link["sight"], link["range"], len(table.state["map"]["links"])) == (False, "short", 5)
    table.refuses("invalid_request", "link", between=["yard", "Yard"])
    table.refuses("no_link", "unlink", between=["road", "study"])


def test_renaming_a_place_takes_along_everything_that_names_it():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.play("set_patrol", ["guard"], route=["gate", "yard"])
    table.play("set_conditions", place="gate", conditions=[{"label": "Torch", "purpose": "stealth", "amount": -2}])
    table.play(
        "set_cue",
        name="Dog",
        when={"enters": "gate"},
        command={"type": "add_character", "name": "Dog", "place": "Gate"},
    )
    table.play("move", "kira", to="gate")
    put(table, "kira", "study")
    table.refuses("duplicate_place", "set_place", name="gate", rename="Yard")
    table.play("set_place", name="gate", rename="portal")
    assert "gate" not in str((table.state, table.seen)).lower()
    assert table.seen["characters"]["guard"]["place"] == "portal"


def test_a_map_has_limits(monkeypatch):
    table = manor()
    monkeypatch.setattr(limits, "PLACES", 6)
    monkeypatch.setattr(limits, "LINKS", 5)
    table.refuses("too_many_places", "set_place", name="attic")
    table.refuses("too_many_places", "move", "kira", to="attic", free=True)
    table.refuses("too_many_links", "link", between=["road", "study"])
    assert table.play("link", between=["road", "gate"], label="Lane")["type"] == "linked"


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_a_move_or_a_sneak_crosses_one_link_that_can_be_walked(ruleset):
    table = manor(ruleset)
    for to in ("yard", "nowhere"):
        table.refuses("no_way", "move", "kira", to=to, by=PLAYER)
    table.refuses("storyteller_only", "move", "kira", to="yard", free=True, by=PLAYER)
    table.play("move", "kira", to="Gate", by=PLAYER)
    table.set("kira", stealth=5)
    table.refuses("no_way", "sneak", "kira", to="roof")
    assert effects(put(table, "kira", "roof"), "moved") == [
        {"actor": "kira", "was": "gate", "now": "roof", "how": "move"}
    ]


def test_a_sneak_takes_its_links_open_ground_or_terrain():
    table = manor()
    table.play("link", between=["road", "gate"], open_ground=True)
    hide_from_all(table, "kira")
    assert roll(table.play("sneak", "kira", to="gate"), "kira.stealth")["pool"] == 6
    table = under_stealth(manor("selnalora"), kira=9)
    table.play("link", between=["road", "gate"], terrain=2)
    assert table.play("sneak", "kira", to="gate", spaces=2)["outcome"]["cost"] == 8


def test_in_a_fight_a_move_takes_the_turns_move_and_a_player_may_send_it():
    table = manor()
    table.add("Guard", place="yard", **GUARD)
    put(table, "kira", "gate")
    join_battle(table, kira=8, guard=5)
    table.refuses("not_your_turn", "move", "guard", to="hall")
    table.play("move", "kira", to="road", by=PLAYER)
    table.refuses("move_spent", "move", "kira", to="gate", by=PLAYER)
    assert put(table, "kira", "gate")["type"] == "moved"


def test_sight_crosses_one_link_and_does_not_chain():
    table = manor()
    table.add("Lookout", place="roof", **GUARD)
    table.add("Guard", place="yard", **GUARD)
    hide_from_all(table, "kira")
    event = table.play("sneak", "kira", to="gate", kira_stealth=5, lookout_awareness=0, guard_awareness=0)
    assert (len(event["rolls"]), table["kira"]["hidden_from"]) == (3, ["lookout", "guard"])
    event = table.play("sneak", "kira", to="yard", kira_stealth=5, lookout_awareness=0, guard_awareness=0)
    assert (len(event["rolls"]), table["kira"]["hidden_from"]) == (3, ["guard"])
    assert table.play("join_battle")["actors"] == ["kira", "guard"]


def test_opening_a_line_of_sight_brings_a_roll():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    hide_from_all(table, "kira", 2)
    event = table.play("link", between=["road", "gate"], sight=True, guard_awareness=3)
    assert (effects(event, "spotted"), table["kira"]["hiding"]) == ([{"actor": "kira", "by": "guard"}], False)


def test_the_table_knows_places_in_sight_or_on_the_plans_and_only_the_names_beyond_them():
    table = manor()
    for name in ("yard", "hall", "study"):
        table.play("set_place", name=name, description=f"The {name}.", notes="Psst", x=1, y=1)
    assert {name: place["known"] for name, place in table.seen["map"]["places"].items()} == {
        "road": True,
        "gate": False,
    }
    table.play("move", "kira", to="gate")
    places = table.seen["map"]["places"]
    assert (places["yard"]["description"], places["hall"]["description"], places["hall"]["x"]) == (
        "The yard.",
        None,
        None,
    )
    assert ("study" in places, "Psst" in str(table.seen)) == (False, False)
    table.play("set_place", name="study", known=True)
    assert (table.seen["map"]["places"]["study"]["x"], last_told(table)["summary"]) == (1, "The map changes.")


def test_a_secret_link_gives_no_sight_and_no_way_until_the_storyteller_takes_someone_through():
    table = manor()
    before = table.seen
    table.play("link", between=["road", "study"], secret=True, sight=True)
    assert table.seen == before
    assert table.refuses("no_way", "move", "kira", to="study", by=PLAYER) == table.refuses(
        "no_way", "move", "kira", to="attic", by=PLAYER
    )
    table.play("move", "kira", to="study")
    assert [link["secret"] for link in table.seen["map"]["links"] if set(link["between"]) == {"road", "study"}] == [
        False
    ]


def test_a_player_cannot_walk_through_a_secret_link_even_if_she_knows_of_no_link_at_all():
    table = Table("exalted3")
    table.add("Kira", "party", "road", **KIRA)
    table.play("link", between=["road", "study"], secret=True)
    assert table.play("move", "kira", to="study", by=PLAYER).waits_for == "storyteller"


def test_the_table_keeps_a_foe_as_it_last_saw_him():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.play("move", "kira", to="gate")
    table.play("move", "kira", to="road")
    remembered, version = table.seen["characters"]["guard"], table.seen["version"]
    assert (remembered["place"], remembered["in_sight"]) == ("gate", False)
    table.set("guard", name="Captain", damage=7)
    put(table, "guard", "study")
    assert (table.seen["characters"]["guard"], table.seen["version"]) == (remembered, version)
    table.play("move", "kira", to="gate")
    assert table.seen["characters"]["guard"] == remembered | {"place": None}
    put(table, "kira", "study")
    assert [table.seen["characters"]["guard"][name] for name in ("name", "incapacitated", "in_sight")] == [
        "Captain",
        True,
        True,
    ]


def test_the_table_sees_a_foe_leave_but_not_where_to_and_arrive_but_not_from_where():
    table = manor()
    table.add("Guard", place="road", **GUARD)
    put(table, "guard", "study")
    assert (last_told(table)["summary"], "study" in str(last_told(table))) == ("Guard moves out of sight.", False)
    put(table, "guard", "road")
    assert effects(last_told(table), "moved") == [{"actor": "guard", "now": "road", "how": "move"}]


def test_a_foe_who_is_hidden_from_them_all_is_out_of_sight_but_for_his_turn_and_initiative():
    table = manor()
    table.add("Guard", place="road", **GUARD)
    join_battle(table, guard=8, kira=5)
    hide_from_all(table, "guard")
    table.set("guard", name="Ghost", initiative=12)
    seen = table.seen["characters"]["guard"]
    assert (seen["in_sight"], seen["place"], seen["initiative"], table.seen["acting"]) == (False, None, 12, ["guard"])
    table.play("sneak", "guard", to="gate", guard_stealth=9, kira_awareness=0, end_turn=True)
    told = last_told(table)
    assert (told["type"], told["summary"], told["rolls"]) == ("out_of_sight", "Guard's turn ends.", [])
    assert "Ghost" not in str(table.history(table=True))


def test_a_patrol_walks_its_loop_waits_at_a_repeat_and_ignores_locks():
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
    assert walked == [("roof", "study"), ("roof", "hall"), ("study", "roof"), ("hall", "roof")]
    assert (table.seen["time"], last_told(table)["summary"]) == (4, "Time passes.")
    table.play("remove_place", name="study")
    assert [table[id]["patrol"]["next"] for id in ("guard", "cook")] == ["roof", "hall"]
    table.play("set_patrol", ["guard"], route=[])
    assert "patrol" not in table["guard"]


def test_a_patrol_who_is_not_free_stays_and_one_who_comes_upon_a_hider_looks_for_her():
    table = manor()
    for name in ("Guard", "Sleeper"):
        table.add(name, place="gate", **GUARD)
    table.set("sleeper", surrendered=True)
    table.play("set_patrol", ["guard", "sleeper"], route=["gate", "road"])
    hide_from_all(table, "kira", 2)
    assert 0 < table.preview("pass_time")["chance"] < 1
    event = table.play("pass_time", guard_awareness=3)
    assert (event["summary"], table["sleeper"]["place"]) == (
        "Time passes. Guard moves to road. Kira is spotted by Guard.",
        "gate",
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
    assert (event["type"], event["summary"]) == ("character_added", "Cue: Bark. Psst Enter Dog, at road.")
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


def played_manor():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.play("set_patrol", ["guard"], route=["gate", "yard"])
    table.play("set_cue", name="Bell", when={"time": 1})
    table.set("guard", damage=1)
    table.play("move", "kira", to="gate")
    table.play("pass_time")
    table.play("set_place", name="attic")
    table.set("kira", damage=2, stealth=4)
    join_battle(table, kira=8, guard=5)
    return table


def test_a_location_is_used_again_as_it_was_before_the_party_first_acted():
    old = played_manor()
    table = Table("exalted3", origins=Origins(location=location_of(old.encounter, old)))
    guard, state = table["guard"], table.state
    assert (guard["place"], guard["damage"], guard["met"], guard["initiative"]) == ("gate", 0, False, None)
    assert (list(state["characters"]), state["time"], state["cues"]["Bell"]["due"]) == (["guard"], 0, False)
    assert ("attic" in state["places"], len(state["map"]["links"]), guard["patrol"]["next"]) == (False, 5, "yard")
    assert (table.seen["characters"], table.seen["map"], state["undo"]) == ({}, {"places": {}, "links": []}, None)


def test_the_party_comes_as_they_stand_in_view_and_out_of_the_fight():
    old = played_manor()
    table = Table("exalted3", origins=Origins(location=location_of(old.encounter, old), party=old.encounter.scene))
    kira = table.seen["characters"]["kira"]
    assert (kira["place"], kira["damage"], kira["hiding"], kira["initiative"]) == ("road", 2, False, None)
    table = Table("exalted3", origins=Origins(party=old.encounter.scene, party_at="inn"))
    assert (list(table.state["characters"]), table["kira"]["place"]) == (["kira"], "inn")


def test_publishing_forgets_the_places_foes_and_secret_ways_that_the_draft_explored():
    table = manor()
    table.add("Cook", place="study", **GUARD)
    table.play("link", between=["road", "study"], secret=True)
    before = table.seen
    table.play("move", "kira", to="study")
    table.play("move", "kira", to="road")
    table.publish()
    assert table.seen == before | {"version": 1}
    with pytest.raises(Refusal):
        table.undo(table.state["version"] - 1)


def test_a_published_fork_remembers_a_foe_where_the_party_had_seen_him():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.play("move", "kira", to="gate")
    table.play("move", "kira", to="road")
    at_fork, seen = table.encounter.known, table.seen
    put(table, "kira", "study")
    put(table, "guard", "study")
    put(table, "kira", "road")
    table.publish(at_fork)
    assert table.seen == seen | {"version": 1}
