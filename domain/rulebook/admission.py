"""Everything that is checked before a command is played."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from domain import limits
from domain.encounter.aggregate import Encounter
from domain.errors import Forbidden, Malformed, Objection, Refusal
from domain.rulebook.command import Command, TargetedAction
from domain.rulebook.scene import Character, Scene

NOT_THERE = Objection("not_there", "{target} is not in the same place as {actor}.")
NOT_AN_ENEMY = Objection("not_an_enemy", "{target} is on {actor}'s own side.")
ONESELF = Objection("not_an_enemy", "{actor} needs someone else as a target.", liftable=False)
STILL_SECRET = Objection("target_hidden", "{target} is a secret. Use `reveal` or `adjust` first.", liftable=False)


@dataclass(frozen=True)
class Authority:
    """What the sender may do: anything, or only what the `characters` of a player's seat do."""

    characters: frozenset[str] | None = None
    table: bool = False  # The answer is for the table, to whom naming an unknown character is naming nobody.

    @property
    def is_player(self) -> bool:
        return self.characters is not None


STORYTELLER = Authority()


def check_room(encounter: Encounter, events: int = 1) -> None:
    if encounter.version + events > limits.EVENTS:
        detail = f"An encounter holds at most {limits.EVENTS:,} events. End this one and open another."
        raise Refusal("too_many_events", detail)


def admit(scene: Scene[Any], command: Command, authority: Authority) -> list[Character]:
    """The command's actors, or the reason why it cannot be played."""
    if authority.is_player:
        _check_role(command)
    actors = [_find(scene, id, authority) for id in dict.fromkeys(command.actor_ids())]
    others = {id: _find(scene, id, authority) for id in command.other_ids()}
    rollers = [_roller_of(key, scene, command, actors, authority) for key in command.rolls]
    if authority.characters is not None:
        _check_seat(scene, command, actors, rollers, authority.characters)
    if scene.status == "ended":
        raise Refusal("encounter_ended", "This encounter has ended. Undo its ending to play on.")

    target = others.get(command.target_id() or "")
    for actor in actors:
        if command.outside_fight and not scene.fighting(actor):
            _refuse([command.outside_fight], command, actor, target)
        _refuse(command.objections(scene, actor), command, actor, target)
        if target:
            objections = chain(_reach(actor, target), command.target_objections(scene, actor, target))
            _refuse(objections, command, actor, target)
    return actors


def _find(scene: Scene[Any], id: str, authority: Authority) -> Character:
    character: Character | None = scene.characters.get(id)
    if character is None or (authority.table and not character.known):
        # The id is not repeated to the table, where it might be a secret character's.
        which = "that id" if authority.table else f"the id `{id[:200]}`"
        raise Malformed("unknown_character", f"No character here has {which}. The state lists them in `characters`.")
    return character


def _roller_of(key: str, scene: Scene[Any], command: Command, actors: list[Character], who: Authority) -> Character:
    id, dot, purpose = key.rpartition(".")
    if not dot:
        raise Malformed("unknown_roll", "Each key of `rolls` is written CHARACTER.PURPOSE, such as `kira.stealth`.")
    roller = _find(scene, id, who)
    opposes = roller.id == command.target_id() or (
        not isinstance(command, TargetedAction) and any(roller.side != actor.side for actor in actors)
    )
    usable = [
        *(command.own_purposes() if roller in actors else ()),
        *(command.enemy_rolls if opposes else ()),
        *command.any_rolls,
    ]
    if purpose not in usable:
        instead = f"Use {' or '.join(f'`{id}.{p}`' for p in usable)}." if usable else "Leave it out."
        raise Malformed("unknown_roll", f"`{command.type}` never rolls `{key[:300]}`. {instead}")
    return roller


def _check_role(command: Command) -> None:
    if command.sender == "storyteller":
        raise Forbidden("storyteller_only", f"Only the storyteller may send `{command.type}`.")
    for name in ("override", *command.storyteller_fields):
        if getattr(command, name):
            raise Forbidden("storyteller_only", f"Only the storyteller may set `{name}`.")


def _check_seat(
    scene: Scene[Any], command: Command, actors: list[Character], rollers: list[Character], own: frozenset[str]
) -> None:
    for character in (*actors, *rollers):
        if character.id not in own:
            raise Forbidden("not_your_character", f"{character.name} is not played from your seat.")
    for actor in actors:
        for objection in command.player_objections(scene, actor):
            raise Forbidden(objection.code, objection.text.format(actor=actor.name))


def _reach(actor: Character, target: Character) -> Iterable[Objection]:
    if target is actor:
        yield ONESELF
    if not target.counts_for(actor):
        yield STILL_SECRET
    if target.place != actor.place:
        yield NOT_THERE
    if target.side == actor.side:
        yield NOT_AN_ENEMY


def _refuse(objections: Iterable[Objection], command: Command, actor: Character, target: Character | None) -> None:
    for objection in objections:
        if not (objection.liftable and command.override):
            raise Refusal(
                objection.code, objection.text.format(actor=actor.name, target=target.name if target else "the target")
            )
