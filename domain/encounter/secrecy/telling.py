"""The parts of a stored event that depend on who is looking."""

from typing import NamedTuple

from domain.audience import Audience
from domain.dice.pools import Roll
from domain.encounter.log.events import Event
from domain.encounter.log.records import Record
from domain.values import Json


class Telling(NamedTuple):
    version: int
    type: str
    actors: tuple[str, ...]
    command: Json
    rolls: tuple[Roll, ...]
    outcome: Json
    summary: str
    effects: tuple[Json, ...]
    replaces: int | None


def telling(record: Record, *, audience: Audience) -> Telling | None:
    """Returns the event as this audience is told it, or None if it is not told."""
    event = record.event
    if audience is Audience.TABLE:
        return None if event.table and event.table.again else told_to_table(event)
    return Telling(
        version=record.originator_version,
        type=event.type,
        actors=event.actors,
        command=event.command,
        rolls=event.rolls,
        outcome=event.outcome,
        summary=event.summary,
        effects=event.effects,
        replaces=event.replaces,
    )


def told_to_table(event: Event) -> Telling | None:
    side = event.table
    if side is None:
        return None
    return Telling(
        version=side.version,
        type=side.type or event.type,
        actors=event.actors if side.actors is None else side.actors,
        command=event.command if side.command is None else side.command,
        rolls=tuple([event.rolls[n] for n in side.rolls]),
        outcome=event.outcome if side.outcome is None else side.outcome,
        summary=event.summary if side.summary is None else side.summary,
        effects=tuple([event.effects[own] if isinstance(own, int) else own for own in side.effects]),
        replaces=side.replaces,
    )
