"""Ambush: from Stealth into combat, with whatever Stealth is left as a budget."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain import limits
from domain.dice.pools import Contest, Need
from domain.errors import Objection, Refusal
from domain.games.selnalora import alertness, phases
from domain.games.selnalora.challenges import Rolled, challenge
from domain.games.selnalora.hide import NOT_HIDDEN
from domain.games.selnalora.state import Character, Element, Phase, Scene
from domain.rulebook.command import Action, Command
from domain.rulebook.play import Play
from domain.values import Count, Id, Json

BONUS_KI_COST = 5
REORDER_COST = 15

PARTY_ONLY = Objection("party_only", "Only the party ambushes, and {actor} is not in it.", liftable=False)
IN_COMBAT = Objection("already_in_combat", "An ambush starts a fight, and one has already begun.", liftable=False)
NO_FOE = Objection("no_foe", "There is no foe here for {actor} to ambush.", liftable=False)
NO_AMBUSH = Objection("no_ambush", "There is no ambush budget to spend.", liftable=False)


def _lose_stealth(scene: Scene, place: str) -> None:
    for ally in scene.party(place):
        ally.set_stealth(0)


def _air(foe: Character) -> tuple[int, int]:
    """Twice the dice's average, then the Attribute. A foe with no Air written down comes last."""
    ki = foe.traits.ki("air")
    return (ki.dice * (ki.sides + 1), ki.attribute) if ki else (-1, 0)


class Ambushed(TypedDict):
    success: bool
    stealth: int
    budget: int
    challenger: NotRequired[str]


class Ambush(Rolled, Action):
    """The foe with the highest Air degrades the party's lowest Stealth. What is left is the budget."""

    type: Literal["ambush"]
    covered: Annotated[dict[Id, Id], Field(max_length=limits.CHARACTERS)] = Field(
        default_factory=dict, description="An Art: each key counts the Stealth of the ally that it names."
    )

    label = "Ambush"
    example: ClassVar[Json] = {"actor": "kira", "covered": {"bram": "kira"}}
    records = "ambush_sprung"
    enemy_rolls = ("air",)
    public = ("covered",)
    told = ("success", "stealth", "budget")

    def other_ids(self) -> Iterable[str]:
        return [*self.covered, *self.covered.values()]

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.in_party:
            yield PARTY_ONLY
        if scene.status != "exploring":
            yield IN_COMBAT
        if not actor.hiding:
            yield NOT_HIDDEN
        for ally in scene.party(actor.place):
            if not self._stealth_of(scene, ally):
                name = ally.name.replace("{", "{{").replace("}", "}}")
                yield Objection("ally_exposed", f"{name} is not under Stealth. Hide first, or be `covered` by an Art.")
        if not scene.enemies_of(actor):
            yield NO_FOE

    def play(self, play: Play[Scene]) -> Ambushed:
        scene, actor = play.scene, play.scene.characters[self.actor]
        allies = scene.party(actor.place)
        for character in (scene.characters[id] for id in self.other_ids()):
            if character not in allies:
                detail = f"{character.name} is not with the ambushers, so cannot cover or be covered."
                raise Refusal("not_there", detail, private=not character.known)
        # Only the storyteller's override leaves anyone here exposed, and then that ally does not count.
        weakest = min((a for a in allies if self._stealth_of(scene, a)), key=lambda a: self._stealth_of(scene, a))
        stealth, foe = self._stealth_of(scene, weakest), max(scene.enemies_of(actor), key=_air)
        air = challenge(play, foe, "air", actor=actor)
        air.floored = True
        reaches = {str(cost): Need(stealth, air.key, cost) for cost in (BONUS_KI_COST, REORDER_COST)}
        rolls = play.roll(air, contest=Contest({actor.id: [Need(stealth, air.key, 1)]}, milestones=reaches))

        budget = max(0, stealth - rolls[air.key]["total"])
        if budget:
            play.say("{} springs an ambush: Stealth {} leaves a budget of {}.", actor, stealth, budget)
            scene.status, scene.combat_place, scene.budget = "ambush", actor.place, budget
        else:
            play.say("{}'s ambush fails.", actor)
            play.cover_blown(weakest, "lowest Stealth in a failed ambush")
            _lose_stealth(scene, actor.place)
            phases.start_combat(play, actor.place)
        return {"success": budget > 0, "stealth": stealth, "budget": budget, "challenger": foe.id}

    def _stealth_of(self, scene: Scene, ally: Character) -> int:
        cover = self.covered.get(ally.id)
        return max(ally.stealth, scene.characters[cover].stealth if cover else 0)


class Spent(TypedDict):
    cost: int
    stealth: int
    alertness: int
    lost: int
    phases: list[Phase]


class SpendAmbush(Command):
    """Buy Bonus Ki and a re-ordered first round with the budget, and start combat. Any player may."""

    type: Literal["spend_ambush"]
    actor: Id | None = None
    bonus_ki: Annotated[dict[Id, Element], Field(max_length=limits.CHARACTERS)] = Field(
        default_factory=dict, description="At most one for each ally, at 5 points."
    )
    reorder: bool = Field(default=False, description="15 points.")
    alertness: Count = Field(default=0, description="How many of the points are paid by raising Alertness.")

    label = "Spend the budget"
    example: ClassVar[Json] = {"bonus_ki": {"kira": "fire"}, "reorder": True, "alertness": 8}
    records = "ambush_spent"
    sender = "anyone"
    public = ("bonus_ki", "reorder", "alertness")
    told = ("cost", "stealth", "alertness", "lost", "phases")

    def actor_ids(self) -> Sequence[str]:
        return (self.actor,) if self.actor else ()

    def other_ids(self) -> Iterable[str]:
        return self.bonus_ki

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if scene.budget is None:
            yield NO_AMBUSH
        if not actor.in_party:
            yield PARTY_ONLY

    def play(self, play: Play[Scene]) -> Spent:
        scene = play.scene
        if scene.budget is None or scene.combat_place is None:
            raise Refusal(NO_AMBUSH.code, NO_AMBUSH.text)
        cost = BONUS_KI_COST * len(self.bonus_ki) + REORDER_COST * self.reorder
        in_stealth, budget = cost - self.alertness, scene.budget
        play.say("The party spends {} of its {} Stealth.", in_stealth, budget)
        if self.alertness:
            alertness.shift(play, self.alertness, "ambush purchase")
        if in_stealth < 0:
            raise Refusal("overpaid", f"These purchases cost {cost}, so pay at most {cost} in Alertness.")
        if in_stealth > budget:
            more = "" if scene.alertness is None else f", or pay {cost - budget} in `alertness`"
            raise Refusal("over_budget", f"That is {in_stealth} Stealth, and the budget is {budget}. Buy less{more}.")
        self._grant_bonus_ki(play)
        order = phases.STANDARD
        if self.reorder:
            order = phases.REORDERED if scene.alertness is None else phases.REORDERED_UNDER_ALERTNESS
            play.say("The party seizes the initiative.")
            play.beat("purchase", None, "Re-order", REORDER_COST)
        _lose_stealth(scene, scene.combat_place)
        phases.start_combat(play, scene.combat_place, order)
        lost = budget - in_stealth
        return {"cost": cost, "stealth": in_stealth, "alertness": self.alertness, "lost": lost, "phases": [*order]}

    def _grant_bonus_ki(self, play: Play[Scene]) -> None:
        for id, element in self.bonus_ki.items():
            ally = play.scene.characters[id]
            if not (ally.in_party and play.scene.fighting(ally)):
                detail = f"{ally.name} is not with the ambushers, so gets no Bonus Ki."
                raise Refusal("not_there", detail, private=not ally.known)
            ally.bonus_ki += (element,)
            play.say("{} gains a Bonus Ki of {}.", ally, element.capitalize())
            play.beat("purchase", ally, "Bonus Ki", BONUS_KI_COST)
