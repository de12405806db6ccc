"""The roster as a spreadsheet: a row a character, with columns that come from the game's traits."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, repeat
from typing import Any
from unicodedata import normalize

from pydantic import TypeAdapter, ValidationError

from domain import limits
from domain.errors import Malformed
from domain.rulebook.game import Game
from domain.rulebook.scene import FOES, PARTY, CharacterSheet
from domain.values import Json, Name, Text, squashed
from services.files import listed_traits, roster_dots
from services.files.cells import cell_of
from services.files.roster_columns import MOST_IN_A_LIST, NAME, NOTES, SIDE, Column, columns_of, value_in, why_refused
from services.files.roster_limits import too_many
from services.files.roster_review import SheetsRead
from services.files.spreadsheets import BYTE_ORDER_MARK, Encoding, csv_lines, decoded, unguarded

_A_NAME, _A_TEXT = TypeAdapter(Name), TypeAdapter(Text)
_SIDES = {
    spelling + plural: side
    for side, spellings in {
        PARTY: "party theparty pc player playercharacter hero heroes circle protagonist",
        FOES: "foe enemy enemies hostile antagonist villain monster",
    }.items()
    for spelling in spellings.split()
    for plural in ("", "s")
}


def write(game: Game[Any], sheets: Sequence[CharacterSheet]) -> bytes:
    repeated = {str(column.path[0]) for column in columns_of(game, 1) if len(column.path) > 1}
    lists = [len(sheet.traits.get(trait, ())) for sheet in sheets for trait in repeated]
    columns = columns_of(game, max([2, *lists]))
    rows = [[_written(sheet, column) for column in columns] for sheet in sheets]
    return BYTE_ORDER_MARK + csv_lines([[column.title for column in columns], *rows])


def _written(sheet: CharacterSheet, column: Column) -> object:
    value: Any = sheet.traits if column.path else getattr(sheet, column.title)
    for step in column.path:
        try:
            value = value[step]
        except LookupError:
            return None
    return cell_of(column.kind, value)


def read(
    game: Game[Any], file: bytes, roster: Iterable[CharacterSheet] = (), encoding: Encoding | None = None
) -> SheetsRead:
    """A row for a name in `roster` changes that sheet, which keeps whatever the file has no column for."""
    known = columns_of(game, MOST_IN_A_LIST)
    by_key = {_key(c.title).removesuffix("pool"): c for c in known} | {_key(c.title): c for c in known}
    text, assumed = decoded(file, encoding)
    if not text:
        raise Malformed("no_header", "Nothing was imported: the file is empty. Start from the template.")
    header, rows = _table(text, by_key)
    by_key |= roster_dots.columns_among(game, [_key(title) for title in header])
    columns = [by_key.get(_key(title)) for title in header]
    found, existing = SheetsRead(assumed_encoding=assumed), {squashed(sheet.name): sheet for sheet in roster}
    _check_header(game, header, columns, found)
    names, untitled = dict[str, int](), set[int]()
    for number, cells in rows:
        # This skips a header that is repeated where two tables were pasted together, and the end of a chat's code
        # block.
        if cells in (header, ["```"]):
            continue
        if len(names) == limits.ROSTER:
            raise too_many()
        if any(cells[len(header) :]):
            raise _refusal(number, _letter(len(header)), "it lies past the last column of the header")
        untitled.update(n for n, (title, cell) in enumerate(zip(header, cells, strict=False)) if cell and not title)
        row = {column: cell for column, cell in zip(columns, chain(cells, repeat("")), strict=False) if column}
        if _key(row[NAME]) in ("total", "totals") and not row.get(SIDE):
            found.warnings.append(f"Row {number} looks like a row of totals, and was ignored.")
            continue
        sheet, remarks = _sheet(game, known, number, row, existing)
        if (first := names.setdefault(squashed(sheet.name), number)) != number:
            raise _refusal(number, "name", f"row {first} has the same name")
        if not sheet.traits:
            found.warnings.append(f"Row {number} ({sheet.name}) has no traits.")
        found.sheets.append(sheet)
        found.remarks[sheet.name] = remarks
    found.warnings += [f"Column {_letter(n)} has no header, and was ignored." for n in sorted(untitled)[:50]]
    return found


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


def _check_header(game: Game[Any], header: list[str], columns: list[Column | None], found: SheetsRead) -> None:
    for n, column in enumerate(columns):
        if column and columns.index(column) != n:
            letters = f"{_letter(columns.index(column))} and {_letter(n)}"
            raise Malformed("duplicate_column", f"Nothing was imported: columns {letters} are both `{column.title}`.")
    unknown = [title[:100] for title, column in zip(header, columns, strict=True) if title and column is None]
    if len(unknown) > 1 and not any(column and column.path for column in columns):
        detail = f"Nothing was imported: no column is a trait in {game.title}. Is it another game's file?"
        raise Malformed("wrong_game", f"{detail} It has {', '.join(unknown[:10])}.")
    unused = [column.title for column in columns_of(game, 1) if column not in columns]
    for title in unknown[:50]:
        hint = "".join(f" Did you mean `{near}`?" for near in get_close_matches(title.lower(), unused, n=1))
        found.warnings.append(f"Column `{title}` is not a trait in {game.title}, and was ignored.{hint}")
    if SIDE not in columns:
        found.warnings.append(f"There is no `side` column, so new characters are on the side `{FOES}`.")


def _sheet(
    game: Game[Any],
    known: Sequence[Column],
    row: int,
    cells: Mapping[Column, str],
    existing: Mapping[str, CharacterSheet],
) -> tuple[CharacterSheet, list[str]]:
    """Returns the row's sheet, and the remarks that the review shows beside it."""
    if not cells[NAME]:
        raise _refusal(row, "name", "it is empty")
    name = _text(_A_NAME, row, "name", cells[NAME])
    old = existing.get(squashed(name), CharacterSheet(name, FOES, {}))
    side = _text(_A_NAME, row, "side", cells.get(SIDE, old.side) or FOES)
    side = _SIDES.get(_key(side), side) if SIDE in cells else side
    notes = cells.get(NOTES, old.notes)
    notes = _text(_A_TEXT, row, "notes", re.sub(r"\r\n?", "\n", notes)) if notes else None
    given, dots, lists = Json(), dict[str, Any](), dict[str, dict[int, Json]]()
    for column, cell in cells.items():
        match column.path:
            case (roster_dots.DOTS, str(rating)):
                dots[rating] = _value(row, column, cell)
            case (str(trait),):
                given[trait] = _value(row, column, cell)
            case (str(trait), int(n), str(part)):
                lists.setdefault(trait, {}).setdefault(n, {})[part] = _value(row, column, cell)
    traits, remarks = roster_dots.added_up(game, dots, given, old.traits)
    if side not in (PARTY, FOES, old.side):
        remarks.append(f"“{side}” is a side of its own. For a player's character, write {PARTY}.")
    slots = {}
    for trait, listed in lists.items():
        # A file counts as giving a whole list even if it has no columns for choices, such as an attack's range.
        parts = [str(c.path[2]) for c in known if c.path[:2] == (trait, 0) and c.kind != "choice"]
        items = listed_traits.merged(traits.get(trait, []), listed, parts)
        slots[trait], traits[trait] = [slot for slot, _ in items], [item for _, item in items] or None
    try:
        written = game.traits.model_validate({k: v for k, v in traits.items() if v is not None}).written
    except ValidationError as error:
        finding = error.errors()[0]
        title, *rest = finding["loc"] or (next(iter(slots), "name"),)
        if title in slots and len(rest) == 2:
            title = f"{str(title).removesuffix('s')} {slots[str(title)][int(rest[0])] + 1} {rest[1]}"
        raise _refusal(row, str(title), why_refused(error)) from error
    return CharacterSheet(name, side, written, notes), remarks


def _text(kind: TypeAdapter[str], row: int, column: str, cell: str) -> str:
    try:
        return kind.validate_python(cell)
    except ValidationError as error:
        raise _refusal(row, column, error.errors()[0]["msg"].lower()) from error


def _value(row: int, column: Column, cell: str) -> object:
    try:
        return value_in(column, cell)
    except ValueError as error:
        raise _refusal(row, column.title, str(error)) from None
