"""The parts of a recap that look over the whole night: the way taken, who saw whom, and how things stand."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from domain.audience import Audience
from domain.rulebook.scene import Character, Scene
from domain.values import listed
from projections.recap.beats import Beat, How, Sighting, party_place, whereabouts
from projections.recap.clauses import Clause, agreeing, at, how_often, joined, the
from projections.recap.moments import some_of

_LONGEST_WALK = 10  # A route with more stops than this names each place once, however often it was crossed.


def ways_taken(play: Sequence[Beat], scene: Scene[Any]) -> Iterator[str]:
    """Those who went the same way share a sentence."""
    routes: dict[str, list[str]] = {}
    for beat in play:
        for id, was, now in beat.steps:
            routes.setdefault(id, [was]).append(now)
    together = defaultdict(list)
    for member in scene.party():
        if route := routes.get(member.id):
            together[tuple(route)].append(member.name)
    for way, names in together.items():
        yield Clause(tuple(names), "goes|go", _in_words(way)).spelt()


def _in_words(route: Sequence[str]) -> str:
    first, *between, last = map(the, route)
    if route == route[::-1] and len(between) <= 2 * _LONGEST_WALK:
        return f"from {first} to {listed(between[: (len(between) + 1) // 2])}, and back"
    end = f"back to {last}" if first == last else f"to {last}"
    if len(between) <= _LONGEST_WALK:
        return f"from {first}, by way of {listed(between)}, {end}" if between else f"from {first} {end}"
    visited = [place for place in dict.fromkeys(between) if place not in (first, last)]
    return f"from {first} {end}" + (f", visiting {listed(visited)} on the way" if visited else "")


def _together(sightings: Iterable[Sighting]) -> Iterator[str]:
    """Observers who saw hiders alike share a sentence. The sentences are in the order of their first sightings."""
    observers: dict[tuple[How, str, str], Counter[str]] = defaultdict(Counter)
    for how, observer, hider, where in sightings:
        observers[how, hider, where][observer] += 1
    hiders = defaultdict(list)
    for (how, hider, where), by in observers.items():
        hiders[how, tuple(by), joined(how_often(min(by.values())), where)].append(hider)
    for (how, who, where), whom in hiders.items():
        if how == "is shown":
            deed = joined(some_of(whom), agreeing("comes|come", whom), "out of hiding in front of", some_of([*who]))
        else:
            deed = joined(some_of([*who]), agreeing(f"{how}|{how[:-1]}", who), some_of(whom))
        yield f"{joined(deed, where)}."


def who_saw_whom(play: Sequence[Beat], scene: Scene[Any], audience: Audience) -> Iterator[str]:
    yield from _together(each for beat in play for each in beat.sightings)
    never_caught = {id for beat in play for id in beat.hid} - {id for beat in play for id in beat.caught}
    if names := tuple(member.name for member in scene.party() if member.id in never_caught):
        doubt = ", as far as the party knows" if audience is Audience.TABLE else ""
        yield Clause(names, "is|are", "never caught out", doubt).spelt()


def how_the_party_stands(scene: Scene[Any], fallen: Container[str]) -> Iterator[str]:
    alike = defaultdict(list)
    for member in scene.party():
        how, but = ("down", "") if member.id in fallen else _cover(scene, member, fallen)
        alike[joined(how, at(member.place)) + but].append(member.name)
    return (Clause(tuple(names), "is|are", how).spelt() for how, names in alike.items())


def who_is_down(characters: Sequence[Character], fallen: Container[str]) -> Iterator[str]:
    if down := [character.name for character in characters if character.id in fallen]:
        yield f"{some_of(down)} {agreeing('is|are', down)} down."
    if captives := [character.name for character in characters if character.can_be_led]:
        yield f"{some_of(captives)} {agreeing('has|have', captives)} surrendered."


def how_things_stand(scene: Scene[Any], fallen: Container[str], audience: Audience) -> Iterator[str]:
    yield from how_the_party_stands(scene, fallen)
    others = [character for character in scene.characters.values() if not character.in_party]
    yield from who_is_down(others, fallen)
    if scene.status != "ended":
        standing = [c for c in others if c.id not in fallen and (audience is Audience.STORYTELLER or not c.last_seen)]
        yield from (clause.spelt() for clause in whereabouts(standing, there=party_place(scene)))
        if scene.round:
            yield f"The fight is in round {scene.round}."
    if scene.alertness is not None:
        yield f"Alertness stands at {scene.alertness}."


def _cover(scene: Scene[Any], member: Character, fallen: Container[str]) -> tuple[str, str]:
    """Returns the words that go before her place and after it, such as "hidden" and ", but not from Guard"."""
    if not member.hiding:
        how = f"disguised as {member.disguise.guise}" if member.disguise else "in the open"
        return ("", f", {how}") if at(member.place) else (how, "")
    near = [foe for foe in scene.enemies_of(member) if foe.id not in fallen and not foe.last_seen]
    watching = [foe.name for foe in near if not member.is_hidden_from(foe)]
    return "hidden", f", but not from {some_of(watching)}" if watching else ""
