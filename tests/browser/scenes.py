"""Encounters stopped at the moments that the tests need."""

from tests.support.client import totals


def fight(gate, **initiatives):
    """Kira, Bram and the guard, in that order unless it is given."""
    gate.play("add_character", name="Bram", side="party", traits=gate.get()["characters"]["kira"]["traits"])
    order = initiatives or {"kira": 9, "bram": 6, "guard": 1}
    gate.play("join_battle", rolls=totals(**{f"{id}_join_battle": total for id, total in order.items()}))
    return gate


def hold(gate, rounds=1):
    """The guard holds Kira at bay, and she has yet to answer."""
    gate.play("hide", actor="guard", rolls=totals(guard_stealth=20))
    gate.play("join_battle", rolls=totals(guard_join_battle=2 + rounds, kira_join_battle=2))
    gate.play("hold_at_bay", actor="guard", target="kira")
    return gate


def types(encounter, after):
    return [event["type"] for event in encounter.events() if event["version"] > after]
