import pytest

from tests.support.casts import fight
from tests.support.table import roll


def holding(**initiatives):
    table = fight(hidden=True, **({"kira": 7, "guard": 5} | initiatives))
    table.play("hold_at_bay", "kira", target="guard")
    return table


def rounds_left(table):
    return [hold["rounds_left"] for hold in table.state["holds"]]


def at_the_showdown():
    table = holding()
    for _ in range(2):
        table.play("hold_round", "guard", response="cooperate")
    return table


def won_showdown():
    (table := at_the_showdown()).play("hold_showdown", "kira", kira_join_battle=4, guard_join_battle=3)
    return table


def test_it_needs_an_ambush_and_someone_who_can_fear():
    fight().refuses("not_an_ambush", "hold_at_bay", "kira", target="guard")
    table = fight(hidden=True)
    table.set("guard", mindless=True)
    table.refuses("mindless", "hold_at_bay", "kira", target="guard")


def test_it_lasts_the_difference_ends_her_turn_and_shows_her_to_the_hostage_alone():
    table = holding(captain=4)
    assert (rounds_left(table), table.state["acting"], table["kira"]["hidden_from"]) == ([2], ["guard"], ["captain"])


def test_while_he_cooperates_resolve_and_guile_shift_and_he_can_only_answer():
    table = holding()
    assert [(table[id]["resolve"], table[id]["guile"]) for id in ("kira", "guard")] == [(4, 4), (1, 1)]
    table.refuses("held_at_bay", "attack", "guard", target="kira")
    table.refuses("held_at_bay", "end_turn", "guard")


def test_cooperating_uses_a_round_and_both_turns_once_a_round_at_any_point():
    table = holding(bram=6)
    assert table.state["acting"] == ["bram"]
    table.play("hold_round", "guard", response="cooperate")
    table.refuses("already_answered", "hold_round", "guard", response="cooperate")
    table.play("end_turn", "bram")
    table.play("hold_round", "guard", response="cooperate")
    assert (rounds_left(table), table.state["round"], table.state["acting"]) == ([0], 2, ["bram"])


def test_the_round_waits_for_the_showdown_and_he_may_surrender_until_then():
    table = at_the_showdown()
    assert (table.state["round"], table.state["acting"]) == (2, ["kira"])
    table.refuses("hold_waiting", "next_round")
    table.refuses("showdown_due", "hold_round", "guard", response="struggle")
    table.play("hold_round", "guard", response="surrender")
    assert (table["guard"]["surrendered"], table.state["holds"], table.state["order"]) == (True, [], ["kira"])


def test_a_struggle_gives_a_free_decisive_blow_with_five_more_levels_and_he_keeps_his_turn():
    table = holding()
    table.set("guard", hardness=10, health=[0] * 10)
    table.play("hold_round", "guard", response="struggle")
    assert (table.state["acting"], table["guard"]["resolve"]) == (["kira"], 3)
    table.refuses("must_be_decisive", "attack", "kira", target="guard", kind="withering")
    event = table.play("attack", "kira", target="guard", kira_attack=1, kira_damage=[10, 2, 2, 2, 2, 2, 2])
    assert (event["outcome"]["defense"], table["guard"]["damage"]) == (0, 6)
    assert (table.state["holds"], table.state["acting"], table.state["round"]) == ([], ["guard"], 1)


def test_or_she_lets_a_struggling_hostage_go():
    table = holding()
    table.play("hold_round", "guard", response="struggle")
    table.play("release", "kira")
    assert (table.state["holds"], table.state["acting"], table["guard"]["damage"]) == ([], ["guard"], 0)


def test_attacked_of_her_own_accord_he_defends_normally():
    table = holding()
    table.play("hold_round", "guard", response="cooperate")
    outcome = table.play("attack", "kira", target="guard")["outcome"]
    assert (outcome["unexpected"], outcome["defense"], table.state["holds"]) == (None, 3, [])


@pytest.mark.parametrize(
    "parting",
    [
        {"type": "move", "actor": "guard", "to": "hall"},
        {"type": "remove_character", "actor": "kira"},
        {"type": "remove_character", "actor": "guard"},
        {"type": "adjust", "actor": "kira", "set": {"damage": 7}},
        {"type": "end_combat"},
    ],
)
def test_being_parted_ends_the_hold(parting):
    (table := holding()).send(parting)
    assert table.state["holds"] == []


def test_taking_the_captor_hostage_ends_her_hold():
    table = holding(captain=4)
    table.play("hold_at_bay", "captain", target="kira", override="From behind")
    assert [(hold["captor"], hold["hostage"]) for hold in table.state["holds"]] == [("captain", "kira")]


def test_in_the_showdown_he_loses_two_successes_before_the_three_and_wins_a_tie():
    holding().refuses("no_showdown", "hold_showdown", "kira")
    table = at_the_showdown()
    event = table.play("hold_showdown", "kira", kira_join_battle=0, guard_join_battle=1)
    assert (roll(event, "guard.join_battle")["total"], event["outcome"]["success"]) == (3, False)
    assert (table.state["holds"], table["kira"]["initiative"], table["guard"]["initiative"]) == ([], 3, 3)


def test_winning_it_she_may_ambush_at_once_with_hardness_and_without_the_five_levels():
    table = won_showdown()
    assert (rounds_left(table), table.state["acting"]) == ([3], ["kira"])
    event = table.play("attack", "kira", target="guard", kind="decisive", kira_attack=1, kira_damage=2)
    assert (event["outcome"]["unexpected"], table["guard"]["damage"]) == ("ambush", 2)
    table.undo()
    table.set("guard", hardness=7)
    assert table.play("attack", "kira", target="guard", kind="decisive", kira_attack=1)["outcome"]["damage"] == 0


def test_or_keep_holding_for_the_new_difference():
    (table := won_showdown()).play("keep_holding", "kira")
    table.play("hold_round", "guard", response="cooperate")
    assert rounds_left(table) == [2]


def test_undoing_the_answer_that_ended_a_hold_brings_it_back():
    table = holding()
    before = table.state
    table.play("hold_round", "guard", response="surrender")
    table.undo()
    assert table.state | {"version": 0, "redo": None} == before | {"version": 0}


@pytest.mark.parametrize("how", ["move", "sneak", "disengage"])
def test_she_takes_her_hostage_along_and_need_not_disengage_from_him(how):
    table = holding(**{"captain": 4} if how == "sneak" else {})
    table.play("link", between=["main", "yard"])
    table.play("hold_round", "guard", response="cooperate")
    if how == "sneak":
        table.play("end_turn", "captain")
    dice = {"sneak": {"kira_stealth": 9, "captain_awareness": 0}, "disengage": {"kira_disengage": 0}}.get(how, {})
    event = table.play(how, "kira", to="yard", **dice)
    assert (table["kira"]["place"], table["guard"]["place"], len(table.state["holds"])) == ("yard", "yard", 1)
    assert not [each for each in event["rolls"] if each["key"].startswith("guard")]


def test_one_who_has_surrendered_is_led_with_no_penalty():
    table = holding()
    table.play("hold_round", "guard", response="surrender")
    table.play("end_combat")
    assert table.play("take", "kira", body="guard")["summary"] == "Kira leads Guard along."
    table.play("move", "kira", to="yard")
    assert (table["guard"]["place"], roll(table.play("hide", "kira"), "kira.stealth")["modifiers"]) == ("yard", [])
