"""Hold at Bay: an ambush held back, with each of its endings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar, Literal, NotRequired

from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.games.exalted3.fight import ranges, turns
from domain.games.exalted3.fight.combat import TARGET_NOT_IN_COMBAT, cannot_see
from domain.games.exalted3.fight.initiative import set_initiative
from domain.games.exalted3.fight.join_battle import join_battle_pool
from domain.games.exalted3.inputs import Rolled
from domain.games.exalted3.state import Character, Hold, Scene
from domain.games.exalted3.stealth import ambush, sight
from domain.games.exalted3.stealth.holds import HOSTAGE_PENALTY, change_hold, end_hold
from domain.rulebook.command import Action, Nothing, TargetedAction
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.moves.candidates import DOES_NOT_APPLY, Candidate, Fields, Wording
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Json

Response = Literal["cooperate", "surrender", "struggle"]

MINDLESS = Objection("mindless", "{target} cannot feel fear, and so cannot be held at bay.", found_by_trying=True)
TOO_MANY = Objection("battle_group", "{target} is a battle group, and cannot be held at bay.")
HANDS_FULL = Objection("already_holding", "{actor} is already part of a hold.", liftable=False)
ALREADY_HELD = Objection("already_held", "{target} is already held at bay.", liftable=False)
NOT_HELD = Objection("no_hold", "{actor} is not held at bay.", liftable=False)
NOT_HOLDING = Objection("no_hold", "{actor} holds no one at bay.", liftable=False)
CAPTORS_MOVE = Objection("hold_waiting", "The next move is the captor's, not {actor}'s.", liftable=False)
ANSWERED = Objection("already_answered", "{actor} has answered this round, and can now only surrender.")
SHOWDOWN_DUE = Objection("showdown_due", "No rounds are left: {actor} surrenders, or it is a showdown.", liftable=False)
NO_SHOWDOWN = Objection("no_showdown", "A showdown comes only when {actor}'s hold has no rounds left.", liftable=False)
NO_CHOICE = Objection("no_choice", "{actor} can choose to keep holding only after winning a showdown.", liftable=False)


class OfAHold(Effect, base=True):
    actor: Public[CharacterId]
    hostage: Public[CharacterId]
    rounds_left: Public[int]

    seen = Seen.TABLE


class HoldTried(OfAHold):
    """With no rounds, it failed."""

    def wording(self) -> str:
        if self.rounds_left:
            return "{actor} holds {hostage} at bay for {rounds_left:round|rounds}."
        return "{actor} tries to hold {hostage} at bay, and fails."

    def counts(self) -> Iterator[Tally]:
        yield Tally("action", None, "hold_at_bay", (1, 0))


class Holding(TypedDict):
    rounds_left: Public[int]


class HoldAtBay(TargetedAction):
    """Take a hostage instead of ambushing him, for as many rounds as your Initiatives differ."""

    type: Literal["hold_at_bay"]

    title = "Hold at bay"
    example: ClassVar[Json] = {"actor": "kira", "target": "steward"}
    records = "hold_started"
    group = "Stealth"
    also_records = ("hold_failed",)
    outside_fight = turns.NOT_IN_COMBAT

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.action_free(scene, actor, "hold_at_bay")
        if scene.hold_by(actor) or scene.hold_on(actor):
            yield HANDS_FULL

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        if not scene.fighting(target):
            yield TARGET_NOT_IN_COMBAT
        if scene.hold_on(target):
            yield ALREADY_HELD
        yield from cannot_see(actor, target)
        yield from ambush.unmet_conditions(scene, actor, target)
        if target.traits.mindless:
            yield MINDLESS
        if target.is_group:
            yield TOO_MANY
        weapon = ranges.weapon_of(scene, actor, target, None)
        if not ranges.reaches(weapon, ranges.band_between(scene, actor, target, weapon)):
            yield ranges.OUT_OF_RANGE

    def play(self, play: Play[Scene]) -> Holding:
        scene = play.scene
        captor, hostage = scene.characters[self.actor], scene.characters[self.target]
        fails = not self.override and any(self.target_objections(scene, captor, hostage))
        rounds = 0 if fails else max(1, (captor.initiative or 0) - (hostage.initiative or 0))
        play.tell(HoldTried(actor=captor.id, hostage=hostage.id, rounds_left=rounds))
        if fails:
            play.event_type = "hold_failed"
        else:
            if his_own := scene.hold_by(hostage):
                end_hold(play, his_own, "parted")
            scene.holds += (Hold(captor.id, hostage.id, rounds),)
        if turns.use_turn(scene, captor):
            turns.finish_turn(play, captor)
        sight.show_to(play, hostage, captor)
        play.attackers.append(captor)
        if not hostage.secret:
            play.unveil(captor)
        return {"rounds_left": rounds}


class HostageCooperated(OfAHold):
    says = "{hostage} cooperates with {actor}: {rounds_left:round|rounds} left."


class HostageStruggled(OfAHold):
    says = "{hostage} struggles, and {actor} may strike."


class Answered(Holding):
    response: Public[Response]
    captor: NotRequired[Public[CharacterId]]


class HoldRound(Action):
    """The hostage's answer, once a round."""

    type: Literal["hold_round"]
    response: Public[Response]

    title = "Answer the captor"
    example: ClassVar[Json] = {"actor": "steward", "response": "cooperate"}
    records = "hold_round_passed"
    outside_fight = NOT_HELD
    offers_each = True

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        return [{"response": response} for response in ("cooperate", "struggle", "surrender")]

    def choices(self, scene: Scene, actor: Character) -> Fields:
        return {"response": DOES_NOT_APPLY} if self.response == "surrender" else {}

    def wording(self, scene: Scene, actor: Character) -> Wording:
        if self.response == "surrender":
            return {"label": "Surrender", "note": f"{actor.name} will be out of the fight for good."}
        return {"label": self.response.capitalize(), "instant": True}

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> Iterator[Objection]:
        hold = scene.hold_on(actor)
        if hold is None:
            yield NOT_HELD
        elif hold.stage != "holding":
            yield CAPTORS_MOVE

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if self.response != "surrender" and (hold := scene.hold_on(actor)):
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
            change_hold(scene, hold, replace(hold, rounds_left=left, answered=scene.round))
            play.tell(HostageCooperated(actor=captor.id, hostage=hostage.id, rounds_left=left))
            turns.give_up_turn(play, captor)
            turns.give_up_turn(play, hostage)
        elif self.response == "struggle":
            change_hold(scene, hold, replace(hold, stage="strike", answered=scene.round))
            play.tell(HostageStruggled(actor=captor.id, hostage=hostage.id, rounds_left=left))
        else:
            hostage.surrendered = True
            end_hold(play, hold, "surrender")
        return {"response": self.response, "rounds_left": left, "captor": captor.id}


class _CaptorsAction(Action):
    outside_fight = NOT_HOLDING
    example: ClassVar[Json] = {"actor": "kira"}

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> list[Objection]:
        return [] if scene.hold_by(actor) else [NOT_HOLDING]

    def hold(self, scene: Scene) -> tuple[Hold, Character, Character]:
        hold = scene.hold_by(scene.characters[self.actor])
        assert hold
        return hold, scene.characters[hold.captor], scene.characters[hold.hostage]


class ShowdownRolled(OfAHold):
    captors_initiative: Public[int]
    hostages_initiative: Public[int]

    def wording(self) -> str:
        rolled = "Showdown: {actor} has Initiative {captors_initiative}, and {hostage} has {hostages_initiative}."
        choice = "{actor} may attack, release, or hold for {rounds_left:round|rounds} more."
        return f"{rolled} {choice}" if self.rounds_left else rolled


class Showdown(Holding):
    success: Public[bool]


class HoldShowdown(Rolled, _CaptorsAction):
    """With no rounds left, both roll Join Battle again, and the hostage loses 2 successes."""

    type: Literal["hold_showdown"]

    title = "Showdown"
    records = "showdown_rolled"
    own_rolls = enemy_rolls = ("join_battle",)
    chance_of = "to win the showdown"

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if (hold := scene.hold_by(actor)) and (hold.stage != "holding" or hold.rounds_left):
            yield NO_SHOWDOWN

    def play(self, play: Play[Scene]) -> Showdown:
        hold, captor, hostage = self.hold(play.scene)
        hers = join_battle_pool(play, captor)
        his = join_battle_pool(play, hostage, captor, [("Held at bay", HOSTAGE_PENALTY)])
        rolls = play.roll_together([hers, his], Contest({captor.id: [Need(hers.key, his.key, 1)]}))
        her_total, his_total = rolls[hers.key]["total"], rolls[his.key]["total"]
        lead = max(0, her_total - his_total)
        play.tell(
            ShowdownRolled(
                actor=captor.id,
                hostage=hostage.id,
                rounds_left=lead,
                captors_initiative=her_total,
                hostages_initiative=his_total,
            )
        )
        set_initiative(play, captor, her_total, "showdown")
        set_initiative(play, hostage, his_total, "showdown")
        if lead:
            change_hold(play.scene, hold, replace(hold, rounds_left=lead, stage="choice"))
        else:
            end_hold(play, hold, "lost the showdown")
        return {"success": lead > 0, "rounds_left": lead}


class HoldKept(OfAHold):
    says = "{actor} keeps {hostage} at bay for {rounds_left:round|rounds}."


class KeepHolding(_CaptorsAction):
    """After winning the showdown, go on holding for the new difference in Initiative."""

    type: Literal["keep_holding"]

    title = "Keep holding"
    records = "hold_kept"
    instant = True

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if (hold := scene.hold_by(actor)) and hold.stage != "choice":
            yield NO_CHOICE

    def play(self, play: Play[Scene]) -> Holding:
        hold, captor, hostage = self.hold(play.scene)
        change_hold(play.scene, hold, replace(hold, stage="holding"))
        play.tell(HoldKept(actor=captor.id, hostage=hostage.id, rounds_left=hold.rounds_left))
        return {"rounds_left": hold.rounds_left}


class Release(_CaptorsAction):
    """Let the hostage go."""

    type: Literal["release"]

    title = "Release"
    records = "hostage_released"
    instant = True

    def play(self, play: Play[Scene]) -> Nothing:
        end_hold(play, self.hold(play.scene)[0], "released")
        return {}
