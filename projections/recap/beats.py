"""What a recap keeps of each event. It is little, as an encounter may have 100,000."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from domain.rulebook.effect import characters_in
from domain.rulebook.scene import Character, Scene
from domain.values import Json
from projections.recap.clauses import Clause, agreeing, at, sentence, the
from projections.recap.close_calls import CloseCall, close_calls
from projections.recap.moments import Moment, some_of
from projections.recap.phrases import clauses_of
from projections.recap.placing import place_of_fight, places_of
from projections.recap.weights import CLOSE_CALL, HANDLING, KINDS, NEAR_THING, weight_of, weight_of_summary

_SETTING_UP = ("character_added", "character_adjusted", "character_removed")
# When someone else acts, these effects show which of the party are involved, and so where it happens.
_PLACING = ("moved", "spotted", "came_upon", "seen_in_the_open", "attacked", "initiative_changed")


class Step(NamedTuple):
    """A party member's change of place."""

    id: str
    was: str
    now: str


# One who "is shown" a hider had not found her: she came out of hiding, as in an ambush.
How = Literal["spots", "unmasks", "is shown"]


class Sighting(NamedTuple):
    how: How
    observer: str
    hider: str
    where: str  # This is a phrase, such as "on the roof".


class Highlight(NamedTuple):
    """A clause that the lead may tell."""

    clause: Clause
    weight: int
    kind: str
    place: str


@dataclass(frozen=True, slots=True)
class Beat:
    """One event, reduced to its clauses and to what decides where and whether they are told."""

    clauses: tuple[Clause, ...]
    places: tuple[str, ...]  # Each clause happens in its place here. It is empty for one with no place to name.
    setting_up: bool  # Such an event is not told before play begins, as the opening says who is where.
    deed: bool  # Someone acted, or time passed. Play begins with the first deed.
    unknown_to_table: bool
    place: str  # This is where the first party member in it ends up. It is empty if none is in it.
    fight_at: str  # This is the place of a fight that it starts.
    by_party: bool
    party_places: frozenset[str]  # The party was in these places before the event.
    still_at: frozenset[str]  # It is in these afterwards.
    steps: tuple[Step, ...]
    fighting: bool  # A fight is on after the event.
    blow: bool
    bested: tuple[str, ...]  # These were hit, or lost a roll that was made against them.
    felled: tuple[str, ...]
    keys_used: tuple[str, ...]
    new_scene: bool
    sightings: tuple[Sighting, ...]
    hid: tuple[str, ...]  # These party members tried to go unseen.
    caught: tuple[str, ...]  # These were seen, or failed to hide.
    close_calls: tuple[CloseCall, ...]
    highlights: tuple[Highlight, ...]
    handled: tuple[tuple[str, bool], ...]  # Each is a thing that changed hands, and whether it was a goal then.


def beat_of(moment: Moment) -> Beat:
    before, after, attempts = moment.before, moment.after, moment.effects("attempted")
    involved = [*moment.told.actors, *(id for effect in moment.effects(*_PLACING) for id in characters_in(effect))]
    party = [id for id in dict.fromkeys(involved) if moment.in_party(id) and id in after.characters]
    steps = [Step(id, before.characters[id].place, moment.place_of(id)) for id in party if id in before.characters]
    sightings = [*moment.sightings(), *((each["by"], each["actor"]) for each in moment.effects("seen_in_the_open"))]
    place = moment.place_of(party[0]) if party else ""
    stealth = [each for each in attempts if each["action"] in ("hide", "sneak") and each["actor"] in party]
    slips = [*moment.effects("cover_blown", "spotted_from_hiding"), *(each for each in stealth if not each["success"])]
    caught = (*(hider for _, hider in sightings), *(each["actor"] for each in slips))
    leaving_cover = [pair for pair in _seen_leaving_cover(moment) if pair not in sightings]
    # If she loses her cover as a foe acts, he has found her, although the table may not have seen him search.
    caught += tuple(hider for foe, hider in leaving_cover if foe in moment.told.actors)
    told, calls = list(clauses_of(moment)), tuple(close_calls(moment))
    met, by_party = list(_newly_met(moment, place)), any(id in party for id in moment.told.actors)
    effects, fight_at = [effect for _, effect in told], place_of_fight(moment)
    first = fight_at or (place if by_party else "")
    return Beat(
        clauses=(*(clause for clause, _ in told), *met),
        places=(*places_of(moment, effects, first), *(place for _ in met)),
        setting_up=moment.told.type in _SETTING_UP,
        deed=bool(moment.told.actors or after.round or moment.effects("time_passed")),
        unknown_to_table=moment.event.table is None,
        place=place,
        fight_at=fight_at,
        by_party=by_party,
        party_places=frozenset(member.place for member in before.party()),
        still_at=frozenset(member.place for member in after.party()),
        steps=tuple(step for step in steps if step.was != step.now),
        fighting=after.round > 0,
        blow=bool(moment.effects("attacked")),
        bested=tuple(_bested(moment)),
        felled=tuple(each["actor"] for each in moment.effects("knocked_out", "incapacitated")),
        keys_used=tuple(each["key"] for each in moment.effects("unlocked") if each.get("key")),
        new_scene=moment.told.type == "scene_started",
        sightings=(
            *_sighted(moment, "spots", [*sightings, *(pair for pair in leaving_cover if pair[1] in caught)]),
            *_sighted(moment, "is shown", [pair for pair in leaving_cover if by_party and pair[1] not in caught]),
            *_sighted(moment, "unmasks", [(each["by"], each["actor"]) for each in moment.effects("unmasked")]),
        ),
        hid=tuple(each["actor"] for each in stealth),
        caught=caught,
        close_calls=calls,
        highlights=_highlights(moment, told, calls),
        handled=tuple((each["thing"], each.get("goal", False)) for each in moment.effects(*HANDLING)),
    )


def _bested(moment: Moment) -> Iterator[str]:
    for each in moment.effects("attacked", "roll_made", "challenged"):
        won = each.get("hit") or each.get("success") or each.get("grade") in ("success", "flourish")
        if won and each.get("target"):
            yield each["target"]


def _highlights(
    moment: Moment, told: Iterable[tuple[Clause, Json | None]], calls: Iterable[CloseCall]
) -> tuple[Highlight, ...]:
    found = []
    for clause, effect in told:
        if effect is None:
            found.append(Highlight(clause, weight_of_summary(moment), moment.told.type, ""))
        elif weight := weight_of(moment, effect):
            place = moment.place_of(effect.get("actor") or effect.get("by") or "") or place_of_fight(moment)
            found.append(Highlight(clause, weight, KINDS.get(effect["type"]) or effect["type"], place))
    # It was no escape if another found her in the same moment.
    escapes = () if any(moment.sightings()) else (call for call in calls if call.gripping)
    if call := min(escapes, key=lambda call: call.room, default=None):
        found.append(Highlight(sentence(call.text), CLOSE_CALL, NEAR_THING, call.situation[-1]))
    return _shared(found)


def _shared(highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
    """Those who do the same thing in the same place share a clause."""
    shared: dict[Highlight, tuple[str, ...]] = {}
    for each in highlights:
        deed = each._replace(clause=replace(each.clause, who=()))
        shared[deed] = (*shared.get(deed, ()), *each.clause.who)
    return tuple(deed._replace(clause=replace(deed.clause, who=who)) for deed, who in shared.items())


def _sighted(moment: Moment, how: How, pairs: Iterable[tuple[str, str]]) -> tuple[Sighting, ...]:
    return tuple(Sighting(how, moment.name_of(by), moment.name_of(id), _seen_at(moment, by, id)) for by, id in pairs)


def _seen_at(moment: Moment, observer: str, hider: str) -> str:
    """Says where she ends up. If he has no sight of that, he saw her as she set out."""
    was, now = moment.before.characters.get(hider), moment.place_of(hider)
    in_sight = moment.after.in_sight_of(moment.place_of(observer))
    return f"on the way to {the(now)}" if was and now not in in_sight and was.place in in_sight else at(now)


def _seen_leaving_cover(moment: Moment) -> Iterator[tuple[str, str]]:
    """Yields each foe, with the hero who was hidden from him until she attacked or otherwise showed herself."""
    before, after = moment.before, moment.after
    if not moment.has_effects or moment.told.type in (*_SETTING_UP, "scene_started"):
        return
    for was in before.party():
        if was.hiding and (hero := after.characters.get(was.id)) and not hero.hiding:
            for foe in after.enemies_of(hero):
                aware = after.has_in_view(foe, hero) and not foe.is_fooled_by(hero)
                if aware and was.is_hidden_from(foe) and not moment.only_remembers(foe):
                    yield foe.id, hero.id


def _newly_met(moment: Moment, place: str) -> Iterator[Clause]:
    """Introduces those who come into the party's sight, unless the event names them anyway."""
    named = {*moment.told.actors, *(id for effect in moment.told.effects for id in characters_in(effect))}
    known = moment.earlier.known.characters
    new = [c for id, c in moment.later.known.characters.items() if id not in known and id not in named]
    met = [moment.after.characters.get(c.id, c) for c in new]
    return whereabouts((c for c in met if moment.has_effects or c.name not in moment.told.summary), there=place)


def party_place(scene: Scene[Any]) -> str:
    """Returns the party's place, or an empty string unless they are all together."""
    places = {member.place for member in scene.party()}
    return places.pop() if len(places) == 1 else ""


def whereabouts(characters: Iterable[Character], verb: str = "is|are", *, there: str = "") -> Iterator[Clause]:
    """Says who is in each place. `there` has just been named, so it comes first, as "there too"."""
    by_place = defaultdict(list)
    for character in characters:
        if character.place:
            by_place[character.place].append(character.name)
    for place, names in sorted(by_place.items(), key=lambda each: each[0] != there):
        where = "there too" if place == there else at(place) or "on the scene"
        yield sentence(f"{some_of(names)} {agreeing(verb, names)} {where}.")
