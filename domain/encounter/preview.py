"""A command played up to its first server die, to show its pools and what it needs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from domain.audience import Audience
from domain.dice.contest import Contest
from domain.dice.pools import Pool, Roll
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter
from domain.encounter.knowledge import knowledge_of
from domain.encounter.narration import sentences
from domain.encounter.redaction import redact_effect
from domain.encounter.resolve import Declaration, begin, carry_out
from domain.rulebook.effect import Effect, read_effect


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


def preview(encounter: Encounter, declaration: Declaration) -> Preview:
    """For the table it is played on the scene as the table knows it, and so is any refusal."""
    command, audience = declaration.command, declaration.authority.audience
    scene, dice = encounter.scene_for(audience), Preview(b"", {})
    if audience is Audience.TABLE:
        party = frozenset(member.id for member in scene.party())
        dice = _TablesPreview(b"", {}, party=party, against_a_foe=command.target_id() not in (None, *party))
    command, play = begin(encounter.game, scene, declaration, dice)
    with suppress(_GoesNoFurther):
        carry_out(encounter.game, command, play)
    expected: list[Effect] = play.expected
    if expected and audience is Audience.TABLE:
        knowledge = knowledge_of(scene)
        expected = [read_effect(cut) for effect in expected if (cut := redact_effect(effect.as_json(), knowledge))]
    dice.notes = sentences(expected, {id: character.name for id, character in play.scene.characters.items()})
    dice.chance_of = (dice.contest and dice.contest.of) or command.chance_of
    return dice
