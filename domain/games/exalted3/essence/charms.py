"""Charms that last, and rest."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal

from domain.games.exalted3.essence.lasting import end_charms
from domain.games.exalted3.essence.magic import known_charm
from domain.games.exalted3.essence.paying import Price, cannot_pay, pay, regain_motes, set_anima
from domain.games.exalted3.fight import turns
from domain.games.exalted3.inputs import MotePool
from domain.games.exalted3.state import Active, Character, Scene
from domain.games.exalted3.traits import Charm
from domain.rulebook.command import Action, Nothing, SceneCommand
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen, Several
from domain.rulebook.moves.candidates import Candidate, Wording
from domain.rulebook.objection import Objection, verbatim
from domain.rulebook.play import Play
from domain.rulebook.scene import PARTY
from domain.values import Json, Name, squashed

NONE_ACTIVE = Objection("not_active", "{actor} has no Charm running.", liftable=False)


def _wrong_charm(code: str, text: str) -> Objection:
    return Objection(code, verbatim(text), liftable=False, field="charm")


class CharmBegun(Effect):
    actor: Public[CharacterId]
    charm: Public[str]

    seen = Seen.PARTY
    says = "{actor} begins {charm}."


class Activate(Action):
    """Begin a lasting Charm, and commit its motes. It takes no action, and needs no turn."""

    type: Literal["activate"]
    charm: PartyOnly[Name]
    pay_from: PartyOnly[MotePool] = "personal"

    title = "Begin a Charm"
    example: ClassVar[Json] = {"actor": "kira", "charm": "Cat's Tread"}
    records = "charm_activated"
    group = "Charms"
    offers_each = True

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        return [{"charm": charm.name} for charm in actor.traits.charms or () if charm.lasts != "instant"]

    def wording(self, scene: Scene, actor: Character) -> Wording:
        charm = known_charm(actor, self.charm)
        costs = ((charm.motes, "m"), (charm.willpower, "wp"), (charm.initiative, "i"))
        shown = Wording(label=f"Begin {charm.name}", cost=" ".join(f"{n}{unit}" for n, unit in costs if n))
        return {**shown, "note": charm.note} if charm.note else shown

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.standing(actor)
        charm = known_charm(actor, self.charm)
        if charm.lasts == "instant":
            yield _wrong_charm("not_lasting", f"{charm.name} is instant. Name it in a roll's `charms`.")
        if charm in actor.active_charms:
            yield _wrong_charm("already_active", f"{charm.name} is already running.")
        yield from cannot_pay(actor, self._price_of(charm))

    def _price_of(self, charm: Charm) -> Price:
        mute = charm.motes if charm.mute or charm.dampens else 0
        return Price(charm.motes, mute, charm.willpower, charm.initiative, self.pay_from)

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        charm = known_charm(actor, self.charm)
        play.tell(CharmBegun(actor=actor.id, charm=charm.name))
        paid = pay(play, actor, self._price_of(charm), charm.name)
        actor.active += (Active(charm.name, charm.lasts, paid.personal, paid.peripheral),)
        return {}


class Deactivate(Action):
    """End a lasting Charm. Its motes are no longer committed, and can be regained."""

    type: Literal["deactivate"]
    charm: PartyOnly[Name]

    title = "End a Charm"
    example: ClassVar[Json] = {"actor": "kira", "charm": "Cat's Tread"}
    records = "charm_deactivated"
    group = "Charms"
    bookkeeping = offers_each = True

    @classmethod
    def candidates(cls, scene: Scene, actor: Character) -> Iterable[Candidate]:
        return [{"charm": active.name} for active in actor.active]

    def wording(self, scene: Scene, actor: Character) -> Wording:
        return {"label": f"End {self.charm}"}

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        if not actor.active:
            yield NONE_ACTIVE
        if not self._ending(actor):
            yield _wrong_charm("not_active", f"{self.charm} is not running.")

    def _ending(self, actor: Character) -> list[Active]:
        return [active for active in actor.active if squashed(active.name) == squashed(self.charm)]

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        end_charms(play, actor, self._ending(actor))
        return {}


def _needs_rest(character: Character) -> bool:
    motes = character.motes
    return character.anima != "dim" or (motes is not None and sum(motes) < sum(character.room_for_motes))


class Rested(Effect):
    actor: Public[CharacterId]

    seen = Seen.PARTY
    says = "{actor:rests|rest}."
    shares_sentence = True


class Rest(SceneCommand):
    """Refill motes, apart from committed ones, and dim the anima."""

    type: Literal["rest"]
    actors: Public[Several]

    title = "Rest"
    example: ClassVar[Json] = {"actors": ["kira", "bram"]}
    records = "rested"
    bookkeeping = True

    @classmethod
    def scene_candidates(cls, scene: Scene) -> Iterator[Candidate]:
        """It is suggested between fights, for the party if any of them has need of it."""
        spent = [c for c in scene.characters.values() if scene.status != "combat" and _needs_rest(c)]
        if resting := [c for c in spent if c.side == PARTY] or spent:
            yield {"actors": tuple(c.id for c in resting)}

    def actor_ids(self) -> tuple[str, ...]:
        return self.actors

    def play(self, play: Play[Scene]) -> Nothing:
        for actor in play.subjects:
            play.tell(Rested(actor=actor.id))
            end_charms(play, actor, [active for active in actor.active if active.lasts == "turn"])
            regain_motes(play, actor, sum(actor.room_for_motes))
            set_anima(play, actor, "dim")
        return {}
