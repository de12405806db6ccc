"""Checks that events from outside could have been written here. Anyone can recompute a hash, so a chain is no proof."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from domain import limits
from domain.dice.pools import Roll, RollInput, roller_of
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.events import OPENED, REDONE, REWINDS, UNDONE, Event
from domain.encounter.records import Record
from domain.errors import Malformed
from domain.rulebook.game import Game
from domain.values import ID_PATTERN, Id, Name, Value

_ID = re.compile(ID_PATTERN)
_EVENT_ID = re.compile(r"[0-9a-f]{32}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
_STATUSES = ("exploring", "ambush", "combat", "ended")
_LARGEST = 10**9
_PAST_THE_LIMIT = (UNDONE, "combat_ended", "encounter_ended")


class _Opening(Value):
    name: Name
    ruleset: str


class _Input(RollInput, extra="ignore"):
    pass


class _Command(Value, extra="ignore"):
    """The parts of a stored command that are read without parsing it."""

    type: str
    target: Id | None = None
    override: str | None = None
    rolls: dict[str, _Input] = {}  # noqa: RUF012


class _Rewound(Value):
    versions: list[int]


class Integrity:
    def __init__(self) -> None:
        self._encounter: Encounter | None = None
        self._standing: list[int] = []
        self._undone: list[int] = []

    def admit(self, record: Record) -> Encounter:
        before, event, version = self._encounter, record.event, record.originator_version
        if (event.type == OPENED) != (before is None):
            raise Malformed("not_an_export", "An export starts with its encounter's opening, and has only one.")
        if version > limits.EVENTS and event.type not in _PAST_THE_LIMIT:
            raise Malformed("too_many_events", f"An encounter holds at most {limits.EVENTS:,} events.")
        after = self._encounter = evolve(before, record)
        try:
            _check_shapes(after.game, event)
        except ValidationError as error:
            raise Malformed("damaged_event", f"Event {version}'s command or outcome is not of its type.") from error
        for part, sound in self._parts(before, after, event):
            if not sound:
                raise Malformed("damaged_event", f"Event {version} is not sound: look at its {part}.")
        return after

    def _parts(self, before: Encounter | None, after: Encounter, event: Event) -> Iterator[tuple[str, bool]]:
        scene, side = after.scene, event.table
        yield "id and time", bool(_EVENT_ID.fullmatch(event.id) and _TIME.fullmatch(event.at))
        yield "type", event.type in after.game.outcomes or event.type in (OPENED, *REWINDS)
        yield "changes", scene.consistent() and scene.status in _STATUSES and abs(scene.alertness or 0) < _LARGEST
        yield "number of characters", len(scene.characters) <= limits.CHARACTERS
        yield "Alertness", isinstance(event.changes.scene.get("alertness"), int | None)
        yield "rolls", all(map(_sound, event.rolls)) and all(0 <= n < _LARGEST for n in event.draws.values())
        yield "beats", all(abs(beat.amount) < _LARGEST for beat in event.beats)
        yield "cast", all(id in event.cast and _ID.fullmatch(id) for id in _named(event))
        yield "place in the history", self._follows_on(before, after, event)
        if before is None or side:
            yield "table version", side is not None and side.version == (before.table_version + 1 if before else 1)
        if side:
            rolls, beats = range(len(event.rolls)), range(len(event.beats))
            yield "table's view", all(n in rolls for n in side.rolls) and all(n in beats for n in side.beats)

    def _follows_on(self, before: Encounter | None, after: Encounter, event: Event) -> bool:
        if before is None:
            return True
        if event.type not in REWINDS:
            self._standing.append(after.version)
            self._undone.clear()
            return event.follows == before.undo and event.redo is None
        versions = event.outcome["versions"]
        source, target = (self._standing, self._undone) if event.type == UNDONE else (self._undone, self._standing)
        moved = [source.pop() for _ in range(min(len(versions), len(source)))]
        target += moved
        tops = [stack[-1] if stack else None for stack in (self._standing, self._undone)]
        return (
            bool(moved) and moved == versions[:: 1 if event.type == REDONE else -1] and tops == [after.undo, after.redo]
        )


def _check_shapes(game: Game[Any], event: Event) -> None:
    side = event.table
    for command in (event.command, *([side.command] if side and side.command is not None else [])):
        _Command.model_validate(command)
    for sheet in event.sheets.values():
        game.traits.model_validate(sheet.traits)
    outcomes = [event.outcome, *([side.outcome] if side and side.outcome else [])]
    if event.type == OPENED:
        _Opening.model_validate(event.outcome)
    for outcome in outcomes:
        if event.type in REWINDS:
            _Rewound.model_validate(outcome, strict=True)
        elif event.type in game.outcomes:
            game.outcomes[event.type].validate_python(outcome, strict=True, extra="forbid")


def _sound(roll: Roll) -> bool:
    sides, numbers = roll["sides"], [roll["total"], *(modifier["amount"] for modifier in roll["modifiers"])]
    faces_fit = len(roll["faces"]) <= limits.DICE and all(1 <= face <= sides for face in roll["faces"])
    return 2 <= sides <= 100 and faces_fit and all(abs(number) < _LARGEST for number in numbers)


def _named(event: Event) -> Iterator[str]:
    yield from event.actors
    yield from map(roller_of, event.rolls)
    yield from (beat.who for beat in event.beats if beat.who is not None)
    yield from event.outcome.get("actors", ())
    if side := event.table:
        yield from side.actors or ()
        yield from (side.outcome or {}).get("actors", ()) if event.type != OPENED else ()
