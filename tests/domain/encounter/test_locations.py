"""Using a location or a party again, and publishing one that was explored."""

import pytest

from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from domain.errors import Refusal
from tests.support.casts import GUARD, join_battle
from tests.support.manor import manor, put
from tests.support.table import Table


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
    assert ("attic" in state["places"], len(state["map"]["links"]), guard["patrol"]["next"]) == (True, 5, "yard")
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


def reused(old):
    return Table(old.game.ruleset, origins=Origins(location=location_of(old.encounter, old)))


def links_of(table):
    return {tuple(sorted(link["between"])): link for link in table.state["map"]["links"]}


def test_putting_a_hero_in_place_is_not_the_partys_first_action():
    old = manor()
    old.add("Guard", place="gate", **GUARD)
    put(old, "kira", "study")
    old.set("kira", place="road")
    put(old, "guard", "hall")
    old.play("link", between=["hall", "study"], walk=False)
    table = reused(old)
    assert (table["guard"]["place"], links_of(table)["hall", "study"]["walk"]) == ("hall", False)


def test_time_passing_begins_play_so_the_guards_are_back_at_their_posts():
    old = manor()
    old.add("Guard", place="gate", **GUARD)
    old.play("set_patrol", ["guard"], route=["gate", "yard", "hall"])
    old.play("pass_time")
    old.play("pass_time")
    guard = reused(old)["guard"]
    assert (guard["place"], guard["patrol"]["next"]) == ("gate", "yard")


def test_what_is_drawn_or_added_after_the_first_hide_comes_too_as_it_was_when_play_went_on():
    old = manor()
    old.add("Cook", place="hall", **GUARD)
    old.play("hide", "kira")
    old.play("link", between=["study", "attic"])
    old.play("link", between=["study", "attic"], walk=False)
    old.play("add_condition", place="attic", label="Darkness", purpose="stealth", amount=2)
    old.add("Guard", place="study", **GUARD)
    put(old, "guard", "attic")
    old.play("set_cue", name="hall", when={"time": 1})
    old.play("set_patrol", ["guard", "cook"], route=["attic", "study"])
    old.play("pass_time")
    old.play("set_place", name="attic", rename="loft", x=3, y=4)
    old.play("set_place", name="hall", rename="great hall")
    old.play("link", between=["loft", "great hall"])
    old.play("set_place", name="cellar")
    old.undo()

    table = reused(old)
    state, links = table.state, links_of(table)
    assert (table["guard"]["place"], table["cook"]["place"]) == ("loft", "great hall")
    assert table["cook"]["patrol"]["route"] == ["loft", "study"]
    assert sorted(state["places"]) == ["gate", "great hall", "loft", "road", "roof", "study", "yard"]
    assert (links["loft", "study"]["walk"], ("great hall", "loft") in links, len(links)) == (False, True, 7)
    assert (state["map"]["places"]["loft"]["x"], list(state["conditions"])) == (3, ["loft"])
    assert state["cues"]["hall"]["stage"] == "waiting"
    assert old["guard"]["place"] == "study"


def test_what_play_or_a_cue_changed_does_not_come():
    old = manor()
    old.add("Guard", place="gate", **GUARD)
    old.play("link", between=["hall", "study"], walk=False)
    old.play("set_cue", name="Help", when={"time": 1}, command={"type": "add_character", "name": "Help"})
    old.play("pass_time")
    old.play("link", between=["hall", "study"])
    old.play("add_condition", place="hall", label="Darkness", purpose="stealth", amount=2)
    old.play("play_cue", name="Help")
    old.play("remove_character", "guard")
    old.play("set_place", name="attic")
    table = reused(old)
    assert (list(table.state["characters"]), table.state["conditions"]) == (["guard"], {})
    assert links_of(table)["hall", "study"]["walk"] is False


def test_a_secret_door_that_was_found_is_secret_again():
    old = manor()
    old.play("hide", "kira")
    old.play("link", between=["road", "study"], secret=True)
    old.play("move", "kira", to="study")
    assert links_of(old)["road", "study"]["secret"] is False
    assert links_of(reused(old))["road", "study"]["secret"] is True
    played_through = Table("exalted3", origins=Origins(location=old.encounter.scene))
    assert links_of(played_through)["road", "study"]["secret"] is True


def test_a_foe_who_gives_his_id_up_to_a_hero_keeps_his_cues():
    party, old = manor(), Table("exalted3")
    old.add("Kira", place="gate", **GUARD)
    old.play("set_cue", name="Shout", when={"time": 1}, command={"type": "raise_alarm", "actor": "kira"})
    table = Table("exalted3", origins=Origins(location=old.encounter.scene, party=party.encounter.scene))
    assert (table["kira-2"]["side"], table.state["cues"]["Shout"]["command"]["actor"]) == ("foes", "kira-2")
