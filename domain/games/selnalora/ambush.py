"""Ambush: from Stealth into combat, with whatever Stealth is left as a budget."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain import limits
from domain.dice.contest import Contest, Need
from domain.games.selnalora import phases
from domain.games.selnalora.challenges import Rolled, challenge
from domain.games.selnalora.hide import NOT_HIDDEN
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.command import Action
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen, Someone
from domain.rulebook.moves.candidates import Candidate, Choice, Fields, Harmless, Wording
from domain.rulebook.objection import DOWN, Objection, verbatim
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Attempted
from domain.values import Json, possessive

BONUS_KI_COST = 5
REORDER_COST = 15

PARTY_ONLY = Objection("party_only", "Only the party ambushes, and {actor} is not in it.", liftable=False)
IN_COMBAT = Objection("already_in_combat", "An ambush starts a fight, and one has already begun.", liftable=False)
NO_ART = Objection("no_art", "It takes an Art to cover an ally, unless the storyteller plays the ambush.")
NO_FOE = Objection("no_foe", "There is no foe here for {actor} to ambush.", liftable=False)


def lose_stealth(scene: Scene, place: str) -> None:
    for ally in scene.party(place):
        ally.set_stealth(0)


def _ambushers(scene: Scene, actor: Character) -> list[Character]:
    return [ally for ally in scene.party(actor.place) if not ally.down or ally is actor]


def _opposing(scene: Scene, actor: Character) -> list[Character]:
    return [enemy for enemy in scene.enemies_of(actor) if not enemy.down]


def _air(foe: Character) -> tuple[int, int]:
    """Twice the dice's average, then the Attribute. A foe with no Air written down comes last."""
    ki = foe.traits.ki("air")
    return (ki.dice * (ki.sides + 1), ki.attribute) if ki else (-1, 0)


def _covers(ally: Character) -> bool:
    return any(art.covers for art in ally.traits.arts or ())


def _cover_by(ally: Character) -> Choice:
    right = "an Art" if _covers(ally) else "your say"
    return {"value": ally.id, "label": f"{possessive(ally.name)} ({ally.stealth}), by {right}"}


class Covered(Effect):
    actor: Public[CharacterId]
    ally: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} covers {ally}."


class AmbushSprung(Effect):
    """With no budget, it failed."""

    actor: Public[CharacterId]
    stealth: Public[int]
    budget: Public[int]

    seen = Seen.TABLE

    def wording(self) -> str:
        if self.budget:
            return "{actor} springs an ambush: Stealth {stealth} leaves a budget of {budget}."
        return "{actor}'s ambush fails."


class Ambushed(TypedDict):
    success: Public[bool]
    stealth: Public[int]
    budget: Public[int]
    challenger: NotRequired[str]


class Ambush(Rolled, Action):
    """The foe with the highest Air degrades the party's lowest Stealth. What is left is the budget."""

    type: Literal["ambush"]
    covered: Public[Annotated[dict[Someone, Someone], Field(max_length=limits.CHARACTERS)]] = Field(
        default_factory=dict, description="An Art: each key counts the Stealth of the ally that it names."
    )

    title = "Ambush"
    example: ClassVar[Json] = {"actor": "kira", "covered": {"bram": "kira"}}
    gives_no_warning = True
    records = "ambush_sprung"
    enemy_rolls = ("air",)
    chance_of = "to have a budget"

    def other_ids(self) -> Iterable[str]:
        return [*self.covered, *self.covered.values()]

    @classmethod
    def fallbacks(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        """An ally in plain view bars a plain ambush, but not one in which she covers him."""
        if actor.hiding and (exposed := [ally for ally in _ambushers(scene, actor) if not ally.hiding]):
            return [{f"covered.{ally.id}": actor.id for ally in exposed}]
        return ()

    def choices(self, scene: Scene, actor: Character) -> Fields:
        """An ally can be covered by anyone with more Stealth."""
        allies = _ambushers(scene, actor)
        covers = [(ally.stealth, _cover_by(ally), _covers(ally)) for ally in allies]
        return {
            f"covered.{ally.id}": Harmless(
                [choice for stealth, choice, _ in covers if stealth > ally.stealth],
                [choice for stealth, choice, by_art in covers if by_art and stealth > ally.stealth],
            )
            for ally in allies
        }

    def wording(self, scene: Scene, actor: Character) -> Wording:
        return {"label": "Ambush, covering allies"} if self.covered else {}

    def player_objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not all(_covers(scene.characters[id]) for id in self.covered.values()):
            yield NO_ART

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.in_party:
            yield PARTY_ONLY
        if actor.down:
            yield DOWN._replace(liftable=False)
        if scene.status != "exploring":
            yield IN_COMBAT
        if not self._stealth_of(scene, actor):
            yield NOT_HIDDEN
        allies = _ambushers(scene, actor)
        for ally in allies:
            if not self._stealth_of(scene, ally):
                name = verbatim(ally.name)
                yield Objection("ally_exposed", f"{name} is not under Stealth. Hide first, or be `covered` by an Art.")
        if not _opposing(scene, actor):
            yield NO_FOE
        for character in (scene.characters[id] for id in self.other_ids()):
            if character not in allies:
                detail = f"{verbatim(character.name)} is not with the ambushers, so cannot cover or be covered."
                yield Objection("not_there", detail, liftable=False)

    def play(self, play: Play[Scene]) -> Ambushed:
        scene, actor = play.scene, play.scene.characters[self.actor]
        allies = _ambushers(scene, actor)
        play.attackers += allies
        # Only the storyteller's override leaves anyone here exposed, and then that ally does not count.
        weakest = min((a for a in allies if self._stealth_of(scene, a)), key=lambda a: self._stealth_of(scene, a))
        stealth, foe = self._stealth_of(scene, weakest), max(_opposing(scene, actor), key=_air)
        air = challenge(play, foe, "air", actor=actor)
        air.floored = True
        reaches = {str(cost): Need(stealth, air.key, cost) for cost in (BONUS_KI_COST, REORDER_COST)}
        result = play.roll(air, Contest({actor.id: [Need(stealth, air.key, 1)]}, milestones=reaches))["total"]

        budget = max(0, stealth - result)
        play.tell(
            *(Covered(actor=cover, ally=ally) for ally, cover in self.covered.items()),
            AmbushSprung(actor=actor.id, stealth=stealth, budget=budget),
            Attempted(actor=actor.id, action="ambush", success=budget > 0),
        )
        if budget:
            scene.status, scene.combat_place, scene.budget = "ambush", actor.place, budget
        else:
            play.cover_blown(weakest, "lowest Stealth in a failed ambush")
            lose_stealth(scene, actor.place)
            phases.start_combat(play, actor.place)
        return {"success": budget > 0, "stealth": stealth, "budget": budget, "challenger": foe.id}

    def _stealth_of(self, scene: Scene, ally: Character) -> int:
        cover = self.covered.get(ally.id)
        return max(ally.stealth, scene.characters[cover].stealth if cover else 0)
