"""What guards see: an ally who is down, a thing that has gone, and one of the party."""

from dataclasses import replace
from typing import Any

from domain.games.common.building.disguises import Unmasked
from domain.games.common.building.errands import go_and_look, investigators
from domain.games.common.searching import Searched
from domain.rulebook.building.guards import Errand, Why
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, IfKnown, PlaceName, Public, Seen, ThingName
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.rulebook.shared_effects import Moved, Spotted


class Found(Effect):
    """A guard has come upon an ally who is down, or misses a thing."""

    by: Public[CharacterId]
    place: Public[IfKnown[PlaceName | None]]
    body: Public[IfKnown[CharacterId | None]] = None
    thing: Public[IfKnown[ThingName | None]] = None

    seen = Seen.IN_VIEW
    is_a_discovery = True

    def wording(self) -> str:
        if self.thing:
            return "{by} sees that {thing} has gone[ from {place}]."
        return "{by} finds {body} down[ at {place}]." if self.body else "{by} sees something amiss."


class SeenInTheOpen(Effect):
    """One of the party has come into a guard's view, neither hiding nor in a disguise that he could believe."""

    actor: Public[CharacterId]
    by: Public[CharacterId]

    seen = Seen.TABLE
    shares_sentence = is_a_discovery = True
    says = "{by} sees {actor}."

    def gives_away(self) -> str:
        return self.actor


def minds_the_party(guard: Character) -> bool:
    return guard.is_guard and not guard.is_bystander and not guard.out_of_action


def find_bodies(play: Play[Any]) -> None:
    """Each is found once, by the first free guard in sight. One that is out of sight takes a search in its place."""
    scene: Scene[Any] = play.scene
    # A guard who only rolls because a hider has come into his sight is not searching the place.
    ordered = play.subjects if play.event_type == "searched" else []
    on_purpose = {guard.id for guard in (*investigators(play), *ordered)}
    searchers = {effect.actor for effect in play.effects if isinstance(effect, Searched)} & on_purpose
    for body in scene.characters.values():
        if not body.out_of_action:
            body.found = False
        elif body.is_guard and not body.found and not body.carried_by:
            allies = (c for c in scene.within_sight(body.place) if c.side == body.side and minds_the_party(c))
            finders = [c for c in allies if not body.out_of_sight or (c.id in searchers and c.place == body.place)]
            if finder := next(filter(scene.is_free, finders), None):
                body.found, body.out_of_sight = True, False
                play.tell(Found(by=finder.id, place=body.place, body=body.id))
                _look_into_it(play, finder, body.place, "body")


def miss_things(play: Play[Any]) -> None:
    """Each is missed once, by the first free guard in sight of where it was laid, unless his own side has it."""
    scene: Scene[Any] = play.scene
    for name, thing in scene.things.items():
        if thing.missed and not thing.found and (place := thing.laid.place) and thing.place != place:
            holder = scene.characters.get(thing.carrier or "")
            side = holder.side if holder and not holder.secret else None
            guards = (c for c in scene.within_sight(place) if minds_the_party(c) and c.side != side)
            if finder := next(filter(scene.is_free, guards), None):
                scene.things = {**scene.things, name: replace(thing, found=True)}
                play.tell(Found(by=finder.id, place=place, thing=name))
                _look_into_it(play, finder, place, "missing")


def _look_into_it(play: Play[Any], finder: Character, place: str, why: Why) -> None:
    finder.cause_for_alarm = finder.cause_for_alarm or why
    go_and_look(play, finder, Errand(place, why))


def see_those_in_the_open(play: Play[Any]) -> None:
    """Each hero whom a move, a patrol or an opened link has brought into a guard's view."""
    scene, before = play.scene, play.before
    if scene.links is before.links and not any(isinstance(effect, Moved) for effect in play.effects):
        return
    spotted = {(effect.actor, effect.by) for effect in play.effects if isinstance(effect, Spotted | Unmasked)}
    for hero in scene.party():
        if hero.hiding or not (was := before.characters.get(hero.id)):
            continue
        had_in_sight = {other.id for other in before.within_sight(was.place)}
        for guard in scene.within_sight(hero.place):
            is_new = guard.id not in had_in_sight and (hero.id, guard.id) not in spotted
            knows_her = not hero.disguise or hero.id in before.characters.get(guard.id, guard).has_unmasked
            at_odds = scene.fighting(guard) and scene.fighting(hero) and before.fighting(was)
            if is_new and knows_her and minds_the_party(guard) and not at_odds and scene.has_in_view(guard, hero):
                play.tell(SeenInTheOpen(actor=hero.id, by=guard.id))
