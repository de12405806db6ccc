"""Rolls behind the screen, and conditions on every roll."""

import pytest

from domain.encounter.playing.asking import questions
from domain.rulebook.admission import STORYTELLER
from tests.support.casts import ESSENCE, fight, gate, under_stealth, vault
from tests.support.guards import both_games
from tests.support.manor import PLAYER, last_told
from tests.support.table import roll

NOTICE = {
    "exalted3": {"type": "roll", "pool": "awareness", "difficulty": 2},
    "selnalora": {"type": "challenge", "element": "air", "difficulty": 8},
}


def scene(ruleset):
    return gate("Warden") if ruleset == "exalted3" else vault(alertness=0)


def in_secret(ruleset, actor="kira", **fields):
    return NOTICE[ruleset] | {"actor": actor, "secret": True, "text": "Notices the wire?"} | fields


@both_games
@pytest.mark.parametrize("actor", ["kira", "warden"])
def test_the_table_is_told_nothing_of_it_until_it_is_disclosed(ruleset, actor):
    table = scene(ruleset)
    seen = table.seen
    event = table.send(in_secret(ruleset, actor))
    assert "Notices the wire?" in event["summary"]
    assert (event["table_version"], table.seen) == (None, seen)
    table.undo()
    table.redo()
    assert table.seen == seen
    table.play("disclose", event=event["version"])
    assert last_told(table)["summary"] == "The storyteller shows the dice."
    (shown,), (rolled,) = last_told(table)["rolls"], event["rolls"]
    if actor == "warden" and ruleset == "selnalora":
        rolled = rolled | {"modifiers": [each | {"label": "Modifiers"} for each in rolled["modifiers"]]}
    assert shown == rolled


@both_games
def test_no_player_can_make_one_or_be_asked_for_one(ruleset):
    table = scene(ruleset)
    table.refuses("storyteller_only", actor="kira", by=PLAYER, secret=True, **NOTICE[ruleset])
    for secret, asked in ((False, ["kira"]), (True, [])):
        declaration = table.declaration(in_secret(ruleset, secret=secret, ask=True), STORYTELLER)
        assert list(questions(table.encounter, declaration, ["kira"])) == asked


@both_games
@pytest.mark.parametrize("actor", ["kira", "warden"])
def test_in_a_fight_it_needs_no_turn_and_takes_no_action(ruleset, actor):
    table = fight(kira=8, warden=5) if ruleset == "exalted3" else vault()
    if ruleset == "selnalora":
        table.play("start_combat")
    before = table.state["characters"]
    assert table.send(in_secret(ruleset, actor))["table_version"] is None
    assert table.state["characters"] == before


def test_what_it_changes_is_told_without_the_roll():
    table = scene("selnalora")
    table.send(in_secret("selnalora", alertness={"disaster": 5}, rolls={"kira.air": {"total": 0}}))
    told = last_told(table)
    assert (told["summary"], told["type"]) == ("Alertness rises to 5.", "out_of_sight")
    assert (told["actors"], told["rolls"], told["outcome"]) == ([], [], {})

    table = gate()
    table.set("kira", **ESSENCE)
    against = {"target": "kira", "against": "resolve", "difficulty": None}
    table.send(in_secret("exalted3", "guard", **against, rolls={"kira.resolve": {"willpower": True}}))
    assert last_told(table)["summary"] == "Kira spends 1 Willpower."


def modifiers(event, key):
    return {each["label"]: each["amount"] for each in roll(event, key)["modifiers"]}


def test_a_condition_on_all_rolls_spares_damage_and_static_values():
    table = fight()
    defense = table["kira"]["defense"]
    table.play("add_condition", "kira", label="Poison", purpose="all", amount=-2)
    assert table["kira"]["defense"] == defense
    assert modifiers(table.send(in_secret("exalted3")), "kira.roll") == {"Poison": -2}
    event = table.play("attack", "kira", target="guard", kira_attack=9)
    assert ["Poison" in modifiers(event, key) for key in ("kira.attack", "kira.damage")] == [True, False]


def test_a_condition_on_all_challenges_spares_decay():
    table = under_stealth(vault(), kira=20)
    table.play("add_condition", place="main", label="Fumes", purpose="all", amount=-2)
    assert modifiers(table.send(in_secret("selnalora")), "kira.air")["Fumes"] == -2
    table.play("start_combat")
    assert modifiers(table.play("end_turn", "kira"), "kira.decay") == {}
