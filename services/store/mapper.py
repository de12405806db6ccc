"""Converts between events and stored rows. A topic is a stable name and a schema version, never an import path."""

from dataclasses import dataclass
from typing import Any, ClassVar, get_args

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from pydantic import TypeAdapter, ValidationError

from domain.campaign.aggregate import CampaignEvent, Entry
from domain.encounter.aggregate import Snapshot, Standing
from domain.encounter.log import records
from domain.encounter.log.records import SCHEMAS, Record, topic_of
from domain.encounter.playing.proposals import Proposed, Queue, Settled
from domain.errors import Unreadable

SNAPSHOT = "snapshot"


@dataclass(frozen=True)
class Receipt:
    """What an idempotency key was used for. It is a stream of one event, saved with the write itself."""

    topic: ClassVar = "receipt"
    request: str
    first: int
    last: int
    proposal: str | None = None


# These types are stored outside encounters' streams. Each has so far only gained fields with defaults, so one type
# reads it in every schema.
ENTRY_TYPES: tuple[Any, ...] = (*get_args(CampaignEvent), Proposed, Settled, Queue, Receipt)
_ENTRIES: dict[str, TypeAdapter[Any]] = {
    topic_of(kind.topic, schema): TypeAdapter(kind) for kind in ENTRY_TYPES for schema in SCHEMAS
}
_STANDING = TypeAdapter(Standing)


class FootfallMapper(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())  # The library requires a transcoder, but pydantic does the work here.

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        match domain_event:
            case Record() as record:
                topic, state = record.topic, records.pack(record.hash, record.body)
            case Entry(event=event):
                topic = topic_of(getattr(event, "topic"))  # noqa: B009
                state = _ENTRIES[topic].dump_json(event)
            case Snapshot(standing=standing):
                topic, state = SNAPSHOT, _STANDING.dump_json(standing)
            case _:
                topic, state = domain_event.topic, domain_event.state
        return StoredEvent(domain_event.originator_id, domain_event.originator_version, topic, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        id, version = str(stored_event.originator_id), stored_event.originator_version
        topic, state = stored_event.topic, stored_event.state
        try:
            if topic in _ENTRIES:
                return Entry(id, version, _ENTRIES[topic].validate_json(state, extra="forbid"))
            if topic == SNAPSHOT:
                return Snapshot(id, version, _STANDING.validate_json(state, extra="forbid"))
        except ValidationError as error:
            raise Unreadable("damaged_event", f"The stored {topic} at {version} is damaged.", private=True) from error
        return records.unpack(id, version, topic, state)
