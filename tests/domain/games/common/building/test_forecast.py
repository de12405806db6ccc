"""What the storyteller is shown before time passes is what then happens."""

import pytest

from tests.support.casts import KIRA, THIEF
from tests.support.guards import both_games, errands, guarded, hidden_at, looks, post
from tests.support.manor import last_told
from tests.support.table import effects


def with_bram(table, place):
    table.add("Bram", "party", "roof", **KIRA if table.game.ruleset == "exalted3" else THIEF)
    hidden_at(table, "bram", place, stealth=9)


@both_games
def test_a_guard_keeps_his_intruder_in_sight_and_does_not_search_for_her(ruleset):
    table = guarded(ruleset, guard="gate")
    table.play("move", "kira", to="gate")
    for _ in range(2):
        assert table["guard"]["step"] == {"does": "watches", "to": "gate", "why": "intruder", "intruder": "kira"}
        event = table.play("pass_time")
        assert (event["summary"], event["rolls"]) == ("Time passes. Guard keeps Kira in sight.", [])
        assert last_told(table)["summary"] == "Time passes. Guard keeps the intruder in sight."
    assert errands(table) == {"guard": ("gate", "intruder")}


@both_games
def test_he_searches_as_well_while_another_of_the_party_hides_in_his_sight(ruleset):
    table = guarded(ruleset, guard="gate")
    table.play("move", "kira", to="gate")
    with_bram(table, "yard")
    table.set("bram", stealth=9)
    assert table["guard"]["step"] == {"does": "searches", "to": "gate", "why": "intruder", "intruder": "kira"}
    event = table.play("pass_time", **looks(table, "guard", 1))
    assert event["summary"].startswith("Time passes. Guard keeps Kira in sight. Guard searches")
    assert errands(table) == {"guard": ("gate", "intruder")}


@both_games
def test_everyone_who_will_be_told_of_the_alarm_is_shown_so_and_only_to_the_storyteller(ruleset):
    table = guarded(ruleset, raiser="gate")
    table.play("raise_alarm", "raiser")
    post(table, "Innkeeper", "road", bystander=True)
    post(table, "Sentry", "road", stays=True)
    post(table, "Maid", "yard", bystander=True)
    table.play("set_patrol", ["maid"], route=["yard", "hall"])
    table.set("kira", place="gate")
    assert table["innkeeper"]["step"] == table["sentry"]["step"] == {"does": "listens", "to": "road", "why": "alarm"}
    assert table["maid"]["step"] == {"does": "walks", "to": "hall", "why": "patrol", "told": True}
    assert not any("step" in character for character in table.seen["characters"].values())
    told = effects(table.play("pass_time"), "alarm_passed_on")
    assert [each["actor"] for each in told] == ["innkeeper", "sentry", "maid"]


@both_games
@pytest.mark.parametrize("dice", [False, True])
def test_the_preview_names_what_will_be_found_whatever_the_dice(ruleset, dice):
    table = guarded(ruleset, guard="study", cook="road")
    table.play("set_thing", name="the seal", place="gate", missed=True)
    table.set("cook", down=True)
    table.set("cook", place="gate")
    table.set("kira", place="gate")
    table.play("take", "kira", thing="the seal")
    table.set("guard", place="hall")
    table.play("send", ["guard"], to="gate")
    if dice:
        with_bram(table, "yard")
        table.set("bram", stealth=3, **{"hidden_from": []} if ruleset == "exalted3" else {})
    shown = table.preview("pass_time")
    certain = ["Guard finds Cook down at gate.", "Guard sees that the seal has gone from gate.", "Guard sees Kira."]
    assert (shown["notes"], bool(shown["rolls"])) == (certain, dice)
    summary = table.play("pass_time")["summary"]
    assert [note for note in certain if note not in summary] == []


def test_the_preview_leaves_out_a_sighting_that_rests_on_the_dice():
    table = guarded("selnalora", guard="hall")
    table.add("Maid", place="hall")  # She has no Air, and so sees Kira only if he finds her.
    table.play("send", ["guard", "maid"], to="yard")
    hidden_at(table, "kira", "gate", stealth=7)
    shown = table.preview("pass_time")
    assert (shown["notes"], shown["chance_of"]) == ([], "risk that a guard finds someone")
    assert shown["chance"] == pytest.approx(21 / 36)
    assert "Maid sees Kira." in table.play("pass_time", guard_air=7)["summary"]


def test_the_gong_names_everyone_whom_it_puts_on_guard():
    table = guarded("exalted3", raiser="gate", near="yard", far="study")
    assert "Raiser, Near and Far are on guard." in table.play("raise_alarm", "raiser", everywhere=True)["summary"]


@both_games
def test_a_guard_who_is_alarmed_already_is_not_prompted_to_raise_the_alarm(ruleset):
    table = guarded(ruleset, guard="gate")
    table.play("raise_alarm", "guard")
    table.play("move", "kira", to="gate")
    assert "alarm" not in str(table.view(False, offers=True)["next"])
