"""Reading stored rows a portion at a time, bounded in bytes as well as in number. It all blocks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from eventsourcing.persistence import Notification, StoredEvent

from projections.database import fitting
from services.limits import PORTION_BYTES, PORTION_EVENTS
from services.store.application import OPENING, Store

NO_END = 2**63 - 1


def portions(
    store: Store, id: str, first: int, last: int, *, snapshots: bool = False
) -> Iterator[Sequence[StoredEvent]]:
    """One stream's rows, from version `first` to `last`."""
    table = store.snapshots_table if snapshots else store.events_table
    recorder = store.snapshots.recorder if snapshots and store.snapshots else store.recorder
    statement = (
        f"SELECT originator_version AS number, length(state) AS size FROM {table}"
        " WHERE originator_id = ? AND originator_version BETWEEN ? AND ? ORDER BY originator_version LIMIT ?"
    )
    while rows := store.query(statement, id, first, last, PORTION_EVENTS):
        end = _end_of_portion(rows)
        yield recorder.select_events(id, gt=first - 1, lte=end)
        if end == rows[-1]["number"] and len(rows) < PORTION_EVENTS:
            return
        first = end + 1


def log_portion(
    store: Store, after: int, opening_will_do: Callable[[StoredEvent], bool] = lambda row: False
) -> Sequence[Notification]:
    """The rows of every stream that follow a position in the log. If every one's opening will do, they hold no more."""
    column = store.position_column
    rows = store.query(
        f"SELECT {column} AS number, length(state) AS size, originator_id, originator_version, topic,"
        f" {OPENING} AS opening FROM {store.events_table} WHERE {column} > ? ORDER BY {column} LIMIT ?",
        *(after, store.log_section_size),
    )
    openings = [
        Notification(row["originator_id"], row["originator_version"], row["topic"], row["opening"], row["number"])
        for row in rows
    ]
    if all(map(opening_will_do, openings)):
        return openings
    return store.notification_log.select(after, len(rows), _end_of_portion(rows), inclusive_of_start=False)


def _end_of_portion(rows: Sequence[Any]) -> int:
    return int(rows[fitting([row["size"] for row in rows], PORTION_BYTES) - 1]["number"])
