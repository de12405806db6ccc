"""Charms that last, and rest."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal

from domain.errors import Refusal
from domain.games.exalted3 import turns
from domain.games.exalted3.essence import Price, pay, regain_motes, set_anima
from domain.games.exalted3.inputs import MotePool
from domain.games.exalted3.lasting import end_charms
from domain.games.exalted3.magic import known_charm
from domain.games.exalted3.state import Active, Character, Scene
from domain.rulebook.command import Action, Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.seen import CharacterId, PartyOnly, Public, Seen, Several
from domain.values import Json, Name, squashed

NONE_TO_BEGIN = Objection("no_charm", "{actor} has no lasting Charm left to begin.", liftable=False)
NONE_ACTIVE = Objection("not_active", "{actor} has no Charm running.", liftable=False)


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

    def objections(self, scene: Scene, actor: Character) -> Iterator[Objection]:
        yield from turns.standing(actor)
        # Asked without a Charm, as for `actions`, it is open if any could be begun.
        lasting = [charm for charm in actor.traits.charms or () if charm.lasts != "instant"]
        if "charm" not in self.model_fields_set and all(charm in actor.active_charms for charm in lasting):
            yield NONE_TO_BEGIN

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        charm = known_charm(actor, self.charm)
        if charm.lasts == "instant":
            raise Refusal("not_lasting", f"{charm.name} is instant. Name it in a roll's `charms`.", field="charm")
        if charm in actor.active_charms:
            raise Refusal("already_active", f"{charm.name} is already running.", field="charm")
        mute = charm.motes if charm.mute or charm.dampens else 0
        play.tell(CharmBegun(actor=actor.id, charm=charm.name))
        paid = pay(play, actor, Price(charm.motes, mute, charm.willpower, charm.initiative, self.pay_from), charm.name)
        actor.active += (Active(charm.name, charm.lasts, paid.personal, paid.peripheral),)
        return {}


class Deactivate(Action):
    """End a lasting Charm. Its motes are no longer committed, and can be regained."""

    type: Literal["deactivate"]
    charm: PartyOnly[Name]

    title = "End a Charm"
    example: ClassVar[Json] = {"actor": "kira", "charm": "Cat's Tread"}
    records = "charm_deactivated"
    bookkeeping = True

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        return () if actor.active else (NONE_ACTIVE,)

    def play(self, play: Play[Scene]) -> Nothing:
        actor = play.scene.characters[self.actor]
        if not (ending := [active for active in actor.active if squashed(active.name) == squashed(self.charm)]):
            raise Refusal("not_active", f"{self.charm} is not running.", field="charm")
        end_charms(play, actor, ending)
        return {}


class Rested(Effect):
    actor: Public[CharacterId]

    seen = Seen.PARTY
    says = "{actor:rests|rest}."
    shares_sentence = True


class Rest(Command):
    """Refill motes, apart from committed ones, and dim the anima."""

    type: Literal["rest"]
    actors: Public[Several]

    title = "Rest"
    example: ClassVar[Json] = {"actors": ["kira", "bram"]}
    records = "rested"
    bookkeeping = True

    def actor_ids(self) -> tuple[str, ...]:
        return self.actors

    def play(self, play: Play[Scene]) -> Nothing:
        for actor in play.subjects:
            play.tell(Rested(actor=actor.id))
            end_charms(play, actor, [active for active in actor.active if active.lasts == "turn"])
            regain_motes(play, actor, sum(actor.room_for_motes))
            set_anima(play, actor, "dim")
        return {}
