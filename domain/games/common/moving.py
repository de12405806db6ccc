"""Moving in the open, and stepping out of hiding."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal

from pydantic import Field

from domain.games.common.building import disguises
from domain.rulebook.building import ways
from domain.rulebook.command import Action, GroupAction, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, IfInView, Public, Seen
from domain.rulebook.moves.candidates import Candidate, Fields, Wording
from domain.rulebook.objection import DOWN, Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.values import Json

MUST_SNEAK = Objection("storyteller_only", "{actor} is hiding: use `sneak`, or ask the storyteller for the move.")
MID_FIGHT = Objection("storyteller_only", "{actor} is in the fight: ask the storyteller for the move.")


class SteppedOut(Effect):
    actor: Public[CharacterId]
    forced: Public[bool] = False  # A trap did it.

    seen = Seen.TABLE

    def wording(self) -> str:
        return "{actor} is brought into view." if self.forced else "{actor} steps into view."


class Stayed(Effect):
    """A move to where she already was."""

    actor: Public[CharacterId]
    place: IfInView[str]

    seen = Seen.TABLE
    says = "{actor} moves[ within {place}]."


class Reveal(Action):
    """Step out of hiding or out of secrecy or, if she is in neither, take off her disguise."""

    type: Literal["reveal"]

    title = "Reveal"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "revealed"
    instant = True

    def wording(self, scene: Any, actor: Any) -> Wording:
        return {"label": "Take off the disguise", "instant": False} if actor.disguise and not actor.hiding else {}

    def stop_hiding(self, play: Play[Any], actor: Any) -> None:
        raise NotImplementedError

    def play(self, play: Play[Any]) -> Nothing:
        (actor,) = play.subjects
        if actor.disguise and not actor.hiding:
            disguises.take_off(play, actor, actor.disguise)
            return {}
        play.tell(SteppedOut(actor=actor.id, forced=play.springs_a_trap))
        if play.springs_a_trap and actor.hiding:
            play.cover_blown(actor, "a trap")
        play.unveil(actor)
        self.stop_hiding(play, actor)
        return {}


class Move(GroupAction):
    """Change place with no Stealth roll. Whoever is hiding stays so. With links it crosses one, and takes the move."""

    type: Literal["move"]
    to: IfInView[Anywhere]
    free: bool = Field(
        default=False, title="Anywhere, at no cost", description="The storyteller's, where there are links."
    )

    title = "Move"
    example: ClassVar[Json] = {"actors": ["kira", "bram"], "to": "hall"}
    records = "moved"
    storyteller_fields = ("free",)

    @classmethod
    def candidates(cls, scene: Scene[Any], actor: Character) -> Iterable[Candidate]:
        """With no open way out, there is only the storyteller's free move."""
        if not scene.links:
            return [{"to?": actor.place}]
        return [{"to?": place} for place in ways.ways_out(scene, actor)] or [{"to?": actor.place, "free?": True}]

    def choices(self, scene: Scene[Any], actor: Character) -> Fields:
        return ways.destinations(scene, actor)

    def is_set_up(self) -> bool:
        return self.free

    def objections_to_walking(self, scene: Any, actor: Any) -> Iterable[Objection]:
        """The game's own objections, such as the turn's move being spent."""
        return ()

    def walk(self, scene: Any, actor: Any) -> None:
        """Spend the turn's move."""

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if scene.links and not self.free:
            yield from self.objections_to_walking(scene, actor)
            yield from ways.no_way(scene, actor, self.to)

    def player_objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if actor.out_of_action:
            yield DOWN
        if actor.hiding:
            yield MUST_SNEAK
        if scene.fighting(actor) and not scene.links:
            yield MID_FIGHT
        yield from ways.no_way_for_a_player(scene, actor, self.to)

    def play(self, play: Play[Any]) -> Nothing:
        place = play.scene.place_called(self.to)
        for actor in play.subjects:
            if play.scene.links and not self.free:
                self.walk(play.scene, actor)
                ways.cross(play, actor, place)
            if actor.place == place:
                play.tell(Stayed(actor=actor.id, place=place))
            play.move(actor, place, "move")
        return {}
