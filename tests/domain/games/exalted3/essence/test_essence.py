"""Motes, Willpower, Charms and the anima."""

from itertools import product

import pytest

from tests.support.casts import CHARMS, ESSENCE, finish_round, gate, hide_from_all, join_battle
from tests.support.table import effects, roll, seat


def solar(*charms, **traits):
    table = gate()
    table.set("kira", **ESSENCE | {"charms": [*CHARMS, *charms]} | traits)
    return table


def motes(table, id="kira"):
    return tuple(table[id]["motes"].values())


def hide(table, **stealth):
    return table.play("hide", "kira", kira_stealth=stealth, guard_awareness=0)


def test_nothing_is_tracked_for_a_sheet_without_essence():
    table = gate()
    hide(table, willpower=True, stunt=3)
    assert (table["kira"]["motes"], table["kira"]["willpower"], table["kira"]["anima"]) == (None, None, "dim")
    table.refuses("no_excellency", "search", "kira", kira_awareness={"excellency": 1})


def test_an_excellency_adds_a_die_a_mote_and_what_one_pool_lacks_comes_from_the_other():
    table = solar(personal_motes=3)
    assert roll(hide(table, excellency=5), "kira.stealth")["pool"] == 13
    assert (motes(table), table["kira"]["anima"]) == ((0, 31, 0), "dim")
    table.undo()
    assert motes(table) == (3, 33, 0)


def test_too_few_motes_or_no_willpower_is_refused():
    table = solar(personal_motes=1, peripheral_motes=1, permanent_willpower=0)
    assert "has 2 motes, and that takes 3" in table.refuses(
        "cannot_pay", "hide", "kira", kira_stealth={"excellency": 3}
    )
    table.refuses("cannot_pay", "hide", "kira", kira_stealth={"willpower": True})


def test_the_cap_counts_a_success_as_two_dice_and_leaves_out_stunts_and_what_is_outside_it():
    sure, free = {"name": "Sure", "successes": 2}, {"name": "Free", "dice": 5, "outside_cap": True}
    table = solar(*(charm | {"purposes": ["stealth"]} for charm in (sure, free)))
    table.refuses("over_cap", "hide", "kira", kira_stealth={"excellency": 5, "charms": ["Sure"]})
    event = hide(table, excellency=4, charms=["Sure", "Free"], stunt=1, dice=3)
    assert roll(event, "kira.stealth")["pool"] == 8 + 4 + 5 + 2 + 3


def test_any_attack_is_capped_by_the_decisive_pool_and_all_leaves_out_damage():
    table = solar()
    join_battle(table, kira=8, guard=5)
    table.refuses("over_cap", "attack", "kira", target="guard", kira_attack={"excellency": 7})
    table.refuses("no_excellency", "attack", "kira", target="guard", kira_damage={"excellency": 1})
    assert table.preview("attack", "kira", target="guard")["options"]["kira.attack"]["excellency"] == 6


@pytest.mark.parametrize(
    ("spend", "anima"),
    [
        ({"excellency": 8}, "dim"),
        ({"excellency": 4, "pay_from": "peripheral"}, "dim"),
        ({"excellency": 5, "pay_from": "peripheral"}, "glowing"),
        ({"excellency": 4, "pay_from": "peripheral", "charms": ["Soft Step"]}, "dim"),
        ({"excellency": 8, "pay_from": "peripheral", "charms": ["Veil"]}, "dim"),
        ({"excellency": 8, "pay_from": "peripheral", "charms": ["Loud"]}, "burning"),
    ],
)
def test_each_five_peripheral_motes_that_show_raise_the_anima(spend, anima):
    veil, loud = {"name": "Veil", "motes": 2, "dampens": True}, {"name": "Loud", "motes": 2}
    table = solar(*(charm | {"purposes": ["stealth"]} for charm in (veil, loud)))
    assert table.preview("hide", "kira", kira_stealth=spend)["costs"]["kira"]["anima"] == anima
    hide(table, **spend)
    assert table["kira"]["anima"] == anima


def test_small_spends_never_add_up_but_those_of_one_command_do():
    table, three = solar(excellencies=["all", "damage"]), {"excellency": 3, "pay_from": "peripheral"}
    for _ in range(2):
        table.play("search", "kira", kira_awareness=three)
    assert table["kira"]["anima"] == "dim"
    join_battle(table, kira=8, guard=5)
    table.play("attack", "kira", target="guard", kira_attack=three | {"total": 9}, kira_damage=three)
    assert table["kira"]["anima"] == "glowing"


@pytest.mark.parametrize(
    ("type", "fields", "purpose"), [("attack", {}, "damage"), ("gambit", {"name": "disarm"}, "gambit")]
)
def test_a_phones_price_includes_what_only_a_hit_would_cost(type, fields, purpose):
    table, three = solar(excellencies=["all", purpose]), {"excellency": 3, "pay_from": "peripheral"}
    join_battle(table, kira=8, guard=5)
    fields = fields | {"target": "guard", f"kira_{purpose}": three}
    ahead = table.preview(type, "kira", by=seat("kira"), kira_attack=three, **fields)
    assert ahead["costs"] == {"kira": {"personal": 0, "peripheral": 6, "willpower": 0, "anima": "glowing"}}
    table.play(type, "kira", kira_attack=three | {"total": 0}, **fields)
    assert (motes(table), table["kira"]["anima"]) == ((13, 30, 0), "dim")


def test_a_roll_suffers_from_its_own_glow():
    table = solar()
    assert roll(hide(table, excellency=5, pay_from="peripheral"), "kira.stealth")["pool"] == 8 + 5 - 3


def test_a_sneak_that_reaches_burning_is_paid_for_moves_her_and_fails():
    table, flare = solar(), {"excellency": 5, "pay_from": "peripheral"}
    table.set("kira", anima="glowing")
    hide_from_all(table, "kira")
    assert table.preview("sneak", "kira", to="hall", kira_stealth=flare)["chance"] == 0
    event = table.play("sneak", "kira", to="hall", kira_stealth=flare | {"total": 30}, guard_awareness=0)
    assert (event["outcome"]["success"], table["kira"]["place"], table["kira"]["hiding"]) == (False, "hall", False)
    assert motes(table) == (13, 28, 0)
    table.refuses("anima_burning", "hide", "kira")


def test_a_flare_shows_her_to_everyone_in_sight_but_her_attack_is_still_an_ambush():
    table, flare = solar(), {"excellency": 5, "pay_from": "peripheral"}
    table.set("kira", anima="glowing")
    hide_from_all(table, "kira")
    event = table.play("search", "kira", kira_awareness=flare)
    assert (effects(event, "spotted"), table["kira"]["hiding"]) == ([{"actor": "kira", "by": "guard"}], False)
    table.undo()
    join_battle(table, kira=8, guard=5)
    assert table.play("attack", "kira", target="guard", kira_attack=flare)["outcome"]["unexpected"] == "ambush"
    table.play("end_combat")
    assert table["kira"]["anima"] == "burning"


def test_a_defender_raises_her_defense_by_stunt_willpower_and_two_motes_a_point():
    table = solar()
    join_battle(table, guard=8, kira=5)
    table.refuses("over_cap", "attack", "guard", target="kira", kira_defense={"excellency": 10})
    defense = {"stunt": 1, "willpower": True, "excellency": 4}
    event = table.play("attack", "guard", target="kira", guard_attack=7, kira_defense=defense)
    assert (event["outcome"]["defense"], event["outcome"]["hit"]) == (8, False)
    assert (motes(table), table["kira"]["willpower"]) == ((9, 33, 0), 4)


def test_an_instant_charm_for_soak_or_hardness_is_named_with_her_defense():
    table, oak = solar({"name": "Oak", "purposes": ["soak", "hardness"], "motes": 3, "raises": 8}), {"charms": ["Oak"]}
    join_battle(table, guard=8, kira=5)
    assert table.preview("attack", "guard", target="kira")["options"]["kira.defense"]["charms"] == ["Oak"]
    event = table.play("attack", "guard", target="kira", guard_attack=12, kira_defense=oak)
    assert (event["outcome"]["defense"], roll(event, "guard.damage")["pool"]) == (4, 8 + 8 - 3 - 8)
    table.undo()
    event = table.play("attack", "guard", target="kira", kind="decisive", guard_attack=12, kira_defense=oak)
    assert (effects(event, "unharmed"), motes(table)) == ([{"actor": "kira", "hardness": 8}], (10, 33, 0))


def test_nothing_is_spent_against_an_ambush():
    table = solar()
    hide_from_all(table, "guard")
    join_battle(table, guard=8, kira=5)
    event = table.play("ambush", "guard", target="kira", kira_defense={"excellency": 4})
    assert (event["outcome"]["defense"], motes(table)) == (0, (13, 33, 0))


def test_a_lasting_charm_commits_its_motes_and_applies_by_itself():
    table = solar()
    table.refuses("not_active", "hide", "kira", kira_stealth={"charms": ["Night Cloak"]})
    table.play("activate", "kira", charm="night cloak")
    assert (motes(table), table["kira"]["defense"]) == ((9, 33, 4), 5)
    assert roll(hide(table), "kira.stealth")["pool"] == 9
    table.play("rest", ["kira"])
    assert motes(table) == (9, 33, 4)
    table.play("deactivate", "kira", charm="Night Cloak")
    table.play("rest", ["kira"])
    assert (motes(table), table["kira"]["defense"]) == ((13, 33, 0), 4)


def test_a_charm_of_one_turn_ends_as_her_next_begins_and_five_motes_return_each_round():
    table = solar()
    table.set("kira", motes={"personal": 5, "peripheral": 31})
    join_battle(table, kira=8, guard=5)
    table.play("activate", "kira", charm="Iron Skin")
    table.play("end_turn", "kira")
    assert table["kira"]["soak"] == 5
    finish_round(table)
    assert (table["kira"]["soak"], motes(table)) == (3, (7, 33, 0))


@pytest.mark.parametrize(("before", "stunt", "after"), [(3, 1, 3), (3, 2, 4), (5, 2, 5), (5, 3, 7), (9, 3, 10)])
def test_a_stunt_restores_willpower(before, stunt, after):
    table = solar()
    table.set("kira", willpower=before)
    hide(table, stunt=stunt)
    assert table["kira"]["willpower"] == after


def test_initiative_cannot_be_paid_below_nothing():
    table = solar({"name": "Dear", "purposes": ["awareness"], "initiative": 4})
    join_battle(table, kira=3, guard=3)
    table.refuses("cannot_pay", "search", "kira", kira_awareness={"charms": ["Dear"]})
    table.set("kira", initiative=6)
    table.play("search", "kira", kira_awareness={"charms": ["Dear"]})
    assert table["kira"]["initiative"] == 2


def test_a_charm_fits_only_its_purposes_and_cancels_only_penalties():
    table, look = solar(), {"charms": ["Second Look"]}
    table.refuses("wrong_purpose", "hide", "kira", kira_stealth=look)
    table.refuses("unknown_charm", "hide", "kira", kira_stealth={"charms": ["Nothing"]})
    table.play("add_condition", place="main", label="Dusk", purpose="awareness", amount=-1)
    assert table.preview("search", "kira", kira_awareness=look)["rolls"][0]["pool"] == 5


def test_faces_that_are_rolled_again_never_come_up():
    table = solar({"name": "Luck", "purposes": ["awareness"], "reroll": [1, 2, 3, 4, 5, 6]})
    assert roll(table.play("search", "kira", kira_awareness={"charms": ["Luck"]}), "kira.awareness")["total"] >= 5
    table.refuses("wrong_faces", "search", "kira", kira_awareness={"charms": ["Luck"], "faces": [7, 7, 7, 7, 1]})


def test_amending_a_charm_in_keeps_the_dice_that_still_stand():
    table = solar()
    event = table.play("search", "kira", kira_awareness=[1, 8, 1, 9, 3])
    amended = table.amend(event["version"], table.command("search", "kira", kira_awareness={"charms": ["Second Look"]}))
    dice = roll(amended[-1], "kira.awareness")
    assert (dice["faces"][:3], dice["topped_up"], 1 in dice["faces"]) == ([8, 9, 3], 2, False)


@pytest.mark.parametrize(("reroll", "double"), [([], 9), ([1], None), ([2, 6], 8), ([1, 10], None)])
def test_the_odds_with_charms_are_those_of_counting_every_throw(reroll, double):
    table = solar({"name": "Knack", "purposes": ["stealth"], "reroll": reroll, "double": double}, stealth_pool=2)
    table.set("guard", awareness_pool=1)
    faces = [face for face in range(1, 11) if face not in reroll]

    def successes(throw, double):
        return sum(2 if face >= double else 1 for face in throw if face >= 7)

    throws = list(product(product(faces, repeat=3), range(1, 11)))
    wins = sum(successes(hers, double or 10) > successes([his], 10) for hers, his in throws)
    ahead = table.preview("hide", "kira", kira_stealth={"charms": ["Knack"], "excellency": 1})
    assert ahead["chance"] == pytest.approx(wins / len(throws))
    mean = sum(successes(hers, double or 10) for hers, _ in throws) / len(throws)
    assert ahead["expected"]["kira.stealth"] == pytest.approx(mean)


def test_the_table_sees_a_foes_anima_and_none_of_the_rest():
    table = solar()
    table.set("guard", **ESSENCE, charms=CHARMS)
    table.play("activate", "guard", charm="Night Cloak")
    assert table.history(table=True)[-1]["type"] != "charm_activated"
    table.play(
        "search", "guard", guard_awareness={"excellency": 4, "charms": ["Second Look"], "pay_from": "peripheral"}
    )
    told, guard = table.history(table=True)[-1], table.seen["characters"]["guard"]
    assert (guard["anima"], guard.keys() & {"motes", "willpower", "active_charms"}) == ("glowing", set())
    assert [word for word in ("mote", "Second Look", "peripheral") if word in str(told)] == []
    join_battle(table, kira=8, guard=5)
    ahead = table.preview("attack", "kira", by=seat("kira"), target="guard")
    assert (list(ahead["options"]), ahead["statics"], ahead["chance"]) == (["kira.attack", "kira.damage"], {}, None)


def test_what_she_spends_against_a_secret_foe_does_not_unveil_him():
    table = solar()
    table.add("Lurker", secret=True, stealth_pool=9)
    table.play("hide", "lurker", lurker_stealth=9, kira_awareness={"excellency": 2, "total": 0})
    assert (table["lurker"]["secret"], table.seen["characters"]["kira"]["motes"]["personal"]) == (True, 11)
    assert "lurker" not in str(table.history(table=True)).lower()


@pytest.mark.parametrize(("offered", "paid"), [(5, 4), (1, 0)])
def test_a_mote_that_buys_no_point_of_a_static_value_is_not_paid(offered, paid):
    table = solar()
    join_battle(table, guard=8, kira=5)
    spend = {"excellency": offered, "pay_from": "peripheral"}
    event = table.play("attack", "guard", target="kira", guard_attack=0, kira_defense=spend)
    assert event["outcome"]["defense"] == 4 + paid // 2
    table.play("roll", "guard", pool=3, target="kira", against="resolve", reflexive=True, kira_resolve=spend)
    assert (motes(table), table["kira"]["anima"]) == ((13, 33 - 2 * paid, 0), "dim")


def test_nor_is_it_offered():
    table = solar(personal_motes=5, peripheral_motes=0)
    join_battle(table, guard=8, kira=5)
    assert table.preview("attack", "guard", target="kira")["options"]["kira.defense"]["excellency"] == 4


def test_the_table_is_not_told_which_charm_a_foe_begins_even_as_he_flares():
    table = gate()
    table.set("guard", **ESSENCE, charms=[{"name": "Viper Coil", "motes": 5, "lasts": "scene"}])
    table.play("activate", "guard", charm="Viper Coil", pay_from="peripheral")
    told = table.history(table=True)[-1]
    assert (told["summary"], told["command"]) == ("Guard's anima is glowing.", {"type": "activate", "actor": "guard"})
