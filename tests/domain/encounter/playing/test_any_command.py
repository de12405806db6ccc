"""What holds for any command: its text, its rolls' keys, and the limits in bytes."""

from dataclasses import replace
from typing import Literal

import pytest

from domain import limits
from domain.errors import Refusal
from domain.games.exalted3.dice import pool
from domain.games.exalted3.inputs import Rolled
from domain.games.registry import GAMES
from domain.rulebook.command import Action, Nothing
from tests.support.casts import GUARD, KIRA, fight, gate, vault
from tests.support.table import Table, seat


@pytest.mark.parametrize("make", [gate, vault])
def test_the_text_of_an_action_goes_in_both_logs_as_it_was_written(make):
    table, text = make(), "Peers {actor} [through] the {0} smoke."
    table.play("search", "kira", text=f"  {text} \n", by=seat("kira"))
    for event in (table.history(table=True)[-1], table.history(table=False)[-1]):
        assert (event["command"]["text"], text in event["summary"]) == (text, True)


@pytest.mark.parametrize("unknown", [{"secret": True}, {"place": "attic"}])
def test_the_text_of_someone_unknown_stays_out_of_the_tables_log(unknown):
    table = gate()
    table.add("Lurker", **unknown, **GUARD)
    table.play("search", "lurker", text="Sniffs the air.")
    assert "Sniffs" not in str(table.history(table=True))


def test_padding_is_not_stored():
    table, padding = gate(), " " * 900_000
    for command in (
        {"type": "note", "text": f"hi{padding}"},
        {"type": "add_character", "name": f"{padding}Cook"},
        {"type": "search", "actor": "kira", "override": f"Why{padding}"},
        {"type": "search", "actor": "kira", "rolls": {"kira.awareness": {"dice": 1, "label": f"Eyes{padding}"}}},
        {"type": "adjust", "actor": "kira", "set": {"attacks": [{"name": f"Axe{padding}"}]}},
    ):
        table.send(command)
        assert len(table.records[-1].body) < 3_000


class LookTwice(Rolled, Action):
    type: Literal["look_twice"]

    records = "looked_twice"
    own_rolls = ("awareness",)

    def play(self, play) -> Nothing:
        for _ in range(2):
            play.roll(pool(play, play.subjects[0], "awareness", 20))
        return {}


def test_two_rolls_for_one_purpose_have_their_own_keys_dice_and_inputs(monkeypatch):
    game = GAMES["exalted3"]
    monkeypatch.setitem(GAMES, "exalted3", replace(game, commands=(*game.commands, LookTwice)))
    table = gate()
    event = table.play("look_twice", "kira")
    first, second = event["rolls"]
    assert (first["key"], second["key"]) == ("kira.awareness", "kira.awareness#2")
    assert first["faces"] != second["faces"]
    entered = event["command"] | {"rolls": {"kira.awareness#2": {"total": 4}}}
    kept, changed = table.amend(event["version"], entered)[1]["rolls"]
    assert (kept, changed["total"], changed["source"]) == (first, 4, "entered")
    assert all(
        each["faces"] not in (first["faces"], second["faces"]) for each in table.play("look_twice", "kira")["rolls"]
    )


def test_a_null_number_in_adjust_is_zero():
    table = fight()
    table.set("kira", damage=3)
    table.set("kira", damage=None)
    assert table["kira"]["damage"] == 0


def test_ids_that_are_given_say_nothing_of_a_secret_name():
    table = gate()
    table.play("add_character", name="Assassin", secret=True, count=2, ids=["x1", "x2"])
    table.set("x1", name="Old Beggar")
    table.play("reveal", "x1")
    assert "ssassin" not in str([table.seen, table.history(table=True)])
    assert table.seen["characters"]["x1"]["name"] == "Old Beggar"


def test_conditions_on_a_place_are_told_only_once_the_party_has_been_there():
    table = gate()
    before = table.seen, table.history(table=True)
    table.play("set_conditions", place="crypt", conditions=[{"label": "Tripwire", "purpose": "stealth", "amount": -3}])
    assert (table.seen, table.history(table=True)) == before
    table.play("move", "guard", to="crypt")
    assert ("crypt" in table.seen["places"], "Tripwire" in str([table.seen, table.history(table=True)])) == (
        True,
        False,
    )
    table.play("move", "kira", to="crypt")
    assert table.seen["conditions"]["crypt"][0]["label"] == "Tripwire"


def test_a_players_real_dice_are_fitted_to_a_pool_that_an_unknown_place_changes():
    for amount, faces in ((-3, 5), (2, 10)):
        table = gate()
        table.set("kira", stealth=5)
        for place in ("main", "crypt")[amount < 0 :]:
            conditions = [{"label": "Dark", "purpose": "stealth", "amount": amount}]
            table.play("set_conditions", place=place, conditions=conditions)
        (shown,) = table.preview("sneak", "kira", to="crypt", by=seat("kira"))["rolls"]
        rolled = table.play("sneak", "kira", to="crypt", kira_stealth=[7] * 8, by=seat("kira"))["rolls"][0]
        assert (shown["pool"], len(rolled["faces"]), rolled["faces"][:5]) == (8, faces, [7] * 5)


def test_one_action_is_bounded_in_bytes():
    table, weapons = Table("exalted3"), [{"name": f"{n}".ljust(200, "é")} for n in range(20)]
    table.refuses("too_much_at_once", "add_character", name="Mob", count=200, traits=KIRA | {"attacks": weapons})
    assert table.state["version"] == 1


def test_a_scene_is_bounded_in_bytes_and_can_still_shrink(monkeypatch):
    table = gate()
    monkeypatch.setattr(limits, "SCENE_BYTES", 100)
    table.refuses("scene_too_large", "add_character", name="Cook")
    assert table.play("remove_character", "guard")["type"] == "character_removed"


def test_an_encounter_that_is_full_in_bytes_keeps_a_bounded_room_for_undo_and_ending(monkeypatch):
    table = fight()
    note = table.play("note", text="Dusk")
    monkeypatch.setattr(limits, "ENCOUNTER_BYTES", table.encounter.size - 1)
    table.refuses("too_many_events", "note", text="Dawn")
    with pytest.raises(Refusal, match="at most"):
        table.amend(note["version"], None)
    table.undo()
    table.play("end_combat")
    monkeypatch.setattr(limits, "SPARE_BYTES", 0)
    table.refuses("too_many_events", "end_encounter")


def test_the_fullest_encounter_fits_in_an_import():
    line_heads = 200 * (limits.EVENTS + limits.SPARE_EVENTS)
    last_writes = 2 * limits.AMEND_BYTES + 2 * limits.EVENT_BYTES
    assert limits.ENCOUNTER_BYTES + limits.SPARE_BYTES + last_writes + line_heads <= limits.IMPORT_BYTES
