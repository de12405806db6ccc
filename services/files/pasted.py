"""Pasted stat blocks, as characters for an encounter or as changes to the roster."""

from collections.abc import Iterable, Sequence
from typing import Any

from domain import limits
from domain.errors import Malformed
from domain.rulebook.game import Game
from domain.rulebook.scene import FOES, CharacterSheet
from domain.rulebook.stat_block import StatBlock
from domain.values import squashed
from services.files.roster_review import SheetsRead
from services.files.spreadsheets import Encoding, decoded


def stat_blocks(game: Game[Any], text: str) -> Sequence[StatBlock]:
    if game.read_stat_blocks is None:
        raise Malformed("no_stat_blocks", f"Footfall reads no stat blocks for {game.title}. Import a CSV file instead.")
    return game.read_stat_blocks(text)


def read(
    game: Game[Any], file: bytes, roster: Iterable[CharacterSheet] = (), encoding: Encoding | None = None
) -> SheetsRead:
    """A block for a name in `roster` changes that sheet, which keeps whatever the block does not give."""
    text, assumed = decoded(file, encoding)
    found, lines = SheetsRead(assumed_encoding=assumed), dict[str, int]()
    existing = {squashed(sheet.name): sheet for sheet in roster}
    for block in stat_blocks(game, text):
        if squashed(block.name) in lines:
            where = f"lines {lines[squashed(block.name)]} and {block.line}"
            raise Malformed("duplicate_character", f"The blocks at {where} are both “{block.name}”. Rename one.")
        lines[squashed(block.name)] = block.line
        old, remarks = existing.get(squashed(block.name), CharacterSheet(block.name, FOES, {})), list(block.remarks)
        kept = {name: value for name, value in old.traits.items() if name not in block.supersedes}
        notes = _joined(old.notes, block.notes)
        if len(notes) > limits.NOTE_LETTERS:
            remarks.append("The notes are too full to take what was not read, and stay as they are.")
            notes = old.notes or ""
        traits = game.traits.model_validate(kept | block.traits).written
        found.sheets.append(CharacterSheet(block.name, old.side, traits, notes or None))
        found.unread[block.name], found.remarks[block.name] = list(block.unread), remarks
    return found


def _joined(old: str | None, new: str | None) -> str:
    """Adds the new lines to the old notes, without those already there, so that pasting again repeats nothing."""
    lines = old.split("\n") if old else []
    known = set(lines)
    return "\n".join([*lines, *(line for line in (new or "").splitlines() if line not in known)])
