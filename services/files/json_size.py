"""How much work some JSON would be, found out without parsing it. That goes by its values more than its bytes."""

import re
from itertools import islice

_TO_NEXT_VALUE = re.compile(rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+"?)*+(?:[,\[{]|\Z)', re.DOTALL)


def values_at_most(json: bytes) -> int:
    """Quick, as it counts the commas and brackets in text too."""
    return sum(map(json.count, (b",", b"[", b"{")))


def has_more_values(json: bytes, most: int) -> bool:
    """Than about `most`. Commas and brackets in text are not counted."""
    return values_at_most(json) > most and any(islice(_TO_NEXT_VALUE.finditer(json), most, None))
