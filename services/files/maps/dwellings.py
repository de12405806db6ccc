"""Watabou's Dwellings: a house of several floors, whose rooms are lists of cells."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from shapely import Point, Polygon, box, union_all

from services.errors import TooLarge
from services.files.maps.found import Found, Kind, Passage, Room, check_count, largest, polygons
from services.limits import MAP_PARTS

_CELL = 2  # A cell is about this many squares wide.
_YARD = 2  # The outside reaches this many cells from the house.
_STEPS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}
_SIDES = {"n": "North side", "e": "East side", "s": "South side", "w": "West side"}
_ODD_DOOR = "Some doors are of an unknown type, and are made openings."

_Direction = Literal["n", "e", "s", "w"]
_Index = Annotated[int, Field(ge=-100, le=100)]
_FEW = Field(max_length=MAP_PARTS, fail_fast=True)


class _Cell(BaseModel):
    model_config = ConfigDict(frozen=True)

    i: _Index
    j: _Index

    def step(self, direction: _Direction) -> "_Cell":
        down, right = _STEPS[direction]
        return _Cell.model_construct(i=self.i + down, j=self.j + right)


class _Edge(BaseModel):
    cell: _Cell
    dir: _Direction


class _Room(BaseModel):
    name: str | None = None
    cells: Annotated[list[_Cell], _FEW, Field(min_length=1)]


class _Door(BaseModel):
    edge: _Edge
    type: str | None = None


class _Stair(BaseModel):
    cell: _Cell
    dir: _Direction | None = None
    up: bool


class _Floor(BaseModel):
    level: _Index
    rooms: Annotated[list[_Room], _FEW]
    doors: Annotated[list[_Door], _FEW] = []
    windows: Annotated[list[_Edge], _FEW] = []
    stairs: Annotated[list[_Stair], _FEW] = []


class _Storey:
    """A floor as it is laid on the map, `shift` cells to the right of where the file has it."""

    def __init__(self, floor: _Floor, shift: int, found: Found) -> None:
        self.floor, self._shift = floor, shift
        self.rooms: dict[_Cell, Room] = {}
        for listed in floor.rooms:
            shape = union_all([self._square(cell) for cell in listed.cells])
            if len(polygons(shape)) > 1:
                found.warnings.append(f"A room on level {floor.level} is in pieces. Only the largest is drawn.")
            found.rooms.append(room := Room(listed.name or "", largest(shape)))
            self.rooms |= dict.fromkeys(listed.cells, room)

    def _square(self, cell: _Cell) -> Polygon:
        x, y = (cell.j + self._shift) * _CELL, cell.i * _CELL
        return box(x, y, x + _CELL, y + _CELL)

    def middle(self, cell: _Cell, towards: _Direction | None = None) -> Point:
        """The middle of a cell, or of one of its edges."""
        down, right = _STEPS[towards] if towards else (0, 0)
        return Point((cell.j + self._shift + (1 + right) / 2) * _CELL, (cell.i + (1 + down) / 2) * _CELL)

    def landing(self, stair: _Stair) -> Room | None:
        """A stair in a turret is in no room, and opens on the one that it faces."""
        return self.rooms.get(stair.cell) or (self.rooms.get(stair.cell.step(stair.dir)) if stair.dir else None)

    def left_out(self, what: str, cell: _Cell) -> str:
        where = f"row {cell.i}, column {cell.j} of level {self.floor.level}"
        return f"The {what} at {where} is left out, as it is not between two rooms."


class Dwelling(BaseModel):
    floors: Annotated[list[_Floor], Field(max_length=20, fail_fast=True)]
    exit: _Edge | None = None

    def read(self) -> Found:
        listed = [room for floor in self.floors for room in floor.rooms]
        check_count(len(listed))
        cells = [cell for room in listed for cell in room.cells]
        others = sum(len(floor.doors) + len(floor.windows) + len(floor.stairs) for floor in self.floors)
        if max(len(cells), others) > MAP_PARTS:
            raise TooLarge(
                "too_large", f"A house has at most {MAP_PARTS:,} cells, and as many doors, windows and stairs."
            )
        found = Found([])
        if not cells:
            return found
        rows, columns = [cell.i for cell in cells], [cell.j for cell in cells]
        apart = max(columns) - min(columns) + 2
        # The ground floor is first, with the outside round it. Then come the upper floors, and then the cellars.
        floors = sorted(self.floors, key=lambda floor: (floor.level < 0, abs(floor.level)))
        storeys = [_Storey(floor, number * apart + _YARD * bool(number), found) for number, floor in enumerate(floors)]
        sides = _outside(found, min(columns), min(rows), max(columns) + 1, max(rows) + 1)
        if self.exit:
            _join(found, storeys[0], self.exit, "door", sides)
        for storey in storeys:
            for door in storey.floor.doors:
                _join(found, storey, door.edge, _kind_of(door, found), sides)
            for window in storey.floor.windows:
                _join(found, storey, window, "window", sides)
            for stair in storey.floor.stairs:
                _climb(found, storey, stair, storeys)
        # The front comes first, as that is where a party starts.
        found.rooms.sort(key=lambda room: room is not sides[self.exit.dir if self.exit else "s"])
        return found


def _outside(found: Found, left: int, top: int, right: int, bottom: int) -> dict[str, Room]:
    """Each side of the house is a place of its own, so that one lookout does not see in at every window."""
    near = [(left, top), (right, top), (right, bottom), (left, bottom)]
    far = [(x + (_YARD if x == right else -_YARD), y + (_YARD if y == bottom else -_YARD)) for x, y in near]
    sides = {}
    for first, (direction, name) in enumerate(_SIDES.items()):
        corners = [near[first], far[first], far[(first + 1) % 4], near[(first + 1) % 4]]
        sides[direction] = Room(name, Polygon([(x * _CELL, y * _CELL) for x, y in corners]))
    around = list(sides.values())
    for number, side in enumerate(around):
        before = around[number - 1]
        found.passages.append(Passage(before, side, "path", before.shape.intersection(side.shape).centroid))
    found.rooms += around
    return sides


def _kind_of(door: _Door, found: Found) -> Kind:
    type = (door.type or "").strip().upper()
    if type not in ("", "REGULAR", "DOORWAY") and _ODD_DOOR not in found.warnings:
        found.warnings.append(_ODD_DOOR)
    return "door" if type == "REGULAR" else "opening"


def _join(found: Found, storey: _Storey, edge: _Edge, kind: Kind, sides: dict[str, Room]) -> None:
    inside, beyond = storey.rooms.get(edge.cell), storey.rooms.get(edge.cell.step(edge.dir))
    if inside is beyond:
        found.warnings.append(storey.left_out("window" if kind == "window" else "door", edge.cell))
        return
    behind = "nesw"["swne".index(edge.dir)]
    at = storey.middle(edge.cell, edge.dir)
    found.passages.append(Passage(inside or sides[behind], beyond or sides[edge.dir], kind, at))


def _climb(found: Found, storey: _Storey, stair: _Stair, storeys: list[_Storey]) -> None:
    level = storey.floor.level + (1 if stair.up else -1)
    here, there = storey.landing(stair), None
    if other := next((other for other in storeys if other.floor.level == level), None):
        ends = (end for end in other.floor.stairs if end.cell == stair.cell and end.up != stair.up)
        there = other.landing(next(ends, stair))
    if here and there:
        found.passages.append(Passage(here, there, "stair", storey.middle(stair.cell)))
    else:
        found.warnings.append(storey.left_out("stair", stair.cell))
