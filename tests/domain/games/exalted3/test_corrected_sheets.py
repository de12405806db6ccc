"""What stands follows a sheet that the storyteller corrects."""

import pytest

from tests.support.casts import CHARMS, ESSENCE, fight, gate

SOFT_STEP, SECOND_LOOK, CLOAK, IRON_SKIN = CHARMS


def solar(table=None):
    table = table or gate()
    table.set("kira", **ESSENCE, charms=CHARMS)
    return table


def standing(table):
    kira = table["kira"]
    return {**(kira["motes"] or {}), **{name: kira[name] for name in ("willpower", "size", "magnitude")}}


def worn():
    """She has a little less than all of everything."""
    table = solar()
    table.set("kira", full_size=4, perfect_morale=True)
    table.set("kira", motes={"personal": 11, "peripheral": 30}, willpower=4, size=3, magnitude=12)
    return table


@pytest.mark.parametrize(
    ("correction", "bounded"),
    [
        ({"set": {"personal_motes": 4}}, {"personal": 4}),
        ({"add": {"personal_motes": -9}}, {"personal": 4}),
        ({"set": {"personal_motes": None}}, {"personal": 0}),
        ({"set": {"personal_motes": 4, "motes": {"personal": 11, "peripheral": 9}}}, {"personal": 4, "peripheral": 9}),
        ({"set": {"peripheral_motes": 20}}, {"peripheral": 20}),
        ({"set": {"motes": {"committed": 5}}}, {"peripheral": 28, "committed": 5}),
        ({"set": {"permanent_willpower": 2}}, {"willpower": 2}),
        ({"set": {"full_size": 1}}, {"size": 1, "magnitude": 7 + 1 + 3}),
        ({"set": {"health": [0, 1]}}, {"magnitude": 3 + 3 + 3}),
        ({"set": {"perfect_morale": False}}, {"magnitude": 7 + 3}),
        ({"set": {"personal_motes": 12, "peripheral_motes": 40, "full_size": 5}}, {}),
    ],
)
def test_a_lowered_maximum_bounds_what_stands(correction, bounded):
    table = worn()
    before = standing(table)
    table.play("adjust", "kira", **correction)
    assert standing(table) == before | bounded
    table.undo()
    assert standing(table) == before


def test_the_log_says_so_of_the_party_and_rest_does_not_bring_it_back():
    table = worn()
    table.set("guard", personal_motes=9, motes={"personal": 8})
    for id in ("kira", "guard"):
        assert "down to the new maximum of 4 in personal motes" in table.set(id, personal_motes=4)["summary"]
    assert table.history(table=True)[-1]["summary"].endswith("Kira is down to the new maximum of 4 in personal motes.")
    table.play("rest", ["kira"])
    assert standing(table)["personal"] == 4


def test_a_maximum_that_is_removed_and_written_again_starts_full():
    table = worn()
    table.set("kira", personal_motes=None, peripheral_motes=None, permanent_willpower=None, full_size=None)
    table.set("kira", personal_motes=4, peripheral_motes=5, permanent_willpower=2, full_size=1)
    assert standing(table) == {
        "personal": 4,
        "peripheral": 5,
        "committed": 0,
        "willpower": 2,
        "size": 1,
        "magnitude": 11,
    }


def test_willpower_past_her_rating_outlasts_any_other_correction():
    table = solar()
    table.set("kira", willpower=8)
    table.set("kira", soak=9, personal_motes=1, permanent_willpower=6)
    assert table["kira"]["willpower"] == 8


def cloaked():
    table = solar()
    table.play("activate", "kira", charm="Night Cloak")
    return table


MANTLE = CLOAK | {"name": "Mantle"}


@pytest.mark.parametrize(
    ("charms", "name", "defense"),
    [
        ([SOFT_STEP, SECOND_LOOK, MANTLE, IRON_SKIN], "Mantle", 5),
        ([CLOAK | {"name": "NIGHT cloak"}], "NIGHT cloak", 5),
        ([CLOAK | {"name": "Greater Cloak", "raises": 3}, MANTLE], "Mantle", 5),
        ([MANTLE | {"raises": 2}], "Mantle", 6),
        ([MANTLE, CLOAK], "Night Cloak", 5),
    ],
)
def test_a_running_charm_that_is_renamed_goes_on(charms, name, defense):
    table = cloaked()
    table.set("kira", charms=charms)
    assert (table["kira"]["active_charms"], table["kira"]["defense"]) == ([name], defense)
    assert standing(table)["committed"] == 4
    table.refuses("already_active", "activate", "kira", charm=name)
    table.play("deactivate", "kira", charm=name)
    assert standing(table)["committed"] == 0


@pytest.mark.parametrize(
    "charms", [None, [SOFT_STEP, SECOND_LOOK, IRON_SKIN | {"name": "Oak"}], [CLOAK | {"lasts": "instant"}]]
)
def test_one_that_is_removed_or_no_longer_lasts_ends_and_frees_its_motes(charms):
    table = cloaked()
    assert "Kira's Night Cloak ends." in table.set("kira", charms=charms)["summary"]
    table.play("rest", ["kira"])
    assert (table["kira"]["active_charms"], table["kira"]["defense"], standing(table)["personal"]) == ([], 4, 13)


def test_two_that_are_alike_each_keep_their_own_motes_and_last_as_the_sheet_now_says():
    table = solar()
    table.set("kira", charms=[CLOAK, MANTLE])
    table.play("activate", "kira", charm="Mantle", pay_from="peripheral")
    table.set("kira", charms=[CLOAK | {"name": "A"}, CLOAK | {"name": "B"}])
    assert table["kira"]["active_charms"] == ["B"]
    table.set("kira", charms=[CLOAK | {"name": "B", "lasts": "turn"}])
    table.play("rest", ["kira"])
    assert table["kira"]["active_charms"] == []


@pytest.mark.parametrize(("charms", "running"), [([IRON_SKIN | {"name": "Oak"}], ["Oak"]), (None, [])])
def test_so_it_is_for_one_that_comes_back_when_her_turn_is_taken_away(charms, running):
    table = solar(fight(guard=9, kira=8, cook=5))
    table.play("activate", "kira", charm="Iron Skin")
    table.play("end_turn", "guard")
    table.set("kira", charms=charms)
    table.set("cook", initiative=20)
    assert table["kira"]["active_charms"] == running
