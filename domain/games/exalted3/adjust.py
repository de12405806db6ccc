"""`adjust`, with Exalted's values."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

from domain import limits
from domain.errors import MissingTrait, Refusal
from domain.games.common import adjust
from domain.games.common.adjust import Maximum
from domain.games.common.searching import STAYS_HIDDEN
from domain.games.exalted3.essence.lasting import follow_the_sheet
from domain.games.exalted3.essence.paying import set_anima
from domain.games.exalted3.fight.initiative import join_fight, leave_fight, set_initiative
from domain.games.exalted3.fight.wounds import Incapacitated
from domain.games.exalted3.inputs import Rolls
from domain.games.exalted3.state import Anima, Character, Scene
from domain.games.exalted3.stealth import sight
from domain.games.exalted3.traits import Traits
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PartyOnly, Public, Seen, Someone
from domain.rulebook.play import Play
from domain.values import Amount, Count, Json, Name, Value

AnyOfThem = Annotated[tuple[Someone, ...], Field(max_length=limits.CHARACTERS)]


class Surrendered(Effect):
    """The storyteller has ruled it. A hostage's surrender is told by `hold_ended`."""

    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} surrenders."


class MotesSet(Value):
    personal: Count | None = None
    peripheral: Count | None = None
    committed: Count | None = None


class MotesAdded(Value):
    personal: Amount | None = None
    peripheral: Amount | None = None
    committed: Amount | None = None


class Values(Traits, adjust.Values):
    """A null `initiative` leaves the fight. Lowering a maximum lowers motes, Willpower, Size or Magnitude to it."""

    initiative: Amount | None = None
    damage: Count | None = None
    hiding: bool | None = None
    hidden_from: AnyOfThem | None = Field(default=None, description="Every other enemy in sight sees her.")
    noticed_by: AnyOfThem | None = None
    surrendered: bool | None = None
    motes: MotesSet | None = None
    willpower: Annotated[int, Field(ge=0, le=100)] | None = None
    anima: Anima | None = None
    size: Annotated[int, Field(ge=0, le=5)] | None = None
    magnitude: Count | None = None


Additions = adjust.additions_to(Values, motes=MotesAdded, pools=Annotated[Mapping[Name, Amount], Field(max_length=50)])


class HurtByTrap(Effect):
    actor: Public[CharacterId]
    levels: Public[int]

    seen = Seen.PARTY
    says = "{actor} loses {levels:health level|health levels} to a trap."


class Adjust(adjust.Adjust):
    __doc__ = adjust.Adjust.__doc__

    rolls: Rolls
    set: PartyOnly[Values] = Values()
    add: PartyOnly[Additions | None] = None  # type: ignore[valid-type]

    example: ClassVar[Json] = {"actor": "guard", "add": {"initiative": -2}, "reason": "A Charm"}
    any_rolls = ("awareness",)
    chance_of = STAYS_HIDDEN
    gaps = (
        *("stealth_pool", "join_battle_pool", "athletics_pool", "disengage_pool", "pools.*"),
        *("attacks.0.name", "attacks.*.withering", "attacks.*.decisive", "attacks.*.damage"),
    )

    def other_ids(self) -> Iterable[str]:
        return (*(self.set.hidden_from or ()), *(self.set.noticed_by or ()))

    def can_be_negative(self, name: str) -> bool:
        return name == "initiative"

    def has_its_own_sentence(self, character: Character, written: Json) -> bool:
        gives_up = written == {"surrendered": True} and not character.surrendered
        return gives_up or super().has_its_own_sentence(character, written)

    def harm(self) -> Effect | None:
        added = self.model_dump(exclude_none=True).get("add", {})
        only_damage = added.keys() == {"damage"} and added["damage"] > 0 and not self.set.model_fields_set
        return HurtByTrap(actor=self.actor, levels=added["damage"]) if only_damage and not self.reason else None

    def maxima(self, character: Character) -> Mapping[str, Maximum]:
        personal, peripheral = character.room_for_motes if character.motes else (None, None)
        return {
            "personal": Maximum(personal, "personal motes"),
            "peripheral": Maximum(peripheral, "peripheral motes"),
            "willpower": Maximum(character.traits.permanent_willpower, "Willpower"),
            "size": Maximum(character.traits.full_size, "Size"),
            "magnitude": Maximum(character.full_magnitude if character.is_group else None, "Magnitude"),
        }

    def current(self, character: Character, name: str) -> Any:
        if name == "initiative" and character.initiative is None:
            raise Refusal("not_in_combat", f"{character.name} is not in the fight, so has no Initiative to add to.")
        derived = {
            "motes": character.motes_shown,
            "willpower": character.willpower_left,
            "size": character.size_now,
            "magnitude": character.magnitude_now,
        }
        return derived[name] if name in derived else super().current(character, name)

    def assign(self, play: Play[Scene], character: Character, values: Values) -> None:
        given = values.model_fields_set
        if "charms" in given:
            follow_the_sheet(play, character)
        if "on_guard" in given:
            character.on_guard_by_alarm = False
        if "damage" in given:
            character.damage = values.damage or 0
        if given & {"size", "magnitude"}:
            _set_strength(character, values)
        if character.incapacitated and not play.before.characters[character.id].incapacitated:
            play.tell(Incapacitated(actor=character.id, group=character.is_group))
        if "surrendered" in given:
            if values.surrendered and not character.surrendered:
                play.tell(Surrendered(actor=character.id))
            character.surrendered = bool(values.surrendered)
        _set_essence(play, character, values)
        _set_concealment(play.scene, character, values)
        if "initiative" in given:
            _set_initiative(play, character, values.initiative)


def _set_strength(group: Character, values: Values) -> None:
    if not group.is_group:
        raise MissingTrait(group.id, group.name, "full_size")
    if "size" in values.model_fields_set:
        group.size, group.magnitude, group.routed = values.size, None, values.size == 0
    if "magnitude" in values.model_fields_set:
        group.magnitude = values.magnitude


def _set_essence(play: Play[Scene], character: Character, values: Values) -> None:
    if motes := values.motes:
        if character.motes is None:
            raise MissingTrait(character.id, character.name, "personal_motes")
        personal, peripheral = character.motes
        character.personal = personal if motes.personal is None else motes.personal
        character.peripheral = peripheral if motes.peripheral is None else motes.peripheral
        if motes.committed is not None:
            character.committed = max(0, motes.committed - sum(a.personal + a.peripheral for a in character.active))
    elif "motes" in values.model_fields_set:
        character.personal = character.peripheral = 0
    if "willpower" in values.model_fields_set:
        if character.willpower_left is None:
            raise MissingTrait(character.id, character.name, "permanent_willpower")
        character.willpower = values.willpower or 0
    if "anima" in values.model_fields_set:
        set_anima(play, character, values.anima or "dim")


def _set_concealment(scene: Scene, character: Character, values: Values) -> None:
    """The storyteller's say stands in for beating those who are there."""
    given = values.model_fields_set
    if "noticed_by" in given:
        character.noticed_by = tuple(dict.fromkeys(values.noticed_by or ()))
    if "hiding" in given and not values.hiding:
        sight.stop_hiding(character)
        return
    if (values.hiding or values.stealth or values.hidden_from) and not character.hiding:
        character.hiding = True
        sight.hide_from(character, scene.observers_of(character))
    if "hidden_from" in given and character.hiding:
        watchers, unseeing = sight.watchers_of(scene, character), values.hidden_from or ()
        character.hidden_from = character.unbeaten = ()
        character.seen_by = tuple(watcher.id for watcher in watchers)
        sight.hide_from(character, [watcher for watcher in watchers if watcher.id in unseeing])
    if "stealth" in given:
        character.stealth = values.stealth or 0


def _set_initiative(play: Play[Scene], character: Character, value: int | None) -> None:
    if value is None:
        leave_fight(play, character, "storyteller")
    elif play.scene.status != "combat":
        raise Refusal("not_in_combat", "No one has Initiative outside combat. Use `join_battle` first.")
    elif play.scene.fighting(character):
        set_initiative(play, character, value, "storyteller")
    else:
        join_fight(play, character, value, "storyteller")
