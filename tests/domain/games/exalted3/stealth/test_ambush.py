import pytest

from tests.support.casts import GUARD, fight, finish_round, gate, hide_from_all, join_battle
from tests.support.table import roll, seat


def test_an_ambush_is_at_defense_zero_whatever_the_bonuses_and_soak_still_applies():
    table = fight(hidden=True)
    event = table.play("attack", "kira", target="guard", defense_bonus=4, kira_attack=2)
    assert (event["type"], event["outcome"]["unexpected"], event["outcome"]["defense"]) == (
        "ambush_sprung",
        "ambush",
        0,
    )
    assert roll(event, "kira.damage")["pool"] == 8 + 2 - 5


def test_at_defense_zero_a_hit_still_needs_one_success_and_either_way_she_is_seen_by_all():
    table = fight(hidden=True, kira=8, guard=5, captain=4)
    hit = table.play("ambush", "kira", target="guard", kira_attack=1)
    assert (hit["outcome"]["hit"], roll(hit, "kira.damage")["pool"]) == (True, 8 + 1 - 5)
    table.undo()
    assert not table.play("ambush", "kira", target="guard", kira_attack=[2] * 9)["outcome"]["hit"]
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


def test_an_ambush_needs_the_first_round_of_the_fight_for_both():
    finish_round(table := fight())
    table.add("Bram", "party", **GUARD)
    table.add("Assassin", **GUARD)
    hide_from_all(table, "assassin")
    join_battle(table, assassin=12, bram=4)
    assert table["assassin"]["targets"]["ambush"] == ["bram"]
    assert table.play("attack", "assassin", target="kira")["outcome"]["unexpected"] == "surprise"
    table.undo()
    assert table.play("attack", "assassin", target="bram")["outcome"]["unexpected"] == "ambush"


def test_defense_stops_at_zero():
    table = fight()
    table.set("guard", defense=1, damage=6)
    event = table.play("attack", "kira", target="guard", kira_attack=2)
    assert (table["guard"]["defense"], event["outcome"]["defense"]) == (0, 0)
    assert roll(event, "kira.damage")["pool"] == 8 + 2 - 5


@pytest.mark.parametrize("trait", ["on_guard", "mindless"])
def test_a_player_is_offered_what_a_hidden_trait_bars_and_finds_out_by_trying(trait):
    table, player = fight(hidden=True), seat("kira")
    offered = table.seen["characters"]["kira"]["targets"]
    table.set("guard", **{trait: True})
    assert table.seen["characters"]["kira"]["targets"] == offered
    assert "hold_at_bay" not in table["kira"]["actions"]

    ambush = table.play("ambush", "kira", target="guard", by=player)
    assert ambush["outcome"]["unexpected"] == ("surprise" if trait == "on_guard" else "ambush")
    table.undo()
    hold = table.play("hold_at_bay", "kira", target="guard", by=player)
    assert (hold["type"], table.state["holds"], table.state["acting"]) == ("hold_failed", [], ["guard"])
    assert table.amend(hold["version"], hold["command"] | {"text": "Freeze!"})[1]["type"] == "hold_failed"
