"""Attack, and `ambush`, which is an attack that insists on being one."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.errors import Malformed
from domain.games.exalted3 import ambush, damage, order, sight, turns
from domain.games.exalted3.combat import TARGET_HIDDEN, TARGET_NOT_IN_COMBAT, Flurried
from domain.games.exalted3.defense import add_onslaught, defense_of
from domain.games.exalted3.dice import Rolled, pool
from domain.games.exalted3.holds import end_hold
from domain.games.exalted3.state import Character, Hold, Scene, Weapon
from domain.rulebook.command import TargetedAction
from domain.rulebook.effect import Count, Effect
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.seen import CharacterId, PartyOnly, Public, Seen
from domain.rulebook.shared_effects import Attempted
from domain.values import Amount, Json, Name, squashed

Kind = Literal["withering", "decisive"]

CRASHED = Objection("crashed", "{actor} is in Initiative Crash, and can make no decisive attack.")
MUST_BE_DECISIVE = Objection("must_be_decisive", "The blow that answers a struggle is decisive.", liftable=False)
SHIFTED = Objection("initiative_shift", "In this fresh turn {actor} can attack only the foe whom she crashed.")
UNARMED = Weapon(name="none")


class Attacked(Effect):
    """`hit` is null in a preview."""

    actor: Public[CharacterId]
    target: Public[CharacterId]
    kind: Public[Kind]
    unexpected: Public[ambush.Unexpected]
    defense: Annotated[int, Seen.PARTY_TARGET]
    defense_from: Annotated[str | None, Seen.PARTY_TARGET]
    hit: Public[bool | None] = None

    seen = Seen.TABLE

    def wording(self) -> str:
        reasons = " ({defense_from})" if self.defense_from else ""
        if self.hit is None:
            what = {"ambush": "An ambush", "surprise": "A surprise attack", None: "An attack in plain view"}
            return f"{what[self.unexpected]}[, against Defense {{defense}}{reasons}]."
        verb = {"ambush": "ambushes", "surprise": "surprises", None: "attacks"}[self.unexpected]
        result = "hits" if self.hit else "misses"
        return f"{{actor}} {verb} {{target}} with a {{kind}} attack, and {result}.[ Defense was {{defense}}{reasons}.]"


class AmbushDamage(Effect):
    """Initiative for a withering ambush, and health levels for a decisive one."""

    actor: Public[CharacterId]
    kind: Public[Kind]
    damage: Public[int]

    seen = Seen.TABLE

    def counts(self) -> Iterator[Count]:
        yield Count("ambush_damage", self.actor, self.kind, (1, self.damage))


class AttackResult(TypedDict):
    success: Public[bool]
    hit: Public[bool]
    kind: Public[Kind]
    unexpected: Public[ambush.Unexpected]
    damage: Public[int]
    defense: NotRequired[Annotated[int, Seen.PARTY_TARGET]]


def _free_blow(scene: Scene, actor: Character) -> Hold | None:
    hold = scene.hold_by(actor)
    return hold if hold and hold.stage != "holding" else None


def _hostage_struggled(scene: Scene, attacker: Character) -> bool:
    hold = scene.hold_by(attacker)
    return hold is not None and hold.stage == "strike"


class _Attack(Rolled, Flurried, TargetedAction):
    kind: Public[Kind | None] = Field(
        default=None, description="Withering if left out, or decisive after a hostage's struggle."
    )
    weapon: PartyOnly[Name | None] = Field(
        default=None, description="The name of one of the actor's attacks. The first if left out."
    )
    defense_bonus: Amount = Field(default=0, description="The target's cover, stunt or Charm.")

    storyteller_fields = ("defense_bonus",)
    outside_fight = turns.NOT_IN_COMBAT
    # Join Battle is for an Initiative Shift, and Awareness for a secret attacker who comes into view.
    own_rolls = ("attack", "damage", "join_battle", "awareness")
    chance_of = "to hit"

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not _free_blow(scene, actor):
            yield from turns.action_free(scene, actor, "attack")
        elif _hostage_struggled(scene, actor) and self.kind == "withering":
            yield MUST_BE_DECISIVE
        if actor.crashed and self._kind(scene, actor) == "decisive":
            yield CRASHED

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        if not scene.fighting(target):
            yield TARGET_NOT_IN_COMBAT
        if hold := _free_blow(scene, actor):
            if hold.hostage != target.id:
                yield turns.MUST_CHOOSE._replace(liftable=False)
        elif actor.id in target.hidden_from:
            yield TARGET_HIDDEN
        elif actor.shifted_on not in (None, target.id):
            yield SHIFTED

    def unexpected(self, scene: Scene, attacker: Character, target: Character) -> ambush.Unexpected:
        return ambush.unexpected(scene, attacker, target)

    def play(self, play: Play[Scene]) -> AttackResult:
        scene = play.scene
        attacker, target = scene.characters[self.actor], scene.characters[self.target]
        kind, weapon = self._kind(scene, attacker), self._weapon(attacker)
        unexpected, early = (
            self.unexpected(scene, attacker, target),
            order.strikes_before_his_turn(scene, attacker, target),
        )
        defense = defense_of(target, unexpected, self.defense_bonus)
        flurry = [] if _free_blow(scene, attacker) else turns.use_action(scene, attacker, "attack", flurry=self.flurry)
        swing = pool(play, attacker, "attack", getattr(weapon, kind), trait=f"attacks.{kind}", penalties=flurry)
        play.roller.check(swing)
        withering = damage.withering_pool(play, attacker, target, weapon) if kind == "withering" else None

        attack = Attacked(
            actor=attacker.id,
            target=target.id,
            kind=kind,
            unexpected=unexpected,
            defense=defense.value,
            defense_from=defense.why,
        )
        play.foretell(attack)
        need = Need(swing.key, max(1, defense.value))
        successes = play.roll(swing, Contest({attacker.id: [need]}))["total"]
        hit = successes >= max(1, defense.value)
        play.tell(attack.model_copy(update={"hit": hit}))

        dealt = 0
        if hit and withering:
            damage.add_extra_successes(withering, successes - defense.value, target, weapon)
            dealt = damage.wither(play, attacker, target, withering)
        elif hit:
            dealt = damage.wound(play, attacker, target, struggled=_hostage_struggled(scene, attacker))
        elif kind == "decisive":
            damage.pay_for_decisive_miss(play, attacker, target)
        if unexpected == "ambush":
            play.event_type = "ambush_sprung"
            play.tell(Attempted(actor=attacker.id, action="ambush", success=hit))
            play.tell(AmbushDamage(actor=attacker.id, kind=kind, damage=dealt))
        else:
            play.event_type = "attack_made"
        add_onslaught(target, before_his_turn=early)
        show_herself(play, attacker, target)
        return AttackResult(success=hit, hit=hit, kind=kind, unexpected=unexpected, defense=defense.value, damage=dealt)

    def _kind(self, scene: Scene, attacker: Character) -> Kind:
        return self.kind or ("decisive" if _hostage_struggled(scene, attacker) else "withering")

    def _weapon(self, attacker: Character) -> Weapon:
        weapons = attacker.traits.attacks or ()
        if self.weapon is None:
            return weapons[0] if weapons else UNARMED
        for weapon in weapons:
            if squashed(weapon.name) == squashed(self.weapon):
                return weapon
        names = ", ".join(weapon.name for weapon in weapons) or "none"
        detail = f"{attacker.name} has no attack called {self.weapon}. The choices are: {names}."
        raise Malformed("unknown_weapon", detail, field="weapon")


def show_herself(play: Play[Scene], attacker: Character, target: Character) -> None:
    """Hit or miss, an attack ends her hiding and her hold."""
    play.unveil(attacker, to=target)
    sight.step_into_view(play, attacker)
    if hold := play.scene.hold_by(attacker):
        how = {"holding": "captor attacked", "strike": "struck down a struggle", "choice": "won the showdown"}
        end_hold(play, hold, how[hold.stage])


class Attack(_Attack):
    """Attack an enemy. From hiding it is an ambush or a surprise attack, whichever the rules make it."""

    type: Literal["attack"]

    title = "Attack"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "withering"}
    records = "attack_made"
    also_records = ("ambush_sprung",)


class Ambush(_Attack):
    """Attack at Defense 0, or be told which condition is not met. A player's is a surprise against one on guard."""

    type: Literal["ambush"]

    title = "Ambush"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "decisive"}
    records = "ambush_sprung"
    also_records = ("attack_made",)

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        yield from super().target_objections(scene, actor, target)
        if not _free_blow(scene, actor):
            yield from ambush.unmet_conditions(scene, actor, target)

    def unexpected(self, scene: Scene, attacker: Character, target: Character) -> ambush.Unexpected:
        return "ambush" if self.override else ambush.unexpected(scene, attacker, target)
