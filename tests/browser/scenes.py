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


def manor(campaign):
    """lane - gate - hall, and a secret way on to a crypt. Kira is in the lane, and the guard at the gate."""
    night = campaign.gate()
    night.play("set_place", name="main", rename="lane", x=0, y=0)
    for n, (place, before) in enumerate([("gate", "lane"), ("hall", "gate")], 1):
        night.play("set_place", name=place, x=200 * n, y=0)
        night.play("link", between=[before, place])
    night.play("link", between=["hall", "crypt"], label="Trapdoor", secret=True)
    night.play("move", actor="guard", to="gate")
    return night


def types(encounter, after):
    return [event["type"] for event in encounter.events() if event["version"] > after]


def watched_house(campaign):
    """lane - gate - yard - hall. Kira hides in the lane, in sight of the guard at the gate. A cook is in the hall."""
    night = campaign.gate()
    night.play("set_place", name="main", rename="lane", x=0, y=0)
    for place, before, x, y in [("gate", "lane", 200, 0), ("yard", "gate", 200, 150), ("hall", "yard", 0, 150)]:
        night.play("set_place", name=place, x=x, y=y)
        night.play("link", between=[before, place], sight=place == "gate")
    night.play("move", actor="guard", to="gate", free=True)
    night.play("add_character", name="Cook", place="hall", traits=night.get()["characters"]["guard"]["traits"])
    unseen = {"hidden_from": ["guard", "cook"]} if campaign.ruleset == "exalted3" else {}
    night.play("adjust", actor="kira", set={"stealth": 30, **unseen})
    return night
