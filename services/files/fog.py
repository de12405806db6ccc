"""Cutting a place's piece out of the plan, so that it holds nothing of any other room. Every function here blocks."""

import math
from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

import shapely
from PIL import Image, ImageDraw
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from domain.rulebook.building.plan import Outline, Plan, bounds

MEDIA_TYPE = "image/webp"
LONGEST_SIDE = 1_600

_MARGIN = 1.5  # Pillow rounds a polygon to whole pixels, so it is drawn this many inside its true edge.
_STRIP_PIXELS = 1 << 20  # A large room is worked on in strips, which saves holding several copies of it.

Box = tuple[int, int, int, int]


class Stencil(NamedTuple):
    """A room's outline, and the smaller ones that overlap it."""

    outline: Outline
    holes: tuple[Outline, ...]


class Floor:
    """Every outline on a map, whether or not the table knows of it."""

    def __init__(self, outlines: Iterable[Outline]) -> None:
        self._shapes = {outline: _shape(outline) for outline in outlines}

    def stencil(self, outline: Outline) -> Stencil:
        room = self._shapes[outline]
        holes = [other for other, shape in self._shapes.items() if shape.area < room.area and shape.intersects(room)]
        return Stencil(outline, tuple(holes))


def _shape(outline: Outline) -> BaseGeometry:
    """An outline may cross itself, and then stands for whatever it encloses."""
    return shapely.make_valid(Polygon(outline), method="structure", keep_collapsed=False)


def cut(picture: Image.Image, plan: Plan, stencil: Stencil) -> bytes:
    """The piece fills the box round the outline. It is masked before it is scaled, or its edge would blend in more."""
    scale = picture.width / plan.width
    left, top, right, bottom = bounds(stencil.outline)
    shrink = min(1, LONGEST_SIDE / max(1, scale * (right - left), scale * (bottom - top)))

    def on_the_piece(x: float, y: float) -> tuple[int, int]:
        return round((x - (left - plan.x) * scale) * shrink), round((y - (top - plan.y) * scale) * shrink)

    width, height = (max(1, round(length * scale * shrink)) for length in (right - left, bottom - top))
    # In this mode a colour is multiplied by its opacity, so none is left under what is transparent.
    piece = Image.new("RGBa", (width, height))
    if parts := _parts_shown(picture, plan, stencil):
        x0, y0, x1, y1 = shapely.total_bounds(parts)
        box = (int(x0), int(y0), min(picture.width, int(x1) + 1), min(picture.height, int(y1) + 1))
        (x, y), (end_x, end_y) = on_the_piece(*box[:2]), on_the_piece(*box[2:])
        if end_x > x and end_y > y:
            room, extent = _masked(picture, box, _mask(parts, box), reduction=int(1 / shrink))
            piece.paste(room.resize((end_x - x, end_y - y), Image.Resampling.HAMMING, (0, 0, *extent)), (x, y))
    file = BytesIO()
    piece.convert("RGBA").save(file, "WEBP", lossless=True, exact=True, method=1, quality=0)
    return file.getvalue()


def _parts_shown(picture: Image.Image, plan: Plan, stencil: Stencil) -> list[Polygon]:
    """In the picture's pixels. A part comes before any that lies in one of its holes."""
    scale = picture.width / plan.width
    room = _shape(stencil.outline).difference(shapely.union_all([_shape(hole) for hole in stencil.holes]))
    room = affinity.affine_transform(room, [scale, 0, 0, scale, -plan.x * scale, -plan.y * scale])
    shown = room.buffer(-_MARGIN).intersection(shapely.box(0, 0, *picture.size))
    parts = [part for part in shapely.get_parts(shown) if isinstance(part, Polygon) and part.area]
    return sorted(parts, key=lambda part: -part.envelope.area)


def _mask(parts: Iterable[Polygon], box: Box) -> Image.Image:
    left, top, right, bottom = box
    mask = Image.new("1", (right - left, bottom - top))
    pen = ImageDraw.Draw(mask)
    for part in parts:
        for ring, fill in ((part.exterior, 1), *((hole, 0) for hole in part.interiors)):
            pen.polygon([(int(x) - left, int(y) - top) for x, y in ring.coords], fill)
    return mask


def _masked(
    picture: Image.Image, box: Box, mask: Image.Image, reduction: int
) -> tuple[Image.Image, tuple[float, float]]:
    """That box of the picture, `reduction` times smaller, with its exact size, as its last pixels may be partial."""
    left, top, right, bottom = box
    width, height = mask.width / reduction, mask.height / reduction
    room = Image.new("RGBa", (math.ceil(width), math.ceil(height)))
    rows = reduction * max(1, _STRIP_PIXELS // (mask.width * reduction))
    for start in range(0, mask.height, rows):
        pixels = _in_colour(picture.crop((left, top + start, right, min(bottom, top + start + rows))))
        strip = Image.new("RGBa", pixels.size)
        strip.paste(pixels, mask=mask.crop((0, start, mask.width, start + pixels.height)))
        room.paste(strip.reduce(reduction), (0, start // reduction))
    return room, (width, height)


def _in_colour(pixels: Image.Image) -> Image.Image:
    if pixels.mode == "I;16":  # Converting would make white of every grey over 255.
        pixels = pixels.point(lambda grey: grey / 256)
    return pixels.convert("RGBA").convert("RGBa")
