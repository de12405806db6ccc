"""What was read from a file or pasted text for the roster, and how it differs from what the roster holds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from unicodedata import normalize

from typing_extensions import TypedDict

from domain.rulebook.scene import CharacterSheet
from domain.values import Json, squashed


@dataclass
class SheetsRead:
    sheets: list[CharacterSheet] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unread: dict[str, list[str]] = field(default_factory=dict)  # This and `remarks` are keyed by the character's name.
    remarks: dict[str, list[str]] = field(default_factory=dict)
    assumed_encoding: str | None = field(default=None, compare=False)


class Difference(TypedDict):
    """`field` is `name`, `side`, `notes` or a trait."""

    field: str
    was: Any
    now: Any


class Reviewed(TypedDict):
    name: str
    status: Literal["added", "changed", "unchanged"]
    differences: list[Difference]
    unread: list[str]
    remarks: list[str]


class Review(TypedDict):
    """`warnings` are those that are about no one character."""

    characters: list[Reviewed]
    warnings: list[str]
    assumed_encoding: str | None


def review(found: SheetsRead, roster: Iterable[CharacterSheet]) -> Review:
    existing = {squashed(sheet.name): sheet for sheet in roster}
    outlines = {outline: sheet.name for sheet in existing.values() for outline in _outlines(sheet.name)}
    characters = list[Reviewed]()
    for sheet in found.sheets:
        name, old = sheet.name, existing.get(squashed(sheet.name))
        remarks, changes = list(found.remarks.get(name, ())), list(differences(old, sheet))
        if not old and (alike := next(filter(None, map(outlines.get, _outlines(name))), None)):
            remarks.append(f"The roster has “{alike}”, and this would be a second character. Check the spelling.")
        characters.append(
            Reviewed(
                name=name,
                status="added" if not old else "changed" if changes else "unchanged",
                differences=changes,
                unread=found.unread.get(name, []),
                remarks=remarks,
            )
        )
    return Review(characters=characters, warnings=found.warnings, assumed_encoding=found.assumed_encoding)


def all_warnings(review: Review) -> Iterator[str]:
    if encoding := review["assumed_encoding"]:
        yield f"The file is not UTF-8, so it was read as {encoding}. If letters are wrong, save it as CSV UTF-8."
    yield from review["warnings"]
    for character in review["characters"]:
        yield from (f"{character['name']}: {remark}" for remark in character["remarks"])
        yield from (f"{character['name']}: “{text}” was not understood." for text in character["unread"])


def differences(old: CharacterSheet | None, new: CharacterSheet) -> Iterator[Difference]:
    was, now = _fields(old) if old else {"name": new.name}, _fields(new)
    for name in now | was:
        if was.get(name) != now.get(name):
            yield Difference(field=name, was=was.get(name), now=now.get(name))


def _fields(sheet: CharacterSheet) -> Json:
    traits: Mapping[str, Any] = sheet.traits
    return {"name": sheet.name, "side": sheet.side, **traits, "notes": sheet.notes}


def _outlines(name: str) -> list[str]:
    """Reduces a name to plain letters and digits, so that it matches itself with its accents garbled or left out."""
    spellings = (name, normalize("NFKD", name))
    outlines = [re.sub(r"[^a-z0-9]", "", spelling.lower()) for spelling in spellings]
    return [outline for outline in outlines if re.search("[a-z]", outline) and 2 * len(outline) >= len(squashed(name))]
