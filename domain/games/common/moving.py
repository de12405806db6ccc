"""Moving in the open, and stepping out of hiding."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from domain.rulebook.command import Action, GroupAction, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.rulebook.seen import CharacterId, Public, Seen, Somewhere
from domain.values import Json

MUST_SNEAK = Objection("storyteller_only", "{actor} is hiding: use `sneak`, or ask the storyteller for the move.")
MID_FIGHT = Objection("storyteller_only", "{actor} is in the fight: ask the storyteller for the move.")


class SteppedOut(Effect):
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} steps into view."


class Stayed(Effect):
    """A move to where she already was."""

    actor: Public[CharacterId]
    place: Public[str]

    seen = Seen.TABLE
    says = "{actor} moves within {place}."


class Reveal(Action):
    """Step out of hiding, or out of secrecy."""

    type: Literal["reveal"]

    label = "Reveal"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "revealed"

    def stop_hiding(self, play: Play[Any], actor: Any) -> None:
        raise NotImplementedError

    def play(self, play: Play[Any]) -> Nothing:
        (actor,) = play.subjects
        play.tell(SteppedOut(actor=actor.id))
        play.unveil(actor)
        self.stop_hiding(play, actor)
        return {}


class Move(GroupAction):
    """Change place with no Stealth roll. Whoever is hiding stays so."""

    type: Literal["move"]
    to: Public[Somewhere]

    label = "Move"
    example: ClassVar[Json] = {"actors": ["kira", "bram"], "to": "hall"}
    records = "moved"

    def player_objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if actor.hiding:
            yield MUST_SNEAK
        if scene.fighting(actor):
            yield MID_FIGHT

    def play(self, play: Play[Any]) -> Nothing:
        place = play.scene.place_called(self.to)
        for actor in play.subjects:
            if actor.place == place:
                play.tell(Stayed(actor=actor.id, place=place))
            play.move(actor, place, "move")
        return {}
