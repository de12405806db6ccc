"""The Encounter aggregate: one stream, with one event for each accepted command."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from domain.encounter import changes
from domain.encounter.events import OPENED, REWINDS, Changes, Event, Stamp, TableSide
from domain.encounter.records import NO_HASH, Record, seal
from domain.errors import Unreadable
from domain.games.registry import GAMES
from domain.rulebook.game import Game
from domain.rulebook.scene import Options, Scene


@dataclass(frozen=True, slots=True)
class Encounter:
    id: str
    version: int
    table_version: int
    hash: str
    game: Game[Any]
    scene: Scene[Any]
    drawn: dict[str, int]
    undo: int | None  # The latest action that stands.
    redo: int | None
    latest_action: int | None  # Standing or not. What can be redone lies between `undo` and this.

    def record(self, event: Event) -> Record:
        return seal(self.id, self.version + 1, self.hash, event)


@dataclass(frozen=True)
class Snapshot:
    """An encounter at one version. Like an event it has `changes`, so any fold can start from it."""

    originator_id: str
    originator_version: int
    table_version: int
    hash: str
    ruleset: str
    changes: Changes
    drawn: dict[str, int]
    undo: int | None
    redo: int | None
    latest_action: int | None


def open_encounter(
    id: str, name: str, game: Game[Any], options: Options, earlier: Scene[Any] | None, stamp: Stamp
) -> Record:
    event = Event(
        type=OPENED,
        **stamp._asdict(),
        command={"type": "open", "name": name, "options": options.model_dump(mode="json", exclude_unset=True)},
        outcome={"name": name, "ruleset": game.ruleset},
        summary="The encounter opens.",
        changes=changes.between(None, game.open(options, earlier)),
        table=TableSide(version=1, command={"type": "open"}, outcome={"ruleset": game.ruleset}),
    )
    return seal(id, 1, NO_HASH, event)


def evolve(encounter: Encounter | None, record: Record) -> Encounter:
    event, version = record.event, record.originator_version
    if encounter is None:
        game = _game(event.outcome.get("ruleset"))
        scene = _apply(game, None, record)
        return Encounter(record.originator_id, version, 1, record.hash, game, scene, {}, None, None, None)
    rewind = event.type in REWINDS
    return Encounter(
        encounter.id,
        version,
        event.table.version if event.table else encounter.table_version,
        record.hash,
        encounter.game,
        _apply(encounter.game, encounter.scene, record),
        encounter.drawn | event.draws if event.draws else encounter.drawn,
        event.follows if rewind else version,
        event.redo,
        encounter.latest_action if rewind else version,
    )


def project(encounter: Encounter | None, records: Iterable[Record | Snapshot]) -> Encounter | None:
    for record in records:
        encounter = _restore(record) if isinstance(record, Snapshot) else evolve(encounter, record)
    return encounter


def snapshot_of(encounter: Encounter) -> Snapshot:
    e = encounter
    scene = changes.between(None, e.scene)
    return Snapshot(
        e.id, e.version, e.table_version, e.hash, e.game.ruleset, scene, e.drawn, e.undo, e.redo, e.latest_action
    )


def _restore(snapshot: Snapshot) -> Encounter:
    s, game = snapshot, _game(snapshot.ruleset)
    scene = _apply(game, None, s)
    return Encounter(
        s.originator_id, s.originator_version, s.table_version, s.hash, game, scene, s.drawn, s.undo, s.redo,
        s.latest_action,
    )  # fmt: skip


def _apply(game: Game[Any], scene: Scene[Any] | None, record: Record | Snapshot) -> Any:
    try:
        return changes.apply(game, scene, record.changes)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        detail = f"Event {record.originator_version} leaves a value that {game.title} cannot hold, at {where}."
        raise Unreadable("damaged_event", detail, private=True) from error


def _game(ruleset: object) -> Game[Any]:
    if not isinstance(ruleset, str) or ruleset not in GAMES:
        raise Unreadable("unknown_format", f"This release of Footfall does not know the game {ruleset!r}.")
    return GAMES[ruleset]
