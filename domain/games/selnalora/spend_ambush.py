"""What an ambush's budget buys."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field
from typing_extensions import TypedDict

from domain import limits
from domain.games.selnalora import alertness, phases
from domain.games.selnalora.ambush import BONUS_KI_COST, PARTY_ONLY, REORDER_COST, lose_stealth
from domain.games.selnalora.state import Character, Element, Phase, Scene
from domain.rulebook.command import SceneCommand
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen, Someone
from domain.rulebook.moves.candidates import Fields, Option, Wording
from domain.rulebook.objection import DOWN, Objection, verbatim
from domain.rulebook.play import Play
from domain.values import Count, Json

NO_AMBUSH = Objection("no_ambush", "There is no ambush budget to spend.", liftable=False)


class BudgetSpent(Effect):
    stealth: Public[int]
    budget: Public[int]

    seen = Seen.TABLE
    says = "The party spends {stealth} of its {budget} Stealth."


class Purchased(Effect):
    what: Public[Literal["Bonus Ki", "Re-order"]]
    points: Public[int]
    actor: Public[CharacterId | None] = None
    element: Public[Element | None] = None

    seen = Seen.TABLE

    def wording(self) -> str:
        if self.element:
            return f"{{actor}} gains a Bonus Ki of {self.element.capitalize()}."
        return "The party seizes the initiative."

    def counts(self) -> Iterator[Tally]:
        yield Tally("purchase", self.actor, self.what, (1, self.points))


class Spent(TypedDict):
    cost: Public[int]
    stealth: Public[int]
    alertness: Public[int]
    lost: Public[int]
    phases: Public[list[Phase]]


class SpendAmbush(SceneCommand):
    """Buy Bonus Ki and a re-ordered first round with the budget, and start combat. Any player may."""

    type: Literal["spend_ambush"]
    actor: Public[Someone | None] = None
    bonus_ki: Public[Annotated[dict[Someone, Element], Field(max_length=limits.CHARACTERS)]] = Field(
        default_factory=dict, description="At most one for each ally, at 5 points."
    )
    reorder: Public[bool] = Field(default=False, description="15 points.")
    alertness: Public[Count] = Field(default=0, description="How many of the points are paid by raising Alertness.")

    title = "Spend the budget"
    example: ClassVar[Json] = {"bonus_ki": {"kira": "fire"}, "reorder": True, "alertness": 8}
    records = "ambush_spent"
    sender = "anyone"

    def actor_ids(self) -> Sequence[str]:
        return (self.actor,) if self.actor else ()

    def other_ids(self) -> Iterable[str]:
        return self.bonus_ki

    def choices(self, scene: Scene, actor: Character | None) -> Fields:
        """Where there is Alertness, it can pay for a Bonus Ki that the budget cannot."""
        payment = () if scene.alertness is None else (("alertness", BONUS_KI_COST),)
        elements = [Option(element, element.capitalize(), along_with=payment) for element in get_args(Element)]
        return {f"bonus_ki.{ally.id}": elements for ally in scene.party() if scene.fighting(ally)}

    def wording(self, scene: Scene, actor: Character | None) -> Wording:
        return {"prices": {"bonus_ki": BONUS_KI_COST, "reorder": REORDER_COST}}

    @property
    def _cost(self) -> int:
        return BONUS_KI_COST * len(self.bonus_ki) + REORDER_COST * self.reorder

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> Iterator[Objection]:
        if scene.budget is None:
            yield NO_AMBUSH
        if not actor.in_party:
            yield PARTY_ONLY
        if actor.down:
            yield DOWN

    def scene_objections(self, scene: Scene) -> Iterator[Objection]:
        if scene.budget is None or scene.combat_place is None:
            yield NO_AMBUSH
            return
        cost, budget = self._cost, scene.budget
        if self.alertness and scene.alertness is None:
            yield alertness.NO_ALERTNESS
        if self.alertness > cost:
            detail = f"These purchases cost {cost}, so pay at most {cost} in Alertness."
            yield Objection("overpaid", detail, liftable=False)
        if cost - self.alertness > budget:
            more = "" if scene.alertness is None else f", or pay {cost - budget} in `alertness`"
            detail = f"That is {cost - self.alertness} Stealth, and the budget is {budget}. Buy less{more}."
            yield Objection("over_budget", detail, liftable=False)
        for ally in (scene.characters[id] for id in self.bonus_ki):
            if not (ally.in_party and scene.fighting(ally)):
                detail = f"{verbatim(ally.name)} is not with the ambushers, so gets no Bonus Ki."
                yield Objection("not_there", detail, liftable=False)

    def play(self, play: Play[Scene]) -> Spent:
        scene, cost = play.scene, self._cost
        assert scene.budget is not None
        assert scene.combat_place is not None
        in_stealth, budget = cost - self.alertness, scene.budget
        play.tell(BudgetSpent(stealth=in_stealth, budget=budget))
        if self.alertness:
            alertness.shift(play, self.alertness, "ambush purchase")
        self._grant_bonus_ki(play)
        order = phases.STANDARD
        if self.reorder:
            order = phases.REORDERED if scene.alertness is None else phases.REORDERED_UNDER_ALERTNESS
            play.tell(Purchased(what="Re-order", points=REORDER_COST))
        play.attackers += [hero for hero in scene.party(scene.combat_place) if hero.hiding]
        lose_stealth(scene, scene.combat_place)
        phases.start_combat(play, scene.combat_place, order)
        lost = budget - in_stealth
        return {"cost": cost, "stealth": in_stealth, "alertness": self.alertness, "lost": lost, "phases": [*order]}

    def _grant_bonus_ki(self, play: Play[Scene]) -> None:
        for id, element in self.bonus_ki.items():
            play.scene.characters[id].bonus_ki += (element,)
            play.tell(Purchased(what="Bonus Ki", points=BONUS_KI_COST, actor=id, element=element))
