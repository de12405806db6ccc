"""Go to Ground: three Stealth rolls to leave a fight."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

from domain.games.exalted3.fight import turns
from domain.games.exalted3.fight.initiative import leave_fight
from domain.games.exalted3.state import Character, Ground, Scene
from domain.games.exalted3.stealth import sight
from domain.games.exalted3.stealth.ground import LeftGround, WentToGround, come_back, slip_away
from domain.games.exalted3.stealth.stealth_roll import (
    NOT_HIDDEN,
    Attempt,
    Concealment,
    StealthRoll,
    StealthRolled,
    roll_stealth,
)
from domain.rulebook.command import Action, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Json

PENALTIES = (-3, -4, -5)

STILL_SEEN = Objection("not_hidden", "{actor} must be hidden from every enemy here to go to ground.", liftable=False)
HOLDING = Objection("holding_hostage", "{actor} cannot go to ground while holding a hostage.", liftable=False)
ALREADY_DECLARED = Objection("already_going_to_ground", "{actor} is already going to ground.", liftable=False)
NOT_DECLARED = Objection(
    "not_going_to_ground", "{actor} is not going to ground. Use `go_to_ground` first.", liftable=False
)


class GroundDeclared(Effect):
    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} starts going to ground."


class GoToGround(Action):
    """Declare the attempt, while hidden from every enemy there. It costs no action."""

    type: Literal["go_to_ground"]

    title = "Go to ground"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "ground_declared"
    group = "Stealth"
    instant = True
    outside_fight = turns.NOT_IN_COMBAT

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.on_turn(scene, actor)
        if scene.hold_by(actor):
            yield HOLDING
        if not actor.hiding:
            yield NOT_HIDDEN._replace(liftable=False)
        if sight.is_seen(scene, actor):
            yield STILL_SEEN
        if actor.ground:
            yield ALREADY_DECLARED

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        turns.use_turn(play.scene, actor)
        actor.ground = Ground(actor.place, play.scene.round)
        play.tell(GroundDeclared(actor=actor.id))
        return {}


class GroundRolled(StealthRolled):
    number: Public[int]

    def wording(self) -> str:
        verb = "makes" if self.success else "fails"
        return f"{{actor}} {verb} roll {{number}} of 3 to go to ground" + self.how_it_went()


class GroundRoll(StealthRoll, Action):
    """One of three Stealth rolls, at -3, -4 and -5, on three turns running. Every enemy in the fight opposes it."""

    type: Literal["ground_roll"]

    title = "Ground roll"
    example: ClassVar[Json] = {"actor": "kira"}
    records = "ground_rolled"
    group = "Stealth"
    outside_fight = NOT_DECLARED

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if actor.ground is None or actor.ground.safe:
            yield NOT_DECLARED
        yield from turns.action_free(scene, actor, "ground_roll")
        yield from turns.no_flurry(scene, actor, flurry=False)

    def play(self, play: Play[Scene]) -> Concealment:
        scene, actor = play.scene, play.scene.characters[self.actor]
        assert actor.ground
        number = min(max(actor.ground.rolls_made, 0) + 1, len(PENALTIES))
        turns.use_action(scene, actor, "ground_roll")
        attempt = Attempt(actor, _hunters_of(scene, actor), [("Going to ground", PENALTIES[number - 1])])
        effect = partial(GroundRolled, number=number)
        outcome = roll_stealth(play, [attempt], "ground_roll", "found going to ground", effect)
        if not outcome["success"]:
            _end_attempt(play, actor)
            return outcome
        actor.ground = Ground(actor.place, scene.round, number, safe=number == len(PENALTIES))
        if actor.safe:
            turns.finish_turn(play, actor)
            leave_fight(play, actor, "went to ground")
            actor.seen_by = ()
            play.tell(WentToGround(actor=actor.id))
        return outcome


def _hunters_of(scene: Scene, actor: Character) -> list[Character]:
    in_sight = scene.observers_of(actor)
    enemies = [c for c in scene.characters.values() if c.side != actor.side and c.counts_for(actor)]
    return [enemy for enemy in enemies if scene.fighting(enemy) or enemy in in_sight]


def _end_attempt(play: Play[Scene], character: Character) -> None:
    character.ground = None
    play.tell(LeftGround(actor=character.id, how="attempt ended"))


def leave_hiding_places(play: Play[Scene]) -> None:
    """After any command: the fight may be over, or she may be somewhere else."""
    for character in play.scene.characters.values():
        if (ground := character.ground) is None:
            continue
        if ground.this_fight and play.scene.status != "combat":
            character.ground = replace(ground, this_fight=False) if ground.safe else None
        elif character.place != ground.place:
            (slip_away if ground.safe else _end_attempt)(play, character)


def end_those_found(play: Play[Scene]) -> None:
    scene = play.scene
    for character in scene.characters.values():
        if (ground := character.ground) is None:
            continue
        found = not character.hiding or sight.is_seen(scene, character)
        if not ground.safe and (found or not scene.fighting(character)):
            _end_attempt(play, character)
        elif found and ground.this_fight and not character.out_of_action:
            come_back(play, character)
        elif found:
            character.ground = None
