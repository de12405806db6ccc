"""Who the table has met, which events it sees, and how they look to it."""

from typing import Any

from domain.audience import Audience
from domain.dice.pools import roller_of
from domain.encounter.aggregate import Encounter
from domain.encounter.events import TableSide
from domain.encounter.records import Record
from domain.encounter.summary import reaches_table, summarise
from domain.rulebook.command import Command, known_only
from domain.rulebook.game import Game
from domain.rulebook.play import Play
from domain.rulebook.scene import PARTY, Scene
from domain.values import Json

_PLACES_REMEMBERED = 20


def settle(game: Game[Any], play: Play[Any]) -> None:
    _meet(play.scene)
    game.settle(play)


def _meet(scene: Scene[Any]) -> None:
    places = dict.fromkeys(member.place for member in scene.party())
    for character in scene.characters.values():
        if not character.met and not character.secret and (character.side == PARTY or character.place in places):
            character.met = True
    if new := [place for place in places if place not in scene.visited]:
        scene.visited = (*scene.visited, *new)[-max(_PLACES_REMEMBERED, len(places)) :]


def shows(before: Encounter, command: Command, play: Play[Any]) -> bool:
    """Whether the table sees this event. A secret character who changes what it sees stops being secret."""
    game, was = before.game, before.scene.characters
    if play.private:
        return False
    if not play.subjects or any(subject.id in was and was[subject.id].known for subject in play.subjects):
        return True
    if game.show(before.scene, audience=Audience.TABLE) == game.show(play.scene, audience=Audience.TABLE):
        return False
    # In a group, one member's being found explains the change, and gives no one else away.
    if command.sender == "character" and not any(subject.known for subject in play.subjects):
        for subject in play.subjects:
            play.unveil(subject)
        settle(game, play)
    return True


def table_side(
    before: Encounter, command: Command, sent: Json, play: Play[Any], outcome: Json, summary: str, old: Record | None
) -> TableSide:
    known = {c.id: c for c in (*play.scene.characters.values(), *play.subjects) if c.known}
    actors = tuple(subject.id for subject in play.subjects if subject.known)
    if (play.subjects and not actors) or any(id not in known for id in command.other_ids()):
        shown_command, shown_outcome = {"type": command.type}, {}
    else:
        shown_command = _command_for_table(command, sent, play, known)
        shown_outcome = dict(command.for_table(outcome, play.scene, known))

    # A party roll made only because of someone unknown would give him away.
    rolls = [n for n, pool in enumerate(play.pools) if pool.roller.in_party and pool.actor.known]
    if cited := play.context.cited:
        gone = [id for id, who in cited.cast.items() if who.known and id not in play.scene.characters]
        rolls += [n for n, roll in enumerate(play.disclosed) if roller_of(roll) in (*known, *gone)]
    shown_summary = summarise(play.lines, table=True)
    return TableSide(
        version=before.table_version + 1,
        actors=None if len(actors) == len(play.subjects) else actors,
        command=None if shown_command == sent else shown_command,
        outcome=None if shown_outcome == outcome else shown_outcome,
        summary=None if shown_summary == summary else shown_summary,
        rolls=tuple(rolls),
        beats=tuple(n for n, (_, who, to) in enumerate(play.beats) if reaches_table(to, [who] if who else [])),
        replaces=old.event.table.version if old and old.event.table else None,
    )


def _command_for_table(command: Command, sent: Json, play: Play[Any], known: dict[str, Any]) -> Json:
    party = all(subject.in_party for subject in play.subjects)
    names = ("type", "actor", "target", *command.public, *(command.public_for_party if party else ()))
    shown = {name: sent[name] for name in names if name in sent}
    if sent.get("actors"):
        shown["actors"] = [id for id in sent["actors"] if id in known]
    if sent.get("rolls"):
        party_rolls = {pool.key for pool in play.pools if pool.roller.in_party and pool.actor.known}
        if inputs := known_only(sent["rolls"], party_rolls):
            shown["rolls"] = inputs
    if (cited := play.context.cited) and cited.table:
        shown["event"] = cited.table.version
    return shown
