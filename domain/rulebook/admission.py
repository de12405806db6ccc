"""Everything that is checked before a command is played."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

from domain.audience import Audience
from domain.dice.pools import split_key
from domain.errors import Forbidden, Malformed, Refusal
from domain.rulebook.command import Command, Deed
from domain.rulebook.objection import Objection
from domain.rulebook.reach import out_of_reach
from domain.rulebook.scene import PARTY, Character, Scene
from domain.values import with_names


@dataclass(frozen=True)
class Authority:
    """What the sender may do: anything, or only what the `characters` of a player's seat do."""

    characters: frozenset[str] | None = None
    audience: Audience = Audience.STORYTELLER  # Who reads the answer.
    on_behalf: bool = False  # The storyteller has changed it, but it is still a player's action.
    foes: frozenset[str] = frozenset()  # Those of the `characters` that the seat may play although they are foes.

    @property
    def is_player(self) -> bool:
        return self.characters is not None

    def commands(self, character: Character) -> bool:
        """A seat knows its heroes by id, and a foe in another encounter may have the same one."""
        if self.characters is None:
            return True
        return character.id in self.characters and (character.side == PARTY or character.id in self.foes)


STORYTELLER = Authority()


def admit(scene: Scene[Any], command: Command, authority: Authority, turn_rolls: tuple[str, ...]) -> list[Character]:
    """The command's actors, or the reason why it cannot be played. `turn_rolls` are those that ending a turn makes."""
    actors = [_find(scene, id, authority) for id in dict.fromkeys(command.actor_ids())]
    others = {id: _find(scene, id, authority) for id in command.other_ids()}
    rollers = [r for key in command.rolls if (r := _roller(key, scene, command, actors, turn_rolls, authority))]
    if authority.is_player:
        _check_seat(scene, command, actors, rollers, authority)
    if scene.status == "ended":
        raise Refusal("encounter_ended", "This encounter has ended. The storyteller can undo its ending to play on.")

    tries = authority.is_player or authority.on_behalf
    for objection, actor, target in objections_to(command, scene, actors, [others[id] for id in command.target_ids()]):
        if not (objection.liftable and command.override) and not (objection.found_by_trying and tries):
            names = {"actor": actor.name if actor else None, "target": target.name if target else "the target"}
            raise Refusal(objection.code, with_names(objection.text, names), field=objection.field)
    return actors


def objections_to(
    command: Command, scene: Scene[Any], actors: Sequence[Character], targets: Sequence[Character | None]
) -> Iterator[tuple[Objection, Character | None, Character | None]]:
    """Every objection, with the actor and the target that it is about."""
    for actor, target in product(actors, targets or [None]) if actors else ():
        for objection in chain(
            [command.outside_fight] if command.outside_fight and not scene.fighting(actor) else [],
            command.actor_objections(scene, actor),
            command.objections(scene, actor),
            out_of_reach(scene, actor, target, allies_too=command.targets_allies) if target else (),
            command.target_objections(scene, actor, target) if target else (),
        ):
            yield objection, actor, target
    for objection in command.scene_objections(scene):
        yield objection, None, None


def without_stray_rolls(
    scene: Scene[Any], command: Command, tentative: Container[str], turn_rolls: tuple[str, ...]
) -> Command:
    """The command without any `tentative` inputs for rolls that it never makes, which `admit` would refuse."""
    actors = [scene.characters[id] for id in command.actor_ids() if id in scene.characters]
    rolls = {}
    for key, given in command.rolls.items():
        with suppress(Malformed):
            if key in tentative:
                _roller(key, scene, command, actors, turn_rolls, STORYTELLER)
            rolls[key] = given
    return command.model_copy(update={"rolls": rolls})


def _find(scene: Scene[Any], id: str, authority: Authority) -> Character:
    character: Character | None = scene.characters.get(id)
    if character is None:
        # The id is not repeated to the table, where it might be a secret character's.
        which = "that id" if authority.audience is Audience.TABLE else f"the id `{id[:200]}`"
        raise Malformed("unknown_character", f"No character here has {which}. The state lists them in `characters`.")
    return character


def _roller(
    key: str,
    scene: Scene[Any],
    command: Command,
    actors: list[Character],
    turn_rolls: tuple[str, ...],
    authority: Authority,
) -> Character | None:
    """Checks one key of `rolls` and returns its roller, or None for someone whom the command has yet to add."""
    id, purpose = split_key(key)
    if not id or not (key.partition(f"{id}.{purpose}#")[2] or "2").isdecimal():
        raise Malformed("unknown_roll", "Each key of `rolls` is written CHARACTER.PURPOSE, such as `kira.stealth`.")
    roller = None if command.adds_characters and id not in scene.characters else _find(scene, id, authority)
    opposes = roller is not None and (
        roller.id in command.target_ids()
        or (not command.needs_target and any(roller.side != actor.side for actor in actors))
    )
    ends_turn = turn_rolls and isinstance(command, Deed) and command.end_turn
    own = (*command.own_purposes(), *(turn_rolls if ends_turn else ()))
    usable = [*(own if roller in actors else ()), *(command.enemy_purposes() if opposes else ()), *command.any_rolls]
    if purpose not in usable:
        instead = f"Use {' or '.join(f'`{id}.{p}`' for p in dict.fromkeys(usable))}." if usable else "Leave it out."
        raise Malformed("unknown_roll", f"`{command.type}` never rolls `{key[:300]}`. {instead}", roll=key[:500])
    return roller


def check_role(command: Command, authority: Authority) -> None:
    if not authority.is_player:
        return
    if command.sender == "storyteller" and not command.players_may_ask:
        raise Forbidden("storyteller_only", f"Only the storyteller may send `{command.type}`.")
    for name in ("override", "ask", *command.storyteller_fields):
        if getattr(command, name):
            raise Forbidden("storyteller_only", f"Only the storyteller may set `{name}`.", field=name)
    command.check_from_player()


def _check_seat(
    scene: Scene[Any], command: Command, actors: list[Character], rollers: list[Character], seat: Authority
) -> None:
    for character in (*actors, *rollers):
        if not seat.commands(character):
            raise Forbidden("not_your_character", f"{character.name} is not played from your seat.")
    for actor in actors:
        for objection in command.player_objections(scene, actor):
            raise Forbidden(objection.code, objection.text.format(actor=actor.name))
