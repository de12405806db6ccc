"""Sneak: movement under Stealth, over terrain one step more difficult."""

from collections.abc import Container, Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.pools import Contest, Need
from domain.errors import Objection
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Grade, Rolled, challenge, grade_of
from domain.games.selnalora.hide import NOT_HIDDEN
from domain.games.selnalora.state import Character, Element, Scene
from domain.rulebook.command import GroupAction, known_only
from domain.rulebook.play import Play
from domain.values import Count, Json, Name

TOO_FAR = Objection("too_far", "That costs more than {actor}'s speed. Sneak fewer `spaces`: one is always allowed.")


class Sneaker(TypedDict):
    success: bool
    grade: Grade | None


class Sneaked(Sneaker):
    difficult_terrain: int
    cost: int
    actors: dict[str, Sneaker]


class Sneak(Rolled, GroupAction):
    """Move under Stealth. With a `difficulty` it is a Challenge, and only a Disaster reveals."""

    type: Literal["sneak"]
    to: Name | None = None
    spaces: Annotated[int, Field(ge=0, le=1_000)] = 1
    terrain: Annotated[int, Field(ge=0, le=100)] = Field(default=0, title="Difficult Terrain")
    difficulty: Count | None = Field(default=None, description="Makes it a Challenge.")
    element: Element = "earth"
    grade: Grade | None = Field(default=None, description="The storyteller's own grade for the Challenge.")

    label = "Sneak"
    example: ClassVar[Json] = {"actor": "kira", "to": "vault", "spaces": 3, "terrain": 1, "difficulty": 8}
    records = "sneak_attempted"
    storyteller_fields = ("grade",)
    public = ("to", "spaces", "terrain")
    public_for_party = ("difficulty", "element", "grade")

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
        sneakers = [scene.characters[subject.id] for subject in play.subjects]
        to = scene.place_called(self.to) if self.to else None
        grades = self._grades(play, sneakers, to)
        for sneaker in sneakers:
            sneaker.moved = sneaker.moved or phases.has_turn(scene, sneaker)
            sneaker.place = to or sneaker.place
            grade = grades[sneaker.id]
            play.say("{} sneaks{}{}.", sneaker, f" to {to}" if to else "", f": a {grade.capitalize()}" if grade else "")
            if grade == "disaster":
                sneaker.set_stealth(0)
                play.say("{} is revealed.", sneaker)
                play.cover_blown(sneaker, "a Disaster while sneaking")
        return self._outcome({id: {"success": grade != "disaster", "grade": grade} for id, grade in grades.items()})

    def for_table(self, outcome: Sneaked, scene: Scene, known: Container[str]) -> Sneaked:
        return self._outcome(known_only(outcome["actors"], known))

    def _grades(self, play: Play[Scene], sneakers: list[Character], to: str | None) -> dict[str, Grade | None]:
        if self.difficulty is None:
            play.roll(contest=None if self.grade else Contest({sneaker.id: [] for sneaker in sneakers}))
            return {sneaker.id: self.grade for sneaker in sneakers}
        margin = play.scene.options.disaster_margin
        pools = {s.id: challenge(play, s, self.element, stealthy=True, place=to) for s in sneakers}
        contest = Contest({id: [Need(pool.key, self.difficulty, 1 - margin)] for id, pool in pools.items()})
        rolls = play.roll(*pools.values(), contest=None if self.grade else contest)
        return {id: self.grade or grade_of(rolls[p.key]["total"], self.difficulty, margin) for id, p in pools.items()}

    def _outcome(self, sneakers: dict[str, Sneaker]) -> Sneaked:
        return {
            "success": all(sneaker["success"] for sneaker in sneakers.values()),
            "grade": next(iter(sneakers.values()))["grade"] if len(sneakers) == 1 else None,
            "difficult_terrain": self.terrain + 1,
            "cost": self.cost,
            "actors": sneakers,
        }
