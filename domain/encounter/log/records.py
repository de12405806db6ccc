"""An event as it is stored and exported: its exact bytes, chained by hash to the one before."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeGuard

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from domain.encounter.log import schema_v1
from domain.encounter.log.events import SCHEMA, Changes, Event
from domain.errors import Unreadable
from domain.values import Json

NO_HASH = "0" * 64

# What turns each older schema's body into today's. Since v2, fields have only been added, each with a default.
_UPCASTS: dict[int, Callable[[Json], Json]] = {1: schema_v1.upcast, 2: lambda body: body}
SCHEMAS = (*_UPCASTS, SCHEMA)
_SCHEMA_BY_ENDING = {f".v{schema}": schema for schema in SCHEMAS}

EVENT = TypeAdapter(Event)

# A stored row is one JSON object, with the body's bytes untouched inside it.
_BEFORE_HASH, _BEFORE_BODY, _AFTER_BODY = b'{"hash":"', b'","event":', b"}"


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

    @property
    def schema(self) -> int:
        return self.event.schema

    @property
    def topic(self) -> str:
        return topic_of(self.event.type, self.event.schema)


def topic_of(event_type: str, schema: int = SCHEMA) -> str:
    return f"{event_type}.v{schema}"


def chain(previous: str, topic: str, version: int, body: bytes) -> str:
    """Returns an event's hash, which covers the hash before it. The formula is the same in every schema."""
    return sha256(f"{previous}\n{topic}\n{version}\n".encode() + body).hexdigest()


def seal(encounter_id: str, version: int, previous: str, event: Event) -> Record:
    topic, body = topic_of(event.type), EVENT.dump_json(event, exclude_defaults=True)
    # Read back, so that play goes on from just what a replay will find, and nothing unreadable is ever stored.
    return Record(encounter_id, version, chain(previous, topic, version, body), body, read_event(topic, version, body))


def read_event(topic: str, version: int, body: bytes) -> Event:
    """The one place where stored bytes become an event. An older one is upcast here, and never rewritten."""
    schema = _SCHEMA_BY_ENDING.get(topic[topic.rfind(".") :])
    if schema is None:
        detail = f"Event {version} is stored as `{topic[:100]}`, which a newer Footfall wrote. Upgrade to open it."
        raise Unreadable("unknown_format", detail, private=True)
    try:
        if schema == SCHEMA:
            return EVENT.validate_json(body, extra="forbid")
        return EVENT.validate_python(_UPCASTS[schema](from_json(body)) | {"schema": schema}, extra="forbid")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))[:200] if _is_brief(error) else ""
        raise Unreadable(
            "damaged_event", f"Event {version} is damaged at {where or 'its body'}.", private=True
        ) from error


def _is_brief(error: Exception) -> TypeGuard[ValidationError]:
    """Tells whether it has few enough faults to list, as listing those of a forged event could take seconds."""
    return isinstance(error, ValidationError) and error.error_count() <= 100


def pack(hash: str, body: bytes) -> bytes:
    return _BEFORE_HASH + hash.encode() + _BEFORE_BODY + body + _AFTER_BODY


def split(state: bytes) -> tuple[str, bytes]:
    hash, _, rest = state.removeprefix(_BEFORE_HASH).partition(_BEFORE_BODY)
    return hash[: len(NO_HASH)].decode(errors="replace"), rest.removesuffix(_AFTER_BODY)


def unpack(encounter_id: str, version: int, topic: str, state: bytes) -> Record:
    hash, body = split(state)
    return Record(encounter_id, version, hash, body, read_event(topic, version, body))
