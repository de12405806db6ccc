"""The manor with guards in it, in either game."""

import pytest

from tests.support.casts import GUARD
from tests.support.manor import manor
from tests.support.table import effects

both_games = pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])


def post(table, name, place, **traits):
    usual = GUARD if table.game.ruleset == "exalted3" else {"air": "2d6", "earth": "2d6"}
    return table.add(name, place=place, **usual | traits)


def guarded(ruleset, **posts):
    table = manor(ruleset)
    for name, place in posts.items():
        post(table, name.capitalize(), place)
    return table


def hidden_at(table, actor, place, stealth=5):
    """Unseen by whoever is there."""
    table.set(actor, stealth=stealth)
    foes = [id for id, character in table.state["characters"].items() if character["side"] != "party"]
    if table.game.ruleset == "exalted3":
        return table.set(actor, place=place, hidden_from=foes)
    return table.set(actor, place=place)


def looks(table, guard, total):
    """The entered roll of his search."""
    return {f"{guard}_{'awareness' if table.game.ruleset == 'exalted3' else 'air'}": total}


def walk(table, guard, times):
    """Where he is after each passing of time."""
    return [(table.play("pass_time"), table[guard]["place"])[1] for _ in range(times)]


def errands(table):
    return {id: tuple(c["errand"].values()) for id, c in table.state["characters"].items() if c.get("errand")}


def moods(table):
    return {id: c["mood"] for id, c in table.state["characters"].items() if c["mood"] not in (None, "calm")}


def heard(table):
    return effects(table.history(table=True)[-1], "heard")
