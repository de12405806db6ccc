"""Reading stored rows a chunk at a time, bounded in bytes as well as in number. Every function here blocks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from eventsourcing.persistence import Notification, StoredEvent

from projections.history.database import fitting
from services.limits import CHUNK_BYTES, CHUNK_EVENTS
from services.store.application import PREFIX, Store

NO_END = 2**63 - 1


def read_chunks(
    store: Store, id: str, first: int, last: int, *, snapshots: bool = False
) -> Iterator[Sequence[StoredEvent]]:
    """Yields one stream's rows, from version `first` to `last`."""
    table = store.snapshots_table if snapshots else store.events_table
    recorder = store.snapshots.recorder if snapshots and store.snapshots else store.recorder
    statement = (
        f"SELECT originator_version AS number, length(state) AS size FROM {table}"
        " WHERE originator_id = ? AND originator_version BETWEEN ? AND ? ORDER BY originator_version LIMIT ?"
    )
    while rows := store.query(statement, id, first, last, CHUNK_EVENTS):
        end = _end_of_chunk(rows)
        yield recorder.select_events(id, gt=first - 1, lte=end)
        if end == rows[-1]["number"] and len(rows) < CHUNK_EVENTS:
            return
        first = end + 1


def read_log_chunk(
    store: Store, after: int, prefix_is_enough: Callable[[StoredEvent], bool] = lambda row: False
) -> Sequence[Notification]:
    """Returns the next rows of the log after a position.

    If `prefix_is_enough` accepts every row, each `state` holds only its first bytes, which saves reading the bodies.
    """
    column = store.position_column
    rows = store.query(
        f"SELECT {column} AS number, length(state) AS size, originator_id, originator_version, topic,"
        f" {PREFIX} AS prefix FROM {store.events_table} WHERE {column} > ? ORDER BY {column} LIMIT ?",
        *(after, store.log_section_size),
    )
    prefixes = [
        Notification(row["originator_id"], row["originator_version"], row["topic"], row["prefix"], row["number"])
        for row in rows
    ]
    if all(map(prefix_is_enough, prefixes)):
        return prefixes
    return store.notification_log.select(after, len(rows), _end_of_chunk(rows), inclusive_of_start=False)


def _end_of_chunk(rows: Sequence[Any]) -> int:
    return int(rows[fitting([row["size"] for row in rows], CHUNK_BYTES) - 1]["number"])
