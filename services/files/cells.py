"""A trait as people type it, in a spreadsheet's cell or a form's field."""

import re
from unicodedata import normalize

_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})([.,]0{1,2})?", re.ASCII)

_SPELLINGS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2014": "-", "\u00d7": "x", "*": "x"})
_SPELLINGS |= {ord("\uff10") + digit: str(digit) for digit in range(10)}  # As an East Asian keyboard types them.
_INCAPACITATED = re.compile(r"(?<=[\s/,;])(i|inc|incap|incapacitated)\.?(x1)?$")
_LEVELS = (
    re.compile(r"[+-]?(?P<penalty>\d{1,9})(x(?P<count>[1-9]\d?))?", re.ASCII),
    re.compile(r"(?P<count>[1-9]\d?)x-(?P<penalty>\d{1,9})", re.ASCII),
)


def value_of(kind: str, cell: str) -> object:
    """`kind` is a JSON Schema type. A ValueError says what to write instead."""
    if kind == "string":
        return cell
    if kind == "array":
        return _health_track(cell)
    if kind == "boolean":
        if cell.casefold() not in (*_YES, *_NO):
            raise ValueError(f"write yes or no, not `{cell[:50]}`")
        return cell.casefold() in _YES
    if not (number := _WHOLE_NUMBER.fullmatch(cell.translate(_SPELLINGS))):
        raise ValueError(f"write a whole number, or leave it empty, not `{cell[:50]}`")
    return int(number[1])


def _health_track(cell: str) -> list[int]:
    """As a character sheet prints it: with minus signs, `x2` for two levels, and Incapacitated, which all have."""
    text = normalize("NFKC", cell[:2_000]).casefold().translate(_SPELLINGS)
    text = _INCAPACITATED.sub("", re.sub(r" ?x ?", "x", " ".join(text.split())))
    penalties = list[int]()
    for part in re.split(r" ?[/,;] ?| ", text.strip(" /,;")):
        levels = _LEVELS[0].fullmatch(part) or _LEVELS[1].fullmatch(part)
        if not levels or len(cell) > 2_000:
            raise ValueError(f"write wound penalties such as 0/1/1/2/2/4 or -0/-1x2/-2x2/-4/Incap, not `{cell[:50]}`")
        penalties += [int(levels["penalty"])] * int(levels["count"] or 1)
    return penalties
