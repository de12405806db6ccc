"""CSV that a spreadsheet opens as it is, and CSV as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable

from charset_normalizer import from_bytes

from domain.errors import Malformed

BYTE_ORDER_MARK = "\ufeff".encode()  # Without it Excel reads UTF-8 as Windows text.

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def text_of(file: bytes) -> str:
    match = from_bytes(
        file, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise Malformed("not_csv", "This is not a text file. In the spreadsheet, save or download it as CSV.")
    return str(match)
