"""Facts, added up."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from typing_extensions import TypedDict

from projections.facts import Fact


class OfCharacter(TypedDict):
    character: str
    name: str


class Sums:
    def __init__(self) -> None:
        self.figures: dict[str, dict[tuple[str, str], list[Any]]] = defaultdict(dict)
        self.names: dict[tuple[bool, str], str] = {}

    def add(self, fact: Fact) -> None:
        self.names[fact.kind == "spotlight", fact.who] = fact.name or self.names.get((False, fact.who), "")
        sums = self.figures[fact.kind].setdefault((fact.who, fact.label), [0] * len(fact.figures))
        sums[:] = [None if a is None or b is None else a + b for a, b in zip(sums, fact.figures, strict=False)]

    def each(self, kind: str) -> Iterator[tuple[OfCharacter, str, list[Any]]]:
        for (who, label), figures in self.figures[kind].items():
            yield {"character": who, "name": self.names[kind == "spotlight", who]}, label, figures

    def by_label(self, kind: str, figure: int = 0) -> dict[str, int]:
        totals: dict[str, int] = defaultdict(int)
        for _, label, figures in self.each(kind):
            totals[label] += figures[figure]
        return dict(totals)
