"""Checks that events from outside could have been written here. Anyone can recompute a hash, so a chain is no proof."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from domain import limits
from domain.dice.pools import Roll, RollInput, roller_of
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.log.changes import Unfit, validated
from domain.encounter.log.events import OPENED, OUT_OF_SIGHT, PUBLISHED, REDONE, REWINDS, UNDONE, Event
from domain.encounter.log.records import Record
from domain.encounter.secrecy.memory import as_remembered
from domain.encounter.secrecy.telling import told_to_table
from domain.errors import Malformed
from domain.rulebook.effect import characters_in, read_effect
from domain.rulebook.game import Game
from domain.rulebook.marks.parts import Part, marked
from domain.rulebook.scene import Character, Scene
from domain.values import ID_PATTERN, Id, Json, StoredName, Value

_ID = re.compile(ID_PATTERN)
_ROLL_KEY = re.compile(r"[^.]+\.[a-z_]{1,40}(#\d{1,4})?", re.ASCII)
_EVENT_ID = re.compile(r"[0-9a-f]{32}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
_STATUSES = ("exploring", "ambush", "combat", "ended")
_LARGEST = 10**9
_PAST_THE_LIMIT = (UNDONE, "combat_ended", "encounter_ended")


class _Opening(Value):
    name: StoredName
    ruleset: str


class _Input(RollInput, extra="ignore"):
    pass


class _Command(Value, extra="ignore"):
    """The parts of a stored command that are read without parsing it."""

    type: str
    target: Id | None = None
    override: str | None = None
    rolls: dict[str, _Input] = Field(default_factory=dict)


class _Result(Value, extra="ignore"):
    success: bool | None = None


class _Outcome(_Result, extra="ignore"):
    """The parts of an outcome that are read in any schema."""

    actors: dict[str, _Result] = Field(default_factory=dict)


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
            unsound = next((part for part, sound in self._parts(before, after, event) if not sound), None)
        except (ValueError, LookupError, TypeError, Unfit) as error:
            detail = f"Event {version}'s command, outcome or effects are not of their types."
            raise Malformed("damaged_event", detail) from error
        if unsound:
            raise Malformed("damaged_event", f"Event {version} is not sound: look at its {unsound}.")
        return after

    def _parts(self, before: Encounter | None, after: Encounter, event: Event) -> Iterator[tuple[str, bool]]:
        scene, side, keys = after.scene, event.table, {roll["key"] for roll in event.rolls}
        yield "id and time", bool(_EVENT_ID.fullmatch(event.id) and _TIME.fullmatch(event.at))
        yield "type", event.type in after.game.outcomes or event.type in (OPENED, PUBLISHED, *REWINDS)
        yield "changes", scene.consistent() and scene.status in _STATUSES and abs(scene.alertness or 0) < _LARGEST
        yield "memories", all(_remembered(c) for id in event.changes.characters if (c := scene.characters.get(id)))
        yield "memory of the map", _map_remembered(scene) if event.changes.scene else True
        yield "number of things", len(scene.things) <= limits.THINGS
        yield "number of characters", len(scene.characters) <= limits.CHARACTERS
        yield "Alertness", isinstance(event.changes.scene.get("alertness"), int | None)
        yield "rolls", all(map(_sound, event.rolls)) and all(0 <= n < _LARGEST for n in event.draws.values())
        yield "needs", all(keys.issuperset(need.keys_of_rolls()) for needs in event.needs.values() for need in needs)
        yield "spare dice", all(0 <= d.real <= len(d.faces) <= limits.DICE for d in event.spare_dice.values())
        if side:
            yield "table's type", side.type in (None, OUT_OF_SIGHT)
            numbers = [own for own in side.effects if isinstance(own, int)]
            rolls, effects = range(len(event.rolls)), range(len(event.effects))
            yield "table's view", all(n in rolls for n in side.rolls) and all(n in effects for n in numbers)
        yield "effects", all(map(_countable, _both_versions_of_effects(event)))
        yield "cast", all(id in event.cast and _ID.fullmatch(id) for id in _named(event))
        yield "place in the history", self._follows_on(before, after, event)
        if before is None or event.type == PUBLISHED:
            yield "table version", side is not None and side.version == 1 and not side.again
        elif side:
            next_version = before.table_version + 1
            yield "table version", 0 < side.version < next_version if side.again else side.version == next_version

    def _follows_on(self, before: Encounter | None, after: Encounter, event: Event) -> bool:
        if before is None or event.type == PUBLISHED:
            self._standing, self._undone = [], []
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
        in_the_order_moved = versions if event.type == REDONE else versions[::-1]
        return bool(moved) and moved == in_the_order_moved and tops == [after.undo, after.redo]


def _check_shapes(game: Game[Any], event: Event) -> None:
    side = event.table
    for command in (event.command, *([side.command] if side and side.command is not None else [])):
        _Command.model_validate(command)
    for sheet in event.sheets.values():
        game.traits.model_validate(sheet.traits)
    if event.type == OPENED:
        _Opening.model_validate(event.outcome)
    for outcome in (event.outcome, *([side.outcome] if side and side.outcome else [])):
        (_Rewound if event.type in REWINDS else _Outcome).model_validate(outcome, strict=True)
    if event.typed:
        if event.type in game.outcomes:
            game.outcomes[event.type].validate_python(event.outcome, strict=True, extra="forbid")
        for effect in event.effects:
            game.effects[effect["type"]].model_validate({name: v for name, v in effect.items() if name != "type"})


def _remembered(character: Character) -> bool:
    if character.last_seen is None:
        return True
    remembered = validated(type(character), character.last_seen)
    return (
        remembered.keys() >= {"id", "name", "side", "place", *character.outward()} and remembered["id"] == character.id
    )


def _map_remembered(scene: Scene[Any]) -> bool:
    if not (scene.last_seen or scene.departed or scene.things_seen):
        return True
    remembered = as_remembered(scene)
    foes = [remembered.characters[id] for id in scene.departed] if scene.characters else []
    only_its_own = set(marked(scene, Part.REMEMBERED)).issuperset(scene.last_seen or ())
    return only_its_own and all(map(_remembered, foes)) and remembered.consistent()


def _sound(roll: Roll) -> bool:
    sides, numbers = roll["sides"], [roll["total"], *(modifier["amount"] for modifier in roll["modifiers"])]
    faces_fit = len(roll["faces"]) <= limits.DICE and all(1 <= face <= sides for face in roll["faces"])
    named = bool(_ROLL_KEY.fullmatch(roll["key"]))
    return named and 2 <= sides <= 100 and faces_fit and all(abs(number) < _LARGEST for number in numbers)


def _both_versions_of_effects(event: Event) -> tuple[Json, ...]:
    told = told_to_table(event)
    return (*event.effects, *(told.effects if told else ()))


def _countable(effect: Json) -> bool:
    counts = list(read_effect(effect).counts())
    figures = [figure for count in counts for figure in count.figures]
    labelled = all(isinstance(count.label, str) for count in counts)
    return labelled and all(isinstance(figure, int) and abs(figure) < _LARGEST for figure in figures)


def _named(event: Event) -> Iterator[str]:
    yield from event.actors
    yield from map(roller_of, event.rolls)
    yield from (id for effect in _both_versions_of_effects(event) for id in characters_in(effect))
    yield from event.outcome.get("actors", ())
    if side := event.table:
        yield from side.actors or ()
        yield from (side.outcome or {}).get("actors", ())
