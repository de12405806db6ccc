"""A command played up to its first server die, to show its pools and what it needs."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from domain.audience import Audience
from domain.dice.contest import Contest
from domain.dice.pools import Pool, Roll, split_key
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter
from domain.encounter.playing.narration import sentences
from domain.encounter.playing.resolve import Declaration, begin, carry_out, resolve
from domain.encounter.secrecy.knowledge import knowledge_of
from domain.encounter.secrecy.redaction import redact_effect
from domain.rulebook.command import Command
from domain.rulebook.effect import Effect, read_effect
from domain.rulebook.play import Cost, Play, RollOptions
from domain.rulebook.scene import Scene

_UNBEATABLE = 1_000_000


class _GoesNoFurther(Exception):
    pass


@dataclass
class Preview(Roller):
    """Stands in for the dice, so that the preview runs the very rule that the command will."""

    pools: list[Pool] = field(default_factory=list)
    entered: dict[str, Roll] = field(default_factory=dict)
    contest: Contest | None = None
    notes: list[str] = field(default_factory=list)
    chance_of: str = ""
    costs: dict[str, Cost] = field(default_factory=dict)
    options: dict[str, RollOptions] = field(default_factory=dict)
    statics: dict[str, int] = field(default_factory=dict)
    command: Command | None = None  # The one that was played, which for a cue is the cue's own.
    would_ask: Sequence[str] = ()  # The party members whose dice or defense are still open.
    ignored: Sequence[str] = ()  # Tentative inputs for rolls that the command never makes.

    def kept_to(self, characters: Container[str]) -> Self:
        """Without anyone else's pools and purses."""
        return replace(
            self,
            pools=[pool for pool in self.pools if pool.roller.id in characters],
            costs={id: cost for id, cost in self.costs.items() if id in characters},
            options={key: each for key, each in self.options.items() if split_key(key)[0] in characters},
            statics={key: value for key, value in self.statics.items() if split_key(key)[0] in characters},
        )

    def roll(self, pools: Sequence[Pool], contest: Contest | None) -> list[Roll]:
        self.pools += pools
        self.contest = self.contest or contest
        for pool in pools:
            self.check(pool)
        rolls = super().roll([pool for pool in pools if pool.given.entered], contest)
        self.entered |= {roll["key"]: roll for roll in rolls}
        if len(rolls) < len(pools):
            raise _GoesNoFurther
        return rolls


@dataclass
class _TablesPreview(Preview):
    """It has only the party's pools, and stops at the first roll, as what follows would rest on a foe."""

    party: frozenset[str] = frozenset()
    against_a_foe: bool = False

    def roll(self, pools: Sequence[Pool], contest: Contest | None) -> list[Roll]:
        own = [pool for pool in pools if pool.roller.id in self.party]
        unknowable = self.against_a_foe or len(own) < len(pools) or (contest is not None and contest.blind)
        super().roll(own, None if unknowable else contest)
        if pools:
            raise _GoesNoFurther
        return []


@dataclass
class AskedPreview(Preview):
    """For a seat that is asked. No foe's dice count, and it stops before anything that her own dice would decide."""

    party: frozenset[str] = frozenset()
    answered: Container[str] = ()  # The rolls for which she has given inputs.

    def entered_total(self, pool: Pool) -> int | None:
        of_a_foe = pool.roller.id not in self.party
        return 0 if of_a_foe and pool.given.entered else super().entered_total(pool)

    def roll(self, pools: Sequence[Pool], contest: Contest | None) -> list[Roll]:
        rolls = super().roll(pools, contest)
        own = [pool for pool in pools if pool.roller.id in self.party]
        if own and (len(own) < len(pools) or any(pool.key in self.answered for pool in own)):
            raise _GoesNoFurther
        return rolls


@dataclass
class _FixedDice(Roller):
    """Every roll that the server would make comes to one total."""

    total: int = 0

    def entered_total(self, pool: Pool) -> int | None:
        return super().entered_total(pool) if pool.given.entered else self.total


def _certain_discoveries(encounter: Encounter, declaration: Declaration) -> list[Effect]:
    """What the guards find out both when they all roll nothing and when they all roll more than anyone can beat."""

    def discoveries(total: int) -> list[Effect]:
        play = resolve(encounter.game, encounter.scene, declaration, _FixedDice(b"", {}, total=total)).play
        return [effect for effect in play.effects if effect.is_a_discovery]

    at_worst = discoveries(0)
    at_best = discoveries(_UNBEATABLE) if at_worst else []
    return [effect for effect in at_worst if effect in at_best]


def try_out(
    encounter: Encounter, declaration: Declaration, dice: Preview | None = None
) -> tuple[Command, Play[Any], Preview]:
    """For the table it is played on the scene as the table knows it, and so is any refusal."""
    audience = declaration.authority.audience
    scene = encounter.scene_for(audience)
    if audience is Audience.TABLE:
        party = frozenset([member.id for member in scene.party()])
        against_a_foe = not party.issuperset(declaration.command.target_ids())
        dice = _TablesPreview(b"", {}, party=party, against_a_foe=against_a_foe)
    dice = dice or Preview(b"", {})
    command, play = begin(encounter.game, scene, declaration, dice)
    try:
        carry_out(encounter.game, command, play)
    except _GoesNoFurther:
        play.costs |= play.costs_on_a_hit
    return command, play, dice


def preview(encounter: Encounter, declaration: Declaration, dice: Preview | None = None) -> Preview:
    command, play, dice = try_out(encounter, declaration, dice)
    scene, audience = play.before, declaration.authority.audience
    dice.costs, dice.options = play.costs, play.options
    # A player may not know of the situation yet, such as that she is about to be surprised.
    dice.statics = play.statics if isinstance(dice, _TablesPreview | AskedPreview) else play.statics_met
    dice.ignored = [key for key in declaration.tentative if key not in command.rolls]
    if isinstance(dice, _TablesPreview):
        dice = dice.kept_to(dice.party)
    else:
        dice.command, dice.would_ask = command, _would_ask(scene, command, dice)
    expected: list[Effect] = play.expected
    if command.foretells_discoveries and not isinstance(dice, _TablesPreview | AskedPreview):
        expected = [*expected, *_certain_discoveries(encounter, declaration)]
    if expected and audience is Audience.TABLE:
        knowledge = knowledge_of(scene)
        expected = [read_effect(cut) for effect in expected if (cut := redact_effect(effect.as_json(), knowledge))]
    dice.notes = sentences(expected, {id: character.name for id, character in play.scene.characters.items()})
    dice.chance_of = (dice.contest and dice.contest.of) or command.chance_of
    return dice


def _would_ask(scene: Scene[Any], command: Command, dice: Preview) -> list[str]:
    keys = [*(pool.key for pool in dice.pools if not pool.given.entered), *dice.statics]
    rollers = {split_key(key)[0] for key in keys}
    return [id for id in may_be_asked(scene, command) if id in rollers]


def may_be_asked(scene: Scene[Any], command: Command) -> list[str]:
    """The party members whose players may hear of a command before it is played."""
    if command.is_secret():
        return []
    return [c.id for c in scene.party() if c.id in command.actor_ids() or not command.gives_no_warning]
