"""What an encounter's state holds in every game. Each game extends both classes.

Every field's type is immutable, so `Scene.copy` is cheap and an edit in place is a type error. Rules change such a
copy, never the aggregate's own scene.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import Field

from domain.rulebook.building.cue import Cue
from domain.rulebook.building.disguise import Disguise
from domain.rulebook.building.guards import Errand, Mood, Why
from domain.rulebook.building.map import Link, Patrol, Place, neighbours
from domain.rulebook.building.plan import Outline, Plan
from domain.rulebook.building.thing import Thing
from domain.rulebook.marks.parts import (
    Drawn,
    InAlertness,
    InOrder,
    InStealth,
    Learned,
    OfBoth,
    OfTheLocation,
    OfTheParty,
    Part,
    Remembered,
)
from domain.rulebook.marks.seen import (
    Acquaintance,
    Acquaintances,
    AnyPlace,
    CharacterId,
    Holds,
    IfKnown,
    KnownPlace,
    LinkKey,
    PartyOnly,
    PlaceName,
    Public,
    Refers,
)
from domain.values import Amount, FrozenJson, Id, Json, Name, Value, same_as

PARTY = "party"
FOES = "foes"
DEFAULT_PLACE = "main"
NOWHERE = ""  # Where the table has a foe once it has lost track of him.
BURDEN = -2  # On her Stealth rolls, for a body or a bulky thing.

Until = Literal["turn", "round", "fight"]


class Condition(Value):
    """A standing modifier, such as bright light."""

    label: Name
    purpose: str | None = Field(default=None, description="What it applies to. None for a tag, such as Gagged.")
    amount: Amount = 0
    until: Annotated[Until | None, Part.EXPIRY] = None
    by_rule: bool = Field(default=False, description="A rule put it there. It is never taken from a command.")


class Traits(Value):
    """A character's sheet. None is a missing trait, never 0."""

    @cached_property
    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


@dataclass(frozen=True)
class CharacterSheet:
    """A character as the campaign's roster keeps it."""

    name: str
    side: str
    traits: Json
    notes: str | None = None  # The storyteller's alone.


class Options(Value):
    approval: bool = Field(default=False, title="Approve players' actions")
    guards_react: bool = Field(
        default=True, title="Guards react", description="On a map they hear, go to look, and spread the alarm."
    )

    def earlier_encounter(self) -> str | None:
        """An encounter of the same campaign that this one starts from."""
        return None


@dataclass(kw_only=True, eq=False)
class Character:
    id: Public[OfBoth[Annotated[Id, Refers.ACQUAINTANCE]]]
    name: Public[OfBoth[str]]
    side: Public[OfBoth[str]]
    place: Public[OfTheLocation[AnyPlace]]
    arrival: Public[int]
    traits: PartyOnly[Traits]
    roster: OfBoth[str | None] = None
    notes: OfBoth[str | None] = None
    secret: OfTheLocation[bool] = False
    met: Public[Learned[bool]] = False
    # The heroes who have seen him, which for a hero includes herself. None means that he is common knowledge.
    met_by: tuple[str, ...] | None = None
    took_along: Learned[tuple[AnyPlace, ...]] = ()  # The places that he knows from his time in the party.
    hiding: Public[InStealth[OfTheLocation[bool]]] = False
    stealth: PartyOnly[InStealth[OfTheLocation[int]]] = 0
    conditions: PartyOnly[OfBoth[tuple[Condition, ...]]] = ()
    ruled: Public[tuple[Condition, ...]] = ()  # Conditions that a rule put there.
    patrol: OfTheLocation[Patrol | None] = None
    down: Public[OfTheParty[bool]] = False  # He has been knocked out.
    found: bool = False  # An ally has found him since he went down.
    carried_by: Public[IfKnown[CharacterId | None]] = None
    out_of_sight: Public[bool] = False  # He is down, and has been put where only a search finds him.
    mood: Public[Mood] = "calm"
    errand: Errand | None = None
    post: PlaceName | None = None  # It is None while he is there.
    alarm_from: PlaceName | None = None  # Where the alarm that he knows of was raised.
    cause_for_alarm: Why | None = None  # What he has come upon, and has not raised the alarm for.
    last_disguise: PartyOnly[Disguise | None] = None  # She may have taken it off.
    # The heroes whom he takes at their word, each with the number of her disguise.
    fooled_by: Public[Mapping[Acquaintance, int]] = field(default_factory=dict)
    has_unmasked: Public[Acquaintances] = ()
    # These two hold the time of her last try.
    tried_locks: PartyOnly[Mapping[LinkKey, int]] = field(default_factory=dict)
    searched_places: PartyOnly[Learned[Mapping[AnyPlace, int]]] = field(default_factory=dict)
    # While he is out of the party's sight, this is what the table remembers of him.
    last_seen: Annotated[FrozenJson | None, Holds.MEMORY] = None

    @property
    def known(self) -> bool:
        """Whether the table knows that this character exists."""
        return self.met and not self.secret

    @property
    def in_party(self) -> bool:
        return self.side == PARTY and not self.secret

    @property
    def is_guard(self) -> bool:
        return self.side != PARTY and not self.secret

    @property
    def keeps_post(self) -> bool:
        return bool(self.traits.written.get("stays"))

    @property
    def is_bystander(self) -> bool:
        return bool(self.traits.written.get("bystander"))

    @property
    def out_of_action(self) -> bool:
        """He is down, for this or any reason of the game's own. He does not act, watch or walk."""
        return self.down

    @property
    def can_be_led(self) -> bool:
        """He is down, but on his feet, and so is no burden."""
        return False

    @property
    def disguise(self) -> Disguise | None:
        """The one that she wears, if she is in the party."""
        return self.last_disguise if self.last_disguise and self.last_disguise.worn and self.in_party else None

    def is_fooled_by(self, hero: "Character") -> bool:
        return hero.disguise is not None and self.fooled_by.get(hero.id) == hero.disguise.number

    def rouse(self) -> None:
        """Gives him whatever being alarmed gives in this game."""

    def take_back_alarm(self) -> None:
        """Takes back what `rouse` gave."""

    def calm_down(self) -> None:
        self.mood, self.errand, self.alarm_from, self.cause_for_alarm = "calm", None, None, None

    def counts_for(self, other: "Character") -> bool:
        """A secret character counts for nothing in the contests, flags and refusals of those who are not."""
        return not self.secret or other.secret

    def is_hidden_from(self, other: "Character") -> bool:
        return self.hiding

    def can_be_found_by(self, searcher: "Character") -> bool:
        return self.is_hidden_from(searcher)

    def stand_in_traits(self) -> Traits:
        """What takes the place of a foe's sheet in the scene as the table knows it."""
        return type(self.traits)()

    def outward(self) -> Json:
        """Returns what anyone can see of a foe although it follows from his sheet, for the table's scene."""
        return {}


@dataclass(frozen=True)
class Departed:
    """A foe who was removed out of the party's sight, and whom the table still remembers."""

    place: AnyPlace | None
    seen_at: AnyPlace | None
    arrival: int
    met_by: tuple[str, ...] | None
    last_seen: FrozenJson


C = TypeVar("C", bound=Character)
T = TypeVar("T")


@dataclass(kw_only=True)
class Scene(Generic[C]):
    options: Public[Options]
    characters: dict[str, C] = field(default_factory=dict)
    status: Public[InOrder[str]] = "exploring"
    round: Public[InOrder[int]] = 0
    acting: Public[InOrder[Acquaintances]] = ()
    alertness: Public[InAlertness[int | None]] = None
    conditions: Public[OfTheLocation[Remembered[Mapping[KnownPlace, tuple[Condition, ...]]]]] = field(
        default_factory=dict
    )
    visited: Public[Learned[tuple[AnyPlace, ...]]] = ()  # The places that the party has been in or in sight of.
    # The heroes who have seen each of those. One that has no entry is common knowledge.
    witnesses: Mapping[AnyPlace, tuple[str, ...]] = field(default_factory=dict)
    places: Public[OfTheLocation[Mapping[KnownPlace, Place]]] = field(default_factory=dict)
    links: Public[OfTheLocation[Remembered[Mapping[LinkKey, Link]]]] = field(default_factory=dict)
    plan: Public[OfTheLocation[Drawn[Plan | None]]] = None
    # Parts of the plan that are no place. Like a small room, each is cut out of any larger room's piece.
    left_out: OfTheLocation[Drawn[tuple[Outline, ...]]] = ()
    things: Public[OfTheLocation[Mapping[str, Thing]]] = field(default_factory=dict)
    # These three are the table's memory, which domain/encounter/secrecy/memory.py keeps.
    things_seen: Public[Learned[Mapping[str, Thing]]] = field(default_factory=dict)
    last_seen: Annotated[FrozenJson | None, Holds.MEMORY] = None  # The entries that have changed out of sight.
    departed: Learned[Mapping[str, Departed]] = field(default_factory=dict)
    time: Public[int] = 0
    cues: OfTheLocation[Mapping[str, Cue]] = field(default_factory=dict)
    # The option only says how this starts. It is off in an encounter that was stored before the option existed.
    guards_react: Public[bool] = False
    alarm_heard: Public[Learned[bool]] = False  # The table has seen or heard an alarm, and the guards are still up.
    fight_heard_in: tuple[PlaceName, ...] = ()  # The places where this fight has grown loud.

    @property
    def reacting(self) -> bool:
        """Whether the guards hear, find and spread the alarm, which they do only on a map."""
        return self.guards_react and bool(self.links)

    def copy(self) -> Self:
        scene = clone(self)
        scene.characters = {id: clone(character) for id, character in self.characters.items()}
        return scene

    def in_sight_of(self, place: str) -> tuple[str, ...]:
        """The places that can be seen from one, itself first. Every question of who sees whom comes here."""
        return neighbours(self.links).in_sight.get(place, (place,)) if self.links else (place,)

    def in_earshot_of(self, place: str) -> tuple[str, ...]:
        return (place, *(end for end, link in self.ways_from(place).items() if link.sound))

    def ways_from(self, place: str) -> Mapping[str, Any]:
        """Its links, by the place at the other end."""
        return neighbours(self.links).of.get(place, {}) if self.links else {}

    def within_sight(self, place: str) -> list[C]:
        """Returns everyone in sight of a place, secret or not, in order of arrival."""
        places = self.in_sight_of(place)
        return [character for character in self.characters.values() if character.place in places]

    def enemies_of(self, character: Character, place: str | None = None) -> list[C]:
        """Those who count for her, in sight of her place unless another is named, in order of arrival."""
        places, side, secret = self.in_sight_of(place or character.place), character.side, character.secret
        return [
            other
            for other in self.characters.values()
            if other.side != side and other.place in places and (secret or not other.secret)
        ]

    def has_in_view(self, observer: Character, other: Character) -> bool:
        """One who is carried is as hidden as whoever carries him."""
        noticeable = not (other.secret or self.bearer_of(other).is_hidden_from(observer))
        return noticeable and not observer.out_of_action and other.place in self.in_sight_of(observer.place)

    def party_sees(self, foe: Character) -> bool:
        in_sight = self.in_sight_of(foe.place)
        heroes = (c for c in self.characters.values() if c.in_party and c.place in in_sight)
        return not foe.secret and not all(map(foe.is_hidden_from, heroes))

    def in_plain_view(self, place: str) -> list[C]:
        """Those whom a glance at the place would show."""
        there = [c for c in self.characters.values() if c.place == place and not (c.secret or c.out_of_sight)]
        return [c for c in there if not (self.seen_with(c).hiding or self.seen_with(c).secret)]

    def bearer_of(self, character: Character) -> Character:
        """Returns whoever carries him, or himself if no one does."""
        return self.characters.get(character.carried_by or "", character)

    def seen_with(self, character: Character) -> Character:
        """Returns whoever carries him, as a foe's body is seen when its bearer is. Anyone else is seen by himself."""
        return character if character.side == PARTY else self.bearer_of(character)

    def guards(self) -> list[C]:
        return [character for character in self.characters.values() if character.is_guard]

    def party(self, place: str | None = None) -> list[C]:
        """Returns the whole party, or those of it who are in sight of a place."""
        return [c for c in (self.within_sight(place) if place else self.characters.values()) if c.in_party]

    def place_called(self, label: str) -> str:
        return label if label in self.places else same_as(label, self.place_names())

    def place_names(self) -> list[str]:
        occupied = [character.place for character in self.characters.values() if character.place != NOWHERE]
        return list(dict.fromkeys([*self.visited, *occupied, *self.conditions, *self.places]))

    def thing_called(self, label: str) -> str:
        return label if label in self.things else same_as(label, self.things)

    def place_of(self, thing: Thing) -> str | None:
        return self.characters[thing.carrier].place if thing.carrier else thing.place

    def things_on(self, character: Character) -> list[str]:
        return [name for name, thing in self.things.items() if thing.carrier == character.id]

    def bodies_on(self, character: Character) -> list[C]:
        """Whoever she carries or leads."""
        return [body for body in self.characters.values() if body.carried_by == character.id]

    def burdens_on(self, character: Character) -> list[tuple[str, int]]:
        bodies = [("Carrying a body", BURDEN) for body in self.bodies_on(character) if not body.can_be_led]
        return bodies + [("Something bulky", BURDEN) for name in self.things_on(character) if self.things[name].bulky]

    def welcome(self, character: C) -> None:
        self.characters[character.id] = character

    def open_with_cast(self) -> None:
        """Sets up an opening scene that already has characters. No dice can be rolled in it."""

    def is_free(self, character: C) -> bool:
        """Whether he can walk when time passes."""
        return not (self.fighting(character) or character.out_of_action)

    def side_called(self, label: str) -> str:
        return same_as(label, [PARTY, FOES, *(c.side for c in self.characters.values())])

    def conditions_on(self, character: C, *purposes: str, on_the_way_to: str | None = None) -> list[tuple[str, int]]:
        """Returns the modifiers from her conditions, her load and her place. Of two places, the worse counts."""
        burdens = self.burdens_on(character) if "stealth" in purposes else []
        if not self.conditions and not character.conditions and not character.ruled:
            return burdens
        ends = (on_the_way_to or character.place, character.place)
        places = [_applying(self.conditions.get(end, ()), purposes) for end in ends]
        worse = min(places, key=lambda applying: sum(amount for _, amount in applying))
        return worse + _applying((*character.conditions, *character.ruled), purposes) + burdens

    def clock(self) -> tuple[object, ...]:
        """How far play has got. A command that moves it on lapses if it has moved on already."""
        return self.status, self.round, self.time

    def fighting(self, character: C) -> bool:
        return False

    def mentioned(self) -> Iterable[str]:
        """Every id that the rules look up. An import must not leave one dangling."""
        return self.acting

    def consistent(self) -> bool:
        keyed = all(id == character.id for id, character in self.characters.items())
        routes = all(c.patrol.route for c in self.characters.values() if c.patrol)
        carriers = [thing.carrier for thing in self.things.values() if thing.carrier]
        return keyed and routes and all(id in self.characters for id in (*self.mentioned(), *carriers))


def _applying(conditions: Iterable[Condition], purposes: tuple[str, ...]) -> list[tuple[str, int]]:
    return [(condition.label, condition.amount) for condition in conditions if condition.purpose in purposes]


def clone(original: T) -> T:
    # Several times faster than copy.copy, and every command copies every character.
    clone = object.__new__(type(original))
    clone.__dict__ = original.__dict__.copy()
    return clone
