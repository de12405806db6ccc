"""From beats to scenes and paragraphs. A scene begins where the party breaks new ground, and with or after a fight."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from typing_extensions import TypedDict

from domain.rulebook.scene import DEFAULT_PLACE
from domain.values import capital
from projections.recap.beats import Beat
from projections.recap.clauses import Clause, at, joined, the

UNKNOWN_TO_TABLE = "Unknown to the table:"
_SENTENCES_A_PARAGRAPH = 5
_REMEMBERED = 20  # Scenes, for saying that the party is somewhere again.


class Section(TypedDict):
    heading: str
    paragraphs: list[str]


@dataclass
class _Paragraph:
    lead: str
    clauses: list[Clause] = field(default_factory=list)


class _Scene:
    def __init__(self, heading: str, place: str, *, fighting: bool) -> None:
        self.heading, self.place, self.fighting = heading, place, fighting
        self._paragraphs: list[_Paragraph] = []
        self._times: Counter[tuple[str, Clause]] = Counter()
        self._focus = place

    def tell(self, clauses: Sequence[Clause], *, place: str = "", unknown_to_table: bool = False) -> None:
        lead = UNKNOWN_TO_TABLE if unknown_to_table else ""
        if not all(clause.routine for clause in clauses):  # Then even its routine part belongs where it happened.
            clauses = [replace(clause, routine=False) for clause in clauses]
        fresh = [clause for clause in clauses if not self._is_repeat(lead, clause)]
        if not fresh:
            return
        if place and place != self._focus and at(place) and not lead:
            self._focus = place
            self._paragraphs.append(_Paragraph("", [Clause(rest=f"{capital(at(place))}:")]))
        elif self._needs_paragraph(lead, fresh[0]):
            self._paragraphs.append(_Paragraph(lead))
        self._paragraphs[-1].clauses += fresh

    def follow(self, place: str) -> None:
        self._focus = place

    def _is_repeat(self, lead: str, clause: Clause) -> bool:
        if clause.routine:
            self._times[lead, clause] += 1
        return self._times[lead, clause] > 1

    def _needs_paragraph(self, lead: str, first: Clause) -> bool:
        if not self._paragraphs or first.apart:
            return True
        last = self._paragraphs[-1]
        full = _deed(first) != _deed(last.clauses[-1]) and len(list(self._sentences(last))) >= _SENTENCES_A_PARAGRAPH
        return last.lead != lead or full

    def _sentences(self, paragraph: _Paragraph) -> Iterator[str]:
        def likeness(clause: Clause) -> tuple[Clause, int]:
            return _deed(clause), self._times[paragraph.lead, clause] or 1

        for (deed, times), alike in groupby(paragraph.clauses, likeness):
            who = Counter(name for clause in alike for name in clause.who)
            yield replace(deed, who=tuple(who)).spelt(times * min(who.values(), default=1))

    def section(self) -> Section:
        return Section(heading=self.heading, paragraphs=[joined(p.lead, *self._sentences(p)) for p in self._paragraphs])


def _deed(clause: Clause) -> Clause:
    return replace(clause, who=())


def _title(place: str, otherwise: str) -> str:
    return otherwise if place in ("", DEFAULT_PLACE) else capital(the(place))


@dataclass(frozen=True)
class Opening:
    """Who is where as play begins."""

    place: str
    fighting: bool
    in_sight: tuple[Clause, ...]
    unknown_to_table: tuple[Clause, ...]


def scenes(before_play: Iterable[Beat], opening: Opening, play: Iterable[Beat]) -> list[Section]:
    heading = joined("The fight", at(opening.place)) if opening.fighting else _title(opening.place, "How it began")
    told = [_Scene(heading, opening.place, fighting=opening.fighting)]
    for beat in before_play:
        if not beat.setting_up:
            told[0].tell(beat.clauses, unknown_to_table=beat.unknown_to_table)
    told[0].tell(opening.in_sight)
    told[0].tell(opening.unknown_to_table, unknown_to_table=True)
    for beat in play:
        if scene := _next_scene(told[-1], beat):
            if scene.heading in (earlier.heading for earlier in told[-_REMEMBERED:]):
                scene.heading += " again"
            told.append(scene)
        if beat.steps:
            told[-1].follow(beat.place)  # Its own sentence says where.
        place = beat.place if beat.by_party and not told[-1].fighting else ""
        told[-1].tell(beat.clauses, place=place, unknown_to_table=beat.unknown_to_table)
        if told[-1].fighting and not beat.fighting:
            told.append(_Scene("After the fight", told[-1].place, fighting=False))
    return [section for scene in told if (section := scene.section())["paragraphs"]]


def _next_scene(scene: _Scene, beat: Beat) -> _Scene | None:
    place = beat.place or scene.place
    if beat.fighting:
        return None if scene.fighting else _Scene(joined("The fight", at(place)), place, fighting=True)
    breaks_ground = place not in beat.party_places or scene.place not in beat.still_at
    if beat.steps and place != scene.place and breaks_ground:
        return _Scene(_title(place, "Onward"), place, fighting=False)
    return _Scene(joined("Later", at(place)), place, fighting=False) if beat.new_scene else None
