"""What the table is told of foes whom the party has met, and does not now see."""

import pytest

from domain.encounter.opening import Origins
from tests.support.casts import TRAITS, join_battle
from tests.support.table import Table


def hall_and_study(ruleset="exalted3"):
    table, (hero, foe) = Table(ruleset), TRAITS[ruleset]
    table.play("link", between=["hall", "study"])
    table.add("Kira", "party", "hall", **hero)
    table.add("Guard", place="hall", **foe)
    return table


def last_told(table):
    return table.history(table=True)[-1]


def test_the_dice_of_a_foe_who_has_since_walked_off_can_be_disclosed():
    table = hall_and_study()
    search = table.play("search", "guard")
    table.play("move", "guard", to="study")
    table.play("disclose", event=search["version"])
    assert (last_told(table)["rolls"], last_told(table)["names"]) == (search["rolls"], {"guard": "Guard"})


def test_the_table_follows_their_initiative_but_is_not_told_why_it_changed():
    table = hall_and_study()
    table.add("Rebel", "rebels", "hall", **TRAITS["exalted3"][1])
    join_battle(table, guard=9, rebel=5, kira=4)
    table.play("move", ["guard", "rebel"], to="study", free=True)
    table.play("attack", "guard", target="rebel", kind="decisive", guard_attack=9, guard_damage=9)
    assert table.seen["characters"]["guard"]["initiative"] == 3
    assert [word for word in ("decisive", "resets", "out of action") if word in str(last_told(table))] == []


def test_one_who_is_removed_is_not_announced():
    table = hall_and_study()
    table.play("move", "guard", to="study")
    table.play("remove_character", "guard")
    assert "leaves the scene" not in last_told(table)["summary"]


@pytest.mark.parametrize(("ruleset", "rolls"), [("exalted3", "awareness"), ("selnalora", "air")])
def test_she_is_told_that_she_was_spotted_though_not_by_whom(ruleset, rolls):
    table = hall_and_study(ruleset)
    table.play("move", "guard", to="study")
    table.play("set_patrol", actors=["guard"], route=["study"])
    table.set("guard", stealth=99)
    table.set("kira", stealth=1)
    table.play("sneak", "kira", to="study", **{f"guard_{rolls}": 50})
    assert ("spotted" in last_told(table)["summary"], "Guard" in last_told(table)["summary"]) == (True, False)


def test_a_party_that_starts_beside_a_hidden_foe_leaves_no_roll_for_a_later_event():
    earlier = hall_and_study()
    earlier.set("guard", stealth=1)
    scene = earlier.encounter.scene
    table = Table("exalted3", origins=Origins(location=scene, party=scene, party_at="hall"))
    assert table.play("note", text="Dusk")["rolls"] == []
