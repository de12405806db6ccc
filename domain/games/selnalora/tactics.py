"""Repeated hiding: the same trick works less well each time, within a Scene or for longer."""

from typing import ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain.games.selnalora.state import Character, Scene
from domain.rulebook.command import Command
from domain.rulebook.play import Play
from domain.values import Json, same_as

REPEAT_PENALTY = 5


def use_tactic(character: Character, tactic: str) -> tuple[str, int]:
    """The tactic as it was first written, and the Penalty for its earlier uses."""
    tactic = same_as(" ".join(tactic.lower().split()), character.tactics)
    earlier = character.tactics.get(tactic, 0)
    character.tactics = {**character.tactics, tactic: earlier + 1}
    return tactic, REPEAT_PENALTY * earlier


def carried_from(earlier: Scene) -> dict[str, dict[str, int]]:
    return earlier.carried | {id: c.tactics for id, c in earlier.characters.items() if c.tactics}


class SceneNumber(TypedDict):
    scene: int


class NewScene(Command):
    """End combat and all Stealth, and start the next Scene. Alertness stays."""

    type: Literal["new_scene"]
    carry_tactics: bool = Field(default=False, title="The foes remember the tactics used so far")

    label = "New Scene"
    example: ClassVar[Json] = {"carry_tactics": True}
    records = "scene_started"
    public = ("carry_tactics",)
    told = ("scene",)

    def play(self, play: Play[Scene]) -> SceneNumber:
        scene = play.scene
        scene.status, scene.number = "exploring", scene.number + 1
        for character in scene.characters.values():
            character.set_stealth(0)
            if not self.carry_tactics:
                character.tactics = {}
        if not self.carry_tactics:
            scene.carried = {}
        play.say("Scene {} begins{}.", scene.number, ", and old tactics are remembered" if self.carry_tactics else "")
        return {"scene": scene.number}
