"""Doors: unlocking one, peeking through one, and finding a secret one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import Field

from domain.dice.pools import roller_of
from domain.errors import Refusal
from domain.games.common.acting import RolledAction, SharedAction
from domain.games.common.building.sounds import NoiseMade
from domain.games.common.searching import Finds, Searched, finds
from domain.rulebook.building import ways
from domain.rulebook.building.map import Difficulty, Link, link_key
from domain.rulebook.command import Action, Nothing, Success
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import (
    Acquaintances,
    CharacterId,
    IfKnown,
    PartyOnly,
    PlaceName,
    Public,
    Seen,
    Somewhere,
    ThingName,
)
from domain.rulebook.moves.candidates import Candidate, Fields, Option, Wording
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.values import Json, capital

NO_DOOR = Objection("no_door", "{actor} has no door to there from here.", liftable=False, field="to")
NOT_LOCKED = Objection("not_locked", "That way is open already.", liftable=False, field="to")
ALREADY_TRIED = Objection("already_tried", "{actor} cannot try that lock again until time has passed.")
NO_LOCK = Objection(
    "difficulty_needed",
    "That way has no lock of its own, so give a `difficulty`.",
    liftable=False,
    found_by_trying=True,
    field="difficulty",
)
PARTY_ONLY = Objection("party_only", "Only the party peeks, and {actor} is not in it.", liftable=False)
NO_KEYHOLE = Objection("no_keyhole", "That way carries no sound, so there is no gap to look through.", field="to")
IN_SIGHT = Objection("in_sight", "{actor} can see that place already.", liftable=False, field="to")

K = TypeVar("K")


class Unlocked(Effect):
    """`key` is the thing that she used, if she did not pick the lock."""

    actor: Public[CharacterId]
    to: Public[IfKnown[PlaceName | None]]
    picked: Public[bool]
    key: PartyOnly[str | None] = None
    difficulty: int | None = None

    seen = Seen.TABLE

    def wording(self) -> str:
        if self.picked:
            return "{actor} picks the lock[ on the way to {to}][, at difficulty {difficulty}]."
        return "{actor} unlocks the way[ to {to}][ with {key}]."


class LockHeld(Effect):
    actor: Public[CharacterId]
    to: Public[IfKnown[PlaceName | None]]
    difficulty: int

    seen = Seen.TABLE
    says = "{actor} fails to pick the lock[ on the way to {to}][, at difficulty {difficulty}]."


class Peeked(Effect):
    actor: Public[CharacterId]
    to: Public[PlaceName]
    saw: Public[Acquaintances]
    things: Public[tuple[ThingName, ...]] = ()

    seen = Seen.TABLE

    def wording(self) -> str:
        if self.things and not self.saw:
            return "{actor} peeks into {to}, and sees {things}, but no one."
        return "{actor} peeks into {to}, and sees {saw}[, with {things}]."


class SearchedAgain(Effect):
    """It is told whether or not there is a secret way, so that it gives none away."""

    actor: Public[CharacterId]

    seen = Seen.TABLE
    says = "{actor} has searched here already, and will turn up no hidden way until time has passed."


class SecretWayNotFound(Effect):
    """For the storyteller. If she had searched there `already`, her total did not count."""

    actor: CharacterId
    to: str
    concealment: int
    already: bool

    def wording(self) -> str:
        if self.already:
            return "The secret way to {to} (concealment {concealment}) stays hidden."
        return "{actor} misses the secret way to {to} (concealment {concealment}), and that was the one try for now."


class SecretWayMissed(Effect):
    """A reminder for the storyteller, after a search beside a secret way that has no `concealment`."""

    actor: CharacterId
    to: str

    says = "The secret way to {to} has no concealment. To let {actor} find it, make it no longer secret."


class SecretWaySought(Effect):
    """Only the storyteller's preview tells of it. `needs` is null if she has searched there already."""

    actor: CharacterId
    to: str
    needs: int | None

    def wording(self) -> str:
        if self.needs is None:
            return "{actor} has searched here, and cannot find the secret way to {to} until time has passed."
        return "{actor} finds the secret way to {to} with a total of {needs}."


def _noted(times: Mapping[K, int], key: K, now: int) -> dict[K, int]:
    """Returns the times of her tries, with this one added. Those from before time last passed are dropped."""
    return {other: time for other, time in times.items() if time == now} | {key: now}


def _doors(scene: Scene[Any], actor: Character) -> dict[str, Link]:
    """The links from her place that are not secret, by the place at the other end."""
    return {place: link for place, link in scene.ways_from(actor.place).items() if not link.hidden}


def _key_for(scene: Scene[Any], actor: Character, door: Link) -> str | None:
    name = scene.thing_called(door.key or "")
    return name if name in scene.things and scene.things[name].carrier == actor.id else None


def _opens_for(scene: Scene[Any], actor: Character, door: Link) -> bool:
    """Whether she can open it without a roll. A guard can, as he has all the keys."""
    return door.has_lock and (actor.is_guard or _key_for(scene, actor, door) is not None)


class _AtADoor(Action):
    to: Public[IfKnown[Somewhere]] = Field(title="The door to")

    group = "Doors"

    def door(self, scene: Scene[Any], actor: Character) -> Link | None:
        return _doors(scene, actor).get(scene.place_called(self.to))


class Unlock(_AtADoor, RolledAction):
    """Open a locked door with its key, or roll to pick the lock. A botch or a Disaster makes a noise."""

    type: Literal["unlock"]
    difficulty: Difficulty | None = Field(default=None, description="Instead of the lock's own.")

    title = "Unlock"
    example: ClassVar[Json] = {"actor": "kira", "to": "vault"}
    records = "unlock_attempted"
    storyteller_fields: ClassVar[tuple[str, ...]] = ("difficulty",)
    chance_of = "to pick the lock"

    @classmethod
    def can_arise(cls, scene: Scene[Any]) -> bool:
        return any(link.locked for link in scene.links.values())

    @classmethod
    def candidates(cls, scene: Scene[Any], actor: Character) -> Iterable[Candidate]:
        """A door whose key she has comes first."""
        locked = [(place, link) for place, link in scene.ways_from(actor.place).items() if link.locked]
        return [{"to": place} for place, link in sorted(locked, key=lambda d: not _opens_for(scene, actor, d[1]))]

    def choices(self, scene: Any, actor: Any) -> Fields:
        locked = [
            Option(place, capital(place), "Key" if _opens_for(scene, actor, link) else None)
            for place, link in _doors(scene, actor).items()
            if link.locked
        ]
        return {**super().choices(scene, actor), "to": locked}

    def wording(self, scene: Scene[Any], actor: Character) -> Wording:
        return {"handy": actor.in_party and not scene.fighting(actor)}

    def may_roll(self, scene: Scene[Any], actor: Character) -> bool:
        return any(link.locked and not _opens_for(scene, actor, link) for link in _doors(scene, actor).values())

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if (door := self.door(scene, actor)) is None:
            yield NO_DOOR
        elif door.walk:
            yield NOT_LOCKED
        elif not _opens_for(scene, actor, door):
            if actor.tried_locks.get(link_key(*door.between)) == scene.time:
                yield ALREADY_TRIED
            if not (door.has_lock or self.difficulty):
                yield NO_LOCK

    def play(self, play: Play[Any]) -> Success:
        scene: Scene[Any] = play.scene
        (actor,), to = play.subjects, scene.place_called(self.to)
        door = _doors(scene, actor)[to]
        if _opens_for(scene, actor, door):
            self.spend_action(scene, actor)
            play.tell(Unlocked(actor=actor.id, to=to, picked=False, key=_key_for(scene, actor, door)))
        elif not self._pick(play, actor, door, to):
            return {"success": False}
        ways.change_link(scene, door, walk=True)
        return {"success": True}

    def _pick(self, play: Play[Any], actor: Character, door: Link, to: str) -> bool:
        # The table's scene has no difficulties, and its preview ends at this roll. So the refusal comes after the
        # roll, where only the real scene reaches it, and a player's action then waits for the storyteller.
        attempt = self.attempt(play, actor, difficulty := self.difficulty or door.lock)
        if difficulty is None:
            raise Refusal(NO_LOCK.code, NO_LOCK.text, field=NO_LOCK.field)
        play.red_handed.append(actor)
        if attempt.success:
            play.tell(Unlocked(actor=actor.id, to=to, picked=True, difficulty=difficulty))
            return True
        actor.tried_locks = _noted(actor.tried_locks, link_key(*door.between), play.scene.time)
        play.tell(LockHeld(actor=actor.id, to=to, difficulty=difficulty))
        if attempt.blunder:
            play.tell(NoiseMade(actor=actor.id, at=actor.place))
        return False


class Peek(_AtADoor, SharedAction):
    """Look through a keyhole, unseen and with no roll. The table learns the place, its things and who is in view."""

    type: Literal["peek"]

    title = "Peek"
    example: ClassVar[Json] = {"actor": "kira", "to": "vault"}
    records = "peeked"

    @classmethod
    def can_arise(cls, scene: Scene[Any]) -> bool:
        return bool(scene.links)

    @classmethod
    def candidates(cls, scene: Scene[Any], actor: Character) -> Iterable[Candidate]:
        return [{"to": place} for place in scene.ways_from(actor.place)] if actor.in_party else []

    def choices(self, scene: Any, actor: Any) -> Fields:
        return {**super().choices(scene, actor), "to": tuple(_doors(scene, actor))}

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if not actor.in_party:
            yield PARTY_ONLY
        elif (door := self.door(scene, actor)) is None:
            yield NO_DOOR
        elif door.sight:
            yield IN_SIGHT
        elif not door.sound:
            yield NO_KEYHOLE

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        (actor,), to = play.subjects, scene.place_called(self.to)
        self.spend_action(scene, actor)
        play.look_into(to, actor)
        things = tuple(name for name, thing in scene.things.items() if thing.place == to)
        play.tell(Peeked(actor=actor.id, to=to, saw=tuple(c.id for c in scene.in_plain_view(to)), things=things))
        return {}


def _secret_ways(scene: Scene[Any], searcher: Character) -> dict[str, Link]:
    exits = scene.ways_from(searcher.place).items() if searcher.in_party else ()
    return {place: link for place, link in exits if link.hidden}


def _has_searched(scene: Scene[Any], searcher: Character) -> bool:
    return searcher.searched_places.get(searcher.place) == scene.time


def _needs_warning(scene: Scene[Any], searcher: Character) -> bool:
    """With no door in view, the warning would hint that the map has a link."""
    return _has_searched(scene, searcher) and bool(_doors(scene, searcher))


def foretell_secret_ways(play: Play[Any]) -> None:
    """For the preview of a search. The table's scene has no secret ways, so it gets only the warning."""
    for searcher in play.subjects:
        if _needs_warning(play.scene, searcher):
            play.foretell(SearchedAgain(actor=searcher.id))
        for to, link in _secret_ways(play.scene, searcher).items():
            if link.concealment is None:
                play.foretell(SecretWayMissed(actor=searcher.id, to=to))
            else:
                needs = None if _has_searched(play.scene, searcher) else link.concealment
                play.foretell(SecretWaySought(actor=searcher.id, to=to, needs=needs))


def find_secret_ways(play: Play[Any], so_far: Finds) -> Finds:
    """Reveals the secret ways that the searchers' rolls have found, and adds them to the search's outcome."""
    scene: Scene[Any] = play.scene
    totals = {roller_of(roll): roll["total"] for roll in play.rolls}
    found: dict[str, list[str]] = {}
    for searcher in [searcher for searcher in play.subjects if searcher.in_party]:
        already = _has_searched(scene, searcher)
        if _needs_warning(scene, searcher):
            play.tell(SearchedAgain(actor=searcher.id))
        for to, link in _secret_ways(scene, searcher).items():
            if link.concealment is None:
                play.tell(SecretWayMissed(actor=searcher.id, to=to))
            elif totals[searcher.id] >= link.concealment and not already:
                ways.change_link(scene, link, found=True)
                play.tell(ways.SecretWayFound(one=searcher.place, other=to, by=searcher.id))
                found.setdefault(searcher.id, []).append(to)
            else:
                play.tell(SecretWayNotFound(actor=searcher.id, to=to, concealment=link.concealment, already=already))
        searcher.searched_places = _noted(searcher.searched_places, searcher.place, scene.time)
    for n, effect in enumerate(play.effects):
        if isinstance(effect, Searched) and effect.actor in found:
            play.effects[n] = effect.model_copy(update={"found_a_way": True})
    return finds({id: find["found"] for id, find in so_far["actors"].items()}, found)
