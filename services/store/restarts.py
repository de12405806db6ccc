"""The row that records, in the log, a moment at which the store may have been restored from a backup.

The feeds' cursors leap there to the clock's reading. It runs faster than events can be written, so the cursors that a
restore lost are never given out again, and a reader who holds one can be told.
"""

import secrets
import time

from eventsourcing.persistence import StoredEvent
from pydantic_core import from_json, to_json

RESTARTED = "restarted.v2"


def restart_row() -> StoredEvent:
    state = to_json({"microseconds": time.time_ns() // 1_000})
    return StoredEvent(f"restart:{secrets.token_hex(8)}", 1, RESTARTED, state)


def clock_at(row: StoredEvent) -> int:
    return int(from_json(row.state)["microseconds"])
