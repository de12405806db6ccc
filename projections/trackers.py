"""Stealth, Alertness and order: three projections folded from the values that events leave, without the aggregate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NotRequired, Self

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.encounter.aggregate import Snapshot
from domain.encounter.records import Record
from domain.rulebook.scene import PARTY

_IDENTITY = ("side", "secret", "met", "last_seen", "last_seen+")


@dataclass
class Tracker:
    """Follows the named values of the scene and of each character."""

    of_scene: ClassVar[tuple[str, ...]] = ()
    of_characters: ClassVar[tuple[str, ...]] = ()

    scene: dict[str, Any] = field(default_factory=dict)
    characters: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def project(cls, tracker: Self | None, records: Iterable[Record | Snapshot]) -> Self:
        tracker = tracker or cls()
        for record in records:
            changes = record.changes
            tracker.scene |= {name: changes.scene[name] for name in cls.of_scene if name in changes.scene}
            for id, values in changes.characters.items():
                if values is None:
                    tracker.characters.pop(id, None)
                else:
                    followed = {name: values[name] for name in cls.of_characters if name in values}
                    own = tracker.characters.setdefault(id, {})
                    if entries := followed.pop("last_seen+", None):
                        followed["last_seen"] = own["last_seen"] | entries
                    own.update(followed)
        return tracker

    def among(self, ids: Iterable[str], audience: Audience) -> list[str]:
        return [id for id in ids if audience is not Audience.TABLE or self._known(id)]

    def _known(self, id: str) -> bool:
        values = self.characters.get(id, {})
        return bool(values.get("met")) and not values.get("secret")

    def view(self, version: int, *, audience: Audience) -> Any:
        raise NotImplementedError


class Concealed(TypedDict):
    hiding: bool
    stealth: NotRequired[int]
    hidden_from: NotRequired[list[str]]


class StealthView(TypedDict):
    version: int
    characters: dict[str, Concealed]


class Stealth(Tracker):
    of_characters = (*_IDENTITY, "hiding", "stealth", "hidden_from")

    def view(self, version: int, *, audience: Audience) -> StealthView:
        return {
            "version": version,
            "characters": {id: self._of(id, audience) for id in self.among(self.characters, audience)},
        }

    def _of(self, id: str, audience: Audience) -> Concealed:
        values = self.characters[id]
        if audience is Audience.TABLE:
            values = values.get("last_seen") or values
        shown: Concealed = {"hiding": values.get("hiding", False)}
        if audience is not Audience.TABLE or values.get("side") == PARTY:
            shown["stealth"] = values.get("stealth", 0)
        if "hidden_from" in values:
            shown["hidden_from"] = [
                other
                for other in self.among(values["hidden_from"], audience)
                if audience is Audience.STORYTELLER or not self.characters[other].get("last_seen")
            ]
        return shown


class AlertnessView(TypedDict):
    version: int
    alertness: int | None
    alarm: bool


class Alertness(Tracker):
    of_scene = ("alertness", "alarm")

    def view(self, version: int, *, audience: Audience) -> AlertnessView:
        return {"version": version, "alertness": self.scene.get("alertness"), "alarm": self.scene.get("alarm", False)}


class OrderView(TypedDict):
    """A game fills either the order of turns or the phases."""

    version: int
    status: str
    round: int
    acting: list[str]
    order: list[str]
    initiative: dict[str, int]
    phases: Sequence[str]
    phase: str | None
    phase_index: int | None


class Order(Tracker):
    of_scene = ("status", "round", "acting", "order", "phases", "phase", "phase_index")
    of_characters = (*_IDENTITY, "initiative")

    def view(self, version: int, *, audience: Audience) -> OrderView:
        order = self.among(self.scene.get("order", ()), audience)
        return {
            "version": version,
            "status": self.scene.get("status", "exploring"),
            "round": self.scene.get("round", 0),
            "acting": self.among(self.scene.get("acting", ()), audience),
            "order": order,
            "initiative": {id: self.characters[id].get("initiative", 0) for id in order},
            "phases": self.scene.get("phases", []),
            "phase": self.scene.get("phase"),
            "phase_index": self.scene.get("phase_index"),
        }
