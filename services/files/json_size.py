"""Estimates the work of parsing JSON without parsing it. That depends on its number of values more than its bytes."""

import re
from itertools import islice

_TO_NEXT_VALUE = re.compile(rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+"?)*+(?:[,\[{]|\Z)', re.DOTALL)


def values_at_most(json: bytes) -> int:
    """Returns a quick upper bound, which also counts the commas and brackets inside strings."""
    return sum(map(json.count, (b",", b"[", b"{")))


def has_more_values(json: bytes, most: int) -> bool:
    """Whether the JSON holds more than about `most` values. Commas and brackets inside strings are not counted."""
    return values_at_most(json) > most and any(islice(_TO_NEXT_VALUE.finditer(json), most, None))
