"""How a node knows that its database is still the one that it has been reading.

A failover or a restore can put an older copy in its place, which other nodes may then have added to. So a node keeps
the last few rows that it has seen, and both looks for news and writes only on condition that they are still there.
"""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from eventsourcing.persistence import PersistenceError, StoredEvent

OPENING_BYTES = 128  # Enough for an encounter event's hash, which covers all that came before it.
KEPT = 3  # Such an event may be followed by a verdict and a receipt, which a retried request would repeat exactly.


class Swapped(PersistenceError):
    def __init__(self) -> None:
        super().__init__("The database has been replaced by another copy, which will be read afresh.")


class Mark(NamedTuple):
    """A row of the log."""

    position: int
    stream: str
    version: int
    opening: bytes

    @classmethod
    def of(cls, position: int, row: StoredEvent) -> "Mark":
        return cls(position, str(row.originator_id), row.originator_version, row.state[:OPENING_BYTES])


class Marks:
    """Whatever was read or decided under one `Marks` is void once they are `lost`."""

    def __init__(self) -> None:
        self.latest: list[Mark] = []
        self.lost = False
        self._lock = Lock()

    @property
    def position(self) -> int:
        return self.latest[-1].position if self.latest else 0

    def add(self, seen: Iterable[Mark]) -> None:
        with self._lock:
            self.latest = sorted({*self.latest, *(mark for mark in seen if mark.opening)})[-KEPT:]

    def lose(self) -> Swapped:
        self.lost = True
        return Swapped()
