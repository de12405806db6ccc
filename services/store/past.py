"""One encounter's stored events, for undo, redo and amend. Its methods block."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from domain.encounter import aggregate as encounters
from domain.encounter.aggregate import Encounter
from domain.encounter.log.records import Record
from services.store.application import Store

_PAGE = 25  # A page is short, as an event may weigh megabytes.


@dataclass(frozen=True)
class StoredPast:
    store: Store
    id: str

    def at(self, version: int) -> Encounter:
        """Loads the encounter at a version. It starts from the nearest snapshot, so a long history costs no more."""
        project: Any = encounters.project
        encounter: Encounter = self.store.repository.get(self.id, version=version, projector_func=project)
        return encounter

    def between(self, first: int, last: int) -> list[Record]:
        records: Any = self.store.events.get(self.id, gt=first - 1, lte=last)
        return list(records)

    def forwards(self, start: int, stop: int) -> Iterator[Record]:
        for first in range(start, stop + 1, _PAGE):
            yield from self.between(first, min(stop, first + _PAGE - 1))

    def backwards(self, start: int, stop: int) -> Iterator[Record]:
        for last in range(start, stop - 1, -_PAGE):
            yield from reversed(self.between(max(stop, last - _PAGE + 1), last))
