"""From a command to its one event, with all its consequences inside."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from domain.dice.roller import Roller
from domain.encounter import changes, secrecy
from domain.encounter.aggregate import Encounter
from domain.encounter.events import Event, Stamp, Who
from domain.encounter.records import Record
from domain.encounter.summary import summarise
from domain.errors import Problem
from domain.rulebook.admission import STORYTELLER, Authority, admit, check_room
from domain.rulebook.command import Command
from domain.rulebook.game import Game
from domain.rulebook.play import Context, Play
from domain.values import Json


@dataclass(frozen=True)
class Declaration:
    """A command, with the JSON that it was sent as and what came with it."""

    command: Command
    sent: Json
    authority: Authority
    context: Context

    @classmethod
    def parse(cls, game: Game[Any], body: bytes, authority: Authority, context: Context) -> "Declaration":
        return cls(game.parse(body), from_json(body), authority, context)


def begin(encounter: Encounter, declaration: Declaration, roller: Roller, authority: Authority) -> Play[Any]:
    command, scene = declaration.command, encounter.scene.copy()
    actors = admit(scene, command, authority)
    if not command.works_when_full:
        check_room(encounter)
    return Play(scene, roller, command.rolls, declaration.context, command.records, actors)


def decide(
    encounter: Encounter, declaration: Declaration, roller: Roller, stamp: Stamp, replaces: Record | None = None
) -> Record:
    command, authority, game = declaration.command, declaration.authority, encounter.game
    try:
        # A storyteller who asks for the table's view of the answer may still command those whom it does not know.
        play = begin(encounter, declaration, roller, authority if authority.is_player else STORYTELLER)
        outcome = dict(command.play(play))
    except Problem:
        if authority.table:
            admit(encounter.scene, command, authority)  # But a refusal must not show that they exist.
        raise
    secrecy.settle(game, play)
    shows = secrecy.shows(encounter, command, play)
    if command.override:
        play.say("Override: {}", command.override, to="storyteller")

    involved = [*play.subjects, *(pool.roller for pool in play.pools), *(who for _, who, _ in play.beats if who)]
    cast = {c.id: Who(c.name, c.side, c.roster, c.known) for c in involved}
    if cited := declaration.context.cited:
        cast |= cited.cast
    summary = summarise(play.lines, table=False)
    table = (
        secrecy.table_side(encounter, command, declaration.sent, play, outcome, summary, replaces) if shows else None
    )
    event = Event(
        type=play.event_type,
        **stamp._asdict(),
        actors=tuple(subject.id for subject in play.subjects),
        command=declaration.sent,
        rolls=(*play.rolls, *play.disclosed),
        outcome=outcome,
        summary=summary,
        changes=changes.between(encounter.scene, play.scene),
        draws=roller.draws,
        follows=encounter.undo,
        replaces=replaces.originator_version if replaces else None,
        cast=cast,
        needs={id: tuple(needs) for id, needs in play.contest.needs.items()} if play.contest else {},
        beats=tuple(beat for beat, _, _ in play.beats),
        sheets=play.sheets,
        table=table,
    )
    return encounter.record(event)
