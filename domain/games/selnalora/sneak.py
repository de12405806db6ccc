"""Sneak: movement under Stealth, over terrain one step more difficult."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.games.common import moving
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Grade, Rolled, Rolls, challenge, grade_of
from domain.games.selnalora.hide import NOT_HIDDEN
from domain.games.selnalora.state import Character, Element, Scene
from domain.rulebook.command import GroupAction, GroupSuccess, Outcome
from domain.rulebook.effect import Effect
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.seen import CharacterId, PartyOnly, PlaceName, Public, Seen, Somewhere, SumsUp
from domain.rulebook.shared_effects import Attempted
from domain.values import Count, Json

TOO_FAR = Objection("too_far", "That costs more than {actor}'s speed. Sneak fewer `spaces`: one is always allowed.")


class Crept(Effect):
    """A sneak. It has a `grade` if it was a Challenge."""

    actor: Public[CharacterId]
    to: Public[PlaceName | None]
    difficulty: PartyOnly[int | None]
    grade: Public[Grade | None]

    seen = Seen.TABLE

    def wording(self) -> str:
        graded = f": a {self.grade.capitalize()}[ against Difficulty {{difficulty}}]" if self.grade else ""
        return f"{{actor}} sneaks[ to {{to}}]{graded}." + " {actor} is revealed." * (self.grade == "disaster")


class SneakPriced(Effect):
    actor: Public[CharacterId]
    cost: Public[int]
    speed: PartyOnly[int | None]
    difficulty: PartyOnly[int | None]

    seen = Seen.TABLE
    says = (
        "It costs {actor} {cost} movement[, of a speed of {speed}]."
        "[ It is a Challenge at Difficulty {difficulty}, and only a Disaster reveals.]"
    )


class Sneaker(TypedDict):
    success: Public[bool]
    grade: Public[Grade | None]


def _only_grade(outcome: Outcome) -> Grade | None:
    grades: list[Grade | None] = [sneaker["grade"] for sneaker in outcome["actors"].values()]
    return grades[0] if len(grades) == 1 else None


class Sneaked(TypedDict):
    success: GroupSuccess
    grade: Annotated[Public[Grade | None], SumsUp(_only_grade)]
    difficult_terrain: Public[int]
    cost: Public[int]
    actors: Public[dict[CharacterId, Sneaker]]


class Sneak(Rolled, GroupAction):
    """Move under Stealth. With a `difficulty` it is a Challenge, and only a Disaster reveals."""

    type: Literal["sneak"]
    to: Public[Somewhere | None] = None
    spaces: Public[Annotated[int, Field(ge=0, le=1_000)]] = 1
    terrain: Public[Annotated[int, Field(ge=0, le=100)]] = Field(default=0, title="Difficult Terrain")
    difficulty: PartyOnly[Count | None] = Field(default=None, description="Makes it a Challenge.")
    element: PartyOnly[Element] = "earth"
    grade: PartyOnly[Grade | None] = Field(default=None, description="The storyteller's own grade for the Challenge.")

    label = "Sneak"
    example: ClassVar[Json] = {"actor": "kira", "to": "vault", "spaces": 3, "terrain": 1, "difficulty": 8}
    records = "sneak_attempted"
    storyteller_fields = ("grade",)
    chance_of = "to stay hidden"

    @property
    def cost(self) -> int:
        return self.spaces * (1 + self.terrain + 1)

    def own_purposes(self) -> tuple[str, ...]:
        return (self.element,)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.hiding:
            yield NOT_HIDDEN
        yield from phases.on_turn(scene, actor)
        if scene.fighting(actor):
            if actor.moved:
                yield phases.MOVE_SPENT
            if self.spaces > 1 and actor.traits.speed is not None and self.cost > actor.traits.speed:
                yield TOO_FAR

    def play(self, play: Play[Scene]) -> Sneaked:
        scene = play.scene
        to = scene.place_called(self.to) if self.to else None
        for sneaker in play.subjects:
            speed = sneaker.traits.speed
            play.foretell(SneakPriced(actor=sneaker.id, cost=self.cost, speed=speed, difficulty=self.difficulty))
        sneakers: dict[str, Sneaker] = {}
        for sneaker, grade in self._grades(play, to).items():
            phases.use_move(scene, sneaker)
            sneakers[sneaker.id] = {"success": grade != "disaster", "grade": grade}
            play.tell(
                Crept(actor=sneaker.id, to=to, difficulty=self.difficulty, grade=grade),
                Attempted(actor=sneaker.id, action="sneak", success=grade != "disaster"),
            )
            play.move(sneaker, to or sneaker.place, "sneak")
            if grade == "disaster":
                sneaker.set_stealth(0)
                play.cover_blown(sneaker, "a Disaster while sneaking")
        return {
            "success": all(sneaker["success"] for sneaker in sneakers.values()),
            "grade": _only_grade({"actors": sneakers}),
            "difficult_terrain": self.terrain + 1,
            "cost": self.cost,
            "actors": sneakers,
        }

    def _grades(self, play: Play[Scene], to: str | None) -> dict[Character, Grade | None]:
        sneakers: list[Character] = play.subjects
        if self.difficulty is None:
            play.roll_together([], None if self.grade else Contest({sneaker.id: [] for sneaker in sneakers}))
            return dict.fromkeys(sneakers, self.grade)
        margin = play.scene.options.disaster_margin
        pools = {s: challenge(play, s, self.element, stealthy=True, on_the_way_to=to) for s in sneakers}
        contest = Contest({s.id: [Need(pool.key, self.difficulty, 1 - margin)] for s, pool in pools.items()})
        rolls = play.roll_together(list(pools.values()), None if self.grade else contest)
        return {s: self.grade or grade_of(rolls[p.key]["total"], self.difficulty, margin) for s, p in pools.items()}


class Move(moving.Move, Rolled):
    __doc__ = moving.Move.__doc__

    rolls: Rolls
