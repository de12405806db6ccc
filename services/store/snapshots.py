"""When an encounter is worth a snapshot."""

from pydantic_core import to_json

from domain.encounter.aggregate import Encounter, Snapshot, snapshot_of

SNAPSHOT_EVERY = 32
_BYTES_AN_EVENT = 1_000  # A large scene gets fewer snapshots, so that they take about this much space for each event.


def snapshot_due(since_version: int, encounter: Encounter) -> Snapshot | None:
    if since_version // SNAPSHOT_EVERY == encounter.version // SNAPSHOT_EVERY:
        return None
    every = SNAPSHOT_EVERY * max(1, len(to_json(encounter.scene)) // (SNAPSHOT_EVERY * _BYTES_AN_EVENT))
    return snapshot_of(encounter) if since_version // every < encounter.version // every else None
