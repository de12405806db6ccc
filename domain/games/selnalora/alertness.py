"""Alertness: how stirred up the place is."""

from typing import ClassVar, Literal

from typing_extensions import TypedDict

from domain.errors import Refusal
from domain.games.selnalora.state import Scene
from domain.rulebook.command import Command
from domain.rulebook.play import Play
from domain.values import Amount, Json, Name

EACH_ROUND = 5


def sounds_alarm(scene: Scene) -> bool:
    limit = scene.options.alertness_limit
    return scene.alertness is not None and limit is not None and scene.alertness >= limit


def shift(play: Play[Scene], amount: int, cause: str, reason: str = "") -> int:
    scene = play.scene
    if scene.alertness is None:
        raise Refusal("no_alertness", "This encounter does not use Alertness. It is turned on when one is opened.")
    before, scene.alertness = scene.alertness, max(0, scene.alertness + amount)
    play.say("Alertness {} {}.", "rises to" if scene.alertness > before else "is now", scene.alertness)
    play.beat("alertness", None, cause, scene.alertness - before, detail=reason)
    if sounds_alarm(scene) and not scene.alarm:
        play.say("The alarm is raised.")
    scene.alarm = sounds_alarm(scene)
    return scene.alertness


class Alertness(TypedDict):
    alertness: int
    alarm: bool


class ChangeAlertness(Command):
    """Raise or lower Alertness. It stops at 0."""

    type: Literal["change_alertness"]
    amount: Amount
    reason: Name | None = None

    label = "Change Alertness"
    example: ClassVar[Json] = {"amount": 5, "reason": "A dropped lantern"}
    records = "alertness_changed"
    public = ("amount",)
    told = ("alertness", "alarm")

    def play(self, play: Play[Scene]) -> Alertness:
        alertness = shift(play, self.amount, "storyteller", self.reason or "")
        if self.reason:
            play.say("Reason: {}", self.reason, to="storyteller")
        return {"alertness": alertness, "alarm": play.scene.alarm}
