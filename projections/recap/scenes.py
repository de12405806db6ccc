"""From beats to scenes and paragraphs. A scene begins where the party breaks new ground, and with or after a fight."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, takewhile

from typing_extensions import TypedDict

from domain.rulebook.scene import DEFAULT_PLACE
from domain.values import capital
from projections.recap.beats import Beat, Step
from projections.recap.clauses import Clause, at, joined, the
from projections.recap.placing import AWAY

UNKNOWN_TO_TABLE = "Unknown to the table:"
_SENTENCES_A_PARAGRAPH = 5
_REMEMBERED = 20  # A heading gets "again" if one of this many scenes before had it.


class Section(TypedDict):
    heading: str
    paragraphs: list[str]


@dataclass
class _Said:
    clause: Clause
    times: int = 1


@dataclass
class _Paragraph:
    lead: str
    turn: str  # These words take the reader to another place.
    said: list[_Said] = field(default_factory=list)

    def sentences(self) -> Iterator[str]:
        """Neighbours with one deed share a sentence, if everyone did it as often."""
        for deed, neighbours in groupby(self.said, lambda each: _deed(each.clause)):
            alike = list(neighbours)
            runs = [alike]
            if len(set(_times_by_name(alike).values())) > 1:
                runs = [list(run) for _, run in groupby(alike, lambda each: each.clause.who)]
            for times in map(_times_by_name, runs):
                yield replace(deed, who=tuple(times)).spelt(max(times.values(), default=1))


def _times_by_name(said: Iterable[_Said]) -> Counter[str]:
    times: Counter[str] = Counter()
    for each in said:
        times.update(dict.fromkeys(each.clause.who, each.times))
    return times


class _Scene:
    def __init__(self, heading: str, place: str, *, fighting: bool) -> None:
        self.heading, self.place, self.fighting = heading, place, fighting
        self._paragraphs: list[_Paragraph] = []
        self._latest: list[_Said] = []  # This is what was said of the last event that was told.
        self._focus = place  # This is where the reader takes the next sentence to happen.
        self.retracing = False  # So far the party has only walked, and over ground that has been told of.

    def set_heading(self, heading: str, earlier: Sequence["_Scene"]) -> None:
        self.heading = f"{heading} again" if _was_used(heading, earlier) else heading

    def tell(self, clauses: Sequence[Clause], *, turn: str | None = None, unknown_to_table: bool = False) -> None:
        """With `turn`, they begin a paragraph about another place, which opens with those words."""
        lead = UNKNOWN_TO_TABLE if unknown_to_table else ""
        if not clauses:
            return
        if turn is None and self._is_repeat(lead, clauses):
            for each in self._latest:
                each.times += 1
            return
        if turn is not None or self._needs_paragraph(lead, clauses[0]):
            self._paragraphs.append(_Paragraph(lead, turn or ""))
        self._latest = [_Said(clause) for clause in clauses]
        self._paragraphs[-1].said += self._latest

    def tell_beat(self, beat: Beat) -> None:
        places = beat.places
        if self.fighting and not beat.fighting and not any(places) and self._focus != self.place:
            self.tell(beat.clauses, turn="")  # The fight's end is no part of the aside before it.
            return
        if next(filter(None, places), "") == self._focus:  # Its clauses stay together, so that a repeat is noticed.
            places = tuple(place or self._focus for place in places)
        placed = list(zip(places, beat.clauses, strict=True))
        if not beat.by_party:  # As time passes, much happens at once, so each place is told of in one go.
            placed.sort(key=lambda each: places.index(each[0]))
        for place, run in groupby(placed, lambda each: each[0]):
            clauses, turn = [clause for _, clause in run], None
            if place == AWAY:
                turn, self._focus = None if self._focus == AWAY else "Elsewhere:", AWAY
            elif at(place) and place != self._focus:
                turn = self._turning_to(place, clauses, beat.steps)
                self._focus = place
            elif at(place) and place != self.place and clauses[0].apart:
                turn = f"Still {at(place)}:"
            self.tell(clauses, turn=turn, unknown_to_table=beat.unknown_to_table)

    def _turning_to(self, place: str, clauses: Sequence[Clause], steps: Sequence[Step]) -> str | None:
        """Returns the words that take the reader to a place, or None if she follows a hero there."""
        arrivals = [step for step in steps if step.now == place]
        # A hero's move may come after her stunt, or after she breaks away from a fight.
        named = any(each.rest in (f"to {the(place)}", at(place)) for each in (clauses if arrivals else clauses[:1]))
        followed = named and any(self.retracing or step.was == self._focus for step in arrivals)
        last_turn = self._paragraphs[-1].turn if self._paragraphs else ""
        if followed:
            return "" if last_turn else None  # A paragraph that opens with one place must not go on in another.
        if place == self.place or not (self._paragraphs or self.fighting):
            return "" if named else f"{capital(at(place))}:"
        word = "Meanwhile" if self._paragraphs and not last_turn.startswith("Meanwhile") else "Elsewhere"
        return f"{word}{',' if clauses[0].who else ':'}" if named else f"{word}, {at(place)}:"

    def aftermath(self) -> "_Scene":
        """Its heading names no place, so its first deed does if the fight's last was elsewhere."""
        scene = _Scene("After the fight", self.place, fighting=False)
        scene._focus = self.place if self._focus == self.place else ""
        return scene

    def _is_repeat(self, lead: str, clauses: Sequence[Clause]) -> bool:
        same = list(clauses) == [each.clause for each in self._latest] and self._paragraphs[-1].lead == lead
        return same and all(clause.routine for clause in clauses)

    def _needs_paragraph(self, lead: str, first: Clause) -> bool:
        if not self._paragraphs or first.apart:
            return True
        last = self._paragraphs[-1]
        full = _deed(first) != _deed(last.said[-1].clause) and len(list(last.sentences())) >= _SENTENCES_A_PARAGRAPH
        return last.lead != lead or full

    def section(self) -> Section:
        return Section(
            heading=self.heading, paragraphs=[joined(p.lead, p.turn, *p.sentences()) for p in self._paragraphs]
        )


def _was_used(heading: str, earlier: Sequence[_Scene]) -> bool:
    return any(scene.heading == heading for scene in earlier[-_REMEMBERED:])


def _deed(clause: Clause) -> Clause:
    return replace(clause, who=(), routine=False)


def _title(place: str, otherwise: str) -> str:
    return otherwise if place in ("", DEFAULT_PLACE) else capital(the(place))


@dataclass(frozen=True)
class Opening:
    """Who is where as play begins."""

    party: tuple[str, ...]
    together_at: str  # This is empty if the party is split.
    place: str
    fighting: bool
    in_sight: tuple[Clause, ...]
    unknown_to_table: tuple[Clause, ...]
    carried: tuple[str, ...] = ()  # The party has these things already.


def scenes(before_play: Sequence[Beat], opening: Opening, play: Sequence[Beat]) -> list[Section]:
    if opening.fighting:
        told = [_fight(play, next((b.fight_at for b in reversed(before_play) if b.fight_at), opening.place))]
    else:
        told = [_Scene(_title(opening.place, "How it began"), opening.place, fighting=False)]
    for beat in before_play:
        if not beat.setting_up:
            told[0].tell(beat.clauses, unknown_to_table=beat.unknown_to_table)
    told[0].tell(opening.in_sight)
    told[0].tell(opening.unknown_to_table, unknown_to_table=True)
    for n, beat in enumerate(play):
        if beat.fighting and not told[-1].fighting:
            _begin(_fight(islice(play, n, None), beat.fight_at or beat.place or told[-1].place), told, on_foot=False)
        elif not beat.fighting and (scene := _next_scene(told[-1], beat)):
            _begin(scene, told, on_foot=bool(beat.steps))
        told[-1].tell_beat(beat)
        if beat.caught or (beat.clauses and (beat.by_party or beat.place) and not beat.steps):
            told[-1].retracing = False
        if told[-1].fighting and not beat.fighting:
            told.append(told[-1].aftermath())
    return [section for scene in told if (section := scene.section())["paragraphs"]]


def _begin(scene: _Scene, told: list[_Scene], *, on_foot: bool) -> None:
    """A walk back through several places is one scene, which is named for where it ends."""
    scene.retracing = on_foot and bool(at(scene.place)) and _was_used(scene.heading, told)
    if scene.retracing and told[-1].retracing:
        told[-1].set_heading(f"On to {the(scene.place)}", told[:-1])
        told[-1].place = scene.place
    else:
        scene.set_heading(scene.heading, told)
        told.append(scene)


def _fight(onward: Iterable[Beat], starts_at: str) -> _Scene:
    """Those who join a fight may be in several places, so it is named for where the first blow falls, if one does."""
    blows = (beat.place for beat in takewhile(lambda beat: beat.fighting, onward) if beat.blow and beat.place)
    place = next(blows, starts_at)
    return _Scene(joined("The fight", at(place)), place, fighting=True)


def _next_scene(scene: _Scene, beat: Beat) -> _Scene | None:
    place = beat.place or scene.place
    leaves = any(step.was == scene.place for step in beat.steps)
    breaks_ground = leaves or place not in beat.party_places or scene.place not in beat.still_at
    if beat.steps and place != scene.place and breaks_ground:
        return _Scene(_title(place, "Onward"), place, fighting=False)
    return _Scene(joined("Later", at(place)), place, fighting=False) if beat.new_scene else None
