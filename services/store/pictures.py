"""A campaign's pictures, each as a few rows, so that no write or read of one keeps the store busy for long.

Every function here blocks.
"""

from collections.abc import Iterator
from itertools import count

from services.store.application import PICTURES, Store

_PART_BYTES = 512 << 10
_OF_ONE = f"FROM {PICTURES} WHERE campaign = ? AND id = ? AND part = ?"


def write_parts(store: Store, campaign: str, id: str, file: bytes) -> Iterator[int]:
    """Stores a part at each step. The first part goes in last, so a write that is cut short leaves no picture."""
    for part, start in reversed(list(enumerate(range(0, len(file), _PART_BYTES)))):
        with store.transaction() as sql:
            statement = f"INSERT INTO {PICTURES} VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
            sql.execute(statement, campaign, id, part, file[start : start + _PART_BYTES])
        yield part


def is_stored(store: Store, campaign: str, id: str) -> bool:
    return bool(store.query(f"SELECT 1 {_OF_ONE}", campaign, id, 0))


def read_parts(store: Store, campaign: str, id: str) -> Iterator[bytes]:
    for part in count():
        if not (rows := store.query(f"SELECT bytes {_OF_ONE}", campaign, id, part)):
            return
        yield rows[0]["bytes"]
