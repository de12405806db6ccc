"""A thing lies in a place, or someone carries it."""

from dataclasses import dataclass, replace

from domain.rulebook.marks.parts import Drawn, Played
from domain.rulebook.marks.seen import Acquaintance, PlaceName, Public


@dataclass(frozen=True)
class Spot:
    """In a place, or on someone."""

    place: PlaceName | None = None
    carrier: Acquaintance | None = None


@dataclass(frozen=True)
class Thing:
    place: Public[Played[PlaceName | None]] = None
    carrier: Public[Played[Acquaintance | None]] = None
    description: Public[Drawn[str | None]] = None
    notes: Drawn[str | None] = None
    goal: Public[Drawn[bool]] = False
    bulky: Public[Drawn[bool]] = False
    missed: Drawn[bool] = False  # A guard notices that it has gone from where it was laid.
    worn: Drawn[bool] = False  # It shows on whoever carries it.
    laid: Spot = Spot()  # Where the storyteller put it.
    found: Played[bool] = False  # A guard has noticed that it has gone.

    @property
    def spot(self) -> Spot:
        return Spot(self.place, self.carrier)

    def at(self, spot: Spot) -> "Thing":
        return replace(self, place=spot.place, carrier=spot.carrier, found=self.found and spot != self.laid)

    def laid_at(self, spot: Spot) -> "Thing":
        return replace(self, laid=spot).at(spot)

    def as_seen(self) -> "Thing":
        return replace(self, notes=None, missed=False, laid=Spot(), found=False)
