from collections import Counter

import pytest

from domain.dice.roller import server_faces
from domain.errors import Refusal
from tests.support.casts import gate


def notes(count):
    table = gate()
    return table, [table.play("note", text=f"Note {n}")["version"] for n in range(count)]


def test_undo_takes_back_all_that_stands_after_and_redo_restores_those_before():
    table, (first, second, third) = notes(3)
    assert table.undo(first)["outcome"]["versions"] == [first, second, third]
    assert (table.state["undo"], table.state["redo"]) == (first - 1, first)
    assert table.redo(second)["outcome"]["versions"] == [first, second]
    assert (table.state["undo"], table.state["redo"]) == (second, third)


def test_a_new_action_ends_the_chance_to_redo_and_undo_steps_over_what_was_undone():
    table, (first, second) = notes(2)
    table.undo(second)
    later = table.play("note", text="Instead")["version"]
    with pytest.raises(Refusal, match="cannot be redone"):
        table.redo(second)
    assert table.undo(first)["outcome"]["versions"] == [first, later]
    with pytest.raises(Refusal, match="cannot be redone"):
        table.redo(second)


def test_only_an_action_that_stands_can_be_undone():
    table, (_, second) = notes(2)
    rewind = table.undo(second)["version"]
    for version in (1, second, rewind, 99):
        with pytest.raises(Refusal, match="not an action that stands"):
            table.undo(version)


def test_undo_is_no_reroll_even_with_others_rolling_in_between():
    table = gate(party=("Kira", "Bram"))
    first = table.play("hide", "kira")
    table.undo()
    table.play("hide", "bram")
    table.play("search", "guard")
    assert table.play("hide", "kira")["rolls"] == first["rolls"]


def test_a_stunt_after_undo_adds_dice_to_the_same_ones_and_the_next_roll_is_new():
    table = gate()
    first = table.play("search", "kira")["rolls"][0]["faces"]
    table.undo()
    assert table.play("search", "kira", kira_awareness={"stunt": 1})["rolls"][0]["faces"][:5] == first
    assert table.play("search", "kira")["rolls"][0]["faces"] != first


def test_the_servers_dice_are_even():
    faces = Counter(face for n in range(1_000) for face in server_faces(b"seed", "kira/kira.stealth", n, 10, 200))
    chi_squared = sum((count - 20_000) ** 2 / 20_000 for count in faces.values())
    assert sorted(faces) == list(range(1, 11))
    assert chi_squared < 27.9  # One in a thousand, with nine degrees of freedom.
