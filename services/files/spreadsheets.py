"""CSV that a spreadsheet opens as it is, and CSV as a spreadsheet saves it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from typing import Literal

from bs4 import UnicodeDammit

from domain.errors import Malformed

BYTE_ORDER_MARK = "\ufeff".encode()  # Without it Excel reads UTF-8 as Windows text.

# Spreadsheets save in one of these, depending on the country, unless they are asked for UTF-8.
Encoding = Literal[
    "windows-1252", "macintosh", "cp850", "windows-1250", "windows-1251", "windows-1253", "windows-1254",
    "cp932", "gb18030", "big5", "cp949",
]  # fmt: skip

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
    """Removes the apostrophe that an export puts before text that a spreadsheet would run as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def decoded(file: bytes, encoding: Encoding | None = None) -> tuple[str, str | None]:
    """Returns the text, and also the encoding if that had to be assumed."""
    if not file:
        return "", None
    # A byte-order mark decides, and otherwise the first of these that fits. A statistical guess would misread short
    # files.
    fallback = encoding or "windows-1252"
    read = UnicodeDammit(file, user_encodings=["utf-8", fallback])
    used = str(read.original_encoding)
    if read.unicode_markup is None or "\0" in read.unicode_markup:
        raise Malformed("not_csv", "This is not a text file. In the spreadsheet, save or download it as CSV.")
    certain = used.startswith("utf-") or file.isascii()
    guessed = not certain and codecs.lookup(used).name != codecs.lookup(fallback).name
    if read.contains_replacement_characters or guessed:
        detail = "This file's letters cannot be read. Choose its `encoding`, or save it as CSV UTF-8."
        raise Malformed("not_csv", detail, field="encoding")
    return read.unicode_markup, None if certain or encoding else fallback
