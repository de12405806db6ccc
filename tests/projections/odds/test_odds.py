"""The odds against playing every possible set of faces through the rules themselves."""

from itertools import product

import pytest

from domain.dice.roller import Roller
from domain.encounter.playing.decide import decide
from domain.rulebook.admission import STORYTELLER
from tests.support.casts import fight, gate, hide_from_all, under_stealth, vault
from tests.support.table import seat

# One face for each kind of result on a ten-sider, and how many faces are like it.
D10 = {1: 1, 2: 5, 7: 3, 10: 1}


def brute_force(table, command, counts=lambda outcome: outcome["success"]):
    pools = table.preview(**command)["rolls"]
    dice = [
        (p["key"], D10 if "success_on" in p else dict.fromkeys(range(1, p["sides"] + 1), 1))
        for p in pools
        for _ in range(p["pool"])
    ]
    good = everything = 0
    for faces in product(*(die for _, die in dice)):
        sent, ways = table.command(**command), 1
        sent["rolls"] = {p["key"]: sent.get("rolls", {}).get(p["key"], {}) | {"faces": []} for p in pools}
        for (key, die), face in zip(dice, faces, strict=True):
            sent["rolls"][key]["faces"].append(face)
            ways *= die[face]
        record = decide(table.encounter, table.declaration(sent, STORYTELLER), Roller(b"", {}), table.stamp())
        good, everything = good + ways * counts(record.event.outcome), everything + ways
    return pytest.approx(good / everything, abs=1e-12)


def small(table):
    for id in table.state["characters"]:
        table.set(id, stealth_pool=2 if id == "kira" else 1, awareness_pool=1, join_battle_pool=2, athletics_pool=2)
    return table


def hide():
    return small(gate("Guard", "Captain")), {"type": "hide", "actor": "kira"}


def group_hide_with_unequal_ties():
    table = small(gate("Guard", "Captain", party=("Kira", "Bram")))
    inputs = {"bram_stealth": {"stunt": 2, "dice": -2}, "captain_awareness": {"stunt": 2, "dice": -2}}
    return table, {"type": "hide", "actor": ["kira", "bram"], **inputs}


def group_sneak_from_two_places():
    table = small(gate("Guard", "Cook", party=("Kira", "Bram"), stealth_ties="hider"))
    table.play("move", ["bram", "cook"], to="hall")
    for id in ("kira", "bram"):
        hide_from_all(table, id)
    return table, {"type": "sneak", "actor": ["kira", "bram"], "to": "hall"}


def group_search():
    hide_from_all(table := small(gate("Guard", "Captain")), "kira", 2)
    return table, {"type": "search", "actor": ["guard", "captain"], "guard_awareness": {"dice": 2}}


def attack():
    return fight(), {"type": "attack", "actor": "kira", "target": "guard", "kira_attack": {"dice": -5}}


def hide_that_only_a_botch_fails():
    (table := small(gate())).play("move", "guard", to="hall")
    return table, {"type": "hide", "actor": "kira"}


def ambush_at_defense_zero():
    return fight(hidden=True), {"type": "ambush", "actor": "kira", "target": "guard", "kira_attack": {"dice": -6}}


def rush():
    return small(fight()), {"type": "rush", "actor": "kira", "target": "guard"}


def showdown():
    (table := small(fight(hidden=True, kira=6, guard=5))).play("hold_at_bay", "kira", target="guard")
    table.play("hold_round", "guard", response="cooperate")
    return table, {"type": "hold_showdown", "actor": "kira"}


def ground_roll():
    (table := small(fight(hidden=True))).play("go_to_ground", "kira")
    return table, {"type": "ground_roll", "actor": "kira", "kira_stealth": {"dice": 4}}


def repeated_tactic():
    (table := vault()).play("hide", "kira", tactic="smoke")
    return table, {"type": "hide", "actor": "kira", "tactic": "smoke", "kira_earth": {"bonus": -3}}


def sneak_challenge():
    return under_stealth(vault(), kira=9), {"type": "sneak", "actor": "kira", "difficulty": 14}


def air_search():
    return under_stealth(vault(party=("Kira", "Bram")), kira=9, bram=12), {"type": "search", "actor": "warden"}


def searchers_wearing_down_together():
    (table := vault(search="wears_down")).add("Hound", air="1d4-2")
    return under_stealth(table, kira=11), {"type": "search", "actor": ["warden", "hound"]}


def seln_ambush():
    return under_stealth(vault(), kira=12), {"type": "ambush", "actor": "kira"}


@pytest.mark.parametrize(
    "situation",
    [
        *(hide, group_hide_with_unequal_ties, group_sneak_from_two_places, group_search, attack),
        *(hide_that_only_a_botch_fails, ambush_at_defense_zero, rush, showdown, ground_roll),
        *(repeated_tactic, sneak_challenge, air_search, searchers_wearing_down_together, seln_ambush),
    ],
)
def test_the_chance_agrees_with_brute_force(situation):
    table, command = situation()
    chance = table.preview(**command)["chance"]
    assert 0 < chance < 1
    assert chance == brute_force(table, command)


@pytest.mark.parametrize(("stealth", "cost"), [(14, 5), (24, 15)])
def test_an_ambushs_chance_of_reaching_five_and_fifteen(stealth, cost):
    table, command = under_stealth(vault(), kira=stealth), {"type": "ambush", "actor": "kira"}
    assert table.preview(**command)["reaching"][str(cost)] == brute_force(table, command, lambda o: o["budget"] >= cost)


def test_each_member_of_a_group_has_her_own_chance():
    table, command = group_hide_with_unequal_ties()
    assert table.preview(**command)["actors"]["bram"] == brute_force(
        table, command, lambda o: o["actors"]["bram"]["success"]
    )


def test_with_the_attacks_dice_entered_a_preview_tells_the_damage_pool():
    preview = fight().preview("attack", "kira", target="guard", kira_attack=5)
    assert ([each["pool"] for each in preview["rolls"]], preview["chance"]) == ([9, 5], 1)


def test_a_player_gets_odds_that_depend_on_the_party_alone():
    table, command = repeated_tactic()
    assert table.preview(**command, by=seat("kira")) == table.preview(**command)
    table, command = seln_ambush()
    shown = table.preview(**command, by=seat("kira"))
    assert [shown[name] for name in ("rolls", "chance", "actors", "reaching")] == [[], None, {}, {}]


def test_the_largest_contest_still_has_odds():
    table = gate()
    table.play("add_character", name="Soldier", count=198, traits={"awareness_pool": 150})
    assert 0 < table.preview("hide", "kira", kira_stealth={"dice": 192})["chance"] < 1
