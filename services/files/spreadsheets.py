"""CSV that a spreadsheet opens as it is, and CSV as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable

from bs4 import UnicodeDammit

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
    if not file:
        raise Malformed("no_header", "Nothing was imported: the file is empty. Start from the template.")
    # A byte-order mark decides, and otherwise the first of these that fits. Likelihood misreads short files.
    read = UnicodeDammit(file, user_encodings=["utf-8", "windows-1252"])
    if read.unicode_markup is None or "\0" in read.unicode_markup:
        raise Malformed("not_csv", "This is not a text file. In the spreadsheet, save or download it as CSV.")
    if read.contains_replacement_characters or not str(read.original_encoding).startswith(("utf-", "windows-1252")):
        raise Malformed("not_csv", "This file's letters cannot be read. In the spreadsheet, save it as CSV UTF-8.")
    return read.unicode_markup
