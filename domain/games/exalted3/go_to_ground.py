"""Go to Ground: three Stealth rolls to leave a fight, and the price of coming back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

from domain.errors import Objection
from domain.games.exalted3 import turns
from domain.games.exalted3.concealment import NOT_HIDDEN, Attempt, Concealment, StealthRoll, roll_stealth, tell_of
from domain.games.exalted3.initiative import leave_fight, set_initiative
from domain.games.exalted3.state import Character, Ground, Scene
from domain.rulebook.command import Action, Nothing
from domain.rulebook.play import Play
from domain.values import Json

PENALTIES = (-3, -4, -5)
RETURN_INITIATIVE = -10

STILL_SEEN = Objection("not_hidden", "{actor} must be hidden from every enemy here to go to ground.", liftable=False)
ALREADY_DECLARED = Objection("already_going_to_ground", "{actor} is already going to ground.", liftable=False)
NOT_DECLARED = Objection(
    "not_going_to_ground", "{actor} is not going to ground. Use `go_to_ground` first.", liftable=False
)


def _seen(scene: Scene, character: Character) -> bool:
    return bool(character.seen_by) and any(o.id in character.seen_by for o in scene.observers_of(character))


class GoToGround(Action):
    """Declare the attempt, while hidden from every enemy there. It costs no action."""

    type: Literal["go_to_ground"]

    label = "Go to ground"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "ground_declared"
    outside_fight = turns.NOT_IN_COMBAT

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.on_turn(scene, actor)
        if not actor.hiding:
            yield NOT_HIDDEN._replace(liftable=False)
        if _seen(scene, actor):
            yield STILL_SEEN
        if actor.ground:
            yield ALREADY_DECLARED

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        turns.use_turn(play.scene, actor)
        actor.ground = Ground(actor.place, play.scene.round)
        play.say("{} starts going to ground.", actor)
        return {}


class GroundRoll(StealthRoll, Action):
    """One of three Stealth rolls, at -3, -4 and -5, on three turns running."""

    type: Literal["ground_roll"]

    label = "Ground roll"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "ground_rolled"
    outside_fight = NOT_DECLARED

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if actor.ground is None or actor.ground.safe:
            yield NOT_DECLARED
        yield from turns.whole_action_free(scene, actor, "ground_roll", flurry=False)

    def play(self, play: Play[Scene]) -> Concealment:
        scene, actor = play.scene, play.scene.characters[self.actor]
        assert actor.ground
        number = min(max(actor.ground.rolls_made, 0) + 1, len(PENALTIES))
        turns.use_action(scene, actor, "ground_roll")
        attempt = Attempt(actor, scene.observers_of(actor), [("Going to ground", PENALTIES[number - 1])])
        outcome = roll_stealth(play, [attempt], "found going to ground")
        tell_of(play, [attempt], outcome, ("makes", "make"), f" roll {number} of 3 to go to ground")
        if outcome["success"]:
            actor.ground = Ground(actor.place, scene.round, number, safe=number == len(PENALTIES))
        if actor.safe:
            turns.finish_turn(play, actor)
            leave_fight(actor)
            actor.seen_by = ()
            play.say("{} is safe: no search can succeed now.", actor)
            play.beat("ground", actor, "escaped")
        return outcome


def settle(play: Play[Scene]) -> None:
    scene = play.scene
    for character in scene.characters.values():
        if (ground := character.ground) is None:
            continue
        if ground.this_fight and scene.status != "combat":
            character.ground = replace(ground, this_fight=False) if ground.safe else None
        elif _emerged(scene, character, ground):
            character.ground = None
            if not ground.safe:
                play.say("{} is no longer going to ground.", character)
                play.beat("ground", character, "attempt ended")
            elif ground.this_fight and not character.out_of_action:
                play.say("{} comes back into the fight at Initiative {}.", character, RETURN_INITIATIVE)
                set_initiative(play, character, RETURN_INITIATIVE)
                play.beat("ground", character, "came back")


def _emerged(scene: Scene, character: Character, ground: Ground) -> bool:
    left_the_fight = not ground.safe and not scene.fighting(character)
    return not character.hiding or character.place != ground.place or _seen(scene, character) or left_the_fight
