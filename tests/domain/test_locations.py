"""Using a location or a party again, and publishing one that was explored."""

import pytest

from domain.encounter.opening import Origins, location_of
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
