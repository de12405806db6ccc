import pytest

from domain import limits
from domain.errors import Refusal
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
