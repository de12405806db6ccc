"""A hold at bay while it lasts, and how it ends."""

from collections.abc import Iterator
from typing import Literal

from domain.games.exalted3.state import Character, Hold, Scene
from domain.rulebook.building import ways
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.play import Play

CAPTOR_BONUS = 1
HOSTAGE_PENALTY = -2

_ENDINGS = {
    "surrender": "{hostage} surrenders to {actor}.",
    "released": "{actor} lets {hostage} go.",
    "lost the showdown": "{hostage} breaks free.",
}


class HoldEnded(Effect):
    actor: Public[CharacterId]
    hostage: Public[CharacterId]
    how: Public[str]

    seen = Seen.TABLE

    def wording(self) -> str:
        return _ENDINGS.get(self.how, "{actor}'s hold is over.")

    def counts(self) -> Iterator[Tally]:
        yield Tally("hold_ended", self.actor, self.how, (1, 0))
        if self.how == "surrender":
            yield Tally("action", None, "hold_at_bay", (0, 1))


def social_modifier(scene: Scene, character: Character) -> int:
    """To Resolve and Guile, for as long as a hold's rounds run."""
    return sum(
        CAPTOR_BONUS * (hold.captor == character.id) + HOSTAGE_PENALTY * (hold.hostage == character.id)
        for hold in scene.holds
        if hold.stage == "holding" and hold.rounds_left
    )


def hostage_beside(scene: Scene, captor: Character) -> Character | None:
    hold = scene.hold_by(captor)
    return scene.characters[hold.hostage] if hold and scene.characters[hold.hostage].place == captor.place else None


def go_with_hostage(play: Play[Scene], actor: Character, to: str, how: Literal["move", "sneak"]) -> None:
    """She crosses to another place, and takes along any hostage whom she holds in this one."""
    hostage = hostage_beside(play.scene, actor)
    ways.cross(play, actor, to)
    play.move(actor, to, how)
    if hostage:
        ways.cross(play, hostage, to)
        play.move(hostage, to, "move")


def change_hold(scene: Scene, hold: Hold, changed: Hold) -> None:
    scene.holds = tuple(changed if other == hold else other for other in scene.holds)


def end_hold(play: Play[Scene], hold: Hold, how: str) -> None:
    play.scene.holds = tuple(other for other in play.scene.holds if other != hold)
    play.tell(HoldEnded(actor=hold.captor, hostage=hold.hostage, how=how))


def end_those_parted(play: Play[Scene]) -> None:
    scene = play.scene
    for hold in scene.holds:
        captor, hostage = scene.characters.get(hold.captor), scene.characters.get(hold.hostage)
        if not (captor and hostage and _together(scene, captor, hostage)):
            end_hold(play, hold, "parted")


def _together(scene: Scene, captor: Character, hostage: Character) -> bool:
    in_sight = hostage.place in scene.in_sight_of(captor.place) and captor.secret == hostage.secret
    return in_sight and scene.fighting(captor) and scene.fighting(hostage)
