"""Attack, and `ambush`, which is an attack that insists on being one."""

from collections.abc import Container, Iterator
from typing import ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.pools import Contest, Need
from domain.errors import Malformed, Objection
from domain.games.exalted3 import ambush, damage, sight, turns
from domain.games.exalted3.combat import TARGET_HIDDEN, Flurried
from domain.games.exalted3.dice import Rolled, pool
from domain.games.exalted3.hold_at_bay import TARGET_NOT_IN_COMBAT, end_hold
from domain.games.exalted3.state import Character, Hold, Scene, Weapon
from domain.rulebook.command import TargetedAction
from domain.rulebook.play import Play
from domain.values import Amount, Json, Name, squashed

Kind = Literal["withering", "decisive"]

CRASHED = Objection("crashed", "{actor} is in Initiative Crash, and can make no decisive attack.")
MUST_BE_DECISIVE = Objection("must_be_decisive", "The blow that answers a struggle is decisive.", liftable=False)
UNARMED = Weapon(name="none")


class Attacked(TypedDict):
    success: bool
    hit: bool
    kind: Kind
    unexpected: ambush.Unexpected
    damage: int
    defense: NotRequired[int]


def _free_blow(scene: Scene, actor: Character) -> Hold | None:
    hold = scene.hold_by(actor)
    return hold if hold and hold.stage != "holding" else None


class _Attack(Rolled, Flurried, TargetedAction):
    kind: Kind | None = Field(
        default=None, description="Withering if left out, or decisive after a hostage's struggle."
    )
    weapon: Name | None = Field(
        default=None, description="The name of one of the actor's attacks. The first if left out."
    )
    defense_bonus: Amount = Field(default=0, description="The target's cover, stunt or Charm.")

    storyteller_fields = ("defense_bonus",)
    outside_fight = turns.NOT_IN_COMBAT
    own_rolls = ("attack", "damage")
    public = ("kind", "flurry")
    public_for_party = ("weapon",)
    told = ("success", "hit", "kind", "unexpected", "damage")

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not _free_blow(scene, actor):
            yield from turns.action_free(scene, actor, "attack")
        elif self._struggled(scene, actor) and self.kind == "withering":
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

    def unexpected(self, scene: Scene, attacker: Character, target: Character) -> ambush.Unexpected:
        return ambush.unexpected(scene, attacker, target)

    def play(self, play: Play[Scene]) -> Attacked:
        scene = play.scene
        attacker, target = scene.characters[self.actor], scene.characters[self.target]
        kind, weapon, struggled = self._kind(scene, attacker), self._weapon(attacker), self._struggled(scene, attacker)
        unexpected = self.unexpected(scene, attacker, target)
        defense = self._defense(target, unexpected)
        flurry = [] if _free_blow(scene, attacker) else turns.use_action(scene, attacker, "attack", flurry=self.flurry)
        swing = pool(play, attacker, "attack", getattr(weapon, kind), trait=f"attacks.{kind}", penalties=flurry)
        if kind == "withering":
            # Before the roll, so that a missing trait is refused whether or not the attack would hit.
            play.roller.check(swing)
            play.roller.check(damage.withering_pool(play, attacker, target, weapon, 0))
        swing.botch_fails = True
        need = Need(swing.key, defense)
        rolls = play.roll(swing, contest=Contest({attacker.id: [need]}, private=not target.in_party))
        hit = need.met(rolls) and not rolls[swing.key].get("botch")

        verb = {"ambush": "ambushes", "surprise": "surprises", None: "attacks"}[unexpected]
        play.say("{} {} {} with a {} attack, and {}.", attacker, verb, target, kind, "hits" if hit else "misses")
        dealt = 0
        if hit and kind == "withering":
            extra = rolls[swing.key]["total"] - defense
            dealt = damage.wither(play, attacker, target, damage.withering_pool(play, attacker, target, weapon, extra))
        elif hit:
            dealt = damage.wound(play, attacker, target, struggled=struggled)
        elif kind == "decisive":
            damage.pay_for_decisive_miss(play, attacker)
        if unexpected == "ambush":
            play.event_type = "ambush_sprung"
            play.beat("ambush_damage", attacker, kind, dealt)
        self._aftermath(play, attacker, target)
        return {"success": hit, "hit": hit, "kind": kind, "unexpected": unexpected, "defense": defense, "damage": dealt}

    def for_table(self, outcome: Attacked, scene: Scene, known: Container[str]) -> Json:
        shown = dict(super().for_table(outcome, scene, known))
        return shown | {"defense": outcome["defense"]} if scene.characters[self.target].in_party else shown

    @staticmethod
    def _aftermath(play: Play[Scene], attacker: Character, target: Character) -> None:
        target.onslaught += 1
        if target.known:
            play.unveil(attacker)
        sight.step_into_view(play, attacker)
        if hold := play.scene.hold_by(attacker):
            how = {"holding": "captor attacked", "strike": "struck down a struggle", "choice": "won the showdown"}
            end_hold(play, hold, how[hold.stage])

    @staticmethod
    def _struggled(scene: Scene, attacker: Character) -> bool:
        hold = scene.hold_by(attacker)
        return hold is not None and hold.stage == "strike"

    def _kind(self, scene: Scene, attacker: Character) -> Kind:
        return self.kind or ("decisive" if self._struggled(scene, attacker) else "withering")

    def _weapon(self, attacker: Character) -> Weapon:
        weapons = attacker.traits.attacks or ()
        if self.weapon is None:
            return weapons[0] if weapons else UNARMED
        for weapon in weapons:
            if squashed(weapon.name) == squashed(self.weapon):
                return weapon
        names = ", ".join(weapon.name for weapon in weapons) or "none"
        detail = f"{attacker.name} has no attack called {self.weapon}. The choices are: {names}."
        raise Malformed("unknown_weapon", detail, private=not attacker.in_party)

    def _defense(self, target: Character, unexpected: ambush.Unexpected) -> int:
        if unexpected == "ambush":
            return 0
        if target.traits.defense is None:
            raise damage.lacks(target, "defense")
        surprise = ambush.SURPRISE_PENALTY if unexpected else 0
        return max(0, target.traits.defense + self.defense_bonus - target.defense_penalty - surprise)


class Attack(_Attack):
    """Attack an enemy. From hiding it is an ambush or a surprise attack, whichever the rules make it."""

    type: Literal["attack"]

    label = "Attack"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "withering"}
    records = "attack_made"
    also_records = ("ambush_sprung",)


class Ambush(_Attack):
    """Attack at Defense 0, or be told which condition of an ambush is not met."""

    type: Literal["ambush"]

    label = "Ambush"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "decisive"}
    records = "ambush_sprung"

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        yield from super().target_objections(scene, actor, target)
        if not _free_blow(scene, actor):
            yield from ambush.unmet_conditions(scene, actor, target)

    def unexpected(self, scene: Scene, attacker: Character, target: Character) -> ambush.Unexpected:
        return "ambush"
