"""An event as it is stored and exported: its exact bytes, chained by hash to the one before."""

from dataclasses import dataclass
from hashlib import sha256

from pydantic import TypeAdapter, ValidationError

from domain.encounter.events import Changes, Event
from domain.errors import Unreadable

SCHEMA = 1
NO_HASH = "0" * 64

_EVENT = TypeAdapter(Event)


@dataclass(slots=True)
class Record:
    originator_id: str
    originator_version: int
    hash: str
    body: bytes
    event: Event

    @property
    def changes(self) -> Changes:
        return self.event.changes


def topic_of(event_type: str, schema: int = SCHEMA) -> str:
    return f"{event_type}.v{schema}"


def chain(previous: str, topic: str, version: int, body: bytes) -> str:
    return sha256(f"{previous}\n{topic}\n{version}\n".encode() + body).hexdigest()


def seal(encounter_id: str, version: int, previous: str, event: Event) -> Record:
    topic, body = topic_of(event.type), _EVENT.dump_json(event, exclude_defaults=True)
    # Read back, so that play goes on from just what a replay will find, and nothing unreadable is ever stored.
    return Record(encounter_id, version, chain(previous, topic, version, body), body, read_event(topic, version, body))


def read_event(topic: str, version: int, body: bytes) -> Event:
    """The one place where stored bytes become an event, and so where an older schema would be upcast."""
    if not topic.endswith(f".v{SCHEMA}"):
        detail = f"Event {version} is stored as `{topic}`, which a newer Footfall wrote. Upgrade to open it."
        raise Unreadable("unknown_format", detail, private=True)
    try:
        return _EVENT.validate_json(body)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "its body"
        raise Unreadable("damaged_event", f"Event {version} is damaged at {where}.", private=True) from error


def pack(hash: str, body: bytes) -> bytes:
    """A stored row's state: one JSON object, with the body's bytes untouched inside it."""
    return b'{"hash":"%s","event":%s}' % (hash.encode(), body)


def split(state: bytes) -> tuple[str, bytes]:
    return state[9:73].decode(errors="replace"), state[83:-1]


def unpack(encounter_id: str, version: int, topic: str, state: bytes) -> Record:
    hash, body = split(state)
    return Record(encounter_id, version, hash, body, read_event(topic, version, body))
