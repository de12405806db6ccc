"""One block's fields, added up to a sheet."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from domain import limits
from domain.games.exalted3.essence.magic import STATIC_VALUES
from domain.games.exalted3.stat_blocks.blocks import Block
from domain.games.exalted3.stat_blocks.fields import Field
from domain.games.exalted3.traits import Traits
from domain.rulebook.stat_block import StatBlock
from domain.values import Json

_MOST_EXCELLENCIES = 50


def sheet_of(block: Block) -> StatBlock:
    traits, read, unread, remarks = Json(), dict[str, Field](), list[str](), list[str]()
    line = block.title.line.number
    if block.doubtful:
        remarks.append(f"Line {line} was taken for the name. Delete the line beside it if that is wrong.")
    for piece in block.pieces:
        field = piece.field
        if field and field.key not in read and (together := _together(traits, field)) is not None:
            traits, read[field.key] = together, field
            unread += field.unread
            remarks += field.remarks
        else:
            unread.append(piece.text)
    traits |= _excellencies(read.values(), remarks)
    notes = _notes(["; ".join(note for field in read.values() for note in field.notes), *unread], remarks)
    name = normalize("NFC", block.name)[: limits.NAME_LETTERS]
    supersedes = ("defense",) if traits.keys() & {"parry", "evasion"} else ()
    return StatBlock(name, line, Traits.model_validate(traits).written, notes, unread, remarks, supersedes)


def _together(traits: Json, field: Field) -> Json | None:
    """None if the field gives a trait a second time, or one attack or pool too many."""
    together = dict(traits)
    for name, value in field.traits.items():
        if name in traits and name not in ("attacks", "pools"):
            return None
        together[name] = traits.get(name, []) + value if name == "attacks" else value
        if name == "pools":
            together[name] = traits.get(name, {}) | value
    try:
        Traits.model_validate({name: together[name] for name in field.traits})
    except ValueError:
        return None
    return together


def _excellencies(fields: Iterable[Field], remarks: list[str]) -> Json:
    """A sheet has one cap, so it is set only if the block's pools agree on it."""
    given = [each for field in fields for each in field.excellency.items()]
    if not given:
        return {}
    purposes = sorted({purpose for purpose, _ in given})[:_MOST_EXCELLENCIES]
    caps = {most for purpose, most in given if purpose not in STATIC_VALUES}
    if len(caps) > 1:
        remarks.append("The Excellencies differ in size, so no dice cap is set. Each size is in the notes.")
    return {"excellencies": purposes} | ({"dice_cap": caps.pop()} if len(caps) == 1 else {})


def _notes(lines: Sequence[str], remarks: list[str]) -> str | None:
    notes = "\n".join(lines).strip()
    if len(notes) > limits.NOTE_LETTERS:
        remarks.append(f"Only the first {limits.NOTE_LETTERS:,} letters of what was not read fit in the notes.")
    return notes[: limits.NOTE_LETTERS].strip() or None
