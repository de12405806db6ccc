"""The candle's place is one field with marks, and has no other code."""

import pytest

from domain.audience import Audience
from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from domain.games.registry import GAMES
from projections.live.stealth import stealth_view
from tests.support.table import Table
from tests.third_game import CANDLE


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setitem(GAMES, "candle", CANDLE)
    table = Table("candle")
    table.play("link", between=["porch", "hall"])
    table.play("link", between=["hall", "crypt"])
    table.add("Kira", "party", "porch", guile=2)
    table.play("light_candle", place="crypt")
    return table


def candle(table, audience=Audience.STORYTELLER):
    return stealth_view(table.encounter, audience=audience)["candle"]


def test_it_follows_a_place_that_is_renamed_or_removed(table):
    table.play("set_cue", name="Relight", when={"time": 1}, command={"type": "light_candle", "place": "crypt"})
    table.play("set_place", name="crypt", rename="vault")
    assert (candle(table), table.state["cues"]["Relight"]["command"]["place"]) == ("vault", "vault")
    table.play("remove_place", name="vault")
    assert candle(table) is None
    table.refuses("place_removed", "play_cue", name="Relight")


def test_the_table_is_told_of_it_once_it_has_heard_of_the_place_until_publishing(table):
    assert candle(table, Audience.TABLE) is None
    table.play("move", "kira", to="hall")
    table.play("move", "kira", to="porch")
    assert candle(table, Audience.TABLE) == "crypt"
    table.publish()
    assert (candle(table, Audience.TABLE), candle(table)) == (None, "crypt")


def test_a_location_that_is_used_again_has_it_where_it_was_before_play(table):
    table.play("move", "kira", to="hall")
    table.play("light_candle", place="porch")
    table.play("set_place", name="crypt", rename="vault")
    assert candle(Table("candle", origins=Origins(location=location_of(table.encounter, table)))) == "vault"
