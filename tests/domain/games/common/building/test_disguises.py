"""Disguises: who is fooled, and what unmasks her."""

import json
from itertools import product

import pytest

from domain.rulebook.admission import STORYTELLER
from projections.odds.ways import ways_out
from tests.support.casts import KIRA, THIEF, join_battle
from tests.support.guards import both_games, errands, hidden_at, looks, post
from tests.support.heist import burglar, offer, rolled
from tests.support.manor import PLAYER, last_told, put
from tests.support.table import Table, effects

MAID = "a kitchen maid"


def dress(table, total=5, **fields):
    return table.play("disguise", "kira", guise=MAID, **rolled(table, total), **fields)


def maid(ruleset, **posts):
    """Kira is in the study, with a disguise of 5."""
    table = burglar(ruleset, "study", **posts)
    dress(table)
    return table


def walk_in(table, **totals):
    rolls = {key: total for id, total in totals.items() for key in looks(table, id, total)}
    return table.play("move", "kira", to="hall", **rolls)


def among_the_fooled(ruleset, *names):
    table = maid(ruleset, **dict.fromkeys(names, "hall"))
    walk_in(table, **dict.fromkeys(names, 0))
    return table


def add_bram(table, place):
    table.add("Bram", "party", place, **KIRA if table.game.ruleset == "exalted3" else THIEF)


def unmasked_by(table):
    return table["kira"]["disguise"]["unmasked_by"]


@both_games
def test_each_enemy_rolls_once_and_the_table_learns_only_how_it_came_out(ruleset):
    table = maid(ruleset, cook="hall", guard="hall")
    table.play("set_cue", name="Shout", when={"spotted": True})
    assert table.view(True, offers=True)["characters"]["kira"]["offers"][0]["command"]["type"] == "move"
    walk_in(table, cook=4, guard=5)
    told = last_told(table)
    assert "Cook takes Kira for a kitchen maid. Guard sees through Kira's disguise." in told["summary"]
    assert (told["rolls"], effects(told, "seen_in_the_open")) == ([], [])
    assert table.seen["characters"]["kira"]["disguise"] == {
        "guise": MAID,
        "total": 5,
        "fooled": ["cook"],
        "unmasked_by": ["guard"],
    }
    assert (errands(table), table.state["cues"]["Shout"]["due"]) == ({"guard": ("hall", "intruder")}, True)

    table.play("move", "kira", to="study")
    event = walk_in(table)
    assert (event["rolls"], effects(event, "seen_in_the_open")) == ([], [{"actor": "kira", "by": "guard"}])


@pytest.mark.parametrize(
    ("ties", "stunt", "fooled"), [("observer", 0, False), ("hider", 0, True), ("observer", 1, True)]
)
def test_in_exalted_ties_go_as_for_stealth(ties, stunt, fooled):
    table = Table("exalted3", stealth_ties=ties)
    table.add("Kira", "party", "study")
    post(table, "Guard", "hall")
    dress(table, {"total": 3, "stunt": stunt})
    walk_in(table, guard=3)
    assert table["kira"]["disguise"]["fooled"] == ["guard"] * fooled


@both_games
def test_it_is_for_the_party_and_not_in_the_view_of_an_enemy_whom_the_table_sees(ruleset):
    table = burglar(ruleset, "gate", guard="yard")
    table.refuses("in_plain_view", "disguise", "kira", by=PLAYER, guise=MAID)
    table.refuses("party_only", "disguise", "guard", guise=MAID)
    assert (offer(table, "disguise"), offer(table, "disguise", player=False, actor="guard")) == (None, None)
    hidden_at(table, "kira", "gate")
    assert offer(table, "disguise")["command"] == {"type": "disguise", "actor": "kira"}
    dress(table, by=PLAYER)
    assert table["kira"]["disguise"]["fooled"] == []
    table.play("reveal", "kira", **looks(table, "guard", 0))
    assert table["kira"]["disguise"]["fooled"] == ["guard"]


@both_games
@pytest.mark.parametrize("total", [0, 9])
def test_a_hidden_onlooker_rolls_and_the_table_cannot_tell(ruleset, total):
    def known_of(table, **rolls):
        ahead = table.preview("disguise", "kira", by=PLAYER, guise=MAID)
        dress(table, **rolls)
        return json.dumps([ahead, last_told(table) | {"id": None}, table.view(True, offers=True)])

    watched = burglar(ruleset, "study", lurker="roof")
    watched.set("lurker", stealth=999)
    put(watched, "lurker", "study")
    assert known_of(watched, **looks(watched, "lurker", total)) == known_of(burglar(ruleset, "study"))
    assert watched["kira"]["disguise"]["unmasked_by" if total else "fooled"] == ["lurker"]


@both_games
def test_she_counts_as_caught_once_and_by_someone_whom_the_table_sees(ruleset):
    table = maid(ruleset, lurker="roof", guard="hall")
    table.set("lurker", stealth=999)
    put(table, "lurker", "hall")
    event = walk_in(table, lurker=9, guard=9)
    assert unmasked_by(table) == ["lurker", "guard"]
    caught = [{"actor": "kira", "how": "unmasked", "by": "guard"}]
    assert effects(event, "cover_blown") == effects(last_told(table), "cover_blown") == caught


@both_games
def test_his_search_rolls_again_whether_he_is_told_to_or_is_on_an_errand(ruleset):
    table = among_the_fooled(ruleset, "guard", "cook")
    assert 0 < table.preview("search", "guard")["chance"] < 1
    table.play("search", "guard", **looks(table, "guard", 4))
    assert unmasked_by(table) == []
    assert len(table.play("search", "guard", **looks(table, "guard", 5))["rolls"]) == 1
    table.play("stand_down")
    table.play("send", ["cook"], to="hall")
    assert len(table.play("pass_time", **looks(table, "cook", 5))["rolls"]) == 1
    assert (unmasked_by(table), table["kira"]["disguise"]["fooled"]) == (["guard", "cook"], [])


@both_games
def test_until_time_has_passed_a_new_one_cannot_raise_her_total(ruleset):
    table = maid(ruleset)
    table.play("reveal", "kira", by=PLAYER)
    assert "disguise" not in table["kira"]
    notes = table.preview("disguise", "kira", by=PLAYER, guise=MAID)["notes"]
    assert notes == ["Until time has passed, Kira's total cannot rise above 5."]
    assert [dress(table, total)["outcome"]["total"] for total in (9, 3, 9)] == [5, 3, 3]
    table.play("pass_time")
    assert dress(table, 9)["outcome"]["total"] == 9


@both_games
def test_a_new_one_is_looked_at_afresh_but_never_by_one_who_has_unmasked_her(ruleset):
    table = maid(ruleset, cook="hall", guard="hall")
    walk_in(table, cook=0, guard=9)
    table.play("move", "kira", to="study")
    dress(table)
    assert table.seen["characters"]["kira"]["disguise"]["fooled"] == []
    assert [each["key"].split(".")[0] for each in walk_in(table)["rolls"]] == ["cook"]


@both_games
def test_one_who_is_fooled_no_longer_chases_her(ruleset):
    table = burglar(ruleset, "study", guard="hall")
    walk_in(table)
    table.play("move", "kira", to="study")
    dress(table)
    table.play("pass_time", **looks(table, "guard", 0))
    assert errands(table) == {"guard": ("study", "intruder")}
    table.play("pass_time", **looks(table, "guard", 0))
    assert errands(table) == {}


def pick_a_lock(table):
    table.play("link", between=["hall", "vault"], walk=False, lock=1)
    table.play("unlock", "kira", to="vault")


def carry_a_body(table):
    table.set("cook", down=True)
    table.play("take", "kira", body="cook")


def attack(table):
    if table.game.ruleset == "exalted3":
        join_battle(table, kira=9, cook=3)
        table.play("attack", "kira", target="cook", kira_attack=0)
    else:
        table.play("start_combat")
        table.play("challenge", "kira", element="earth", target="cook", against="earth")


def sneak_badly(table):
    if table.game.ruleset == "exalted3":
        table.play("hide", "kira", kira_stealth=1, guard_awareness=5, cook_awareness=0)
    else:
        table.play("hide", "kira", tactic="crates", kira_earth=9)
        table.play("sneak", "kira", difficulty=20, kira_earth=1)


def fail_to_steal(table):
    table.play("set_thing", name="Purse", carrier="guard", worn=True)
    table.play("take", "kira", thing="Purse", **rolled(table, 1), **looks(table, "guard", 5))


def take_it_off(table):
    assert offer(table, "reveal")["label"] == "Take off the disguise"
    table.play("reveal", "kira")


@both_games
@pytest.mark.parametrize("slip", [pick_a_lock, carry_a_body, attack, sneak_badly, fail_to_steal, take_it_off])
def test_what_no_maid_would_do_unmasks_her_with_no_roll(ruleset, slip):
    table = among_the_fooled(ruleset, "guard", "cook")
    post(table, "Porter", "gate")
    slip(table)
    by = [effect["by"] for effect in effects(last_told(table), "unmasked")]
    assert "guard" in by
    assert "porter" not in by
    assert len(effects(last_told(table), "cover_blown")) == (slip not in (attack, take_it_off))


def test_picking_a_lock_before_one_guard_is_a_slip_though_she_is_hidden_from_another():
    table = among_the_fooled("exalted3", "guard", "cook")
    table.play("hide", "kira", kira_stealth=3, guard_awareness=0, cook_awareness=0)
    table.set("kira", hidden_from=["cook"])
    pick_a_lock(table)
    assert effects(last_told(table), "cover_blown") == [{"actor": "kira", "how": "unmasked", "by": "guard"}]


@both_games
def test_two_who_find_her_at_once_blow_her_cover_once(ruleset):
    table = burglar(ruleset, "study", guard="hall", cook="hall")
    hidden_at(table, "kira", "hall")
    found = table.play("search", actors=["guard", "cook"], **looks(table, "guard", 50), **looks(table, "cook", 50))
    assert (len(effects(found, "spotted")), [each["by"] for each in effects(found, "cover_blown")]) == (2, ["guard"])


@both_games
def test_a_key_arouses_no_suspicion(ruleset):
    table = among_the_fooled(ruleset, "guard")
    table.play("link", between=["hall", "vault"], walk=False, lock=1, key="Key")
    table.play("set_thing", name="Key", carrier="kira")
    table.play("unlock", "kira", to="vault")
    assert (unmasked_by(table), errands(table)) == ([], {})


def test_join_battle_leaves_her_out_unless_she_starts_it():
    table = among_the_fooled("exalted3", "guard")
    table.refuses("no_one_to_fight", "join_battle")
    assert set(table.play("join_battle", "kira")["actors"]) == {"kira", "guard"}
    table.undo()
    add_bram(table, "hall")
    assert set(table.play("join_battle", place="hall")["actors"]) == {"bram", "guard"}


def test_start_combat_leaves_her_out_until_she_is_unmasked():
    table = among_the_fooled("selnalora", "guard")
    add_bram(table, "hall")
    table.play("start_combat")
    assert table.seen["acting"] == ["bram"]
    table.play("challenge", "kira", by=PLAYER, element="earth", target="guard", against="earth")
    assert (unmasked_by(table), table.seen["acting"]) == (["guard"], ["kira", "bram"])


def test_in_seln_alora_one_with_no_air_is_fooled_and_the_storyteller_is_told():
    table = maid("selnalora")
    table.add("Dog", place="hall")
    assert "Dog would search now, but has no Air." in table.play("move", "kira", by=PLAYER, to="hall")["summary"]
    assert table.seen["characters"]["kira"]["disguise"]["fooled"] == ["dog"]


def chances(table, authority=STORYTELLER):
    return {way["to"]: way["chance"] for way in ways_out(table.encounter, ["kira"], authority)}


def two_dice(table):
    """One die each for a guard and a cook, and every way in which the two can fall."""
    exalted = table.game.ruleset == "exalted3"
    for id in ("guard", "cook"):
        table.set(id, **{"awareness_pool": 1} if exalted else {"air": "1d10"})
    for guards, cooks in product(range(1, 11), repeat=2):
        yield looks(table, "guard", [guards]) | looks(table, "cook", [cooks])


def caught(table, command, rolls):
    event = table.decide(table.command(**command, **rolls)).event
    return any(effect["type"] in ("unmasked", "spotted") for effect in event.effects)


@both_games
def test_her_ways_out_have_the_exact_chance_of_walking_in_unchallenged(ruleset):
    table = burglar(ruleset, "study", guard="hall", cook="hall")
    table.play("link", between=["study", "attic"])
    dress(table, 2 if ruleset == "exalted3" else 8)
    falls = [caught(table, {"type": "move", "actor": "kira", "to": "hall"}, rolls) for rolls in two_dice(table)]
    assert chances(table) == {"hall": pytest.approx(falls.count(False) / 100), "attic": 1}
    assert 0 < falls.count(False) < 100
    assert chances(table, PLAYER) == {"hall": None, "attic": None}
    walk_in(table, guard=9, cook=0)
    table.play("move", "kira", to="study")
    assert chances(table)["hall"] == 0


@pytest.mark.parametrize(
    ("ruleset", "options"), [("exalted3", {}), ("selnalora", {}), ("selnalora", {"search": "wears_down"})]
)
@pytest.mark.parametrize("brams_lead", [-1, 1, 6])
def test_the_odds_of_time_passing_cover_a_disguise_and_a_hider_at_once(ruleset, options, brams_lead):
    table, total = Table(ruleset, **options), 2 if ruleset == "exalted3" else 8
    table.play("link", between=["hall", "study"])
    table.add("Kira", "party", "study")
    add_bram(table, "study")
    table.set("bram", stealth=total + brams_lead)
    dress(table, total)
    for name in ("Guard", "Cook"):
        post(table, name, "hall")
    table.play("set_patrol", ["guard", "cook"], route=["hall", "study"])
    falls = [caught(table, {"type": "pass_time"}, rolls) for rolls in two_dice(table)]
    ahead = table.preview("pass_time")
    assert ahead["chance"] == pytest.approx(falls.count("no one" not in ahead["chance_of"]) / 100)
    assert len(ahead["rolls"]) == 2


def test_no_disguise_hides_a_burning_anima():
    table = among_the_fooled("exalted3", "cook")
    assert effects(table.set("kira", anima="glowing"), "unmasked") == []
    assert effects(table.set("kira", anima="burning"), "unmasked") == [{"actor": "kira", "by": "cook"}]


def test_a_seln_alora_ambush_unmasks_her_as_she_comes_out_of_hiding():
    table = among_the_fooled("selnalora", "cook")
    table.play("hide", "kira", tactic="the crowd", kira_earth=20)
    assert effects(table.play("ambush", "kira", cook_air=2), "unmasked") == []
    spent = table.play("spend_ambush", "kira")
    assert (effects(spent, "unmasked"), effects(spent, "cover_blown")) == ([{"actor": "kira", "by": "cook"}], [])


@both_games
def test_taking_it_off_on_purpose_is_no_slip(ruleset):
    event = among_the_fooled(ruleset, "cook").play("reveal", "kira")
    assert (len(effects(event, "unmasked")), effects(event, "cover_blown")) == (1, [])
