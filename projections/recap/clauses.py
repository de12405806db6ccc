"""The pieces of a recap's sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from domain.rulebook.scene import DEFAULT_PLACE
from domain.values import listed

_MANY = re.compile(r" [a-z]+[^siu\W]s$")  # "Tithe guards", but not "Marcus" or "The abbess".
_OWNED = re.compile(r"^[A-Z]\S*(['\u2019]s|s['\u2019]) ")
_SAYS_WHERE = {"inside", "outside", "upstairs", "downstairs", "below", "aloft"}
_NEEDS_NO_ARTICLE = {"the", "a", "an", "his", "her", "their", *_SAYS_WHERE}
# The last word of a place's name decides whether one is "on" it or "at" it. One is "in" any other.
_ON = {"balcony", "battlements", "bridge", "deck", "floor", "hill", "landing", "ledge", "path", "pier", "quay"}
_ON |= {"ramparts", "road", "roof", "roofs", "rooftops", "shore", "stairs", "steps", "terrace", "wall", "walls"}
_AT = {"altar", "camp", "crossroads", "dock", "docks", "door", "entrance", "ford", "gate", "gates", "postern", "well"}
_AT |= {"harbor", "harbour", "jetty", "wharf"}
# A place whose name ends in any of these is no proper noun, even with a capital.
_COMMON = _ON | _AT | {"alley", "armoury", "attic", "aviary", "barracks", "bedroom", "canal", "cellar", "chamber"}
_COMMON |= {"chapel", "cloister", "corridor", "courtyard", "crypt", "dungeon", "gallery", "garden", "gatehouse"}
_COMMON |= {"guardroom", "hall", "kitchen", "lane", "library", "loft", "market", "office", "pantry", "passage"}
_COMMON |= {"reeds", "room", "sewer", "shrine", "square", "stable", "stables", "street", "study", "temple", "tower"}
_COMMON |= {"treasury", "tunnel", "vault", "warehouse", "watchtower", "workshop", "yard", "store", "stores"}
_COMMON |= {"alcove", "antechamber", "archive", "armory", "ballroom", "barn", "basement", "bathhouse", "baths", "cave"}
_COMMON |= {"bedchamber", "boathouse", "cabin", "cell", "cells", "closet", "court", "cupboard", "dormitory", "forge"}
_COMMON |= {"foyer", "gardens", "hallway", "hold", "kennel", "kennels", "kitchens", "laboratory", "larder", "laundry"}
_COMMON |= {"lobby", "nursery", "orchard", "parlor", "parlour", "pit", "porch", "prison", "quarters", "refectory"}
_COMMON |= {"sanctum", "scullery", "shed", "stairwell", "storeroom", "strongroom", "tomb", "vestibule", "vestry"}
_COMMON |= {"belfry", "cistern", "drain", "flue", "lodge", "observatory", "orrery", "reliquary", "sluice", "vats"}


@dataclass(frozen=True, slots=True)
class Clause:
    """Neighbours that differ only in `who` are said as one. Without `who`, `rest` is a whole sentence."""

    who: tuple[str, ...] = ()
    verb: str = ""  # It has a singular and a plural form, as in "hides|hide".
    rest: str = ""
    result: str = ""  # This follows any count, such as "twice". It may have two forms too.
    whom: str = ""  # These names follow `result`. They are kept apart from it, as a name may hold a `|`.
    routine: bool = False  # An event that only repeats the one before is counted, and not told again.
    apart: bool = False  # It is someone's own words, and so begins a paragraph.

    def spelt(self, times: int = 1) -> str:
        if not self.who:
            return self.rest
        deed = joined(listed(self.who), agreeing(self.verb, self.who), self.rest, how_often(times))
        return f"{deed}{agreeing(self.result, self.who)}{self.whom}."


def agreeing(forms: str, names: Sequence[str]) -> str:
    """Picks from forms such as "hides|hide" the one that agrees with these names."""
    many = len(names) > 1 or any(_MANY.search(name) for name in names)
    return forms.split("|")[-1 if many else 0]


def sentence(text: str, *, routine: bool = False, apart: bool = False) -> Clause:
    return Clause(rest=text, routine=routine, apart=apart)


def closed(text: str) -> str:
    """Gives what someone typed a full stop if it needs one, so that another sentence can follow."""
    text = " ".join(text.split())
    return f"{text}." if text[-1:].isalnum() else text


def how_often(times: int) -> str:
    return {1: "", 2: "twice", 3: "three times"}.get(times, f"{times} times")


def the(place: str) -> str:
    """`gate` is "the gate" and `Wheel pit` "the Wheel pit", but `Nexus` stays as it is."""
    if place == DEFAULT_PLACE:
        return "the main scene"
    if place[:1].islower():
        return place if place.split()[0] in _NEEDS_NO_ARTICLE else f"the {place}"
    last = place.rpartition(" ")[2]
    return the_thing(place) if last.islower() or last.lower() in _COMMON else place


def the_thing(name: str) -> str:
    """`Ledger` is "the Ledger", but `The Lantern` and `Orrun's seal` stay as they are."""
    first = name.partition(" ")[0].lower()
    return name if first in _NEEDS_NO_ARTICLE or first.isdigit() or _OWNED.search(name) else f"the {name}"


def at(place: str) -> str:
    """Returns a phrase such as "on the roof", or nothing for a place that was never named or is not known."""
    if place in ("", DEFAULT_PLACE):
        return ""
    if place.lower() in _SAYS_WHERE:
        return place
    kind = place.split()[-1].lower()
    return f"{'on' if kind in _ON else 'at' if kind in _AT else 'in'} {the(place)}"


def joined(*words: str) -> str:
    return " ".join(filter(None, words))
