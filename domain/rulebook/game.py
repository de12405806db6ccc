"""What a game gives to the rest of Footfall."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Union, get_args, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError

from domain.audience import Audience
from domain.dice.pools import RollInput
from domain.errors import Malformed
from domain.rulebook import views
from domain.rulebook.command import Command, TargetedAction
from domain.rulebook.effect import EFFECTS, Effect
from domain.rulebook.offers import Guide
from domain.rulebook.play import Play, S
from domain.rulebook.scene import Character, Options, Traits
from domain.rulebook.stat_block import StatBlock
from domain.rulebook.views import OpenActions
from domain.values import malformed


def type_of(command: type[Command]) -> str:
    return str(get_args(command.model_fields["type"].annotation)[0])


def _nothing(*ignored: object) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Game(Generic[S]):
    ruleset: str
    title: str
    scene: type[S]
    character: type[Character]
    traits: type[Traits]
    options: type[Options] = Options
    roll_input: type[RollInput] = RollInput
    commands: Sequence[type[Command]]
    # The opening scene, from the options and the earlier encounter that they name.
    open: Callable[[Any, S | None], S]
    # Runs after every command: whose turn it is, and whatever else follows from what changed.
    aftermath: Callable[[Play[S]], None] = _nothing
    # For an action sent with `end_turn`, and the purposes that it may roll.
    end_turns: Callable[[Play[S], Sequence[Any]], None] = _nothing
    turn_rolls: tuple[str, ...] = ()
    view: Callable[[S, Mapping[str, Any]], Mapping[str, Any]] = views.view
    in_full: Callable[[S, Any, OpenActions], Mapping[str, Any]] = views.in_full
    glimpse: Callable[[Any], Mapping[str, Any]] = views.glimpse
    guide: type[Guide] = Guide
    read_stat_blocks: Callable[[str], Sequence[StatBlock]] | None = None

    @cached_property
    def character_type(self) -> TypeAdapter[Character]:
        return TypeAdapter(self.character)

    @cached_property
    def command_type(self) -> TypeAdapter[Command]:
        any_command: Any = Union[tuple(self.commands)]  # noqa: UP007
        return TypeAdapter(Annotated[any_command, Field(discriminator="type")])

    @cached_property
    def outcome_of(self) -> dict[type[Command], Any]:
        return {command: get_type_hints(command.play)["return"] for command in self.commands}

    @cached_property
    def outcomes(self) -> dict[str, TypeAdapter[Any]]:
        """The outcome of each type of event that a command writes."""
        return {
            event: TypeAdapter(outcome)
            for command, outcome in self.outcome_of.items()
            for event in (command.records, *command.also_records)
        }

    @cached_property
    def bookkeeping(self) -> frozenset[str]:
        return frozenset(command.records for command in self.commands if command.bookkeeping)

    @cached_property
    def effects(self) -> dict[str, type[Effect]]:
        """The shared ones, those of the game's own package, and those in the files of its commands."""
        files = {base.__module__ for command in self.commands for base in command.__mro__}
        packages = ("domain.rulebook.", "domain.games.common.", self.scene.__module__.removesuffix(".state") + ".")
        return {name: e for name, e in EFFECTS.items() if e.__module__ in files or e.__module__.startswith(packages)}

    def parse(self, body: bytes) -> Command:
        try:
            return self.command_type.validate_json(body, strict=True)
        except ValidationError as error:
            if error.error_count() == 1 and error.errors()[0]["type"].startswith("union_tag"):
                types = ", ".join(map(type_of, self.commands))
                raise Malformed("unknown_command", f"A command's `type` in {self.title} is one of: {types}.") from error
            raise malformed(error, skip=1) from error

    @cached_property
    def _probes(self) -> dict[bool, list[tuple[str, Command, bool]]]:
        """Each thing that a character can do in or outside the fight, with its defaults, to ask for objections."""
        sent = [c for c in self.commands if c.sender != "storyteller" and not c.is_request]
        actions = [c for c in sent if "actor" in c.model_fields]
        probes = [(type_of(c), c.model_construct(type=type_of(c)), issubclass(c, TargetedAction)) for c in actions]
        return {True: probes, False: [probe for probe in probes if not probe[1].outside_fight]}

    def open_actions(self, scene: S, actor: Character, *, player: bool) -> OpenActions:
        actions: OpenActions = {}
        if scene.status == "ended":
            return actions
        for name, probe, targeted in self._probes[scene.fighting(actor)]:
            if any(probe.objections(scene, actor)) or (player and any(probe.player_objections(scene, actor))):
                continue
            if not targeted:
                actions[name] = None
            elif targets := [
                e.id for e in scene.enemies_of(actor) if not any(probe.target_objections(scene, actor, e))
            ]:
                actions[name] = targets
        return actions

    def show(self, scene: S, audience: Audience) -> Mapping[str, Any]:
        """`scene` is as that audience knows it."""
        player = audience is Audience.TABLE
        characters = {
            id: self.glimpse(c)
            if player and not c.in_party
            else self.in_full(scene, c, self.open_actions(scene, c, player=player))
            for id, c in scene.characters.items()
        }
        shown = self.view(scene, characters)
        return shown if player else {**shown, "cues": views.cues(scene)}

    @cached_property
    def by_type(self) -> dict[str, type[Command]]:
        return {type_of(command): command for command in self.commands}

    def with_offers(self, scene: S, shown: Mapping[str, Any], audience: Audience) -> Mapping[str, Any]:
        return self.guide(scene, shown, self.by_type, storyteller=audience is Audience.STORYTELLER).guided()
