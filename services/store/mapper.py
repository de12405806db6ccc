"""Between events and stored rows. A row's topic is a stable name and a schema version, never an import path."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, get_args

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from domain.campaign.aggregate import CampaignEvent, Entry
from domain.encounter import records
from domain.encounter.aggregate import Snapshot
from domain.encounter.proposals import Proposed, Settled
from domain.encounter.records import Record, topic_of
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


_ENTRIES: dict[str, TypeAdapter[Any]] = {
    topic_of(kind.topic): TypeAdapter(kind) for kind in (*get_args(CampaignEvent), Proposed, Settled, Receipt)
}
_SNAPSHOT = TypeAdapter(Snapshot)
_SNAPSHOT_FIELDS = [field.name for field in fields(Snapshot) if not field.name.startswith("originator")]


class FootfallMapper(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())  # Which goes unused: pydantic reads and writes the JSON.

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        match domain_event:
            case Record(_, _, hash, body, event):
                topic, state = topic_of(event.type), records.pack(hash, body)
            case Entry(_, _, event):
                topic = topic_of(getattr(event, "topic"))  # noqa: B009
                state = _ENTRIES[topic].dump_json(event)
            case Snapshot():
                # Without the id, so that a fork can copy its snapshots as they are.
                topic, state = SNAPSHOT, to_json({name: getattr(domain_event, name) for name in _SNAPSHOT_FIELDS})
            case _:
                topic, state = domain_event.topic, domain_event.state
        return StoredEvent(domain_event.originator_id, domain_event.originator_version, topic, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        id, version = str(stored_event.originator_id), stored_event.originator_version
        topic, state = stored_event.topic, stored_event.state
        try:
            if topic in _ENTRIES:
                return Entry(id, version, _ENTRIES[topic].validate_json(state))
            if topic == SNAPSHOT:
                origin = to_json({"originator_id": id, "originator_version": version})
                return _SNAPSHOT.validate_json(origin[:-1] + b"," + state[1:])
        except ValidationError as error:
            raise Unreadable("damaged_event", f"The stored {topic} at {version} is damaged.", private=True) from error
        return records.unpack(id, version, topic, state)
