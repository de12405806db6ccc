import pytest

from tests.support.casts import GUARD, fight, finish_round, gate, hide_from_all, join_battle
from tests.support.table import roll


def test_concealment_is_kept_for_each_observer():
    table = gate("Guard", "Captain")
    event = table.play("hide", "kira", kira_stealth=3, guard_awareness=2, captain_awareness=4)
    assert not event["outcome"]["success"]
    assert (table["kira"]["hiding"], table["kira"]["stealth"], table["kira"]["hidden_from"]) == (True, 3, ["guard"])
    assert event["summary"] == "Kira tries to hide, spotted by Captain but unseen by Guard."


def test_seen_by_every_enemy_she_is_not_hiding():
    table = gate()
    table.play("hide", "kira", kira_stealth=1, guard_awareness=2)
    assert (table["kira"]["hiding"], table["kira"]["stealth"]) == (False, 0)


@pytest.mark.parametrize(
    ("ties", "her_stunt", "his_stunt", "hidden"),
    [("observer", 0, 0, False), ("hider", 0, 0, True), ("observer", 2, 1, True), ("hider", 0, 1, False)],
)
def test_a_tie_goes_to_the_higher_stunt_then_by_the_option(ties, her_stunt, his_stunt, hidden):
    for command in ("hide", "search"):
        table = gate(stealth_ties=ties)
        hers, his = {"total": 3, "stunt": her_stunt}, {"total": 3, "stunt": his_stunt}
        table.play("hide", "kira", kira_stealth=hers, guard_awareness=his if command == "hide" else 0)
        if command == "search":
            table.play("search", "guard", guard_awareness=his)
        assert table["kira"]["hiding"] == hidden


def test_with_no_enemy_there_hiding_succeeds():
    table = gate()
    table.play("move", "guard", to="hall")
    assert table.play("hide", "kira", kira_stealth=0)["outcome"]["success"]


@pytest.mark.parametrize("values", [{"damage": 7}, {"surrendered": True}])
def test_the_incapacitated_and_the_surrendered_observe_nothing(values):
    table = gate()
    table.set("guard", **values)
    assert [each["key"] for each in table.play("hide", "kira")["rolls"]] == ["kira.stealth"]


def test_hiding_again_is_only_against_those_who_see_her():
    table = gate("Guard", "Captain")
    table.play("hide", "kira", kira_stealth=3, guard_awareness=2, captain_awareness=4)
    event = table.play("hide", "kira", kira_stealth=1, captain_awareness=0)
    assert [each["key"] for each in event["rolls"]] == ["kira.stealth", "captain.awareness"]
    assert table["kira"]["hidden_from"] == ["guard", "captain"]
    table.refuses("already_hidden", "hide", "kira")


def test_hiding_in_combat_is_at_minus_three_and_takes_the_whole_action():
    table = fight()
    table.refuses("cannot_flurry", "hide", "kira", flurry=True)
    assert roll(table.play("hide", "kira"), "kira.stealth")["pool"] == 5
    table.refuses("action_spent", "search", "kira")
    table.undo()
    table.play("search", "kira", flurry=True)
    table.refuses("cannot_flurry", "hide", "kira")


def test_sneaking_needs_hiding_and_cover():
    table = gate()
    table.refuses("not_hidden", "sneak", "kira")
    hide_from_all(table, "kira")
    table.refuses("no_cover", "sneak", "kira", cover_at_destination=False)


@pytest.mark.parametrize(
    ("combat", "open_ground", "pool"), [(False, False, 8), (False, True, 6), (True, False, 5), (True, True, 3)]
)
def test_the_penalties_of_sneaking(combat, open_ground, pool):
    table = gate()
    hide_from_all(table, "kira")
    if combat:
        join_battle(table, kira=8, guard=5)
    assert roll(table.play("sneak", "kira", open_ground=open_ground), "kira.stealth")["pool"] == pool


def test_sneaking_takes_the_move_and_not_the_action():
    table = fight(hidden=True)
    table.play("sneak", "kira", kira_stealth=4, guard_awareness=0)
    table.refuses("move_spent", "sneak", "kira")
    assert "ambush" in table["kira"]["actions"]


def test_sneaking_never_hides_her_from_someone_who_sees_her():
    table = gate("Guard", "Captain")
    table.play("hide", "kira", kira_stealth=3, guard_awareness=2, captain_awareness=4)
    event = table.play("sneak", "kira", kira_stealth=9, guard_awareness=0, captain_awareness=0)
    assert event["outcome"]["success"]
    assert (table["kira"]["hidden_from"], table["kira"]["stealth"]) == (["guard"], 9)


def test_sneaking_to_a_place_is_opposed_there_too_under_its_conditions():
    table = gate()
    table.add("Cook", place="hall", **GUARD)
    table.play("set_conditions", place="hall", conditions=[{"label": "Lamps", "purpose": "stealth", "amount": -2}])
    hide_from_all(table, "kira")
    event = table.play("sneak", "kira", to="Hall", kira_stealth=[8] * 6, guard_awareness=7, cook_awareness=1)
    assert event["outcome"]["actors"]["kira"] == {"success": False, "spotted_by": ["guard"]}
    assert (table["kira"]["place"], table["kira"]["hidden_from"]) == ("hall", ["cook"])


def test_spotted_by_everyone_on_the_way_she_arrives_unhidden():
    table = gate()
    hide_from_all(table, "kira")
    table.play("sneak", "kira", to="hall", kira_stealth=0, guard_awareness=1)
    assert (table["kira"]["place"], table["kira"]["hiding"]) == ("hall", False)


def test_one_search_meets_each_standing_stealth():
    table = gate(party=("Kira", "Bram"))
    assert table.play("search", "guard")["outcome"]["found"] == []
    hide_from_all(table, "kira", 5)
    hide_from_all(table, "bram", 2)
    event = table.play("search", "guard", guard_awareness=3)
    assert (event["outcome"]["found"], len(event["rolls"])) == (["bram"], 1)
    assert (table["kira"]["hiding"], table["bram"]["hiding"]) == (True, False)


def test_searching_in_combat_takes_the_action():
    table = fight()
    table.play("search", "kira")
    table.refuses("action_spent", "attack", "kira", target="guard")


def test_no_rush_from_stealth_and_otherwise_opposed_athletics():
    table = fight(hidden=True)
    table.refuses("in_stealth", "rush", "kira", target="guard")
    table.play("reveal", "kira")
    assert table.play("rush", "kira", target="guard", kira_athletics=3, guard_athletics=2)["outcome"]["success"]
    table.undo()
    assert not table.play("rush", "kira", target="guard", kira_athletics=2, guard_athletics=2)["outcome"]["success"]


def test_being_in_view_is_being_noticed_only_in_combat():
    table = gate()
    hide_from_all(table, "kira")
    assert table["kira"]["noticed_by"] == []
    table = fight()
    hide_from_all(table, "kira")
    assert table["kira"]["noticed_by"] == ["guard"]


def test_ending_combat_clears_noticing_only_for_whoever_is_then_hidden():
    table = fight(kira=8, bram=6, guard=5)
    hide_from_all(table, "kira")
    finish_round(table)
    table.play("end_combat")
    assert (table["kira"]["noticed_by"], table["bram"]["noticed_by"]) == ([], ["guard"])


def test_a_group_is_one_event_with_one_roll_each():
    table = gate(party=("Kira", "Bram"))
    event = table.play("hide", ["kira", "bram"], kira_stealth=3, bram_stealth=1, guard_awareness=2)
    assert len(event["rolls"]) == 3
    assert {id: each["success"] for id, each in event["outcome"]["actors"].items()} == {"kira": True, "bram": False}
    table.refuses("not_hidden", "sneak", ["kira", "bram"])


def test_a_groups_dice_are_keyed_as_if_each_were_alone():
    table = gate(party=("Kira", "Bram"))
    together = table.play("hide", ["bram", "kira"])
    table.undo()
    alone = table.play("hide", "kira")
    assert [roll(together, key) for key in ("kira.stealth", "guard.awareness")] == alone["rolls"]
