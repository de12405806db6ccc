"""Exalted's characters and scene."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from domain.rulebook import map, scene
from domain.rulebook.seen import (
    Acquaintance,
    Acquaintances,
    CharacterId,
    CharacterIds,
    EvenOutOfSight,
    IfKnown,
    LinkKey,
    PartyOnly,
    Public,
)
from domain.values import Count, DiceCount, Json, Name, Value, squashed

HEALTH = (0, 1, 1, 2, 2, 4)
Band = Literal["close", "short", "medium", "long", "extreme"]
WoundPenalty = Annotated[int, Field(ge=0, le=20)]


class Weapon(Value):
    name: Name
    withering: DiceCount | None = Field(default=None, description="The whole withering attack pool.")
    decisive: DiceCount | None = Field(default=None, description="The whole decisive attack pool.")
    damage: DiceCount | None = None
    overwhelming: DiceCount | None = Field(default=None, description="The least withering damage. 1 if left out.")


class Traits(scene.Traits):
    stealth_pool: DiceCount | None = Field(default=None, description="Dexterity + Stealth", examples=[8])
    awareness_pool: DiceCount | None = Field(default=None, description="Perception + Awareness", examples=[5])
    join_battle_pool: DiceCount | None = Field(default=None, description="Wits + Awareness", examples=[6])
    athletics_pool: DiceCount | None = Field(default=None, description="Dexterity + Athletics")
    defense: Count | None = None
    soak: Count | None = None
    hardness: Count | None = None
    resolve: Count | None = None
    guile: Count | None = None
    mindless: bool | None = Field(default=None, description="Automata and beasts too: cannot be held at bay.")
    on_guard: bool | None = Field(default=None, description="Expects trouble: cannot be ambushed.")
    health: Annotated[tuple[WoundPenalty, ...], Field(min_length=1, max_length=100)] | None = Field(
        default=None, description="The wound penalty at each health level. 0/1/1/2/2/4 if left out."
    )
    attacks: Annotated[tuple[Weapon, ...], Field(max_length=20)] | None = None

    @model_validator(mode="after")
    def _attacks_differ(self) -> Self:
        if self.attacks and len({squashed(weapon.name) for weapon in self.attacks}) < len(self.attacks):
            raise ValueError("give each attack its own name")
        return self


_STAND_IN = Traits(defense=0, soak=0)


class Link(map.Link):
    range: Band = "short"
    open_ground: bool = False


class Options(scene.Options):
    stealth_ties: Literal["observer", "hider"] = Field(default="observer", title="Ties go to")


@dataclass(frozen=True)
class Ground:
    """An attempt to go to ground."""

    place: Public[str]
    round: Public[int]  # When it was declared or last rolled for.
    rolls_made: Public[int] = 0
    safe: Public[bool] = False
    this_fight: Public[bool] = True


@dataclass(frozen=True)
class Hold:
    captor: Public[CharacterId]
    hostage: Public[CharacterId]
    rounds_left: Public[int]
    # `strike`: the hostage has struggled. `choice`: the captor has won the showdown.
    stage: Public[Literal["holding", "strike", "choice"]] = "holding"
    answered: Public[int] = 0  # The last round in which the hostage answered.


@dataclass(frozen=True)
class Cleared:
    """What the start of a turn took away. It is put back if someone else gets the turn before he acts."""

    onslaught: int
    flurry: bool
    crash: int | None = None  # The Initiative that he recovered from.
    crashed_by: str | None = None
    left_crash: int | None = None


@dataclass(kw_only=True, eq=False)
class Character(scene.Character):
    traits: PartyOnly[Traits]
    damage: Public[int] = 0
    surrendered: Public[bool] = False

    stealth_stunt: PartyOnly[int] = 0
    # While she hides, every enemy in sight is in one of these two.
    seen_by: Public[CharacterIds] = ()
    hidden_from: Public[CharacterIds] = ()
    unbeaten: tuple[str, ...] = ()  # She is hidden from these only for as long as secrecy or safety spares the roll.
    noticed_by: PartyOnly[CharacterIds] = ()
    ground: Public[Ground | None] = None
    slipped_away: Public[bool] = False  # She went to ground in this fight, and has left her hiding place.

    initiative: EvenOutOfSight[int | None] = None
    first_round: EvenOutOfSight[int] = 0
    turn: EvenOutOfSight[Literal["waiting", "begun", "ended"]] = "waiting"
    ended_early: bool = False  # A hold used up the turn before the order reached it.
    cleared: Cleared | None = None
    moved: PartyOnly[bool] = False
    actions_taken: PartyOnly[tuple[str, ...]] = ()
    flurry: PartyOnly[bool] = False
    onslaught: PartyOnly[int] = 0

    crash_turns: int = 0
    began_turn_crashed: bool = False
    left_crash: int | None = None
    crashed_by: str | None = None
    shifted_on: Public[IfKnown[CharacterId | None]] = (
        None  # In the fresh turn of an Initiative Shift, whom she may attack.
    )

    looks_fallen: bool | None = None  # Only in the table's scene, which lacks a foe's health track.

    kept_by_the_party = (*scene.Character.kept_by_the_party, "damage")
    kept_by_a_location = (*scene.Character.kept_by_a_location, "stealth_stunt")

    def is_hidden_from(self, other: scene.Character) -> bool:
        return self.hiding and other.id not in self.seen_by

    def stand_in_traits(self) -> Traits:
        return _STAND_IN

    def outward(self) -> Json:
        return {"looks_fallen": self.incapacitated}

    @property
    def crashed(self) -> bool:
        return self.initiative is not None and self.initiative <= 0

    @property
    def place_in_order(self) -> int:
        """Leaving Crash waits for the turn, so it cannot win him that turn."""
        if self.cleared and self.cleared.crash is not None:
            return self.cleared.crash
        return self.initiative or 0

    @property
    def incapacitated(self) -> bool:
        if self.looks_fallen is not None:
            return self.looks_fallen
        return self.damage > len(self.traits.health or HEALTH)

    @property
    def out_of_action(self) -> bool:
        return self.surrendered or (self.damage > 0 and self.incapacitated)

    @property
    def safe(self) -> bool:
        return self.ground is not None and self.ground.safe

    @property
    def fled_this_fight(self) -> bool:
        return self.slipped_away or (self.ground is not None and self.ground.safe and self.ground.this_fight)

    @property
    def wound_penalty(self) -> int:
        if self.damage <= 0:
            return 0
        health = self.traits.health or HEALTH
        return health[min(self.damage, len(health)) - 1]

    @property
    def defense_penalty(self) -> int:
        return self.wound_penalty + self.onslaught + self.flurry

    @property
    def hardness(self) -> int:
        return 0 if self.crashed else self.traits.hardness or 0


@dataclass(kw_only=True)
class Scene(scene.Scene[Character]):
    options: Public[Options]
    order: Public[Acquaintances] = ()
    up: Public[IfKnown[Acquaintance | None]] = None  # Whose turn the order has reached.
    tied: tuple[str, ...] = ()  # They were tied with someone who has begun to act, and so go next.
    holds: Public[tuple[Hold, ...]] = ()
    links: Public[Mapping[LinkKey, Link]] = field(default_factory=dict)

    def fighting(self, character: Character) -> bool:
        return character.initiative is not None

    def is_free(self, character: Character) -> bool:
        return not (self.fighting(character) or character.out_of_action)

    def place_renamed(self, old: str, new: str) -> None:
        for character in self.characters.values():
            if character.ground and character.ground.place == old:
                character.ground = replace(character.ground, place=new)

    def observers_of(self, character: Character, place: str | None = None) -> list[Character]:
        return [enemy for enemy in self.enemies_of(character, place) if not enemy.out_of_action]

    def hold_by(self, captor: Character) -> Hold | None:
        return next((hold for hold in self.holds if hold.captor == captor.id), None)

    def hold_on(self, hostage: Character) -> Hold | None:
        return next((hold for hold in self.holds if hold.hostage == hostage.id), None)

    def mentioned(self) -> Iterable[str]:
        held = [id for hold in self.holds for id in (hold.captor, hold.hostage)]
        return [*self.acting, *self.order, *held, *([self.up] if self.up else [])]

    def consistent(self) -> bool:
        return super().consistent() and all(
            self.fighting(self.characters[id]) for hold in self.holds for id in (hold.captor, hold.hostage)
        )
