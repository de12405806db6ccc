"""Attack, and `ambush`, which is an attack that insists on being one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from domain.dice.contest import Contest, Need
from domain.dice.pools import Pool
from domain.games.exalted3.fight.clash import Clash, cannot_clash, resolve_clash
from domain.games.exalted3.fight.strike import (
    Kind,
    Strike,
    StrikingAction,
    cannot_be_decisive,
    free_blow,
    hostage_struggled,
)
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.stealth import ambush
from domain.rulebook.effect import Effect, Tally
from domain.rulebook.marks.seen import CharacterId, Public, Seen, Several
from domain.rulebook.moves.candidates import DOES_NOT_APPLY, Candidate, Fields, Targets
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Attempted
from domain.values import Json

MUST_BE_DECISIVE = Objection("must_be_decisive", "The blow that answers a struggle is decisive.", liftable=False)
ONE_TARGET = Objection("one_target", "Only a battle group attacks several at once, and not in a clash.", liftable=False)


class AmbushDamage(Effect):
    """Initiative for a withering ambush, and health levels for a decisive one."""

    actor: Public[CharacterId]
    kind: Public[Kind]
    damage: Public[int]

    seen = Seen.TABLE

    def counts(self) -> Iterator[Tally]:
        yield Tally("ambush_damage", self.actor, self.kind, (1, self.damage))


class Blow(TypedDict):
    hit: Public[bool]
    damage: Public[int]


class AttackResult(Blow):
    success: Public[bool]
    kind: Public[Kind]
    unexpected: Public[ambush.Unexpected]
    defense: NotRequired[Annotated[int, Seen.PARTY_TARGET]]
    also: NotRequired[Public[dict[CharacterId, Blow]]]
    clash_winner: NotRequired[Public[CharacterId | None]]


class _Attack(StrikingAction):
    kind: Public[Kind | None] = Field(
        default=None, description="Withering if left out, or decisive after a hostage's struggle."
    )
    also: Public[Several | None] = Field(default=None, description="A battle group's further targets.")
    clash: Public[Clash | None] = Field(default=None, description="The target attacks back at the same moment.")

    storyteller_fields = ("defense_bonus", "range", "clash")
    # Join Battle is for an Initiative Shift, and Awareness for a secret attacker who comes into view.
    own_rolls = ("attack", "damage", "join_battle", "awareness", "rout")
    answer_refusals = ("cannot_clash", "unknown_weapon")
    chance_of = "to hit"

    def target_ids(self) -> Sequence[str]:
        return list(dict.fromkeys([self.target, *(self.also or ())]))

    def enemy_purposes(self) -> tuple[str, ...]:
        return ("defense", "rout", *(("attack", "damage", "join_battle") if self.clash else ()))

    def answers_open_to(self, scene: Scene, character: Character) -> tuple[str, ...]:
        attacker = scene.characters[self.actor]
        possible = character.id == self.target and not self.also
        return ("clash",) if possible and not any(cannot_clash(scene, attacker, character, Clash(), self.range)) else ()

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        (armed,) = super().candidates(scene, actor)
        return [{**armed, "kind": "withering"}, armed]

    def choices(self, scene: Scene, actor: Character) -> Fields:
        kind_is_fixed = self.kind is None or any(cannot_be_decisive(actor))
        return {
            **super().choices(scene, actor),
            **({"kind": DOES_NOT_APPLY} if kind_is_fixed else {}),
            "also": Targets(along_with=(("also", (self.target,)),)),
            "clash": Targets(along_with=(("clash.kind", "withering"),)),
        }

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if self.kind == "withering" and hostage_struggled(scene, actor):
            yield MUST_BE_DECISIVE
        if self._kind(scene, actor) == "decisive":
            yield from cannot_be_decisive(actor)
        if self.also and (self.clash or not actor.is_group):
            yield ONE_TARGET

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        yield from super().target_objections(scene, actor, target)
        if self.clash:
            yield from cannot_clash(scene, actor, target, self.clash, self.range)

    def aim_at(self, scene: Scene, attacker: Character, target: Character) -> Strike:
        return Strike.of(scene, attacker, target, self._kind(scene, attacker), self.weapon, self.range)

    def play(self, play: Play[Scene]) -> AttackResult:
        scene, attacker = play.scene, play.scene.characters[self.actor]
        first, *_ = strikes = [self.aim_at(scene, attacker, scene.characters[id]) for id in self.target_ids()]
        swing = first.swing(play, self.spend_action(scene, attacker))
        play.roller.check(swing)
        for strike in strikes:
            strike.check_damage(play)
        play.event_type = "attack_made"
        if self.clash:
            winner, dealt = resolve_clash(play, first, swing, self.clash, self.range)
            return {
                **_result(first, hit=winner is first, damage=dealt if winner is first else 0),
                "clash_winner": winner.attacker.id if winner else None,
            }

        blow, *others = self._strike_at_defenses(play, strikes, swing)
        if first.unexpected == "ambush":
            play.event_type = "ambush_sprung"
            play.tell(Attempted(actor=attacker.id, action="ambush", success=blow["hit"]))
            play.tell(AmbushDamage(actor=attacker.id, kind=first.kind, damage=blow["damage"]))
        for strike in strikes:
            strike.follow_through(play)
        result = _result(first, **blow)
        if others:
            result["also"] = dict(zip(self.target_ids()[1:], others, strict=True))
        return result

    def _strike_at_defenses(self, play: Play[Scene], strikes: Sequence[Strike], swing: Pool) -> list[Blow]:
        needed = [strike.meet_defense(play, self.defense_bonus) for strike in strikes]
        of = f"to hit {strikes[0].target.name}" if self.also else None
        successes = play.roll(swing, Contest({self.actor: [Need(swing.key, needed[0])]}, of=of))["total"]
        blows = []
        for strike, least in zip(strikes, needed, strict=True):
            assert strike.defense
            play.tell(strike.effect(hit=successes >= least))
            if successes >= least:
                blows.append(Blow(hit=True, damage=strike.land(play, successes - strike.defense.value)))
            else:
                strike.miss(play)
                blows.append(Blow(hit=False, damage=0))
        return blows

    def _kind(self, scene: Scene, attacker: Character) -> Kind:
        return self.kind or ("decisive" if hostage_struggled(scene, attacker) else "withering")


def _result(strike: Strike, *, hit: bool, damage: int) -> AttackResult:
    result = AttackResult(success=hit, hit=hit, kind=strike.kind, unexpected=strike.unexpected, damage=damage)
    if strike.defense:
        result["defense"] = strike.defense.value
    return result


class Attack(_Attack):
    """Attack an enemy. From hiding it is an ambush or a surprise attack, whichever the rules make it."""

    type: Literal["attack"]

    title = "Attack"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "withering"}
    records = "attack_made"
    group = "Fight"
    also_records = ("ambush_sprung",)


class Ambush(_Attack):
    """Attack at Defense 0, or be told which condition is not met. A player's is a surprise against one on guard."""

    type: Literal["ambush"]

    title = "Ambush"
    example: ClassVar[Json] = {"actor": "kira", "target": "guard", "kind": "decisive"}
    records = "ambush_sprung"
    group = "Stealth"
    also_records = ("attack_made",)

    def target_objections(self, scene: Scene, actor: Character, target: Character) -> Iterator[Objection]:
        yield from super().target_objections(scene, actor, target)
        if not free_blow(scene, actor):
            yield from ambush.unmet_conditions(scene, actor, target)

    def aim_at(self, scene: Scene, attacker: Character, target: Character) -> Strike:
        strike = super().aim_at(scene, attacker, target)
        if self.override:
            strike.unexpected = "ambush"
        return strike
