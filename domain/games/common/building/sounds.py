"""Noises, fights and alarms: who hears them, and what the guards do about it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from domain.errors import Forbidden
from domain.games.common.acting import SharedAction
from domain.games.common.building.errands import begin_errand, go_and_look, not_reacting
from domain.games.common.building.mapping import existing_place
from domain.rulebook.building.guards import Errand
from domain.rulebook.building.map import Neighbours, neighbours
from domain.rulebook.building.walking import distance, will_go
from domain.rulebook.command import Action, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, IfKnown, PlaceName, Public, Seen, Someone, Somewhere
from domain.rulebook.moves.candidates import Candidate, Fields, Wording
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.rulebook.shared_effects import AlarmRaised
from domain.values import Json

Sound = Literal["noise", "fight", "alarm"]

_HEARD: dict[Sound, str] = {
    "noise": "A noise is heard[ from {place}].",
    "fight": "Fighting is heard[ from {place}].",
    "alarm": "An alarm is heard[ from {place}].",
}

OUT_OF_EARSHOT = Objection("too_far", "{actor} can make a noise only within two links that carry sound.")


class Heard(Effect):
    """One of the party hears something that she does not see."""

    place: Public[IfKnown[PlaceName | None]]
    what: Public[Sound]

    seen = Seen.TABLE

    def wording(self) -> str:
        return _HEARD[self.what]


class NoiseMade(Effect):
    actor: Public[CharacterId]
    at: Public[IfKnown[PlaceName | None]]

    seen = Seen.TABLE
    says = "{actor} makes a noise[ at {at}]."


class NoiseHappened(Effect):
    """A noise that no character made."""

    at: str

    says = "There is a noise at {at}."


class FightGrewLoud(Effect):
    actor: CharacterId
    target: CharacterId

    says = "The fight grows loud."


class GongSounded(Effect):
    says = "It is heard everywhere."


class AlarmPassedOn(Effect):
    actor: CharacterId
    by: CharacterId

    shares_sentence = True
    says = "{actor:is|are} told of the alarm by {by}."


def within_a_throw(scene: Scene[Any], actor: Character) -> Sequence[str]:
    """The places within two links that carry sound, nearest first and her own last. No secret link counts."""
    return _within_a_throw(neighbours(scene.links), actor.place)


@lru_cache(maxsize=256)  # Every choice of every character's offer asks again.
def _within_a_throw(links: Neighbours, start: str) -> tuple[str, ...]:
    def around(place: str) -> list[str]:
        return [end for end, link in links.of.get(place, {}).items() if link.sound and not link.hidden]

    near = around(start)
    further = [place for between in near for place in around(between) if place != start]
    return tuple(dict.fromkeys([*near, *further, start]))


class MakeNoise(SharedAction):
    """Make a noise somewhere near, such as with a thrown stone. The nearest guard who hears it goes to look."""

    type: Literal["make_noise"]
    actor: Public[Someone | None] = Field(default=None, description="The storyteller may leave it out.")
    at: Annotated[IfKnown[Somewhere], Seen.PARTY_ACTOR] = Field(title="Where")

    title = "Make a noise"
    example: ClassVar[Json] = {"actor": "kira", "at": "yard"}
    records = "noise_made"
    group = "Stealth"

    def actor_ids(self) -> Sequence[str]:
        return (self.actor,) if self.actor else ()

    def check_from_player(self) -> None:
        if self.actor is None:
            raise Forbidden("storyteller_only", "Only the storyteller may leave out `actor`.", field="actor")
        super().check_from_player()

    @classmethod
    def can_arise(cls, scene: Scene[Any]) -> bool:
        return scene.reacting

    @classmethod
    def candidates(cls, scene: Scene[Any], actor: Character) -> Iterable[Candidate]:
        return [{"at?": actor.place}]

    def choices(self, scene: Any, actor: Any) -> Fields:
        return {**super().choices(scene, actor), "at": within_a_throw(scene, actor)}

    def wording(self, scene: Scene[Any], actor: Character) -> Wording:
        """A hero has a use for it on a map, out of the fight, with a foe near whom the party has met."""
        if not (actor.in_party and scene.links) or scene.fighting(actor):
            return {}
        near = within_a_throw(scene, actor)
        foes = (c for c in scene.characters.values() if not c.in_party and c.place in near)
        return {"handy": any(foe.known and not foe.out_of_action for foe in foes)}

    def scene_objections(self, scene: Scene[Any]) -> Iterable[Objection]:
        return not_reacting(scene)

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if self.at != actor.place and scene.place_called(self.at) not in within_a_throw(scene, actor):
            yield OUT_OF_EARSHOT

    def play(self, play: Play[Any]) -> Nothing:
        at = existing_place(play.scene, self.at)
        for actor in play.subjects:
            self.spend_action(play.scene, actor)
        play.tell(NoiseMade(actor=self.actor, at=at) if self.actor else NoiseHappened(at=at))
        return {}


class RaiseAlarm(SharedAction, Action):
    type: Literal["raise_alarm"]
    everywhere: bool = Field(default=False, title="Heard everywhere", description="The storyteller's: a gong.")

    title = "Raise the alarm"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "alarm_raised"
    storyteller_fields: ClassVar[tuple[str, ...]] = ("everywhere",)

    def scene_objections(self, scene: Scene[Any]) -> Iterable[Objection]:
        return not_reacting(scene) if self.everywhere else ()

    def play(self, play: Play[Any]) -> Nothing:
        self.spend_action(play.scene, play.subjects[0])
        play.tell(AlarmRaised(actor=self.actor), *[GongSounded()] * self.everywhere)
        return {}


def blows_are_struck(play: Play[Any], attacker: Character, target: Character) -> None:
    """A fight is quiet in its first round. Then its first blow in each place is heard. No disguise survives one."""
    scene: Scene[Any] = play.scene
    play.attackers.append(attacker)
    quiet = [place for place in dict.fromkeys((attacker.place, target.place)) if place not in scene.fight_heard_in]
    if scene.reacting and scene.round > 1 and quiet and not target.secret:
        scene.fight_heard_in = (*scene.fight_heard_in, *quiet)
        play.tell(FightGrewLoud(actor=attacker.id, target=target.id))


def alarm(guard: Character, raised_at: str | None) -> None:
    guard.mood, guard.alarm_from = "alarmed", raised_at
    guard.rouse()


def hears_of_the_alarm(play: Play[Any], guard: Character, raised_at: str | None) -> None:
    if guard.mood != "alarmed":
        alarm(guard, raised_at)
        if raised_at:
            go_and_look(play, guard, Errand(raised_at, "alarm"))


def hear(play: Play[Any], effect: Effect) -> None:
    """The guards and the party hear whatever sound this effect makes."""
    characters = play.scene.characters
    match effect:
        case NoiseMade(actor=id, at=str(at)):
            _noise(play, at, characters[id], "noise")
        case NoiseHappened(at=at):
            _noise(play, at, None, "noise")
        case FightGrewLoud(actor=id, target=target):
            _fight(play, characters[id], characters[target])
        case AlarmRaised(actor=None):
            play.scene.alarm_heard = True
            for guard in play.scene.guards():
                if guard.mood != "alarmed" and not guard.out_of_action:
                    alarm(guard, None)
        case AlarmRaised(actor=id):
            raiser, gong = characters[id], any(isinstance(other, GongSounded) for other in play.effects)
            if raiser.in_party and not gong:
                _noise(play, raiser.place, raiser, "alarm")
            else:
                _alarm(play, raiser, everywhere=gong)


def _listeners(scene: Scene[Any], places: Iterable[str]) -> list[Character]:
    """Everyone who can hear a sound in one of these places, in order of arrival."""
    earshot = {near for place in places for near in scene.in_earshot_of(place)}
    return [c for c in scene.characters.values() if c.place in earshot and not c.out_of_action]


def _only_heard(scene: Scene[Any], listeners: Iterable[Character], makers: Sequence[Character]) -> bool:
    """Whether one of the party is among the listeners, and has none of those who make the sound in view."""
    return any(
        hero.in_party and not any(maker is hero or scene.has_in_view(hero, maker) for maker in makers)
        for hero in listeners
    )


def _noise(play: Play[Any], at: str, maker: Character | None, what: Sound) -> None:
    scene: Scene[Any] = play.scene
    listeners = _listeners(scene, [at])
    if _only_heard(scene, listeners, [maker] if maker else []):
        play.tell(Heard(place=at, what=what))
    idle = [c for c in listeners if c.is_guard and c is not maker and not c.errand and will_go(scene, c, at)]
    if idle:
        nearest = min(idle, key=lambda guard: (distance(scene, guard.place, at), guard.patrol is None))
        begin_errand(play, nearest, Errand(at, "noise"))


def _fight(play: Play[Any], attacker: Character, target: Character) -> None:
    scene: Scene[Any] = play.scene
    places = list(dict.fromkeys((attacker.place, target.place)))
    told = False
    heard: set[Character] = set()
    for place in places:
        listeners = [listener for listener in _listeners(scene, [place]) if listener not in heard]
        heard.update(listeners)
        if not told and (told := _only_heard(scene, listeners, (attacker, target))):
            play.tell(Heard(place=place, what="fight"))
        for guard in listeners:
            if guard.is_guard:
                go_and_look(play, guard, Errand(place, "fight"))


def _alarm(play: Play[Any], raiser: Character, *, everywhere: bool) -> None:
    scene: Scene[Any] = play.scene
    near = _listeners(scene, [raiser.place])
    listeners = [c for c in scene.characters.values() if not c.out_of_action] if everywhere else near
    if _only_heard(scene, listeners, [raiser]):
        within_earshot = any(listener.in_party for listener in near)
        play.tell(Heard(place=raiser.place if within_earshot else None, what="alarm"))
    if any(hero in listeners or scene.has_in_view(hero, raiser) for hero in scene.party()):
        scene.alarm_heard = True
    if raiser.is_guard:
        alarm(raiser, raiser.place)
        raiser.cause_for_alarm = None
    for guard in listeners:
        if guard.is_guard:
            hears_of_the_alarm(play, guard, raiser.place)
