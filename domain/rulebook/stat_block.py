"""What a game's reader makes of pasted text."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.values import Json


@dataclass(frozen=True)
class StatBlock:
    name: str
    line: int
    traits: Json
    notes: str | None
    unread: Sequence[str]  # The text that gave no trait. It is in the notes too.
    remarks: Sequence[str]  # Whatever the storyteller should check.
    supersedes: Sequence[str] = ()  # Traits that an older sheet must lose, or they would overrule these.
