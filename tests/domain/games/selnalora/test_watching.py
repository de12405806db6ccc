"""A hide in sight of a foe who is watchful or on patrol."""

from itertools import product

import pytest

from tests.support.casts import WARDEN, under_stealth, vault
from tests.support.table import effects, seat


def watched(**options):
    table = vault(party=("Kira", "Bram"), **options)
    table.set("warden", watchful=True)
    return table


def hide(table, actor="kira", **fields):
    return table.play("hide", actor, tactic=f"trick {table.state['version']}", **fields)


@pytest.mark.parametrize(("his", "hidden"), [(12, True), (13, False)])
def test_he_searches_at_once_and_the_hide_succeeds_only_if_he_fails(his, hidden):
    table = watched()
    event = hide(table, kira_earth=13, warden_air=his)
    assert (table["kira"]["hiding"], table["kira"]["stealth"]) == (hidden, 13 * hidden)
    assert (event["outcome"]["success"], event["outcome"]["actors"]["kira"]["success"]) == (hidden, hidden)
    assert effects(event, "attempted") == [{"actor": "kira", "action": "hide", "success": hidden}]
    assert event["summary"].endswith(f"Warden searches, and finds {'no one' if hidden else 'Kira'}.")


def test_he_searches_again_at_each_hide_and_once_for_a_group():
    table = watched()
    hide(table, kira_earth=30)
    event = hide(table, ["kira", "bram"], kira_earth=9, bram_earth=12, warden_air=10)
    assert effects(event, "searched") == [{"actor": "warden", "found": ["kira"], "found_a_way": False}]


def test_in_a_fight_it_does_not_take_his_action():
    table = watched()
    table.play("start_combat")
    assert effects(hide(table, kira_earth=30), "searched")
    table.play("next_phase")
    assert "search" in table["warden"]["actions"]


def test_only_those_in_sight_who_watch_and_can_search_do_so():
    table = vault()
    table.play("link", between=["main", "tower"], sight=True)
    table.add("Sentry", place="tower", **WARDEN)
    table.play("set_patrol", ["sentry"], route=["tower"])
    table.add("Cook", place="kitchen", watchful=True, **WARDEN)
    table.add("Ghost", secret=True, watchful=True, **WARDEN)
    table.add("Clerk", watchful=True)
    event = hide(table, by=seat("kira"), kira_earth=18)
    assert [each["key"] for each in event["rolls"]] == ["kira.earth", "sentry.air"]
    assert [each["actor"] for each in effects(event, "could_not_watch")] == ["ghost", "clerk"]
    assert [each["key"] for each in table.history(table=True)[-1]["rolls"]] == ["kira.earth"]


def test_she_is_told_that_she_is_spotted_by_a_watcher_whom_she_cannot_see():
    table = watched()
    table.play("link", between=["main", "tower"])
    under_stealth(table, warden=20)
    hide(table, kira_earth=5, warden_air=9)
    assert table.history(table=True)[-1]["summary"].endswith("Kira has Stealth 5. Kira is spotted.")


@pytest.mark.parametrize("search", ["reveals", "wears_down"])
def test_the_storytellers_odds_cover_the_search_and_a_players_say_nothing_of_it(search):
    table, plan = watched(search=search), {"tactic": "crates"}
    table.add("Clerk", watchful=True, air="1d4")
    together = max if search == "reveals" else sum
    throws = list(product(range(1, 9), range(1, 9), range(1, 7), range(1, 7), range(1, 5)))
    unseen = sum(a + b + 2 > together([c + d + 2, clerk]) for a, b, c, d, clerk in throws)
    odds = table.preview("hide", "kira", **plan)
    assert (odds["chance"], odds["chance_of"]) == (pytest.approx(unseen / len(throws)), "to hide unseen")
    hers = {"by": seat("kira"), **plan}
    assert table.preview("hide", "kira", **hers) == vault(search=search).preview("hide", "kira", **hers)
