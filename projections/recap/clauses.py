"""The pieces of a recap's sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from domain.rulebook.scene import DEFAULT_PLACE
from domain.values import listed

_MANY = re.compile(r" [a-z]+[^siu\W]s$")  # "Tithe guards", but not "Marcus" or "The abbess".
_SAYS_WHERE = {"inside", "outside", "upstairs", "downstairs", "below", "aloft"}
_NEEDS_NO_ARTICLE = {"the", "a", "an", "his", "her", "their", *_SAYS_WHERE}
# By the last word of a place's name. One is "in" any other.
_ON = {"balcony", "battlements", "bridge", "deck", "floor", "hill", "landing", "ledge", "path", "pier", "quay"}
_ON |= {"ramparts", "road", "roof", "roofs", "rooftops", "shore", "stairs", "steps", "terrace", "wall", "walls"}
_AT = {"altar", "camp", "crossroads", "dock", "docks", "door", "entrance", "ford", "gate", "gates", "postern", "well"}


@dataclass(frozen=True)
class Clause:
    """Neighbours that differ only in `who` are said as one. Without `who`, `rest` is a whole sentence."""

    who: tuple[str, ...] = ()
    verb: str = ""  # "hides|hide"
    rest: str = ""
    result: str = ""  # Comes after "twice". It may have two forms too.
    whom: str = ""  # Comes after `result`.
    routine: bool = False  # An event that only repeats the one before is counted, and not told again.
    apart: bool = False  # Someone's own words, which begin a paragraph.

    def spelt(self, times: int = 1) -> str:
        if not self.who:
            return self.rest
        deed = joined(listed(self.who), agreeing(self.verb, self.who), self.rest, how_often(times))
        return f"{deed}{agreeing(self.result, self.who)}{self.whom}."


def agreeing(forms: str, names: Sequence[str]) -> str:
    """One of "hides|hide"."""
    many = len(names) > 1 or any(_MANY.search(name) for name in names)
    return forms.split("|")[-1 if many else 0]


def sentence(text: str, *, routine: bool = False, apart: bool = False) -> Clause:
    return Clause(rest=text, routine=routine, apart=apart)


def closed(text: str) -> str:
    """What someone typed, ready for another sentence to follow it."""
    text = " ".join(text.split())
    return f"{text}." if text[-1:].isalnum() else text


def how_often(times: int) -> str:
    return {1: "", 2: "twice", 3: "three times"}.get(times, f"{times} times")


def the(place: str) -> str:
    """`gate` is "the gate", and `Nexus` stays as it is."""
    if place == DEFAULT_PLACE:
        return "the main scene"
    common = place[:1].islower() and place.split()[0] not in _NEEDS_NO_ARTICLE
    return f"the {place}" if common else place


def at(place: str) -> str:
    """Empty for a place that was never named, or is not known."""
    if place in ("", DEFAULT_PLACE):
        return ""
    if place.lower() in _SAYS_WHERE:
        return place
    kind = place.split()[-1].lower()
    return f"{'on' if kind in _ON else 'at' if kind in _AT else 'in'} {the(place)}"


def joined(*words: str) -> str:
    return " ".join(filter(None, words))
