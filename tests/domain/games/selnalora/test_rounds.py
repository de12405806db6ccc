"""What a round gives and takes, wherever a character goes and however it ends."""

import pytest

from domain.encounter.playing.decide import Wait
from domain.errors import Problem
from tests.support.casts import WARDEN, finish_round, under_stealth, vault
from tests.support.table import effects, seat

PLAYER = seat("kira")


def player_phase(**options):
    table = under_stealth(vault(**options), kira=20)
    table.play("start_combat")
    assert table.state["phase"] == "player"
    return table


LEAVING = {
    "sneaks": lambda table: table.play("sneak", "kira", to="yard"),
    "is moved": lambda table: table.play("move", "kira", to="yard"),
    "is put there": lambda table: table.set("kira", place="yard"),
}


@pytest.mark.parametrize("way", LEAVING)
def test_leaving_the_fight_gives_no_second_action_and_does_not_stop_the_decay(way):
    table = player_phase()
    table.play("other_action", "kira", text="Throws a stone.")
    LEAVING[way](table)
    table.refuses("action_spent", "hide", "kira", tactic="well")
    table.play("end_turn", "kira", kira_decay=[4])
    assert table["kira"]["stealth"] == 16
    table.refuses("not_your_turn", "sneak", "kira", to="main")


def test_nor_a_second_move_however_far_she_goes():
    table = player_phase()
    table.play("sneak", "kira", to="yard")
    table.refuses("move_spent", "sneak", "kira", to="main", spaces=30)
    table.refuses("wrong_element", "hide", "kira", tactic="well", element="fire")
    table.play("move", "kira", to="street")
    table.play("reveal", "kira")
    table.refuses("storyteller_only", "move", "kira", to="main", by=PLAYER)


def test_the_end_of_the_phase_decays_her_where_she_is_and_from_the_next_round_she_is_free():
    table = player_phase()
    table.play("sneak", "kira", to="yard")
    table.play("next_phase", kira_decay=[3])
    finish_round(table)
    for _ in range(2):
        table.play("sneak", "kira", spaces=30)
    finish_round(table)
    assert table["kira"]["stealth"] == 17


def test_leaving_before_her_phase_she_still_waits_for_it():
    table = under_stealth(vault(), kira=20)
    table.set("warden", rank="boss")
    table.play("start_combat")
    table.play("move", "kira", to="yard")
    table.refuses("not_your_turn", "sneak", "kira", to="main")
    table.play("end_turn", "warden")
    assert table.state["acting"] == ["kira"]


def test_leaving_with_end_turn_decays_her_in_the_same_event():
    table = player_phase()
    event = table.play("sneak", "kira", to="yard", end_turn=True, kira_decay=[5], by=PLAYER)
    assert (table["kira"]["stealth"], effects(event, "turn_began")) == (15, [{"actor": "warden"}])


def test_end_turn_does_nothing_outside_the_fight():
    table = under_stealth(vault(), kira=20)
    assert table.play("sneak", "kira", end_turn=True)["rolls"] == []


@pytest.mark.parametrize("command", [{"type": "end_turn"}, {"type": "sneak", "end_turn": True}])
@pytest.mark.parametrize(
    "decay",
    [{"total": 0}, {"total": 7}, {"total": -3}, {"faces": [7]}, {"faces": []}, {"faces": [1, 1]}, {"bonus": -6}],
)
def test_a_player_cannot_choose_her_decay(command, decay):
    with pytest.raises(Problem):
        player_phase().send(command | {"actor": "kira", "rolls": {"kira.decay": decay}}, PLAYER)


@pytest.mark.parametrize("decay", [1, 6, [1], [6]])
def test_she_may_roll_it_herself(decay):
    table = player_phase()
    table.play("end_turn", "kira", kira_decay=decay, by=PLAYER)
    assert table["kira"]["stealth"] == 20 - (decay if isinstance(decay, int) else decay[0])


@pytest.mark.parametrize("ending", ["end_combat", "new_scene"])
@pytest.mark.parametrize(
    ("deed", "alertness"),
    [(None, 0), ({"type": "other_action", "text": "Stabs."}, 5), ({"type": "sneak", "to": "yard"}, 5)],
)
def test_a_round_that_is_cut_short_adds_five_if_anyone_has_acted_in_it(ending, deed, alertness):
    table = player_phase(alertness=0)
    if deed:
        table.send(deed | {"actor": "kira"})
    event = table.play(ending)
    assert [(each["was"], each["now"]) for each in effects(event, "alertness_changed")] == [(0, 5)] * bool(deed)
    assert table.state["alertness"] == alertness


def test_it_does_even_if_whoever_acted_is_gone():
    table = player_phase(alertness=0)
    table.play("next_phase")
    table.play("search", "warden", warden_air=0)
    table.play("remove_character", "warden")
    table.play("end_combat")
    assert table.state["alertness"] == 5


def test_a_round_that_runs_to_its_end_adds_five_once_and_the_next_has_yet_to_count():
    table = player_phase(alertness=0)
    table.play("other_action", "kira", text="Stabs.")
    for _ in range(2):
        finish_round(table)
    table.play("end_combat")
    assert table.state["alertness"] == 10


def test_a_covered_ally_may_declare_the_ambush_and_the_log_says_who_covered_whom():
    table = under_stealth(vault(party=("Kira", "Bram")), kira=20)
    table.refuses("not_hidden", "ambush", "bram")
    table.refuses("no_art", "ambush", "bram", covered={"bram": "kira"}, by=seat("bram"))
    table.set("kira", arts=[{"name": "Veil", "covers": True}])
    table.play("ambush", "bram", covered={"bram": "kira"}, by=seat("bram"))
    told = table.history(table=True)[-1]
    assert (told["outcome"]["stealth"], "Kira covers Bram." in told["summary"]) == (20, True)


def test_a_foe_with_no_air_makes_a_players_ambush_wait_for_the_storytellers_total():
    table = under_stealth(vault(), kira=20)
    table.set("warden", air=None)
    waits = table.play("ambush", "kira", by=PLAYER)
    assert isinstance(waits, Wait)
    assert (waits.waits_for, waits.problem.actor, waits.problem.trait) == ("storyteller", "warden", "air")
    assert table.play("ambush", "kira", warden_air=6)["outcome"]["budget"] == 14


def test_the_table_is_not_told_a_foes_stealth():
    table = vault()
    table.add("Spy", **WARDEN)
    table.play("hide", "spy", tactic="rafters", spy_earth=77)
    table.play("start_combat")
    table.play("next_phase")
    table.play("end_turn", "spy", spy_decay=[4])
    table.set("spy", stealth=88)
    told = str([[event | {"id": 0} for event in table.history(table=True)], table.seen])
    assert table.seen["characters"]["spy"]["hiding"]
    assert [number for number in ("77", "73", "88") if number in told] == []


def test_a_thousand_new_tactics_grow_in_step():
    table = vault()
    for n in range(1_000):
        table.play("hide", "kira", tactic=f"{n:04}".ljust(200, "x"), kira_earth=5)
    sizes = [len(record.body) for record in table.records[-1_000:]]
    assert max(sizes) < sizes[1] + 50
    assert (
        table.play("hide", "kira", tactic="0000".ljust(200, "x"), kira_earth=9)["outcome"]["actors"]["kira"]["penalty"]
        == 5
    )


def test_the_storyteller_is_told_when_a_fight_has_one_side_left():
    table = vault()
    table.play("start_combat")
    assert "enemy left" not in table.view(table=False, offers=True)["next"]["text"]
    table.set("warden", down=True)
    assert table.view(table=False, offers=True)["next"]["text"].endswith("No one has an enemy left in the fight.")
