"""Undo and redo. Both are events that carry the values they restore, so every fold runs forward."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from domain import limits
from domain.encounter.aggregate import Encounter
from domain.encounter.log import changes
from domain.encounter.log.events import REDONE, UNDONE, Event, Stamp, TableSide
from domain.encounter.log.records import Record
from domain.encounter.playing.size_limits import check_room
from domain.errors import Refusal
from domain.games.common.storytelling import Note
from domain.values import Json, counted


class Past(Protocol):
    """One encounter's stored events."""

    def at(self, version: int) -> Encounter: ...

    def backwards(self, start: int, stop: int) -> Iterator[Record]:
        """The events from `start` down to `stop`."""
        ...


def actions_back(past: Past, latest: int | None, earliest: int) -> Iterator[Record]:
    """Yields the actions from `latest` down to `earliest`, following each to the one that stood before it."""
    wanted = latest
    for record in past.backwards(latest or 0, earliest):
        if record.originator_version == wanted:
            yield record
            wanted = record.event.follows


@dataclass
class _Affected:
    """The actions that a rewind touches, gathered newest first. It keeps little, as there may be 100,000."""

    done: str  # This is what the log says was done to them, such as "Undone".
    versions: list[int]
    table_versions: list[int]
    earliest: Event | None = None
    earliest_shown: Event | None = None

    def add(self, record: Record) -> None:
        self.versions.append(record.originator_version)
        self.earliest = record.event
        if record.event.table:
            self.table_versions.append(record.event.table.version)
            self.earliest_shown = record.event


def undo(encounter: Encounter, past: Past, version: int, stamp: Stamp, sent: Json, done: str = "Undone") -> Record:
    affected, draws = _Affected(done, [], []), dict[str, int]()
    for record in actions_back(past, encounter.undo, version):
        affected.add(record)
        draws |= {draw: drawn - 1 for draw, drawn in record.event.draws.items()}
    if affected.earliest is None or affected.versions[-1] != version:
        step = f"The latest that does is {encounter.undo}." if encounter.undo else "There is nothing to undo."
        raise Refusal("cannot_undo", f"Event {version} is not an action that stands. {step}", private=True)
    check_room(encounter, spare=True)
    restored = past.at(version - 1)
    return _rewind(UNDONE, encounter, restored, affected, stamp, sent, draws, affected.earliest.follows, version)


def redo(encounter: Encounter, past: Past, version: int, stamp: Stamp, sent: Json) -> Record:
    affected, following, draws = _Affected("Redone", [], []), None, dict[str, int]()
    for record in actions_back(past, encounter.latest_action, encounter.redo) if encounter.redo else ():
        if record.originator_version > version:
            following = record.originator_version
        else:
            affected.add(record)
            draws = record.event.draws | draws
    if affected.versions[:1] != [version]:
        step = f"The next that can is {encounter.redo}." if encounter.redo else "There is nothing to redo."
        raise Refusal("cannot_redo", f"Event {version} cannot be redone. {step}", private=True)
    check_room(encounter)
    return _rewind(REDONE, encounter, past.at(version), affected, stamp, sent, draws, version, following)


def _rewind(
    event_type: str,
    encounter: Encounter,
    restored: Encounter,
    affected: _Affected,
    stamp: Stamp,
    sent: Json,
    draws: dict[str, int],
    standing: int | None,
    redo: int | None,
) -> Record:
    assert affected.earliest
    table, amends = None, sent["type"] == "amend"
    if (shown := affected.earliest_shown) and shown.table:
        versions = affected.table_versions[::-1]
        verb, done = sent["type"], affected.done
        if amends and shown is affected.earliest:
            done = "Taken back"  # The table must not learn whether it was struck out, or now stands in secret.
        elif amends:
            verb, done = "undo", "Played again"  # A secret was amended, and the later actions still stand.
        # A note may be taken back because it told too much, so its words are not repeated.
        retracted = shown.type == Note.records and event_type == UNDONE
        first = "A note." if retracted else shown.table.summary or shown.summary
        table = TableSide(
            version=encounter.table_version + 1,
            command={"type": verb, "event": versions[0 if event_type == UNDONE else -1]},
            outcome={"versions": versions},
            summary=_summary(done, 1 if verb == "amend" else len(versions), first),
        )
    event = Event(
        type=event_type,
        **stamp._asdict(),
        command=sent,
        outcome={"versions": affected.versions[::-1]},
        summary=_summary(affected.done, 1 if amends else len(affected.versions), affected.earliest.summary),
        changes=changes.between(encounter.scene, restored.scene),
        draws=draws,
        follows=standing,
        redo=redo,
        table=table,
    )
    sealed = encounter.seal(event)
    if len(sealed.body) > limits.EVENT_BYTES:
        raise Refusal("too_much_at_once", "That is too much to take back or restore at once. Do it in smaller steps.")
    return sealed


def _summary(done: str, actions: int, first: str) -> str:
    which = "" if actions == 1 else f" ({counted(actions, 'action')}, from this one on)"
    return f"{done}{which}: {first}"
