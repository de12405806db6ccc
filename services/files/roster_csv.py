"""The roster as a spreadsheet: a row a character, with columns that come from the game's traits."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from domain import limits
from domain.errors import Malformed, Refusal
from domain.rulebook.game import Game
from domain.rulebook.scene import FOES, PARTY, Sheet
from domain.values import Json, Name, Text, squashed
from services.files import listed_traits
from services.files.cells import cell_of, kind_of, value_of
from services.files.reading import Reading
from services.files.spreadsheets import BYTE_ORDER_MARK, Encoding, csv_lines, decoded, unguarded

_NAME, _TEXT = TypeAdapter(Name), TypeAdapter(Text)
_MOST_IN_A_LIST = 20


class Column(NamedTuple):
    title: str
    path: tuple[str | int, ...]  # Where it goes in the traits, such as ("attacks", 0, "name").
    kind: str


_TITLE, _SIDE, _NOTES = (Column(title, (), "string") for title in ("name", "side", "notes"))


def columns_of(game: Game[Any], listed: int) -> list[Column]:
    """`listed` is how many of a repeated trait, such as attacks, get columns. A long one, such as Charms, has none."""
    schema = game.traits.model_json_schema()
    columns = [_TITLE, _SIDE]
    for name, trait in schema["properties"].items():
        item = _plain(trait).get("items", {}).get("$ref")
        if item is None:
            columns.append(Column(name, (name,), kind_of(_plain(trait))))
        elif _plain(trait)["maxItems"] <= _MOST_IN_A_LIST:
            parts = schema["$defs"][item.rpartition("/")[2]]["properties"]
            for n in range(listed):
                title = f"{name.removesuffix('s')} {n + 1}"
                columns += [Column(f"{title} {p}", (name, n, p), kind_of(_plain(of))) for p, of in parts.items()]
    return [*columns, _NOTES]


def _plain(schema: Json) -> Json:
    return dict(schema.get("anyOf", [schema])[0])


def write(game: Game[Any], sheets: Sequence[Sheet]) -> bytes:
    repeated = {str(column.path[0]) for column in columns_of(game, 1) if len(column.path) > 1}
    lists = [len(sheet.traits.get(trait, ())) for sheet in sheets for trait in repeated]
    columns = columns_of(game, max([2, *lists]))
    rows = [[_written(sheet, column) for column in columns] for sheet in sheets]
    return BYTE_ORDER_MARK + csv_lines([[column.title for column in columns], *rows])


def _written(sheet: Sheet, column: Column) -> object:
    value: Any = sheet.traits if column.path else getattr(sheet, column.title)
    for step in column.path:
        try:
            value = value[step]
        except LookupError:
            return None
    return cell_of(column.kind, value)


def read(game: Game[Any], file: bytes, roster: Iterable[Sheet] = (), encoding: Encoding | None = None) -> Reading:
    """A row for a name in `roster` changes that sheet, which keeps whatever the file has no column for."""
    known = columns_of(game, _MOST_IN_A_LIST)
    by_key = {_key(c.title).removesuffix("pool"): c for c in known} | {_key(c.title): c for c in known}
    text, assumed = decoded(file, encoding)
    if not text:
        raise Malformed("no_header", "Nothing was imported: the file is empty. Start from the template.")
    header, rows = _table(text, by_key)
    columns = [by_key.get(_key(title)) for title in header]
    reading, existing = Reading(assumed_encoding=assumed), {squashed(sheet.name): sheet for sheet in roster}
    _check_header(game, header, columns, reading)
    names, untitled = dict[str, int](), set[int]()
    for number, cells in rows:
        if cells in (header, ["```"]):  # Two sheets pasted together, or the end of a chat's code block.
            continue
        if len(names) == limits.ROSTER:
            raise too_many()
        if any(cells[len(header) :]):
            raise _refusal(number, _letter(len(header)), "it lies past the last column of the header")
        untitled.update(n for n, (title, cell) in enumerate(zip(header, cells, strict=False)) if cell and not title)
        row = {column: cell for column, cell in zip(columns, chain(cells, repeat("")), strict=False) if column}
        if _key(row[_TITLE]) in ("total", "totals") and not row.get(_SIDE):
            reading.warnings.append(f"Row {number} looks like a row of totals, and was ignored.")
            continue
        sheet = _sheet(game, known, number, row, existing)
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
    if len(unknown) > 1 and not any(column and column.path for column in columns):
        detail = f"Nothing was imported: no column is a trait in {game.title}. Is it another game's file?"
        raise Malformed("wrong_game", f"{detail} It has {', '.join(unknown[:10])}.")
    reading.warnings += [f"Column `{title}` is not a trait in {game.title}, and was ignored." for title in unknown[:50]]
    if _SIDE not in columns:
        reading.warnings.append(f"There is no `side` column, so new characters are on the side `{FOES}`.")


def _sheet(
    game: Game[Any], known: Sequence[Column], row: int, cells: Mapping[Column, str], existing: Mapping[str, Sheet]
) -> Sheet:
    if not cells[_TITLE]:
        raise _refusal(row, "name", "it is empty")
    name = _text(_NAME, row, "name", cells[_TITLE])
    old = existing.get(squashed(name), Sheet(name, FOES, {}))
    side = _text(_NAME, row, "side", cells.get(_SIDE, old.side) or FOES)
    notes = cells.get(_NOTES, old.notes)
    notes = _text(_TEXT, row, "notes", re.sub(r"\r\n?", "\n", notes)) if notes else None
    traits, lists = dict(old.traits), dict[str, dict[int, Json]]()
    for column, cell in cells.items():
        match column.path:
            case (str(trait),):
                traits[trait] = _value(row, column, cell)
            case (str(trait), int(n), str(part)):
                lists.setdefault(trait, {}).setdefault(n, {})[part] = _value(row, column, cell)
    slots = {}
    for trait, given in lists.items():
        # A file can spell out a whole list without its choices, such as an attack's range.
        parts = [str(c.path[2]) for c in known if c.path[:2] == (trait, 0) and c.kind != "choice"]
        items = listed_traits.merged(traits.get(trait, []), given, parts)
        slots[trait], traits[trait] = [slot for slot, _ in items], [item for _, item in items] or None
    try:
        written = game.traits.model_validate({k: v for k, v in traits.items() if v is not None}).written
    except ValidationError as error:
        finding = error.errors()[0]
        title, *rest = finding["loc"] or (next(iter(slots), "name"),)
        if title in slots and len(rest) == 2:
            title = f"{str(title).removesuffix('s')} {slots[str(title)][int(rest[0])] + 1} {rest[1]}"
        raise _refusal(row, str(title), _why(error)) from error
    return Sheet(name, _key(side) if _key(side) in (PARTY, FOES) else side, written, notes)


def _why(error: ValidationError) -> str:
    finding = error.errors()[0]
    why = "it is empty" if finding["type"] == "missing" else finding["msg"].removeprefix("Value error, ")
    return why[0].lower() + why[1:]


def _text(kind: TypeAdapter[str], row: int, column: str, cell: str) -> str:
    try:
        return kind.validate_python(cell)
    except ValidationError as error:
        raise _refusal(row, column, error.errors()[0]["msg"].lower()) from error


def _value(row: int, column: Column, cell: str) -> object:
    try:
        return _typed(column, cell)
    except ValueError as error:
        raise _refusal(row, column.title, str(error)) from None


def _typed(column: Column, cell: str) -> object:
    return value_of(column.kind, cell) if cell else None


def read_traits(game: Game[Any], fields: Mapping[str, str]) -> Json:
    """A form's fields, read as cells are. An empty one is None."""
    columns, traits = {column.title: column for column in columns_of(game, 0) if column.path}, Json()
    for trait, text in fields.items():
        if trait not in columns:
            raise Malformed(
                "invalid_request", f"{game.title} has no trait `{trait[:50]}` that is typed as text.", field=trait[:50]
            )
        try:
            traits[trait] = game.traits.model_validate({trait: _typed(columns[trait], text.strip())}).written.get(trait)
        except ValueError as error:
            why = _why(error) if isinstance(error, ValidationError) else error
            raise Malformed("invalid_request", f"{trait.replace('_', ' ').capitalize()}: {why}.", field=trait) from None
    return traits
