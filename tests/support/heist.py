"""A hero's rolls at a lock or a disguise, in either game."""

from tests.support.guards import guarded
from tests.support.manor import put


def rolled(table, total, actor="kira"):
    """Her entered total."""
    return {f"{actor}_{'roll' if table.game.ruleset == 'exalted3' else 'air'}": total}


def burglar(ruleset, place, **posts):
    """The guarded manor, with Kira put in a place. She has dice enough for any total below 10."""
    table = guarded(ruleset, **posts)
    if ruleset == "exalted3":
        table.set("kira", pools={"Larceny": 6})
    put(table, "kira", place)
    return table


def offer(table, type, player=True, actor="kira"):
    offers = table.view(table=player, offers=True)["characters"][actor]["offers"]
    return next((each for each in offers if each["command"]["type"] == type), None)
