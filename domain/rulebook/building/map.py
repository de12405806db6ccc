"""Places, and the links between them."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field
from pydantic_core import to_json

from domain.rulebook.marks.parts import Drawn, Learned
from domain.rulebook.marks.seen import Anywhere, PlaceName, Public
from domain.values import Json, Name, Value

Coordinate = Annotated[float, Field(ge=-1_000_000, le=1_000_000, allow_inf_nan=False)]


@dataclass(frozen=True)
class Place:
    description: Public[Drawn[str | None]] = None
    notes: Drawn[str | None] = None
    known: Public[bool] = False  # The party has the plans, whether or not it has been there.
    x: Public[Drawn[float | None]] = None
    y: Public[Drawn[float | None]] = None
    drawn: bool = False  # The storyteller made or used it. Otherwise someone merely went there.


class Way(Value):
    """What the storyteller says of a link. Each game may add to it."""

    between: tuple[Anywhere, Anywhere] = Field(description="Two places, made if need be.")
    label: Name | None = Field(default=None, description="Such as a door or a drainpipe.")
    walk: bool = Field(default=True, title="It can be walked", description="Off for a locked door.")
    sight: bool = Field(default=False, title="It can be seen across")
    sound: bool = Field(default=True, title="Sound carries")
    secret: bool = Field(default=False, description="Unknown to the table, and it gives no sight.")


class Link(Way):
    found: Learned[bool] = False  # The party has been taken through it, so it is secret no longer.

    @property
    def hidden(self) -> bool:
        return self.secret and not self.found

    @property
    def open_to_guards(self) -> bool:
        return self.walk and not self.hidden

    @property
    def shown(self) -> Json:
        return {name: value for name, value in vars(self).items() if name != "found"} | {"secret": self.hidden}


@dataclass(frozen=True)
class Patrol:
    route: tuple[PlaceName, ...]
    position: int  # -1 is before the first stop.

    @property
    def next_stop(self) -> str:
        return self.route[(self.position + 1) % len(self.route)]

    def without(self, gone: Container[str]) -> "Patrol | None":
        route = tuple(stop for stop in self.route if stop not in gone)
        passed = sum(stop in gone for stop in self.route[: self.position + 1])
        return Patrol(route, self.position - passed) if route else None


def link_key(one: str, other: str) -> str:
    return to_json(sorted((one, other))).decode()


class Neighbours:
    """Links by each of their ends."""

    def __init__(self, links: Mapping[str, Link]) -> None:
        self.links = links  # Holding on to them keeps their `id` from being used again.
        self.of: dict[str, dict[str, Link]] = defaultdict(dict)
        for link in links.values():
            one, other = link.between
            self.of[one][other] = self.of[other][one] = link
        self.in_sight = {
            place: (place, *(end for end, link in ways.items() if link.sight and not link.hidden))
            for place, ways in self.of.items()
        }
        self._distances: dict[str, dict[str, int]] = {}

    @cached_property
    def for_guards(self) -> dict[str, list[str]]:
        """Where a guard can go from each place, in order of name."""
        return {
            place: sorted((end for end, link in ways.items() if link.open_to_guards), key=str.casefold)
            for place, ways in self.of.items()
        }

    def distances_to(self, goal: str) -> Mapping[str, int]:
        """How many links a guard must cross, from each place that has a way to the goal."""
        if goal not in self._distances:
            distances, reached = {goal: 0}, [goal]
            for place in reached:
                for end in self.for_guards.get(place, ()):
                    if end not in distances:
                        distances[end] = distances[place] + 1
                        reached.append(end)
            self._distances[goal] = distances
        return self._distances[goal]


_BY_ID: dict[int, Neighbours] = {}


def neighbours(links: Mapping[str, Link]) -> Neighbours:
    """These are cached, as every command asks many times, and a scene keeps the same mapping until a link changes."""
    if (found := _BY_ID.get(id(links))) is None:
        if len(_BY_ID) >= 256:
            _BY_ID.clear()
        found = _BY_ID[id(links)] = Neighbours(links)
    return found
