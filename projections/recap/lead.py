"""What a recap leads with: the goal, the turning points and how it ended, short enough for one chat message."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from string import punctuation
from typing import Any, NamedTuple

from domain.audience import Audience
from domain.rulebook.scene import Scene
from domain.values import capital
from projections.history.chronicle import plain
from projections.recap.beats import Beat, Highlight, whereabouts
from projections.recap.clauses import Clause, agreeing, at, joined, the, the_thing
from projections.recap.moments import some_of
from projections.recap.scenes import UNKNOWN_TO_TABLE, Opening
from projections.recap.summing_up import how_the_party_stands, who_is_down
from projections.recap.weights import CLOSE_CALL, CONTEXT, HANDLING, HIDING, NEAR_THING, THEFT

MESSAGE = 2_000  # This is the length of Discord's longest message.
_TURNING_POINTS = 10
_FEWEST, _MINOR = 4, 2  # A minor event is told only while there are fewer turning points than this.
_FIRST_SLIP = _CAUSE = 9
_PASSED_ON = THEFT // 2  # A goal's later changes of hands come after every goal's first.
_LONGEST_TRAIL = 3
_MAJOR = 5  # An event of this weight is worth telling, however many like it have been.
_CLAUSES_A_POINT = _POINTS_A_PARAGRAPH = 3
# Text is clipped to these lengths, so that the theft of the goal fits in the message however long the names are.
_LONGEST_CLAUSE, _LONGEST_PLACE, _LONGEST_OPENING, _LONGEST_ENDING = 170, 60, 250, 600
_WEAR = 2  # A turning point loses this much weight for each of its kind that has been chosen.


class _Point(NamedTuple):
    """An event that could be a turning point."""

    order: int
    weight: int
    kind: str
    place: str
    unknown_to_table: bool
    clauses: tuple[Clause, ...]


def lead(
    title: str, opening: Opening, play: Sequence[Beat], scene: Scene[Any], fallen: Container[str], audience: Audience
) -> list[str]:
    goals = [name for name, thing in scene.things.items() if thing.goal]
    first = _clipped(_setting_out(opening, [goal for goal in goals if goal not in opening.carried]), _LONGEST_OPENING)
    last = _clipped(" ".join(_ending(goals, play, scene, fallen, audience)), _LONGEST_ENDING)
    left, chosen = _points(play, goals), list[_Point]()

    def told(points: Iterable[_Point]) -> list[str]:
        return list(filter(None, [first, *_paragraphs(sorted(points), opening.together_at), last]))

    while len(chosen) < _TURNING_POINTS:
        best = _best(left, chosen)
        if not best or _size("\n\n".join([f"**{title}**", *told([*chosen, best])])) > MESSAGE:
            break
        left.remove(best)
        chosen.append(best)
    return told(chosen)


def _size(text: str) -> int:
    """Returns the most that a chat may count: two for an emoji, and two for punctuation that may be escaped."""
    return len(text.encode("utf-16-le")) // 2 + sum(map(text.count, punctuation))


def _clipped(text: str, most: int) -> str:
    text = plain(text)
    if _size(text) <= most:
        return text
    end, text = "…”" if text.endswith("”") else "…", text[:most]
    while _size(text + end) > most:
        text = text[:-1]
    return (text.rpartition(" ")[0] or text).rstrip(",;:.") + end


def _points(play: Sequence[Beat], goals: Container[str]) -> list[_Point]:
    """Lists the events that could be turning points, without repeats, except of a goal's changing hands."""
    points, said = list[_Point](), set[tuple[Clause, str]]()
    first_call = next((beat for beat in play if any(each.kind == NEAR_THING for each in beat.highlights)), None)
    # The trouble after the first slip, or after the first with the goal in hand, makes no sense without it.
    slip_is_due, causes = True, set(_causes(play))
    for order, beat in enumerate(play):
        goal = next((thing for thing, was_a_goal in beat.handled if was_a_goal or thing in goals), None)
        highlights = [
            each._replace(weight=THEFT, kind=goal) if goal and each.kind in HANDLING else each
            for each in _to_tell(beat, as_a_close_call=beat is first_call)
        ]
        if ranked := sorted(highlights, key=lambda each: -each.weight):
            clause, weight, kind, place = ranked[0]
            # A point is told under one place, so it leaves out what happened elsewhere in the same moment.
            weightiest = [each for each in ranked if not place or each.place in ("", place)][:_CLAUSES_A_POINT]
            clauses = tuple(each.clause for each in highlights if each in weightiest)
            if order in causes:
                weight = max(weight, _CAUSE)
            if slip_is_due and any(map(_is_a_slip, beat.highlights)):
                weight, slip_is_due = max(weight, _FIRST_SLIP), False
            slip_is_due |= weight == THEFT and not any(point.weight == THEFT for point in points)
            if weight == THEFT or (clause, place) not in said:
                _add(points, _Point(order, weight, kind, place, beat.unknown_to_table, clauses))
                said.update((each.clause, each.place) for each in weightiest)
    return list(_with_whole_trails(points))


def _causes(play: Sequence[Beat]) -> Iterator[int]:
    """Yields the positions of events that explain later ones: the last blow before a fall, and getting a key."""
    last_blows, first_held = dict[str, int](), dict[str, int]()
    for order, beat in enumerate(play):
        last_blows |= dict.fromkeys(beat.bested, order)
        for thing, _ in beat.handled:
            first_held.setdefault(thing, order)
        yield from (last_blows.pop(id) for id in beat.felled if id in last_blows)
        yield from (first_held[key] for key in beat.keys_used if key in first_held)


def _with_whole_trails(points: Sequence[_Point]) -> Iterator[_Point]:
    """Tells all of a goal's changes of hands, or else only the first and last. Some of the rest would not add up."""
    trails = defaultdict(list)
    for point in points:
        if point.weight == THEFT:
            trails[point.kind].append(point)
    for point in points:
        if point.weight != THEFT or point is trails[point.kind][0]:
            yield point
        elif point is trails[point.kind][-1] or len(trails[point.kind]) <= _LONGEST_TRAIL:
            yield point._replace(weight=_PASSED_ON)


def _add(points: list[_Point], point: _Point) -> None:
    """Those who do or suffer the same, one straight after another, share a point, so that none of them is left out."""
    if points:
        last = points[-1]
        alongside = (last.place, last.unknown_to_table) == (point.place, point.unknown_to_table)
        shared = (*last.clauses[:-1], _shared_with(last.clauses[-1], point.clauses[0]))
        if alongside and len(point.clauses) == 1 and shared != last.clauses:
            points[-1] = last._replace(clauses=shared)
            return
    points.append(point)


def _shared_with(clause: Clause, other: Clause) -> Clause:
    same_deed = replace(clause, who=other.who) == other
    return replace(clause, who=tuple(dict.fromkeys(clause.who + other.who))) if same_deed else clause


def _is_a_slip(highlight: Highlight) -> bool:
    return highlight.kind == HIDING and highlight.weight > CLOSE_CALL


def _to_tell(beat: Beat, *, as_a_close_call: bool) -> list[Highlight]:
    """Close calls all read alike, so only one is told. It replaces the plain account of the same hiding."""
    if as_a_close_call:
        return [each for each in beat.highlights if each.weight >= CLOSE_CALL or each.kind != HIDING]
    return [each for each in beat.highlights if each.kind != NEAR_THING]


def _best(left: Sequence[_Point], chosen: Sequence[_Point]) -> _Point | None:
    """Returns the weightiest. Of equals it takes the furthest from those chosen, so that all of a night is told."""
    kinds = Counter(point.kind for point in chosen)

    def worth(point: _Point) -> int:
        return point.weight - _WEAR * kinds[point.kind]

    minor = CONTEXT if len(chosen) < _FEWEST else _MINOR
    worthy = [point for point in left if point.weight >= _MAJOR or worth(point) > minor]
    most = max(map(worth, worthy), default=0)
    equals = [point for point in worthy if worth(point) == most]
    return max(equals, key=lambda p: min((abs(p.order - other.order) for other in chosen), default=0), default=None)


def _paragraphs(points: Iterable[_Point], place: str) -> Iterator[str]:
    """A change of place begins a new paragraph, which says where. `place` is where the story begins."""
    stays: list[tuple[str, list[_Point]]] = []  # Each is a paragraph's points, with any place that it must name.
    for point in points:
        moved = point.place not in ("", place)
        last = stays[-1][1] if stays else []
        if moved or len(last) in (0, _POINTS_A_PARAGRAPH) or point.unknown_to_table != last[0].unknown_to_table:
            stays.append((point.place if moved else "", []))
        stays[-1][1].append(point)
        place = point.place or place
    for where, stay in stays:
        clauses = _run_together(clause for point in stay for clause in point.clauses)
        text = " ".join(_clipped(clause.spelt(), _LONGEST_CLAUSE) for clause in clauses)
        if at(where) and not any(the(where) in clause.spelt() for clause in stay[0].clauses):
            begins_with_a_name = clauses[0].who or ": “" in clauses[0].rest
            text = f"{_clipped(capital(at(where)), _LONGEST_PLACE)}{',' if begins_with_a_name else ':'} {text}"
        yield joined(UNKNOWN_TO_TABLE if stay[0].unknown_to_table else "", text)


def _run_together(clauses: Iterable[Clause]) -> list[Clause]:
    """Two deeds of one character become one sentence, if they are simple and short."""
    said: list[Clause] = []
    for clause in clauses:
        last = said[-1] if said else Clause()
        simple = last.rest and not (last.result or "," in last.verb + last.rest or " and " in last.rest)
        if clause.who and clause.who == last.who and simple and _size(last.spelt() + clause.spelt()) < _LONGEST_CLAUSE:
            alike = (clause.verb, clause.rest.partition(" ")[0]) == (last.verb, last.rest.partition(" ")[0])
            link = " and" if alike else f", and then {agreeing(clause.verb, clause.who)}"
            said[-1] = replace(clause, verb=last.verb, rest=joined(last.rest + link, clause.rest))
        else:
            said.append(clause)
    return said


def _setting_out(opening: Opening, goals: Sequence[str]) -> str:
    if not opening.party:
        return ""
    who, where = some_of(list(opening.party)), at(opening.together_at)
    if goals:
        return joined(
            f"{who} {agreeing('is|are', opening.party)} after {_things(goals)}.", where and f"It begins {where}."
        )
    return f"It begins with {who} {where}." if where else f"This is the story of {who}."


def _ending(
    goals: Sequence[str], play: Sequence[Beat], scene: Scene[Any], fallen: Container[str], audience: Audience
) -> Iterator[str]:
    """With no goal, whatever the party took and still has is its prize."""
    taken = dict.fromkeys(thing for beat in play for thing, _ in beat.handled if thing in scene.things)
    party = {member.id for member in scene.party()}
    prizes = goals or [name for name in taken if scene.things[name].carrier in party]
    ended = scene.status == "ended"
    if not party:
        yield "No one of the party is here."
        return
    yield "In the end," if ended else "As we left it,"
    yield from _prizes(prizes, scene, audience)
    if ended:  # It no longer matters who is hidden.
        yield from (clause.spelt() for clause in whereabouts(c for c in scene.party() if c.id not in fallen))
        yield from who_is_down(scene.party(), fallen)
    else:
        yield from how_the_party_stands(scene, fallen)
    foes = [character for character in scene.characters.values() if not character.in_party]
    yield from who_is_down(foes, fallen)
    for hero in scene.party():
        if bodies := [body.name for body in scene.bodies_on(hero) if not body.can_be_led]:
            yield f"{hero.name} {agreeing('is|are', [hero.name])} carrying {some_of(bodies)}."
    if scene.round and not ended:
        yield "The fight is still on."
    alarmed = audience is Audience.STORYTELLER and any(foe.mood == "alarmed" and foe.id not in fallen for foe in foes)
    if scene.alarm_heard or alarmed:
        yield "The alarm has been raised."


def _prizes(names: Sequence[str], scene: Scene[Any], audience: Audience) -> Iterator[str]:
    """Says who has each, and the party's first. Those that share a fate share a sentence."""
    fates: dict[tuple[bool, str, str], list[str]] = {}
    for name in names:
        thing = scene.things[name]
        carrier = scene.characters.get(thing.carrier or "")
        holder = carrier and scene.bearer_of(carrier)
        if carrier and carrier.in_party:
            fate = False, f"{carrier.name} {agreeing('has|have', [carrier.name])}", ""
        elif carrier and holder and holder.in_party:
            fate = False, f"{holder.name} {agreeing('has|have', [holder.name])}", f", still on {carrier.name}"
        else:
            where = f"with {carrier.name}" if carrier else at(thing.place or "")
            in_doubt = audience is Audience.TABLE and (carrier or not scene.party(thing.place))
            fate = True, "the party does not have", where and f", {'last seen' if in_doubt else 'left'} {where}"
        fates.setdefault(fate, []).append(name)
    for n, ((_, who, where), things) in enumerate(sorted(fates.items())):
        yield f"{capital(who) if n else who} {_things(things)}{where}."


def _things(names: Sequence[str]) -> str:
    return some_of([the_thing(name) for name in names])
