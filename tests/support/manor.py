"""A small map, for the tests of places."""

from tests.support.casts import KIRA, THIEF
from tests.support.table import Table, seat

PLAYER = seat("kira")


def manor(ruleset="exalted3", **options):
    """road - gate = yard - hall - study, where = can be seen across. The roof overlooks the gate."""
    table = Table(ruleset, **options)
    table.play("link", between=["road", "gate"])
    table.play("link", between=["gate", "yard"], sight=True)
    table.play("link", between=["yard", "hall"])
    table.play("link", between=["hall", "study"])
    table.play("link", between=["roof", "gate"], sight=True, walk=False)
    table.add("Kira", "party", "road", **KIRA if ruleset == "exalted3" else THIEF)
    return table


def put(table, actor, place, **rolls):
    return table.play("move", actor, to=place, free=True, **rolls)


def last_told(table):
    return table.history(table=True)[-1]
