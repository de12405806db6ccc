"""A health track as a character sheet prints it."""

import re
from unicodedata import normalize

_LONGEST = 2_000
_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | dict.fromkeys("\u00d7*", "x"))
_INCAPACITATED = re.compile(r"(?<=[\s/,;])(i|inc|incap|incapacitated)\.?(x1)?$")
_LEVELS = (
    re.compile(r"[+-]?(?P<penalty>\d{1,9})(x(?P<count>[1-9]\d?))?", re.ASCII),
    re.compile(r"(?P<count>[1-9]\d?)x-(?P<penalty>\d{1,9})", re.ASCII),
)


def wound_penalties(track: str) -> list[int]:
    """With minus signs, `x2` for two levels, and Incapacitated, which all have. A ValueError says what to write."""
    text = normalize("NFKC", track[:_LONGEST]).casefold().translate(_SIGNS)
    text = _INCAPACITATED.sub("", re.sub(r" ?x ?", "x", " ".join(text.split())))
    penalties = list[int]()
    for part in re.split(r" ?[/,;] ?| ", text.strip(" /,;")):
        levels = _LEVELS[0].fullmatch(part) or _LEVELS[1].fullmatch(part)
        if not levels or len(track) > _LONGEST:
            raise ValueError(f"write wound penalties such as 0/1/1/2/2/4 or -0/-1x2/-2x2/-4/Incap, not `{track[:50]}`")
        penalties += [int(levels["penalty"])] * int(levels["count"] or 1)
    return penalties
