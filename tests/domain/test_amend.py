import pytest

from domain.errors import Refusal
from tests.support.casts import GUARD, fight, gate, hide_from_all
from tests.support.table import seat


def faces(event):
    return event["rolls"][0]["faces"]


def search(dice=0, **given):
    return {"type": "search", "actor": "kira", "rolls": {"kira.awareness": {"dice": dice, **given}}}


def test_it_writes_an_undo_the_replacement_and_the_later_commands_with_their_first_sender():
    table = gate()
    wrong, later = table.send(search()), table.play("hide", "kira", by=seat("kira"))
    undone, replacement, again = table.amend(wrong["version"], search(2))
    assert undone["outcome"]["versions"] == [wrong["version"], later["version"]]
    assert (replacement["replaces"], again["replaces"], again["by"]) == (wrong["version"], later["version"], "seat")
    assert again["rolls"] == later["rolls"]


def test_a_larger_pool_rolls_the_extra_a_smaller_drops_the_last_and_amending_again_reverses_it():
    table = gate()
    first = table.send(search())
    larger = table.amend(first["version"], search(2))[1]
    smaller = table.amend(larger["version"], search(-2))[1]
    back = table.amend(smaller["version"], search())[1]
    assert (faces(larger)[:5], len(faces(larger)), faces(smaller), faces(back)) == (
        faces(first),
        7,
        faces(first)[:3],
        faces(first),
    )


@pytest.mark.parametrize("repeated", [{}, {"faces": [10, 9, 8, 2, 1]}])
def test_real_dice_are_kept_and_topped_up(repeated):
    table = gate()
    first = table.send(search(faces=[10, 9, 8, 2, 1]))
    roll = table.amend(first["version"], search(2, **repeated))[1]["rolls"][0]
    assert (roll["faces"][:5], roll["pool"], roll["source"], roll["topped_up"]) == ([10, 9, 8, 2, 1], 7, "entered", 2)


def test_an_entered_total_is_kept_through_two_amendments_unless_replaced():
    table = gate()
    once = table.amend(table.send(search(total=4))["version"], search(1))[1]
    twice = table.amend(once["version"], search(2))[1]
    assert twice["rolls"][0]["total"] == 4
    assert table.amend(twice["version"], search(total=6))[1]["rolls"][0]["total"] == 6


def test_a_later_entered_roll_fits_its_new_pool():
    table = gate()
    light = table.play("set_conditions", "kira", conditions=[])
    table.send(search(faces=[10, 9, 8, 7, 7]))
    dark = light["command"] | {"conditions": [{"label": "Dark", "purpose": "awareness", "amount": -2}]}
    assert faces(table.amend(light["version"], dark)[2]) == [10, 9, 8]


def test_the_next_roll_does_not_repeat_kept_faces_and_undo_is_still_no_reroll():
    table = gate()
    first, second = table.send(search(20)), table.send(search(20))
    again = table.amend(first["version"], None)[1]
    assert faces(again) == faces(second)
    assert faces(table.send(search(20))) not in (faces(first), faces(second))
    table.undo(again["version"])
    assert faces(table.send(search(20))) == faces(second)


def test_a_roll_that_is_newly_needed_does_not_repeat_a_kept_one():
    table = fight(kira=30, guard=20)
    attack = {"type": "attack", "actor": "kira", "target": "guard", "override": "Again"}
    miss = table.send(attack | {"rolls": {"kira.attack": {"total": 0}}})
    hit = table.send(attack | {"rolls": {"kira.attack": {"total": 9}}})
    _, now_a_hit, same_hit = table.amend(miss["version"], attack | {"rolls": {"kira.attack": {"total": 10}}})
    assert same_hit["rolls"][1] == hit["rolls"][1]
    assert now_a_hit["rolls"][1]["faces"] != hit["rolls"][1]["faces"]


def test_if_a_later_command_is_no_longer_legal_the_refusal_names_it():
    table = gate()
    hide = hide_from_all(table, "kira")
    sneak = table.play("sneak", "kira")
    with pytest.raises(Refusal, match=rf"event {sneak['version']} \(Kira sneaks.*not hiding"):
        table.amend(hide["version"], None)


def test_a_players_move_must_still_be_one_that_a_player_could_make():
    table = gate()
    note = table.play("note", text="Dusk")
    table.play("move", "kira", to="hall", by=seat("kira"))
    with pytest.raises(Refusal, match="is hiding"):
        table.amend(note["version"], {"type": "adjust", "actor": "kira", "set": {"stealth": 3}})


def test_a_disclosure_follows_the_roll_that_it_showed():
    table = gate()
    note = table.play("note", text="Dusk")
    table.play("disclose", event=table.play("search", "guard")["version"])
    _, roll, disclosure = table.amend(note["version"], None)
    assert (disclosure["command"]["event"], disclosure["rolls"]) == (roll["version"], roll["rolls"])


def test_the_table_sees_its_own_actions_replayed_and_nothing_of_a_secret_one():
    table = gate()
    secret = table.add("Lurker", secret=True, **GUARD)
    table.send(search())
    table.amend(secret["version"], None)
    first, undone, again = table.history(table=True)[-3:]
    assert (undone["outcome"]["versions"], again["replaces"]) == ([first["version"]], first["version"])
    assert "Lurker" not in str(table.history(table=True))
