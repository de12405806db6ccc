"""What a game gives to the rest of Footfall."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Union, get_args, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError

from domain.audience import Audience
from domain.dice.pools import RollInput
from domain.errors import Malformed
from domain.rulebook.command import Command, TargetedAction
from domain.rulebook.play import Play, S
from domain.rulebook.scene import Character, Options, Traits
from domain.values import malformed

OpenActions = dict[str, list[str] | None]


def type_of(command: type[Command]) -> str:
    return str(get_args(command.model_fields["type"].annotation)[0])


@dataclass(frozen=True, kw_only=True)
class Game(Generic[S]):
    ruleset: str
    title: str
    scene: type[S]
    character: type[Character]
    traits: type[Traits]
    options: type[Options]
    roll_input: type[RollInput]
    commands: Sequence[type[Command]]
    # The opening scene, from the options and the earlier encounter that they name.
    open: Callable[[Any, S | None], S]
    # Runs after every command: whose turn it is, and whatever else follows from what changed.
    settle: Callable[[Play[S]], None]
    view: Callable[[S, Callable[[Any], OpenActions]], Mapping[str, Any]]
    table_view: Callable[[S, Callable[[Any], OpenActions]], Mapping[str, Any]]

    @cached_property
    def scene_type(self) -> TypeAdapter[S]:
        return TypeAdapter(self.scene)

    @cached_property
    def character_type(self) -> TypeAdapter[Character]:
        return TypeAdapter(self.character)

    @cached_property
    def command_type(self) -> TypeAdapter[Command]:
        any_command: Any = Union[tuple(self.commands)]  # noqa: UP007
        return TypeAdapter(Annotated[any_command, Field(discriminator="type")])

    @cached_property
    def outcomes(self) -> dict[str, TypeAdapter[Any]]:
        """The outcome of each type of event that a command writes."""
        return {
            event: TypeAdapter(get_type_hints(command.play)["return"])
            for command in self.commands
            for event in (command.records, *command.also_records)
        }

    def parse(self, body: bytes) -> Command:
        try:
            return self.command_type.validate_json(body, strict=True)
        except ValidationError as error:
            if error.errors()[0]["type"].startswith("union_tag"):
                types = ", ".join(map(type_of, self.commands))
                raise Malformed("unknown_command", f"A command's `type` in {self.title} is one of: {types}.") from error
            raise malformed(error, skip=1) from error

    @cached_property
    def _probes(self) -> dict[bool, list[tuple[str, Command, bool]]]:
        """Each thing that a character can do in or outside the fight, with its defaults, to ask what bars it."""
        actions = [c for c in self.commands if c.sender != "storyteller" and "actor" in c.model_fields]
        probes = [(type_of(c), c.model_construct(type=type_of(c)), issubclass(c, TargetedAction)) for c in actions]
        return {True: probes, False: [probe for probe in probes if not probe[1].outside_fight]}

    def open_actions(self, scene: S, actor: Character, *, player: bool) -> OpenActions:
        """The command types that would be accepted from a character now, each with its targets if it takes one."""
        actions: OpenActions = {}
        if scene.status == "ended":
            return actions
        for name, probe, targeted in self._probes[scene.fighting(actor)]:
            if any(probe.objections(scene, actor)) or (player and any(probe.player_objections(scene, actor))):
                continue
            if not targeted:
                actions[name] = None
            elif targets := [
                enemy.id for enemy in scene.enemies_of(actor) if not any(probe.target_objections(scene, actor, enemy))
            ]:
                actions[name] = targets
        return actions

    def show(self, scene: S, *, audience: Audience) -> Mapping[str, Any]:
        view = self.table_view if audience is Audience.TABLE else self.view
        return view(scene, lambda actor: self.open_actions(scene, actor, player=audience is Audience.TABLE))
