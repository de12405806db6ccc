"""The workbench on which one command is played: a private copy of the scene, the dice, and the effects so far."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from typing_extensions import TypedDict

from domain.dice.contest import Contest
from domain.dice.pools import Pool, Roll, RollInput, roll_key
from domain.dice.roller import Roller
from domain.rulebook.effect import Effect
from domain.rulebook.scene import Character, CharacterSheet, Scene
from domain.rulebook.shared_effects import CoverBlown, Moved, Unveiled

S = TypeVar("S", bound=Scene[Any])
R = TypeVar("R", bound=RollInput)


@dataclass(frozen=True)
class Cited:
    """An earlier event that a command names. `told` is its line in the table's log, if it has one."""

    actors: Sequence[str]
    rolls: Sequence[Roll]
    told: str | None


@dataclass(frozen=True)
class Context:
    """What a command needs from outside the scene, looked up beforehand."""

    roster: Mapping[str, CharacterSheet] = field(default_factory=dict)
    cited: Cited | None = None
    earlier_ids: Sequence[str] = ()  # In an amendment, the actors that the action had.


class Cost(TypedDict, total=False):
    """What one character pays for a command, and the `anima` that follows."""

    personal: int
    peripheral: int
    willpower: int
    anima: str
    bonus_ki: int


class RollOptions(TypedDict, total=False):
    """What a roll or static value can take: up to `excellency` motes, `step` at a time, and these Charms or Arts."""

    excellency: int
    step: int
    charms: list[str]
    arts: list[str]


@dataclass
class Play(Generic[S]):
    before: S  # Never changed.
    scene: S
    roller: Roller
    inputs: Mapping[str, RollInput]
    context: Context
    parse: Callable[[bytes], Any]  # Reads a command of this game.
    commands: Mapping[str, type]  # This game's commands, by type.
    event_type: str
    subjects: list[Any]  # The command's actors.
    by_player: bool = False  # It is a player's action, even if the storyteller has approved or amended it.
    springs_a_trap: bool = False  # It is a cue's command, played for whoever set the cue off.
    tentative: Container[str] = ()  # In a preview, the rolls whose inputs are cut down to fit instead of refused.
    effects: list[Effect] = field(default_factory=list)
    expected: list[Effect] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    contest: Contest | None = None
    sheets: dict[str, CharacterSheet] = field(default_factory=dict)
    disclosed: list[Roll] = field(default_factory=list)
    glimpses: dict[str, str] = field(default_factory=dict)  # Places that were looked into, each with the hero who did.
    red_handed: list[Character] = field(default_factory=list)  # What they do gives a disguise away to any who see.
    attackers: list[Character] = field(default_factory=list)  # So does what these do, but it is their own choice.
    costs: dict[str, Cost] = field(default_factory=dict)  # By character.
    costs_on_a_hit: dict[str, Cost] = field(default_factory=dict)  # The same, with what a hit would add.
    options: dict[str, RollOptions] = field(default_factory=dict)  # By roll.
    statics: dict[str, int] = field(default_factory=dict)  # Static values, with what their owners put into them.
    statics_met: dict[str, int] = field(default_factory=dict)  # The same, with the situation, such as a surprise.
    _keys_taken: set[str] = field(default_factory=set)

    def next_roll(self, roller: Character, purpose: str, default: R) -> tuple[str, R]:
        """A key that no other roll of this command has, and what the command says about that roll."""
        coming = self.coming_roll(roller, purpose, default)
        self._keys_taken.add(coming[0])
        return coming

    def coming_roll(self, roller: Character, purpose: str, default: R) -> tuple[str, R]:
        """What `next_roll` will give."""
        number = 1
        while (key := roll_key(roller.id, purpose, number)) in self._keys_taken:
            number += 1
        given = self.inputs.get(key)
        return key, given if given and isinstance(given, type(default)) else default

    def roll(self, pool: Pool, contest: Contest | None = None) -> Roll:
        return self.roll_together([pool], contest)[pool.key]

    def roll_together(self, pools: Sequence[Pool], contest: Contest | None = None) -> dict[str, Roll]:
        for pool in pools if self.tentative else ():
            if pool.key in self.tentative and pool.given.faces is not None and len(pool.given.faces) != pool.size:
                pool.given = pool.given.model_copy(update={"faces": None})
        rolls = self.roller.roll(pools, contest)
        self.pools += pools
        self.rolls += rolls
        self.contest = self.contest or contest
        return {roll["key"]: roll for roll in rolls}

    def tell(self, *effects: Effect) -> None:
        self.effects += effects

    def foretell(self, effect: Effect) -> None:
        """Something to know before the dice fall. A preview shows its sentence, and it is not stored."""
        self.expected.append(effect)

    def move(self, character: Character, to: str, how: Literal["move", "sneak", "adjust", "carried"]) -> None:
        if to != character.place:
            towards = to if how == "move" and self._is_seen_leaving(character, to) else None
            self.tell(Moved(actor=character.id, was=character.place, now=to, how=how, towards=towards))
            character.place = to
            for body in self.scene.bodies_on(character):
                self.move(body, to, "carried")

    def _is_seen_leaving(self, foe: Character, to: str) -> bool:
        """Whether a hero watches him go by a door that is no secret."""
        door = None if foe.in_party else self.scene.ways_from(foe.place).get(to)
        if door is None or door.hidden or not (door.walk or door.has_lock):
            return False
        return any(self.scene.has_in_view(hero, foe) for hero in self.scene.party())

    def look_into(self, place: str, by: Character) -> None:
        """If she is of the party, the table comes to know the place as it is now, with whoever is in plain view."""
        if by.in_party:
            self.glimpses[place] = by.id

    def cover_blown(self, character: Character, how: str, by: Character | None = None) -> None:
        """Tells it once, however many find her. To name an unseen finder over a seen one would hint at him."""
        if not character.in_party:
            return
        blown, sees = CoverBlown(actor=character.id, how=how, by=by.id if by else None), self.scene.party_sees
        told = next((e for e in self.effects if isinstance(e, CoverBlown) and e.actor == character.id), None)
        if not told:
            self.tell(blown)
        elif by and told.by and sees(by) and not sees(self.scene.characters[told.by]):
            self.effects[self.effects.index(told)] = blown

    def unveil(self, character: Character, *, to: Character | None = None) -> None:
        """A secret character stops being one, unless whoever she shows herself `to` is unknown as well."""
        if character.secret and (to is None or to.known):
            character.secret = False
            self.tell(Unveiled(actor=character.id))
