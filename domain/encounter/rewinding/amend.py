"""Correct an older action: undo back to it, replace it, and play the later commands again with the dice they had."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pydantic_core import to_json

from domain import limits
from domain.campaign.seats import is_seat
from domain.dice.roller import Kept, Roller
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.log import changes
from domain.encounter.log.events import Changes, Event, Stamp
from domain.encounter.log.records import Record
from domain.encounter.playing.decide import decide
from domain.encounter.playing.renamings import NewName
from domain.encounter.playing.resolve import Declaration
from domain.encounter.playing.size_limits import check_room
from domain.encounter.rewinding.kept_dice import dice_of, leaving_kept_faces, without_emptied
from domain.encounter.rewinding.undo import Past, actions_back, undo
from domain.encounter.secrecy.pieces import pieces_differ
from domain.encounter.secrecy.telling import told_to_table
from domain.errors import Problem, Refusal
from domain.games.common.building.mapping import SetPlace
from domain.rulebook.admission import Authority
from domain.rulebook.play import Context


@dataclass
class _Replay:
    """The events that an amendment has written so far, and the state that they leave."""

    start: Encounter
    past: Past
    seed: bytes
    state: Encounter
    records: list[Record] = field(default_factory=list)
    replayed: dict[int, Record] = field(default_factory=dict)  # By the version of each one's original.

    def add(self, record: Record) -> None:
        self.records.append(record)
        self.state = evolve(self.state, record)
        if self.state.size - self.start.size > 2 * limits.AMEND_BYTES:
            raise _too_far_back()

    def play(self, declaration: Declaration, kept: dict[str, Kept], original: Record, stamp: Stamp) -> None:
        cited = self._cited(declaration.command.cites())
        command = declaration.command
        if cited:
            command = command.model_copy(update={"event": cited.originator_version})
        roster = {**declaration.context.roster, **original.event.sheets}
        context = Context(roster, earlier_ids=original.event.outcome.get("characters", ()))
        sent = replace(declaration, command=command).sent
        declaration = Declaration(
            leaving_kept_faces(command, kept, original.event), declaration.authority, context, sent
        )
        roller = Roller(self.seed, self.state.drawn, kept, spent=self.start.drawn)
        self.add(record := decide(self.state, declaration, roller, stamp, cited, original))
        self.replayed[original.originator_version] = record

    def _cited(self, version: int | None) -> Record | None:
        if version is None:
            return None
        if version < self.records[0].event.outcome["versions"][0]:
            return next(self.past.backwards(version, version))
        if version not in self.replayed:
            raise Refusal("no_such_event", f"It refers to event {version}, which would no longer stand.")
        return self.replayed[version]


def amend(
    encounter: Encounter, past: Past, version: int, instead: Declaration | None, seed: bytes, stamp: Callable[[], Stamp]
) -> tuple[list[Record], Encounter]:
    amended, *later = originals = _standing_from(encounter, past, version)
    check_room(encounter, len(originals) + (instead is not None))
    replay = _Replay(encounter, past, seed, encounter)
    done = "Amended. It was" if instead else "Struck out"
    replay.add(undo(encounter, past, version, stamp(), {"type": "amend", "event": version}, done))
    if instead:
        authority = replace(instead.authority, on_behalf=is_seat(amended.event.by))
        kept, now = without_emptied(dice_of(amended.event), instead.command), stamp()
        replay.play(replace(instead, authority=authority), kept, amended, _as_first_sent(amended.event, now, now.by))
    named = _new_name(amended, replay) if later else None
    for original in later:
        event = original.event
        if named and named.new not in replay.state.scene.place_names():
            named = None  # That place has been renamed again or removed, so its old name may now mean another.
        try:
            command = named.in_json(event.command) if named else event.command
            declaration = Declaration.parse(encounter.game, to_json(command), _authority(event), Context())
            replay.play(declaration, dice_of(event), original, _as_first_sent(event, stamp(), event.amended_by))
        except Problem as problem:
            detail = (
                f"Nothing was changed, because event {original.originator_version} ({event.summary}) "
                f"would no longer work: {problem.detail}"
            )
            raise Refusal("amend_conflict", detail, private=True) from problem
    if not is_seat(amended.event.by) and _same_to_the_table(encounter, originals, replay):
        replay = _unseen(replay, originals)
    return replay.records, replay.state


def _new_name(amended: Record, replay: _Replay) -> NewName | None:
    """Returns the name that the amendment gives a place, in place of the one by which later actions call it."""
    if amended.event.type != SetPlace.records:
        return None
    before, first = (replay.past.at(amended.originator_version + n).scene for n in (-1, 0))
    named = NewName.between(replay.start.game, first, replay.state.scene)
    # If both names were there already, she has renamed a different place.
    return named if named and not {named.old, named.new} <= set(before.place_names()) else None


def _standing_from(encounter: Encounter, past: Past, version: int) -> list[Record]:
    originals, size = list[Record](), 0
    for record in actions_back(past, encounter.undo, version):
        originals.append(record)
        size += len(record.body)
        if len(originals) > limits.AMEND_DEPTH or size > limits.AMEND_BYTES:
            raise _too_far_back()
    if not originals or originals[-1].originator_version != version:
        raise Refusal("cannot_amend", f"Event {version} is not an action that stands.", private=True)
    return originals[::-1]


def _too_far_back() -> Refusal:
    reach = f"{limits.AMEND_DEPTH:,} actions, or {limits.AMEND_BYTES >> 20} MiB of them"
    return Refusal("too_far_back", f"An amendment reaches back at most {reach}.")


def _as_first_sent(event: Event, now: Stamp, amended_by: str | None) -> Stamp:
    """It keeps its sender and its time, so that a correction moves no play to another date."""
    return Stamp(now.id, event.at, event.by, event.by_name, event.approved_by, amended_by)


def _authority(event: Event) -> Authority:
    """A player's command must still be one that a player could send, unless the storyteller has had a hand in it."""
    if is_seat(event.by) and not (event.approved_by or event.amended_by):
        own = frozenset([*event.actors, *event.cast])
        return Authority(own, foes=own)
    return Authority(on_behalf=is_seat(event.by))


def _same_to_the_table(before: Encounter, originals: Sequence[Record], replay: _Replay) -> bool:
    if pieces_differ(replay.state.scene, before.scene):  # Their edition may be the same.
        return False
    again = [replay.replayed.get(original.originator_version) for original in originals]
    return changes.between(before.known, replay.state.known) == Changes() and all(
        _as_seen(old.event, old.event.typed) == (_as_seen(new.event, old.event.typed) if new else None)
        for old, new in zip(originals, again, strict=True)
    )


def _as_seen(event: Event, with_effects: bool) -> object:
    told = told_to_table(event)
    if told is None:
        return None
    return told._replace(version=0, replaces=None, effects=told.effects if with_effects else ())


def _unseen(seen: _Replay, originals: Sequence[Record]) -> _Replay:
    """The same events, but the table keeps the log that it has: a replay would tell it that there is a secret."""
    sides = {original.originator_version: original.event.table for original in originals}
    replay = _Replay(seen.start, seen.past, seen.seed, seen.start)
    for event in (record.event for record in seen.records):
        was = sides.get(event.replaces or 0)
        side = (
            replace(event.table, version=was.version, replaces=was.replaces, again=True)
            if event.table and was
            else None
        )
        replay.add(replay.state.seal(replace(event, table=side)))
    return replay
