"""Gambits: a decisive attack that spends Initiative on something other than damage."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.games.exalted3.dice import pool
from domain.games.exalted3.essence.magic import plan_magic
from domain.games.exalted3.fight.initiative import pay_initiative
from domain.games.exalted3.fight.strike import Strike, StrikingAction, cannot_be_decisive
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.stealth import ambush
from domain.rulebook.conditions import impose
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.moves.candidates import Candidate, Fields, Option
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Json, Name, squashed

USUAL_GAMBITS = {"disarm": 3, "unhorse": 4, "grapple": 2}
_USUAL = [Option(name, name.capitalize(), str(difficulty)) for name, difficulty in USUAL_GAMBITS.items()]

WOULD_CRASH = Objection("would_crash", "That gambit would cost {actor} all her Initiative.")


class GambitRolled(Effect):
    actor: Public[CharacterId]
    target: Public[CharacterId]
    name: Public[str]
    difficulty: Public[int]
    success: Public[bool]

    seen = Seen.TABLE

    def wording(self) -> str:
        return "The gambit, {name}, " + ("succeeds" if self.success else "fails") + " at difficulty {difficulty}."


class GambitResult(TypedDict):
    success: Public[bool]
    hit: Public[bool]
    unexpected: Public[ambush.Unexpected]
    defense: NotRequired[Annotated[int, Seen.PARTY_TARGET]]


class Gambit(StrikingAction):
    """On a hit, roll Initiative against the difficulty and lose one more than it. A success tags him with the name."""

    type: Literal["gambit"]
    name: Public[Name]
    difficulty: Public[Annotated[int, Field(ge=1, le=100)] | None] = Field(
        default=None, description="3 for disarm, 4 for unhorse and 2 for grapple, if left out."
    )

    title = "Gambit"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "name": "disarm"}
    records = "gambit_attempted"
    group = "Fight"
    storyteller_fields = ("defense_bonus", "range")
    own_rolls = ("attack", "gambit", "awareness")
    enemy_rolls = ("defense",)
    chance_of = "to hit"

    @model_validator(mode="after")
    def _has_a_difficulty(self) -> Self:
        if self.difficulty is None and squashed(self.name) not in USUAL_GAMBITS:
            raise ValueError("give this gambit a `difficulty`")
        return self

    @property
    def _difficulty(self) -> int:
        return self.difficulty or USUAL_GAMBITS[squashed(self.name)]

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        (armed,) = super().candidates(scene, actor)
        return [{**armed, "name": name} for name in USUAL_GAMBITS]

    def choices(self, scene: Scene, actor: Character) -> Fields:
        return {**super().choices(scene, actor), "name": _USUAL}

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from cannot_be_decisive(actor)
        if (actor.initiative or 0) <= self._difficulty + 1:
            yield WOULD_CRASH

    def play(self, play: Play[Scene]) -> GambitResult:
        scene = play.scene
        attacker, target = scene.characters[self.actor], scene.characters[self.target]
        strike = Strike.of(scene, attacker, target, "decisive", self.weapon, self.range)
        swing = strike.swing(play, self.spend_action(scene, attacker))
        plan_magic(play, attacker, {"gambit": attacker.initiative})
        need = Need(swing.key, strike.meet_defense(play, self.defense_bonus))
        hit = need.met(play.roll_together([swing], Contest({attacker.id: [need]})))
        play.tell(strike.effect(hit=hit))
        success = hit and self._roll_initiative(play, attacker, target)
        if not hit:
            strike.miss(play)
        strike.follow_through(play)
        assert strike.defense
        return {"success": success, "hit": hit, "unexpected": strike.unexpected, "defense": strike.defense.value}

    def _roll_initiative(self, play: Play[Scene], attacker: Character, target: Character) -> bool:
        dice, difficulty = max(0, attacker.initiative or 0), self._difficulty
        success = play.roll(pool(play, attacker, "gambit", dice, against=target))["total"] >= difficulty
        play.tell(
            GambitRolled(actor=attacker.id, target=target.id, name=self.name, difficulty=difficulty, success=success)
        )
        pay_initiative(play, attacker, difficulty + 1, "gambit", provoked_by=target)
        if success:
            impose(target, self.name)
        return success
