import pytest

from tests.support.casts import gate
from tests.support.table import Table, roll, seat


def stealth(given, pool=4, **values):
    table = Table("exalted3")
    table.add("Kira", "party", stealth_pool=pool)
    if values:
        table.set("kira", **values)
    return roll(table.play("hide", "kira", kira_stealth=given), "kira.stealth")


@pytest.mark.parametrize(
    ("given", "pool", "total"),
    [
        ({"faces": [10, 9, 7, 6]}, 4, 4),
        ({"faces": [7, 2, 2, 2, 2, 2], "stunt": 1}, 6, 1),
        ({"faces": [7, 2, 2, 2, 2, 2], "stunt": 2}, 6, 2),
        ({"faces": [7, 2, 2, 2, 2, 2], "stunt": 3}, 6, 3),
        ({"faces": [7, 2, 2, 2], "willpower": True, "successes": 2}, 4, 4),
        ({"faces": [10, 9, 8, 7], "double": 8}, 4, 7),
        ({"faces": [6, 5, 4, 10], "target_number": 5}, 4, 4),
        ({"faces": [8, 8], "dice": -2}, 2, 2),
        ({"faces": [7, 2, 2, 2], "successes": -3}, 4, 0),
        ({"total": 3, "willpower": True, "stunt": 3}, 6, 3),
    ],
)
def test_successes_are_counted(given, pool, total):
    rolled = stealth(given)
    assert (rolled["pool"], rolled["total"], rolled["source"]) == (pool, total, "entered")


def test_a_botch_is_no_successes_with_a_one_showing():
    assert stealth([1, 2, 3, 4]).get("botch")
    assert not stealth([2, 2, 3, 4]).get("botch")
    assert not stealth({"faces": [1, 2, 3, 4], "willpower": True}).get("botch")


def test_modifiers_are_summed_before_the_pool_stops_at_zero():
    assert stealth({"dice": -5, "stunt": 1})["pool"] == 1
    assert stealth({"dice": -9, "stunt": 1})["pool"] == 0


def test_each_modifier_is_listed():
    assert stealth({"dice": 1, "label": "Specialty", "stunt": 2}, damage=2)["modifiers"] == [
        {"label": "Wounds", "amount": -1, "to": "pool"},
        {"label": "Specialty", "amount": 1, "to": "pool"},
        {"label": "Stunt", "amount": 2, "to": "pool"},
        {"label": "Stunt", "amount": 1, "to": "total"},
    ]


def test_wounds_come_off_defense_resolve_and_guile_which_stop_at_zero():
    table = gate()
    table.set("kira", damage=4)
    assert [table["kira"][name] for name in ("defense", "resolve", "guile")] == [2, 1, 1]
    table.set("kira", damage=6)
    assert [table["kira"][name] for name in ("defense", "resolve", "guile", "incapacitated")] == [0, 0, 0, False]
    table.set("kira", damage=7)
    assert table["kira"]["incapacitated"]


def test_a_wrong_count_of_faces_is_refused_with_the_right_one():
    assert "8 dice" in gate().refuses("wrong_faces", "hide", "kira", kira_stealth=[7, 7])
    assert "d10" in gate().refuses("wrong_faces", "hide", "kira", kira_stealth=[11] * 8)


def test_a_missing_trait_is_never_rolled_as_zero_but_a_total_needs_none():
    table = gate()
    table.add("Cook")
    assert "stealth_pool" in table.refuses("missing_trait", "hide", "cook")
    assert roll(table.play("hide", "cook", cook_stealth=2), "cook.stealth")["total"] == 2


def test_an_observer_with_no_awareness_rolls_three_dice_and_the_roll_says_why():
    (table := gate()).add("Cook")
    his = roll(table.play("hide", "kira", by=seat("kira")), "cook.awareness")
    assert (his["pool"], [modifier["label"] for modifier in his["modifiers"]]) == (3, ["No Awareness listed"])


def test_an_input_for_a_roll_that_cannot_happen_is_refused():
    table = gate(party=("Kira", "Bram"))
    for key in ("kira_attack", "guard_stealth", "bram_awareness"):
        table.refuses("unknown_roll", "hide", "kira", **{key: 1})


def test_more_than_two_hundred_dice_are_refused():
    assert "200" in gate().refuses("too_many_dice", "hide", "kira", kira_stealth={"dice": 193})
