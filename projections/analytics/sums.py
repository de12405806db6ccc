"""Facts, added up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from typing_extensions import TypedDict

from projections.analytics.fact import Fact


class OfCharacter(TypedDict):
    character: str
    name: str


class Names:
    """A character goes by her name in the roster, or else by the one that she had in most encounters."""

    def __init__(self, roster: Mapping[str, str]) -> None:
        self._roster, self._seats = roster, dict[str, str]()
        self._by_encounter: dict[str, dict[str, str]] = defaultdict(dict)

    def note(self, encounter: str, fact: Fact) -> None:
        if fact.kind == "spotlight":
            self._seats[fact.who] = fact.name
        elif fact.name:
            self._by_encounter[fact.who][encounter] = fact.name

    def of(self, kind: str, who: str) -> str:
        if kind == "spotlight":
            return self._seats[who]
        usual = Counter(self._by_encounter[who].values()).most_common(1)
        return self._roster.get(who) or (usual[0][0] if usual else "")


class Sums:
    def __init__(self, names: Names) -> None:
        self.figures: dict[str, dict[tuple[str, str], list[Any]]] = defaultdict(dict)
        self._names = names

    def add(self, fact: Fact) -> None:
        sums = self.figures[fact.kind].setdefault((fact.who, fact.label), [0] * len(fact.figures))
        sums[:] = [None if a is None or b is None else a + b for a, b in zip(sums, fact.figures, strict=False)]

    def relabel(self, was: str, now: str) -> None:
        for kind, rows in self.figures.items():
            for who in [who for who, label in rows if label == was]:
                self.add(Fact(kind, who, "", now, tuple(rows.pop((who, was)))))

    def each(self, kind: str) -> Iterator[tuple[OfCharacter, str, list[Any]]]:
        for (who, label), figures in self.figures[kind].items():
            yield {"character": who, "name": self._names.of(kind, who)}, label, figures

    def by_label(self, kind: str, figure: int = 0) -> dict[str, int]:
        totals: dict[str, int] = defaultdict(int)
        for (_, label), figures in self.figures[kind].items():
            totals[label] += figures[figure]
        return dict(totals)
