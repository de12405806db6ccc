"""Hold at Bay: an ambush held back, with each of its endings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal, NotRequired

from typing_extensions import TypedDict

from domain.dice.pools import Contest, Need
from domain.errors import Objection
from domain.games.exalted3 import ambush, sight, turns
from domain.games.exalted3.combat import TARGET_HIDDEN, join_battle_pool
from domain.games.exalted3.dice import Rolled
from domain.games.exalted3.initiative import set_initiative
from domain.games.exalted3.state import Character, Hold, Scene
from domain.rulebook.command import Action, Nothing, TargetedAction
from domain.rulebook.play import Play
from domain.values import Json, counted

CAPTOR_BONUS = 1
HOSTAGE_PENALTY = -2

TARGET_NOT_IN_COMBAT = Objection(
    "not_in_combat", "{target} is not in the fight. Use `join_battle` first.", liftable=False
)
MINDLESS = Objection("mindless", "{target} cannot feel fear, and so cannot be held at bay.")
HANDS_FULL = Objection("already_holding", "{actor} is already part of a hold.", liftable=False)
ALREADY_HELD = Objection("already_held", "{target} is already held at bay.", liftable=False)
NOT_HELD = Objection("no_hold", "{actor} is not held at bay.", liftable=False)
NOT_HOLDING = Objection("no_hold", "{actor} holds no one at bay.", liftable=False)
CAPTORS_MOVE = Objection("hold_waiting", "The next move is the captor's, not {actor}'s.", liftable=False)
ANSWERED = Objection("already_answered", "{actor} has answered this round, and can now only surrender.")
SHOWDOWN_DUE = Objection("showdown_due", "No rounds are left: {actor} surrenders, or it is a showdown.", liftable=False)
NO_SHOWDOWN = Objection("no_showdown", "A showdown comes only when {actor}'s hold has no rounds left.", liftable=False)
NO_CHOICE = Objection("no_choice", "{actor} can choose to keep holding only after winning a showdown.", liftable=False)


def social_modifier(scene: Scene, character: Character) -> int:
    """To Resolve and Guile, while a hostage counts as cooperating."""
    return sum(
        CAPTOR_BONUS * (hold.captor == character.id) + HOSTAGE_PENALTY * (hold.hostage == character.id)
        for hold in scene.holds
        if hold.stage != "strike"
    )


def end_hold(play: Play[Scene], hold: Hold, how: str) -> None:
    play.scene.holds = tuple(other for other in play.scene.holds if other != hold)
    captor = play.scene.characters.get(hold.captor) or next(c for c in play.subjects if c.id == hold.captor)
    play.beat("hold_ended", captor, how)


def _change(scene: Scene, hold: Hold, changed: Hold) -> None:
    scene.holds = tuple(changed if other == hold else other for other in scene.holds)


def settle(play: Play[Scene]) -> None:
    scene = play.scene
    for hold in scene.holds:
        captor, hostage = scene.characters.get(hold.captor), scene.characters.get(hold.hostage)
        if not (captor and hostage and _together(scene, captor, hostage)):
            end_hold(play, hold, "parted")
            if captor:
                play.say("{}'s hold is over.", captor)


def _together(scene: Scene, captor: Character, hostage: Character) -> bool:
    alike = captor.place == hostage.place and captor.secret == hostage.secret
    return alike and scene.fighting(captor) and scene.fighting(hostage)


class Holding(TypedDict):
    rounds_left: int


class HoldAtBay(TargetedAction):
    """Take a hostage instead of ambushing him, for as many rounds as your Initiatives differ."""

    type: Literal["hold_at_bay"]

    label = "Hold at bay"
    example: ClassVar[Json] = {"actor": "kira", "target": "steward"}
    records = "hold_started"
    outside_fight = turns.NOT_IN_COMBAT
    told = ("rounds_left",)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.action_free(scene, actor, "hold_at_bay")
        if scene.hold_by(actor) or scene.hold_on(actor):
            yield HANDS_FULL

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        if not scene.fighting(target):
            yield TARGET_NOT_IN_COMBAT
        if scene.hold_on(target):
            yield ALREADY_HELD
        if actor.id in target.hidden_from:
            yield TARGET_HIDDEN
        yield from ambush.unmet_conditions(scene, actor, target)
        if target.traits.mindless:
            yield MINDLESS

    def play(self, play: Play[Scene]) -> Holding:
        scene = play.scene
        captor, hostage = scene.characters[self.actor], scene.characters[self.target]
        rounds = max(1, (captor.initiative or 0) - (hostage.initiative or 0))
        play.say("{} holds {} at bay for {}.", captor, hostage, counted(rounds, "round"))
        if his_own := scene.hold_by(hostage):
            end_hold(play, his_own, "parted")
        scene.holds += (Hold(captor.id, hostage.id, rounds),)
        sight.spot(play, hostage, captor)
        if not hostage.secret:
            play.unveil(captor)
        if turns.use_turn(scene, captor):
            turns.finish_turn(play, captor)
        return {"rounds_left": rounds}


class Answered(Holding):
    response: Literal["cooperate", "surrender", "struggle"]
    captor: NotRequired[str]


class HoldRound(Action):
    """The hostage's answer, once a round."""

    type: Literal["hold_round"]
    response: Literal["cooperate", "surrender", "struggle"]

    label = "Answer the captor"
    example: ClassVar[Json] = {"actor": "steward", "response": "cooperate"}
    records = "hold_round_passed"
    outside_fight = NOT_HELD
    public = ("response",)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        hold = scene.hold_on(actor)
        if hold is None:
            yield NOT_HELD
        elif hold.stage != "holding":
            yield CAPTORS_MOVE
        # Asked without a response, as for `actions`, it is open for as long as he can surrender.
        elif getattr(self, "response", "surrender") != "surrender":
            if hold.rounds_left == 0:
                yield SHOWDOWN_DUE
            if hold.answered >= scene.round:
                yield ANSWERED

    def play(self, play: Play[Scene]) -> Answered:
        scene, hostage = play.scene, play.scene.characters[self.actor]
        hold = scene.hold_on(hostage)
        assert hold
        captor, left = scene.characters[hold.captor], hold.rounds_left
        if self.response == "cooperate":
            left -= 1
            _change(scene, hold, replace(hold, rounds_left=left, answered=scene.round))
            play.say("{} cooperates with {}: {} left.", hostage, captor, counted(left, "round"))
            turns.finish_turn(play, captor)
            turns.finish_turn(play, hostage)
        elif self.response == "struggle":
            _change(scene, hold, replace(hold, stage="strike", answered=scene.round))
            play.say("{} struggles, and {} may strike.", hostage, captor)
        else:
            hostage.surrendered = True
            end_hold(play, hold, "surrender")
            play.say("{} surrenders to {}.", hostage, captor)
        return {"response": self.response, "rounds_left": left, "captor": captor.id}

    def for_table(self, outcome: Answered, scene: Scene, known: object) -> Answered:
        shown: Answered = {"response": outcome["response"], "rounds_left": outcome["rounds_left"]}
        return {**shown, "captor": outcome["captor"]} if scene.characters[outcome["captor"]].known else shown


class _CaptorsAction(Action):
    outside_fight = NOT_HOLDING
    example: ClassVar[Json] = {"actor": "kira"}

    def hold(self, scene: Scene) -> tuple[Hold, Character, Character]:
        hold = scene.hold_by(scene.characters[self.actor])
        assert hold
        return hold, scene.characters[hold.captor], scene.characters[hold.hostage]


class Showdown(Holding):
    success: bool


class HoldShowdown(Rolled, _CaptorsAction):
    """With no rounds left, both roll Join Battle again, and the hostage loses 2 successes."""

    type: Literal["hold_showdown"]

    label = "Showdown"
    records = "showdown_rolled"
    own_rolls = enemy_rolls = ("join_battle",)
    told = ("success", "rounds_left")

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        hold = scene.hold_by(actor)
        if hold is None:
            yield NOT_HOLDING
        elif hold.stage != "holding" or hold.rounds_left:
            yield NO_SHOWDOWN

    def play(self, play: Play[Scene]) -> Showdown:
        hold, captor, hostage = self.hold(play.scene)
        hers = join_battle_pool(play, captor)
        his = join_battle_pool(play, hostage, captor, [("Held at bay", HOSTAGE_PENALTY)])
        rolls = play.roll(hers, his, contest=Contest({captor.id: [Need(hers.key, his.key, 1)]}))
        her_total, his_total = rolls[hers.key]["total"], rolls[his.key]["total"]
        play.say("Showdown: {} has Initiative {}, and {} has {}.", captor, her_total, hostage, his_total)
        set_initiative(play, captor, her_total)
        set_initiative(play, hostage, his_total)
        lead = max(0, her_total - his_total)
        if lead:
            _change(play.scene, hold, replace(hold, rounds_left=lead, stage="choice"))
            play.say("{} may attack, release, or hold for {} more.", captor, counted(lead, "round"))
        else:
            end_hold(play, hold, "lost the showdown")
            play.say("{} breaks free.", hostage)
        return {"success": lead > 0, "rounds_left": lead}


class KeepHolding(_CaptorsAction):
    """After winning the showdown, go on holding for the new difference in Initiative."""

    type: Literal["keep_holding"]

    label = "Keep holding"
    records = "hold_kept"
    told = ("rounds_left",)

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        hold = scene.hold_by(actor)
        if hold is None:
            yield NOT_HOLDING
        elif hold.stage != "choice":
            yield NO_CHOICE

    def play(self, play: Play[Scene]) -> Holding:
        hold, captor, hostage = self.hold(play.scene)
        _change(play.scene, hold, replace(hold, stage="holding"))
        play.say("{} keeps {} at bay for {}.", captor, hostage, counted(hold.rounds_left, "round"))
        return {"rounds_left": hold.rounds_left}


class Release(_CaptorsAction):
    """Let the hostage go."""

    type: Literal["release"]

    label = "Release"
    records = "hostage_released"

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if scene.hold_by(actor) is None:
            yield NOT_HOLDING

    def play(self, play: Play[Scene]) -> Nothing:
        hold, captor, hostage = self.hold(play.scene)
        end_hold(play, hold, "released")
        play.say("{} lets {} go.", captor, hostage)
        return {}
