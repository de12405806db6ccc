"""Whoever leaves the party takes with him what only he had seen."""

import pytest

from tests.support.casts import GUARD, KIRA, gate
from tests.support.manor import manor, put
from tests.support.table import Table


def knows(table):
    return table.seen | {"version": 0}


def with_a_lookout(side, ruleset="exalted3", count=1):
    """From the roof he sees the gate, and the guard there."""
    table = manor(ruleset)
    table.add("Guard", place="gate")
    table.play("set_conditions", place="gate", conditions=[{"label": "Torches"}])
    table.play("add_character", name="Lookout", side=side, place="roof", count=count)
    return table


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_a_lookout_who_was_added_to_the_party_by_mistake_leaves_no_trace(ruleset):
    table = with_a_lookout("party", ruleset)
    mistaken = knows(table)
    assert (list(mistaken["characters"]), "roof" in mistaken["places"]) == (["kira", "guard", "lookout"], True)
    table.set("lookout", side="foes")
    assert knows(table) == knows(with_a_lookout("foes", ruleset))
    table.undo()
    assert knows(table) == mistaken


def test_nor_do_several_or_one_who_is_made_secret_too_or_is_removed():
    several, secret, removed = with_a_lookout("party", count=2), with_a_lookout("party"), with_a_lookout("party")
    for id in ("lookout-1", "lookout-2"):
        several.set(id, side="foes")
    secret.set("lookout", side="foes", secret=True)
    removed.play("remove_character", "lookout")
    assert knows(several) == knows(secret) == knows(removed) == knows(with_a_lookout("foes"))


def test_nor_does_he_without_links():
    table = gate()
    before = knows(table)
    table.add("Cook", place="tower")
    table.add("Lookout", "party", "tower")
    table.set("lookout", side="foes")
    assert knows(table) == before


def test_nor_after_a_renaming_or_in_a_fork_that_is_published_before_or_after():
    renamed, early, late = (with_a_lookout("party") for _ in range(3))
    right = with_a_lookout("foes")
    for table in (renamed, right):
        table.play("set_place", name="roof", rename="tower")
    at_the_fork = early.encounter.known
    early.publish(at_the_fork)
    for table in (renamed, early, late):
        table.set("lookout", side="foes")
    late.publish(at_the_fork)
    assert knows(renamed) == knows(early) == knows(late) == knows(right)


def test_what_another_hero_has_seen_stays_but_not_what_he_saw_of_it_later():
    table = with_a_lookout("foes")
    for place in ("gate", "road"):
        put(table, "kira", place)
    table.add("Bram", "party", "study")
    put(table, "guard", "study")
    table.set("bram", side="foes")
    seen = table.seen
    assert (list(seen["characters"]), seen["characters"]["guard"]["place"]) == (["kira", "guard", "lookout"], None)
    assert "study" not in str(seen)
    assert seen["map"]["places"]["roof"]["known"]


def scouted():
    """Bram has left Kira, and gone by a secret way to the study."""
    table = manor()
    table.play("link", between=["road", "study"], secret=True)
    table.add("Bram", "party", "road", **KIRA)
    table.play("move", "bram", to="study")
    return table


def test_a_traitor_whom_the_others_know_is_a_foe_to_them_and_brings_his_rooms_back_if_he_returns():
    table = scouted()
    table.set("bram", side="foes")
    bram = table.seen["characters"]["bram"]
    assert (bram["side"], bram["place"], "defense" in bram, "study" in str(table.seen)) == ("foes", None, False, False)
    table.set("bram", side="party", place="road")
    assert table.seen["map"]["places"]["study"]["known"]
    table.set("bram", side="foes")
    assert (table.seen["characters"]["bram"]["place"], "study" in str(table.seen)) == ("road", False)


def test_a_hero_whom_the_others_know_leaves_her_map_behind_if_she_is_removed_or_made_secret():
    removed, secret = scouted(), scouted()
    removed.play("remove_character", "bram")
    secret.set("bram", secret=True)
    assert removed.seen["map"]["places"]["study"]["known"]
    assert secret.seen["map"]["places"]["study"]["known"]


def test_a_foe_who_hid_from_all_the_others_is_forgotten():
    table = manor()
    table.add("Spy", place="yard", **GUARD)
    table.play("hide", "spy", spy_stealth=5)
    table.add("Bram", "party", "road", **KIRA)
    put(table, "kira", "gate", kira_awareness=0)
    put(table, "bram", "gate", bram_awareness=9)
    assert "spy" in table.seen["characters"]
    table.set("bram", side="foes")
    assert "spy" not in table.seen["characters"]


def test_what_was_learned_before_witnesses_were_kept_is_never_forgotten():
    table = with_a_lookout("party")
    scene = table.encounter.scene
    scene.witnesses = {}
    for character in scene.characters.values():
        character.met_by = None
    table.play("note", text="Play goes on.")
    table.set("lookout", side="foes")
    assert (table.seen["characters"]["lookout"]["side"], "guard" in table.seen["characters"]) == ("foes", True)
    assert table.seen["map"]["places"]["roof"]["known"]


def test_the_largest_party_still_fits_a_scene():
    table = Table("exalted3")
    table.play("add_character", name="A hero with a rather long name", side="party", count=200)
    assert len(table.seen["characters"]) == 200
