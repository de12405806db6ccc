"""One character's blow at another: what an attack, a clash and a gambit have in common."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field

from domain.dice.pools import Adjustments, Pool
from domain.games.common.building.sounds import blows_are_struck
from domain.games.exalted3.dice import pool
from domain.games.exalted3.fight import damage, order, ranges, turns
from domain.games.exalted3.fight.battle_groups import strength_of
from domain.games.exalted3.fight.combat import TARGET_HIDDEN, TARGET_NOT_IN_COMBAT, Flurried
from domain.games.exalted3.inputs import Rolled
from domain.games.exalted3.state import Character, Hold, Scene
from domain.games.exalted3.statics import Static, defend_with
from domain.games.exalted3.stealth import ambush, sight
from domain.games.exalted3.stealth.holds import end_hold
from domain.games.exalted3.traits import Band, Weapon
from domain.rulebook.command import TargetedAction
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.moves.candidates import DOES_NOT_APPLY, Candidate, Fields
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.values import Amount, Name

Kind = Literal["withering", "decisive"]

CRASHED = Objection("crashed", "{actor} is in Initiative Crash, and can make no decisive attack.")
ONLY_WITHERS = Objection("battle_group", "{actor} is a battle group, and attacks only to wither.", liftable=False)
SHIFTED = Objection("initiative_shift", "In this fresh turn {actor} can attack only the foe whom she crashed.")


class Attacked(Effect):
    """`hit` is null in a preview, and `defense` in a clash."""

    actor: Public[CharacterId]
    target: Public[CharacterId]
    kind: Public[Kind]
    range: Public[Band] = "close"
    unexpected: Public[ambush.Unexpected]
    defense: Annotated[int | None, Seen.PARTY_TARGET]
    defense_from: Annotated[str | None, Seen.PARTY_TARGET]
    hit: Public[bool | None] = None

    seen = Seen.TABLE

    def wording(self) -> str:
        reasons = " ({defense_from})" if self.defense_from else ""
        far = " at {range} range" * (self.range != "close")
        if self.hit is None:
            what = {"ambush": "An ambush", "surprise": "A surprise attack", None: "An attack in plain view"}
            return f"{what[self.unexpected]} on {{target}}{far}[, against Defense {{defense}}{reasons}]."
        verb = {"ambush": "ambushes", "surprise": "surprises", None: "attacks"}[self.unexpected]
        told = f"{{actor}} {verb} {{target}} with a {{kind}} attack{far}, and {'hits' if self.hit else 'misses'}."
        return f"{told}[ Defense was {{defense}}{reasons}.]"


@dataclass
class Strike:
    attacker: Character
    target: Character
    kind: Kind
    weapon: Weapon
    band: Band
    unexpected: ambush.Unexpected
    struggled: bool  # It answers a hostage's struggle.
    early: bool  # It comes before a turn of his that seems to have begun.
    defense: Static | None = None

    @classmethod
    def of(
        cls, scene: Scene, attacker: Character, target: Character, kind: Kind, weapon: str | None, band: Band | None
    ) -> Self:
        wielded = ranges.weapon_of(scene, attacker, target, weapon, band)
        return cls(
            attacker,
            target,
            kind,
            wielded,
            band or ranges.band_between(scene, attacker, target, wielded),
            ambush.unexpected(scene, attacker, target),
            struggled=hostage_struggled(scene, attacker),
            early=order.strikes_before_his_turn(scene, attacker, target),
        )

    def swing(self, play: Play[Scene], flurry: Adjustments, actor: Character | None = None) -> Pool:
        """Its magic is capped by the decisive pool, whichever kind it is."""
        attacker, weapon, withering = self.attacker, self.weapon, self.kind == "withering"
        dice = [
            *flurry,
            *ranges.attack_dice(attacker, self.target, weapon, self.band, withering=withering),
            *strength_of(attacker),
        ]
        return pool(
            play,
            attacker,
            "attack",
            getattr(weapon, self.kind),
            actor=actor,
            against=self.target,
            trait=f"attacks.{self.kind}",
            penalties=dice,
            cap=weapon.decisive,
        )

    def check_damage(self, play: Play[Scene]) -> None:
        damage.check_damage(play, self.attacker, self.target, self.weapon, withering=self.kind == "withering")

    def meet_defense(self, play: Play[Scene], bonus: int) -> int:
        """The successes that it needs. Against an ambush he spends nothing."""
        if self.unexpected == "ambush":
            self.defense = Static(0, "ambushed")
        else:
            situation = [("surprise", -ambush.SURPRISE_PENALTY if self.unexpected else 0), ("bonus", bonus)]
            behind = "soak" if self.kind == "withering" else "hardness"
            self.defense = defend_with(play, self.target, "defense", self.attacker, situation, behind)
        play.foretell(self.effect(hit=None))
        return max(1, self.defense.value)

    def effect(self, *, hit: bool | None) -> Attacked:
        return Attacked(
            actor=self.attacker.id,
            target=self.target.id,
            kind=self.kind,
            range=self.band,
            unexpected=self.unexpected,
            defense=self.defense.value if self.defense else None,
            defense_from=self.defense.why if self.defense else None,
            hit=hit,
        )

    def land(self, play: Play[Scene], extra: int, *, clash: bool = False) -> int:
        """The damage that it does."""
        toughness = self.defense.toughness if self.defense else ()
        if self.kind == "withering":
            return damage.wither(play, self.attacker, self.target, self.weapon, extra, toughness, clash=clash)
        return damage.wound(play, self.attacker, self.target, toughness, struggled=self.struggled, clash=clash)

    def miss(self, play: Play[Scene]) -> None:
        if self.kind == "decisive":
            damage.pay_for_decisive_miss(play, self.attacker, self.target)

    def follow_through(self, play: Play[Scene]) -> None:
        """Hit or miss, it wears him down, and ends her aim, her hiding and her hold."""
        attacker = self.attacker
        turns.add_onslaught(self.target, before_his_turn=self.early)
        attacker.aim = None
        play.unveil(attacker, to=self.target)
        sight.step_into_view(play, attacker)
        blows_are_struck(play, attacker, self.target)
        if hold := play.scene.hold_by(attacker):
            how = {"holding": "captor attacked", "strike": "struck down a struggle", "choice": "won the showdown"}
            end_hold(play, hold, how[hold.stage])


def hostage_struggled(scene: Scene, attacker: Character) -> bool:
    hold = scene.hold_by(attacker)
    return hold is not None and hold.stage == "strike"


def free_blow(scene: Scene, actor: Character) -> Hold | None:
    """The hold, if it gives her a blow that needs no turn and takes no action."""
    hold = scene.hold_by(actor)
    return hold if hold and hold.stage != "holding" else None


def cannot_be_decisive(attacker: Character) -> Iterator[Objection]:
    if attacker.is_group:
        yield ONLY_WITHERS
    if attacker.crashed:
        yield CRASHED


class StrikingAction(Rolled, Flurried, TargetedAction):
    weapon: PartyOnly[Name | None] = Field(
        default=None, description="The name of one of the actor's attacks. If left out, the first that reaches."
    )
    range: Public[Band | None] = Field(default=None, description="The storyteller's, if it is not the map's.")
    defense_bonus: Amount = Field(default=0, description="The target's cover, stunt or Charm.")

    outside_fight = turns.NOT_IN_COMBAT

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        """If any of her weapons has range, the choice is left to the rule, which takes the first that reaches."""
        weapons = actor.traits.attacks or ()
        return [{"weapon": weapons[0].name} if len(weapons) > 1 and not actor.traits.shoots else {}]

    def choices(self, scene: Scene, actor: Character) -> Fields:
        weapons = [weapon.name for weapon in actor.traits.attacks or ()]
        return {
            **super().choices(scene, actor),
            **({"flurry": DOES_NOT_APPLY} if free_blow(scene, actor) else {}),
            "weapon": weapons if len(weapons) > 1 else DOES_NOT_APPLY,
        }

    @classmethod
    def actor_objections(cls, scene: Scene, actor: Character) -> list[Objection]:
        return [] if free_blow(scene, actor) else turns.action_free(scene, actor, "attack")

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        if not scene.fighting(target):
            yield TARGET_NOT_IN_COMBAT
        if hold := free_blow(scene, actor):
            if hold.hostage != target.id:
                yield turns.MUST_CHOOSE._replace(liftable=False)
        elif actor.id in target.hidden_from:
            yield TARGET_HIDDEN
        elif actor.shifted_on not in (None, target.id):
            yield SHIFTED
        if target.place != actor.place or self.range:
            weapon = ranges.weapon_of(scene, actor, target, self.weapon, self.range)
            band = self.range or ranges.band_between(scene, actor, target, weapon)
            yield from ranges.too_far(scene, actor, target, weapon, band)

    def spend_action(self, scene: Scene, attacker: Character) -> Adjustments:
        return [] if free_blow(scene, attacker) else turns.use_action(scene, attacker, "attack", flurry=self.flurry)
