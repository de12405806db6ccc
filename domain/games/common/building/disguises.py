"""Disguises: putting one on, whom it fools, and what gives it away. Each game rolls for those who look at one."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field
from typing_extensions import TypedDict

from domain.games.common.acting import RolledAction
from domain.rulebook.building.disguise import Disguise
from domain.rulebook.command import Action
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.moves.candidates import Candidate, Wording
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import PARTY, Character, Scene
from domain.rulebook.shared_effects import Spotted
from domain.values import Json, Name

PARTY_ONLY = Objection("party_only", "Only the party wears disguises, and {actor} is not in it.", liftable=False)
IN_PLAIN_VIEW = Objection("in_plain_view", "{actor} cannot put on a disguise in an enemy's view.")


class Disguised(Effect):
    actor: Public[CharacterId]
    guise: Public[str]
    total: Public[int]

    seen = Seen.PARTY
    says = "{actor} is disguised as {guise}, with a total of {total}."


class DisguiseCapped(Effect):
    """Only a preview tells of it."""

    actor: Public[CharacterId]
    most: Public[int]

    seen = Seen.PARTY
    says = "Until time has passed, {actor}'s total cannot rise above {most}."


class DisguiseRemoved(Effect):
    actor: Public[CharacterId]

    seen = Seen.PARTY
    says = "{actor} takes off the disguise."


class Fooled(Effect):
    """An enemy has had his first look at a disguise, and believes it."""

    actor: Public[CharacterId]
    target: Public[CharacterId]
    guise: Public[str]

    seen = Seen.TABLE
    shares_sentence = True
    says = "{actor:takes|take} {target} for {guise}."


class Unmasked(Effect):
    """An enemy has seen through a disguise. She keeps it on, and it may still fool others."""

    actor: Public[CharacterId]
    by: Public[CharacterId]

    seen = Seen.TABLE
    is_a_discovery = True
    says = "{by} sees through {actor}'s disguise."

    def gives_away(self) -> str:
        return self.actor


class DisguiseTotal(TypedDict):
    total: Public[int]


class PutOnDisguise(RolledAction, Action):
    """Put on a disguise. Her total stands, and each enemy rolls against it when he first has her in view."""

    type: Literal["disguise"]
    guise: Public[Name] = Field(title="Disguised as", description="Such as a kitchen maid.")

    title = "Disguise"
    example: ClassVar[Json] = {"actor": "kira", "guise": "a kitchen maid"}
    records = "disguised"
    group = "Stealth"

    @classmethod
    def candidates(cls, scene: Scene[Any], actor: Character) -> Iterable[Candidate]:
        return [{"guise?": "a servant"}] if actor.in_party else []

    def wording(self, scene: Scene[Any], actor: Character) -> Wording:
        return {"label": "Change disguise"} if actor.disguise else {}

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if not actor.in_party:
            yield PARTY_ONLY
        elif any(scene.has_in_view(enemy, actor) and scene.party_sees(enemy) for enemy in scene.enemies_of(actor)):
            yield IN_PLAIN_VIEW

    def play(self, play: Play[Any]) -> DisguiseTotal:
        (actor,), time = play.subjects, play.scene.time
        last: Disguise | None = actor.last_disguise
        cap = last if last and last.time == time and not self.override else None
        if cap:
            play.foretell(DisguiseCapped(actor=actor.id, most=cap.total))
        rolled = (self.attempt(play, actor, None).total, play.rolls[-1].get("stunt", 0))
        total, stunt = min(rolled, (cap.total, cap.stunt)) if cap else rolled
        actor.last_disguise = Disguise(self.guise, total, stunt, last.number + 1 if last else 1, time)
        play.tell(Disguised(actor=actor.id, guise=self.guise, total=total))
        return {"total": total}


def onlookers(scene: Scene[Any], hero: Character) -> list[Any]:
    """The enemies who have her in view. A secret one counts for nothing."""
    return [enemy for enemy in scene.enemies_of(hero) if scene.has_in_view(enemy, hero)]


def wearers(scene: Scene[Any]) -> list[Any]:
    return [c for c in scene.characters.values() if c.last_disguise and c.disguise and not c.out_of_action]


def blends_in(scene: Scene[Any], hero: Character) -> bool:
    """Whether every enemy in her sight is fooled. One who hides from her does not count, as that would tell of him."""
    if not hero.disguise:
        return False
    enemies = [enemy for enemy in scene.enemies_of(hero) if not (enemy.out_of_action or enemy.is_hidden_from(hero))]
    return all(enemy.is_fooled_by(hero) for enemy in enemies)


def due_to_look(scene: Scene[Any], searchers: Collection[Character] = ()) -> dict[Any, list[Any]]:
    """Each enemy who must roll now, with whom he rolls against: at his first sight of her, or because he searches."""
    looks: dict[Character, list[Character]] = {}
    for hero in wearers(scene):
        for enemy in scene.within_sight(hero.place):
            due = enemy in searchers or not (enemy.secret or enemy.is_fooled_by(hero))
            if due and enemy.side != PARTY and hero.id not in enemy.has_unmasked and scene.has_in_view(enemy, hero):
                looks.setdefault(enemy, []).append(hero)
    return looks


def conclude_look(play: Play[Any], enemy: Character, hero: Character, *, sees_through: bool) -> None:
    if sees_through:
        unmask(play, hero, enemy)
    elif hero.disguise and not enemy.is_fooled_by(hero):
        enemy.fooled_by = {**enemy.fooled_by, hero.id: hero.disguise.number}
        play.tell(Fooled(actor=enemy.id, target=hero.id, guise=hero.disguise.guise))


def unmask(play: Play[Any], hero: Character, enemy: Character) -> None:
    if hero.id in enemy.has_unmasked:
        return
    enemy.has_unmasked = (*enemy.has_unmasked, hero.id)
    enemy.fooled_by = {id: number for id, number in enemy.fooled_by.items() if id != hero.id}
    play.tell(Unmasked(actor=hero.id, by=enemy.id))


def already_unmasked(play: Play[Any]) -> list[str]:
    """Those whom this event has unmasked so far, which the odds of any roll still to come must allow for."""
    return [effect.actor for effect in play.effects if isinstance(effect, Unmasked)]


def catch_out(play: Play[Any]) -> None:
    """With no roll, she is unmasked by whoever spots her, or sees her do what no one innocent would."""
    scene: Scene[Any] = play.scene
    for hero in wearers(scene):
        slips = [effect for effect in play.effects if effect.gives_away() == hero.id]
        spotters = [scene.characters[slip.by] for slip in slips if isinstance(slip, Spotted)]
        blundered = any(not isinstance(slip, Spotted | Unmasked) for slip in slips)
        red_handed = blundered or hero in (*play.red_handed, *play.attackers) or scene.bodies_on(hero)
        for enemy in (*spotters, *(onlookers(scene, hero) if red_handed else ())):
            unmask(play, hero, enemy)


def sure_to_be_challenged(scene: Scene[Any], hero: Character, place: str) -> bool:
    """Whether someone would know her for an intruder there, without a roll."""
    enemies = [enemy for enemy in scene.enemies_of(hero, place) if not enemy.out_of_action]
    return any(hero.id in enemy.has_unmasked or scene.bodies_on(hero) for enemy in enemies)


def take_off(play: Play[Any], hero: Character, disguise: Disguise) -> None:
    """Whoever watches her do it will know her again."""
    play.tell(DisguiseRemoved(actor=hero.id))
    for enemy in onlookers(play.scene, hero):
        unmask(play, hero, enemy)
    hero.last_disguise = replace(disguise, worn=False)


def settle_disguises(play: Play[Any]) -> None:
    """Runs after every command, once the game has rolled for whoever looks at a disguise."""
    on_purpose = {effect.actor for effect in play.effects if isinstance(effect, DisguiseRemoved)}
    on_purpose |= {hero.id for hero in play.attackers}
    for effect in [effect for effect in play.effects if isinstance(effect, Unmasked)]:
        if effect.actor not in on_purpose:
            play.cover_blown(play.scene.characters[effect.actor], "unmasked", play.scene.characters[effect.by])
    _forget_the_removed(play)


def _forget_the_removed(play: Play[Any]) -> None:
    """Enemies forget a hero who has been removed, as a later character may be given her id."""
    everyone = play.scene.characters
    if play.before.characters.keys() - everyone.keys():
        for enemy in everyone.values():
            enemy.has_unmasked = tuple(id for id in enemy.has_unmasked if id in everyone)
            enemy.fooled_by = {id: number for id, number in enemy.fooled_by.items() if id in everyone}
