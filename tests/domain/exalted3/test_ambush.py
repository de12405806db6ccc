import pytest

from tests.support.casts import GUARD, fight, finish_round, gate, hide_from_all, join_battle
from tests.support.table import roll


def test_an_ambush_is_at_defense_zero_whatever_the_bonuses_and_soak_still_applies():
    table = fight(hidden=True)
    event = table.play("attack", "kira", target="guard", defense_bonus=4, kira_attack=2)
    assert (event["type"], event["outcome"]["unexpected"], event["outcome"]["defense"]) == (
        "ambush_sprung",
        "ambush",
        0,
    )
    assert roll(event, "kira.damage")["pool"] == 8 + 2 - 5


def test_at_defense_zero_only_a_botch_misses_and_either_way_she_is_seen_by_all():
    table = fight(hidden=True, kira=8, guard=5, captain=4)
    assert table.play("ambush", "kira", target="guard", kira_attack=[2] * 9)["outcome"]["hit"]
    table.undo()
    assert not table.play("ambush", "kira", target="guard", kira_attack=[1] + [2] * 8)["outcome"]["hit"]
    assert (table["kira"]["hiding"], table["kira"]["noticed_by"]) == (False, ["guard", "captain"])


def noticed():
    table = gate()
    table.play("hide", "kira", kira_stealth=0, guard_awareness=1)
    hide_from_all(table, "kira")
    join_battle(table, kira=8, guard=5)
    return table


def second_round():
    finish_round(table := fight(hidden=True))
    return table


def on_guard():
    (table := fight(hidden=True)).set("guard", on_guard=True)
    return table


@pytest.mark.parametrize(
    ("situation", "reason"),
    [
        (noticed, "already noticed"),
        (lambda: fight(hidden=True, kira=5, guard=5), "not lower"),
        (second_round, "first round"),
        (on_guard, "on guard"),
    ],
)
def test_with_a_condition_unmet_it_is_a_surprise_attack(situation, reason):
    table = situation()
    assert reason in table.refuses("not_an_ambush", "ambush", "kira", target="guard")
    event = table.play("attack", "kira", target="guard")
    assert (event["type"], event["outcome"]["unexpected"], event["outcome"]["defense"]) == (
        "attack_made",
        "surprise",
        1,
    )


def test_the_storytellers_override_makes_it_an_ambush_regardless():
    table = fight()
    assert "not hidden" in table.refuses("not_an_ambush", "ambush", "kira", target="guard")
    assert table.play("ambush", "kira", target="guard", override="He is asleep")["outcome"]["defense"] == 0


def test_a_late_assassin_can_ambush_in_her_own_first_round():
    finish_round(table := fight())
    table.add("Assassin", **GUARD)
    hide_from_all(table, "assassin")
    join_battle(table, assassin=12)
    assert table.play("attack", "assassin", target="kira")["outcome"]["unexpected"] == "ambush"
