"""An event, for one audience."""

from typing import Any, NamedTuple

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.dice.pools import Roll, roller_of
from domain.encounter.events import Beat, Event
from domain.encounter.records import Record
from domain.values import Json


class Undoing(TypedDict):
    version: int
    at: str
    by: str
    by_name: str
    amended: bool


class TableEvent(TypedDict):
    """An event as the table sees it: only the public parts of its command and outcome, and the party's rolls."""

    id: str
    version: int
    type: str
    at: str
    by: str
    by_name: str
    approved_by: str | None
    actor: str | None
    actors: tuple[str, ...]
    names: dict[str, str]
    command: dict[str, Any]
    rolls: tuple[Roll, ...]
    outcome: dict[str, Any]
    summary: str
    replaces: int | None
    undone: bool
    undone_by: Undoing | None


class StorytellerEvent(TableEvent):
    hash: str
    table_version: int | None


class Telling(NamedTuple):
    """The parts of an event that depend on who is looking."""

    version: int
    actors: tuple[str, ...]
    command: Json
    rolls: tuple[Roll, ...]
    outcome: Json
    summary: str
    beats: tuple[Beat, ...]
    replaces: int | None


def telling(record: Record, *, audience: Audience) -> Telling | None:
    e, side = record.event, record.event.table
    if audience is not Audience.TABLE:
        return Telling(
            record.originator_version, e.actors, e.command, e.rolls, e.outcome, e.summary, e.beats, e.replaces
        )
    if side is None:
        return None
    return Telling(
        side.version,
        e.actors if side.actors is None else side.actors,
        e.command if side.command is None else side.command,
        tuple([e.rolls[n] for n in side.rolls]),
        e.outcome if side.outcome is None else side.outcome,
        e.summary if side.summary is None else side.summary,
        tuple([e.beats[n]._replace(detail="") for n in side.beats]),
        side.replaces,
    )


def event_view(record: Record, *, audience: Audience, undone_by: Undoing | None = None) -> TableEvent | None:
    """None if this audience does not see the event."""
    told = telling(record, audience=audience)
    if told is None:
        return None
    view = _view(record.event, told, undone_by)
    if audience is Audience.TABLE:
        return view
    side = record.event.table
    full: StorytellerEvent = {**view, "hash": record.hash, "table_version": side.version if side else None}
    return full


def _view(event: Event, told: Telling, undone_by: Undoing | None) -> TableEvent:
    return {
        "id": event.id,
        "version": told.version,
        "type": event.type,
        "at": event.at,
        "by": event.by,
        "by_name": event.by_name,
        "approved_by": event.approved_by,
        "actor": told.actors[0] if len(told.actors) == 1 else None,
        "actors": told.actors,
        "names": {id: event.cast[id].name for id in (*told.actors, *map(roller_of, told.rolls))},
        "command": told.command,
        "rolls": told.rolls,
        "outcome": told.outcome,
        "summary": told.summary,
        "replaces": told.replaces,
        "undone": undone_by is not None,
        "undone_by": undone_by,
    }
