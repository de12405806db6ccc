"""A command is for the moment in which it was made. This says when that moment has passed, and why.

It serves a command that arrives late, a player's action that waits, and the storyteller's ask. A player's command is
judged on what the table knows, so its lapsing tells her no secret.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from pydantic_core import to_json

from domain.audience import Audience
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.log.events import REWINDS, UNDONE
from domain.encounter.log.records import Record
from domain.encounter.playing.renamings import NewName
from domain.encounter.playing.resolve import Declaration, begin, command_played, resolve
from domain.encounter.secrecy.telling import Telling, telling
from domain.errors import Problem
from domain.games.common.building.cues import PlayCue
from domain.games.common.building.mapping import SetPlace
from domain.rulebook.admission import Authority
from domain.rulebook.command import Command
from domain.rulebook.game import Game
from domain.rulebook.marks.references import PLACES, names_in
from domain.rulebook.scene import Character, Scene
from domain.values import Json, possessive, same_as

# Commands that differ only in these fields do the same thing.
_INCIDENTAL = ("type", "actor", "actors", "rolls", "override", "ask", "end_turn")


class Step(NamedTuple):
    """What one write did. An amendment is one step, however many actions it plays again."""

    before: Encounter
    records: Sequence[Record]
    after: Encounter

    def new_name(self, audience: Audience) -> NewName | None:
        """Returns the step's renaming of a place, or its undoing or amending, if this audience knows both names."""
        before, after, type = self.before.scene, self.after.scene, self.records[0].event.type
        if type not in (SetPlace.records, *REWINDS) or not (named := NewName.between(self.after.game, before, after)):
            return None
        # An undo can also take one place away and bring another back.
        same_place = type not in REWINDS or before.places.get(named.old) == after.places.get(named.new)
        knew, knows = (end.scene_for(audience).place_names() for end in (self.before, self.after))
        return named if same_place and named.old in knew and named.new in knows else None


def steps(start: Encounter, records: Iterable[Record]) -> Iterator[Step]:
    before, written, after = start, list[Record](), start
    for record in records:
        if written and not record.event.replaces:
            yield Step(before, written, after)
            before, written = after, []
        written.append(record)
        after = evolve(after, record)
    if written:
        yield Step(before, written, after)


class Gist(NamedTuple):
    """What a command or an event does, whatever its dice."""

    event_types: frozenset[str]
    actors: frozenset[str]
    details: Json

    @classmethod
    def of(cls, command: Command) -> Self:
        details = _details(command.model_dump(mode="json", exclude_defaults=True))
        return cls(frozenset([command.records, *command.also_records]), frozenset(command.actor_ids()), details)

    def repeats(self, other: "Gist") -> bool:
        """One may say more than the other, such as which weapon is used."""
        fewer, more = sorted((self.details, other.details), key=len)
        same_actor = not (self.actors and other.actors) or bool(self.actors & other.actors)
        return same_actor and bool(self.event_types & other.event_types) and fewer.items() <= more.items()


def _details(command: Json) -> Json:
    return {name: value for name, value in command.items() if value and name not in _INCIDENTAL}


@dataclass(frozen=True)
class Pending:
    """A command that has been made and not yet played. Its `rolls` are left out, as they are slow to check."""

    sent: Command
    from_player: bool
    timely: bool = True  # Otherwise, like a note or a new room, it is good in any turn.

    @classmethod
    def made_in(cls, encounter: Encounter, declaration: Declaration) -> Self:
        """It is timely if a character does it, or if it moves play on, as `next_round` does."""
        sent, from_player = declaration.command.model_copy(update={"rolls": {}}), declaration.authority.is_player
        if sent.sender == "character" or sent.is_request or sent.ask or isinstance(sent, PlayCue):
            return cls(sent, from_player)
        scene = encounter.known if from_player else encounter.scene
        try:
            after = resolve(encounter.game, scene, declaration, Roller(b"", {})).play.scene
        except Problem:
            return cls(sent, from_player, timely=False)
        return cls(sent, from_player, timely=after.clock() != scene.clock())

    @property
    def audience(self) -> Audience:
        return Audience.TABLE if self.from_player else Audience.STORYTELLER

    def why_lapsed(self, step: Step) -> str | None:
        if self.from_player and step.before.table_version == step.after.table_version:
            return None
        before = step.before.scene_for(self.audience)
        if named := step.new_name(self.audience):
            return self.following(named).why_lapsed_since(step, named.in_scene(before))
        return self.why_lapsed_since(step, before)

    def following(self, named: NewName) -> Self:
        return replace(self, sent=named.in_command(self.sent))

    def why_lapsed_since(self, step: Step, before: Scene[Any]) -> str | None:
        """`before` is the scene before the step, with its places called as they are after it."""
        game, after = step.after.game, step.after.scene_for(self.audience)
        try:
            command = command_played(game, before, self.sent)
        except Problem:
            return None  # It could not be played then either, so it is refused in the usual way.
        if isinstance(self.sent, PlayCue) and _cue(before, self.sent) != _cue(after, self.sent):
            return "Its cue has changed."
        if why := place_gone(game, command, before, after) or command.why_overtaken(before, after):
            return why
        if self.timely:
            fresh = [telling(record, audience=self.audience) for record in step.records if not record.event.replaces]
            events = [told for told in fresh if told]
            if why := self._turn_passed(command, before, events, after):
                return why
            if any(Gist.of(command).repeats(_gist_of(game, before, told)) for told in events):
                return "The same thing has been done since."
        why = self._refusal(game, after)
        return why if why and not self._refusal(game, before) else None

    def _turn_passed(
        self, command: Command, before: Scene[Any], events: Sequence[Telling], after: Scene[Any]
    ) -> str | None:
        if not command.actor_ids():
            return "Play has moved on." if before.clock() != after.clock() else None
        there = (id for id in command.actor_ids() if id in before.characters and id in after.characters)
        reasons = (self._moment_of(before.characters[id], before, events, after) for id in there)
        return next(filter(None, reasons), None)

    def _moment_of(
        self, was: Character, before: Scene[Any], events: Sequence[Telling], after: Scene[Any]
    ) -> str | None:
        """In a fight it is her turn. Outside one it lasts until she moves or time passes."""
        now = after.characters[was.id]
        if before.fighting(was) != after.fighting(now):
            if after.status == "ambush":
                return "An ambush has been sprung."
            return f"{now.name} is {'now' if after.fighting(now) else 'no longer'} in a fight."
        if not after.fighting(now):
            if now.place != was.place:
                return f"{now.name} is no longer in {was.place}."
            if before.time == after.time:
                return None
            return "Time has passed." if after.time > before.time else "Time has been turned back."
        new_round = before.round != after.round
        hers = {effect["type"] for told in events for effect in told.effects if effect.get("actor", was.id) == was.id}
        new_turn = new_round or "turn_began" in hers
        if was.id in before.acting and (new_turn or was.id not in after.acting):
            if any(told.type == UNDONE for told in events):
                return f"{possessive(now.name)} turn was undone."
            # One who has only lost Initiative has her turn still to come.
            passed = new_turn or hers & {"turn_ended", "phase_ended"}
            return f"{possessive(now.name)} turn has passed." if passed else "The turn has gone to someone else."
        # What a player may do out of turn, such as beginning a Charm, is good until her next turn ends.
        return "The round has passed." if new_round and not self.from_player else None

    def _refusal(self, game: Game[Any], scene: Scene[Any]) -> str | None:
        authority = Authority(audience=self.audience, on_behalf=self.from_player)
        try:
            begin(game, scene, Declaration(self.sent, authority), Roller(b"", {}))
        except Problem as problem:
            return problem.detail
        return None


def place_gone(game: Game[Any], command: Command, before: Scene[Any], after: Scene[Any]) -> str | None:
    """Says if a place that the command names has been renamed or removed. Playing it would make that place again."""
    for label in names_in(type(command), command, PLACES, game.by_type):
        name = before.place_called(label)
        if name in before.place_names() and after.place_called(name) not in after.place_names():
            return f"The map no longer has a place called {name}."
    return None


def _cue(scene: Scene[Any], playing: PlayCue) -> object:
    return scene.cues.get(same_as(playing.name, scene.cues))


def _gist_of(game: Game[Any], before: Scene[Any], told: Telling) -> Gist:
    sent = told.command
    if sent.get("type") == "play_cue":
        sent = game.parse(to_json(sent)).stands_for(before) or sent
    return Gist(frozenset([told.type]), frozenset(told.actors), _details(sent))
