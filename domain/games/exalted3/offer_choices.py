"""The choices that come with Exalted's offers, read from a character as an audience sees her."""

from collections.abc import Iterable, Iterator

from domain.games.exalted3.gambit import USUAL_GAMBITS
from domain.games.exalted3.traits import purpose_named
from domain.rulebook.offers import Choice, Shown
from domain.values import capital

_POOL_TRAITS = ("awareness", "athletics", "stealth", "disengage", "join_battle")

GROUPS = {
    "Stealth": ("hide", "sneak", "search", "reveal", "ambush", "hold_at_bay", "go_to_ground", "ground_roll"),
    "Fight": ("attack", "gambit", "aim", "full_defense", "take_cover", "delay", "join_battle"),
    "Movement": ("move", "rush", "disengage", "withdraw"),
    "Charms": ("activate", "deactivate"),
}


def pools_of(character: Shown) -> list[Choice]:
    """Her own pools come first, as the others have actions of their own."""
    traits = character["traits"]
    listed = {name.replace("_", " "): traits.get(f"{name}_pool") for name in _POOL_TRAITS}
    return [
        {"value": purpose_named(name), "label": capital(name), "cost": str(dice)}
        for name, dice in {**traits.get("pools", {}), **listed}.items()
        if dice is not None
    ]


def gambits_of(attacker: Shown) -> list[Choice]:
    """Those that would not crash her."""
    return [
        {"value": name, "label": name.capitalize(), "cost": str(difficulty)}
        for name, difficulty in USUAL_GAMBITS.items()
        if attacker["initiative"] > difficulty + 1
    ]


def charms_to_begin(user: Shown) -> Iterator[Shown]:
    """Lasting ones that she can pay for."""
    motes = user["motes"] and user["motes"]["personal"] + user["motes"]["peripheral"]
    means = {"motes": motes, "willpower": user["willpower"], "initiative": user["initiative"]}
    for charm in user["traits"].get("charms", ()):
        short = any(held is not None and charm.get(what, 0) > max(0, held) for what, held in means.items())
        if charm.get("lasts", "instant") != "instant" and charm["name"] not in user["active_charms"] and not short:
            yield charm


def price_of(charm: Shown) -> str:
    units = {"motes": "m", "willpower": "wp", "initiative": "i"}
    return " ".join(f"{charm[what]}{unit}" for what, unit in units.items() if charm.get(what))


def needs_rest(character: Shown) -> bool:
    motes, traits = character["motes"], character["traits"]
    full = traits.get("personal_motes", 0) + traits.get("peripheral_motes", 0)
    return bool(character["anima"] != "dim" or (motes and sum(motes.values()) < full))


def shoots(character: Shown) -> bool:
    return any(weapon.get("range", "close") != "close" for weapon in character["traits"].get("attacks", ()))


def place_in_order(fighter: Shown) -> int:
    place: int = fighter["initiative"] if fighter["delayed_to"] is None else fighter["delayed_to"]
    return place


def next_after(fighter: Shown, everyone: Iterable[Shown]) -> int:
    """The Initiative of whoever acts next after her, which is where she can clash with him."""
    own = place_in_order(fighter)
    places = (place_in_order(other) for other in everyone if other["turn"] == "waiting")
    return max((place for place in places if place < own), default=own - 1)
