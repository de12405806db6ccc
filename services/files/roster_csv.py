"""The roster as a spreadsheet: a row a character, with columns that come from the game's traits."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from domain import limits
from domain.errors import Malformed, Refusal
from domain.rulebook.game import Game
from domain.rulebook.scene import FOES, PARTY, Sheet
from domain.values import Json, Name, squashed
from services.files.spreadsheets import BYTE_ORDER_MARK, csv_lines, text_of, unguarded

_NAME = TypeAdapter(Name)
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0")
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})([.,]0{1,2})?", re.ASCII)
_MOST_IN_A_LIST = 20


class Column(NamedTuple):
    title: str
    path: tuple[str | int, ...]  # Where it goes in the traits, such as ("attacks", 0, "name").
    kind: str


@dataclass
class Reading:
    sheets: list[Sheet] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)  # Those that the file has columns for.
    sides: bool = False
    warnings: list[str] = field(default_factory=list)


def columns_of(game: Game[Any], listed: int) -> list[Column]:
    """`listed` is how many of a repeated trait, such as attacks, get columns."""
    schema = game.traits.model_json_schema()
    columns = [Column("name", (), "string"), Column("side", (), "string")]
    for name, trait in schema["properties"].items():
        item = _plain(trait).get("items", {}).get("$ref")
        if item is None:
            columns.append(Column(name, (name,), _plain(trait)["type"]))
            continue
        parts = schema["$defs"][item.rpartition("/")[2]]["properties"]
        for n in range(listed):
            title = f"{name.removesuffix('s')} {n + 1}"
            columns += [Column(f"{title} {part}", (name, n, part), _plain(of)["type"]) for part, of in parts.items()]
    return columns


def _plain(schema: Json) -> Json:
    return dict(schema.get("anyOf", [schema])[0])


def write(game: Game[Any], sheets: Sequence[Sheet]) -> bytes:
    lists = [
        len(v)
        for sheet in sheets
        for v in sheet.traits.values()
        if isinstance(v, list) and v and isinstance(v[0], dict)
    ]
    columns = columns_of(game, max([2, *lists]))
    rows = [[sheet.name, sheet.side, *(_written(sheet.traits, column) for column in columns[2:])] for sheet in sheets]
    return BYTE_ORDER_MARK + csv_lines([[column.title for column in columns], *rows])


def _written(traits: Json, column: Column) -> object:
    value: Any = traits
    for step in column.path:
        try:
            value = value[step]
        except LookupError:
            return None
    return "/".join(map(str, value)) if isinstance(value, list) else value


def read(game: Game[Any], file: bytes) -> Reading:
    known = columns_of(game, _MOST_IN_A_LIST)
    by_key = {_key(c.title).removesuffix("pool"): c for c in known} | {_key(c.title): c for c in known}
    header, rows = _table(text_of(file), by_key)
    columns = [by_key.get(_key(title)) for title in header]
    reading = Reading(traits={str(c.path[0]) for c in columns if c and c.path}, sides=known[1] in columns)
    _check_header(game, header, columns, reading)
    names, untitled = dict[str, int](), set[int]()
    for number, cells in rows:
        if cells == header:  # Two sheets, pasted together.
            continue
        if len(names) == limits.ROSTER:
            raise too_many()
        if any(cells[len(header) :]):
            raise _refusal(number, _letter(len(header)), "it lies past the last column of the header")
        untitled.update(n for n, (title, cell) in enumerate(zip(header, cells, strict=False)) if cell and not title)
        filled = {column: cell for column, cell in zip(columns, cells, strict=False) if column and cell}
        if _key(filled.get(known[0], "")) in ("total", "totals") and known[1] not in filled:
            reading.warnings.append(f"Row {number} looks like a row of totals, and was ignored.")
            continue
        sheet = _sheet(game, number, filled)
        if (first := names.setdefault(squashed(sheet.name), number)) != number:
            raise _refusal(number, "name", f"row {first} has the same name")
        if not sheet.traits:
            reading.warnings.append(f"Row {number} ({sheet.name}) has no traits.")
        reading.sheets.append(sheet)
    reading.warnings += [f"Column {_letter(n)} has no header, and was ignored." for n in sorted(untitled)[:50]]
    return reading


def too_many() -> Refusal:
    return Refusal("too_many_characters", f"A roster holds at most {limits.ROSTER:,} characters.")


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKC", title).casefold())


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _refusal(row: int, column: str, why: str) -> Malformed:
    return Malformed("unreadable_cell", f"Nothing was imported. Look at row {row}, column `{column}`: {why}.")


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := [unguarded(cell.strip()) for cell in cells]):
                yield number, cells
    except csv.Error as error:
        raise Malformed("not_csv", f"Nothing was imported. Row {number + 1} is not valid CSV: {error}.") from error


def _table(text: str, by_key: Mapping[str, Column]) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header is the first row with a `name` column, and the delimiter is the one that finds most columns in it."""
    found = []
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        try:
            header = next(cells for _, cells in rows if "name" in map(_key, cells))
        except (StopIteration, Malformed):
            continue
        found.append((sum(_key(title) in by_key for title in header), header, rows))
    if not found:
        raise Malformed("no_header", "Nothing was imported: no row has a `name` column. Start from the template.")
    return max(found, key=lambda candidate: candidate[0])[1:]


def _check_header(game: Game[Any], header: list[str], columns: list[Column | None], reading: Reading) -> None:
    for n, column in enumerate(columns):
        if column and columns.index(column) != n:
            letters = f"{_letter(columns.index(column))} and {_letter(n)}"
            raise Malformed("duplicate_column", f"Nothing was imported: columns {letters} are both `{column.title}`.")
    unknown = [title[:100] for title, column in zip(header, columns, strict=True) if title and column is None]
    if len(unknown) > 1 and not reading.traits:
        detail = f"Nothing was imported: no column is a trait in {game.title}. Is it another game's file?"
        raise Malformed("wrong_game", f"{detail} It has {', '.join(unknown[:10])}.")
    reading.warnings += [f"Column `{title}` is not a trait in {game.title}, and was ignored." for title in unknown[:50]]
    if not reading.sides:
        reading.warnings.append(f"There is no `side` column, so new characters are on the side `{FOES}`.")


def _sheet(game: Game[Any], row: int, cells: Mapping[Column, str]) -> Sheet:
    basics = {column.title: _name(row, column.title, cell) for column, cell in cells.items() if not column.path}
    if "name" not in basics:
        raise _refusal(row, "name", "it is empty")
    traits: Json = {}
    for column, cell in cells.items():
        match column.path:
            case (str(name),):
                traits[name] = _value(row, column, cell)
            case (str(name), n, part):
                traits.setdefault(name, {}).setdefault(n, {})[part] = _value(row, column, cell)
    numbers = {name: sorted(items) for name, items in traits.items() if isinstance(items, dict)}
    traits |= {name: [traits[name][n] for n in order] for name, order in numbers.items()}
    try:
        written = game.traits.model_validate(traits).written
    except ValidationError as error:
        finding = error.errors()[0]
        title, *rest = finding["loc"] or (next(iter(numbers), "name"),)
        if title in numbers and len(rest) == 2:
            title = f"{str(title).removesuffix('s')} {numbers[str(title)][int(rest[0])] + 1} {rest[1]}"
        why = "it is empty" if finding["type"] == "missing" else finding["msg"].removeprefix("Value error, ")
        raise _refusal(row, str(title), why[0].lower() + why[1:]) from error
    side = basics.get("side", FOES)
    return Sheet(basics["name"], _key(side) if _key(side) in (PARTY, FOES) else side, written)


def _name(row: int, column: str, cell: str) -> str:
    try:
        return _NAME.validate_python(cell)
    except ValidationError as error:
        raise _refusal(row, column, error.errors()[0]["msg"].lower()) from error


def _value(row: int, column: Column, cell: str) -> object:
    if column.kind == "boolean":
        if cell.casefold() not in (*_YES, *_NO):
            raise _refusal(row, column.title, f"write yes or no, not `{cell[:50]}`")
        return cell.casefold() in _YES
    if column.kind == "string":
        return cell if len(column.path) > 1 else cell.casefold()
    matches = [
        _WHOLE_NUMBER.fullmatch(part.strip()) for part in (cell.split("/") if column.kind == "array" else [cell])
    ]
    if not all(matches):
        wanted = "whole numbers with slashes between them" if column.kind == "array" else "a whole number"
        raise _refusal(row, column.title, f"write {wanted}, or leave it empty, not `{cell[:50]}`")
    numbers = [int(match[1]) for match in matches if match]
    # Wound penalties are printed with a minus on a character sheet.
    return [abs(number) for number in numbers] if column.kind == "array" else numbers[0]
