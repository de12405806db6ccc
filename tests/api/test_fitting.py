"""A preview with `fit` cuts its inputs down to what each roll can take."""

import pytest

from tests.support.casts import ARTS, CHARMS, ESSENCE, THIEF
from tests.support.client import totals


@pytest.fixture
def gate(campaign):
    gate = campaign.gate()
    gate.play("adjust", actor="kira", set=ESSENCE | {"charms": CHARMS, "dice_cap": 6})
    return gate


@pytest.mark.parametrize("player", [False, True], ids=["storyteller", "player"])
def test_it_is_the_preview_of_what_fits(gate, player):
    sender, hide = gate.player("kira") if player else gate, {"type": "hide", "actor": "kira"}
    typed = {"excellency": 9, "charms": ["Soft Step", "Second Look", "Forgotten"], "faces": [7, 7]}
    rolls = {"kira.stealth": typed, "kira.attack": {"stunt": 1}, "gone.awareness": {"dice": 1}}
    fitting = {"kira.stealth": {"excellency": 6, "charms": ["Soft Step"]}}
    plain = sender.post("/preview", hide | {"rolls": fitting})
    assert sender.post("/preview", hide | {"rolls": rolls}, fit=True) == plain | {
        "ignored": ["kira.attack", "gone.awareness"]
    }
    assert sender.refused("POST", "/preview", hide | {"rolls": rolls}) == (422, "unknown_roll")
    assert sender.refused("POST", "/commands", hide | {"rolls": rolls}, fit=True) == (422, "unknown_roll")


def test_dice_count_once_there_are_enough_and_damage_takes_the_motes_that_are_left(gate):
    gate.play(
        "adjust", actor="kira", set={"excellencies": ["all", "damage"], "motes": {"personal": 5, "peripheral": 0}}
    )
    gate.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=6, guard_join_battle=2))

    def attack(dice):
        rolls = {"kira.attack": {"excellency": 3, "faces": [8] * dice}, "kira.damage": {"excellency": 5}}
        ahead = gate.post("/preview", {"type": "attack", "actor": "kira", "target": "guard", "rolls": rolls}, fit=True)
        return [roll["key"] for roll in ahead["rolls"]], ahead["options"]["kira.damage"]["excellency"]

    assert (attack(11), attack(12)) == ((["kira.attack"], 2), (["kira.attack", "kira.damage"], 2))


def test_an_asked_seats_answer_is_fitted_too(gate):
    gate.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=2, guard_join_battle=6))
    kira, attack = gate.player("kira"), {"type": "attack", "actor": "guard", "target": "kira", "ask": True}
    preview = f"/proposals/{gate.post('/commands', attack)['id']}/preview"
    answer = {"rolls": {"kira.defense": {"excellency": 11}}}
    assert kira.refused("POST", preview, answer) == (409, "over_cap")
    assert kira.post(preview, answer, fit=True)["statics"] == {"kira.defense": 7}


def test_an_art_that_does_not_fit_is_left_out(owner):
    vault = owner.campaign("selnalora").encounter()
    vault.play("add_character", name="Kira", side="party", traits=THIEF | {"arts": ARTS})
    challenge = {"type": "challenge", "actor": "kira", "element": "air", "difficulty": 5}
    with_art = challenge | {"rolls": {"kira.air": {"arts": [ARTS[0]["name"]]}}}
    assert vault.post("/preview", with_art, fit=True) == vault.post("/preview", challenge)
