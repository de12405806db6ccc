from dataclasses import replace

import pytest

from domain import limits
from domain.dice.roller import Roller
from domain.encounter.playing.decide import decide
from domain.errors import Refusal
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from domain.rulebook.scene import CharacterSheet
from tests.support.casts import fight, gate, hide_from_all
from tests.support.table import Table, seat


def test_ids_come_from_names_and_never_collide():
    table = Table("exalted3")
    table.add("Gate Guard")
    table.add("Gate Guard")
    table.play("add_character", name="Dog", count=2)
    table.add("夜の影")
    assert list(table.state["characters"]) == ["gate-guard", "gate-guard-2", "dog-1", "dog-2", "夜の影"]
    table.refuses("duplicate_character", "add_character", id="dog-1", name="Cat")


def test_letter_case_makes_no_second_place_or_side():
    table = Table("exalted3")
    table.add("Kira", "Party", place="Great Hall")
    table.add("Guard", "FOES", place="great hall")
    assert [(c["side"], c["place"]) for c in table.state["characters"].values()] == [
        ("party", "Great Hall"),
        ("foes", "Great Hall"),
    ]


def test_a_player_moves_only_her_own_unhidden_characters_outside_the_fight():
    table = gate()
    table.refuses("not_your_character", "move", "guard", to="hall", by=seat("kira"))
    table.play("move", "kira", to="hall", by=seat("kira"))
    hide_from_all(table, "kira")
    table.refuses("storyteller_only", "move", "kira", to="main", by=seat("kira"))
    fight().refuses("storyteller_only", "move", "kira", to="hall", by=seat("kira"))
    table.play("move", "kira", to="main")
    assert table["kira"]["hidden_from"] == ["guard"]


def test_a_player_runs_no_scene_and_gives_no_inputs_for_others():
    table, player = fight(), seat("kira")
    table.refuses("storyteller_only", "end_combat", by=player)
    table.refuses("storyteller_only", "hide", "kira", override="Please", by=player)
    table.refuses("storyteller_only", "attack", "kira", target="guard", defense_bonus=-3, by=player)
    table.refuses("not_your_character", "hide", "kira", guard_awareness=0, by=player)


def test_an_ended_encounter_takes_nothing_until_it_is_undone():
    (table := fight()).play("end_encounter")
    assert (table.state["status"], table.state["round"], table["kira"]["actions"]) == ("ended", 0, [])
    table.refuses("encounter_ended", "note", text="More")
    table.undo()
    assert (table.state["status"], table["kira"]["initiative"]) == ("combat", 8)


def test_two_hundred_characters_is_the_limit():
    (table := Table("exalted3")).play("add_character", name="Guard", count=200)
    assert "200" in table.refuses("too_many_characters", "add_character", name="Kira")


def test_at_the_limit_of_events_undo_and_ending_still_work(monkeypatch):
    table = fight()
    monkeypatch.setattr(limits, "EVENTS", table.state["version"])
    table.refuses("too_many_events", "end_turn", "kira")
    table.play("end_combat")
    table.undo()
    with pytest.raises(Refusal, match="at most"):
        table.redo()
    assert table.play("end_encounter")["type"] == "encounter_ended"


def added(table, name, **fields):
    return table.play("add_character", name=name, **fields)["outcome"]["characters"]


def test_a_secret_characters_id_is_made_from_neither_his_name_nor_a_count():
    tables = gate(seed=b"one"), gate(seed=b"other")
    ids = [id for table in tables for _ in range(2) for id in added(table, "Assassin", secret=True, count=2)]
    assert len(set(ids)) == 8
    assert not [id for id in ids if "assassin" in id or "-" in id]
    assert added(tables[0], "Assassin") == ["assassin"]
    assert added(tables[0], "Spy", secret=True, id="stranger") == ["stranger"]


def test_his_id_is_the_same_after_an_undo_and_an_amendment():
    table = gate()
    first = added(table, "Assassin", secret=True)
    table.undo()
    assert added(table, "Assassin", secret=True) == first
    table.amend(table.state["version"], {"type": "add_character", "name": "Poisoner", "secret": True})
    assert table[first[0]]["name"] == "Poisoner"


def test_from_the_roster_only_a_secret_hero_keeps_her_id_which_her_seat_knows_her_by():
    table, roster = (
        gate(),
        {"wren": CharacterSheet("Wren", "party", {}), "assassin": CharacterSheet("Assassin", "foes", {})},
    )
    sent = table.declaration({"type": "add_character", "from_roster": list(roster), "secret": True}, STORYTELLER)
    event = decide(table.encounter, replace(sent, context=Context(roster)), Roller(b"seed", {}), table.stamp()).event
    assert [id in roster for id in event.actors] == [True, False]


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("unknown", [{"place": "vault"}, {"secret": True, "id": "dog"}])
def test_no_number_in_an_id_counts_those_whom_the_table_does_not_know(unknown, count):
    table = gate()
    added(table, "Dog", count=count, **unknown)
    ids = added(table, "Dog", count=count)
    assert [table[id]["name"] for id in ids] == (["Dog"] if count == 1 else ["Dog 1", "Dog 2"])
    assert not [id for id in ids if "dog" in id or "-" in id]


def test_an_id_that_someone_known_has_is_numbered():
    table = gate()
    table.set("guard", name="Captain")
    assert added(table, "Guard") == ["guard-2"]
