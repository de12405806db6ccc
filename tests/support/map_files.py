"""Small map files of each format."""

import json
from base64 import b64encode
from io import BytesIO

from PIL import Image


def picture(size=(200, 100), format="PNG", colour="tan"):
    Image.new("RGB", size, colour).save(file := BytesIO(), format)
    return file.getvalue()


def wall(*points):
    return [{"x": x, "y": y} for x, y in points]


def ring(left, top, right, bottom):
    return wall((left, top), (right, top), (right, bottom), (left, bottom), (left, top))


def portal(one, other, closed=True):
    middle = {"x": (one[0] + other[0]) / 2, "y": (one[1] + other[1]) / 2}
    return {"position": middle, "bounds": wall(one, other), "closed": closed}


def universal_vtt(walls, portals=(), size=(20, 10), image=None):
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": size[0], "y": size[1]}, "pixels_per_grid": 10}
    image = b64encode(picture() if image is None else image).decode()
    return {"format": 0.3, "resolution": resolution, "line_of_sight": walls, "portals": list(portals), "image": image}


def keep(image=None):
    """A hall with a front door, a vault in the middle of it, and an open door to a store. A well has no way in."""
    walls = [
        wall((2, 4), (2, 1), (18, 1), (18, 9), (2, 9), (2, 5)),
        wall((12, 1), (12, 4)),
        wall((12, 5), (12, 9)),
        wall((6, 4), (6, 3), (9, 3), (9, 7), (6, 7), (6, 5)),
        ring(14, 2, 16, 4),
    ]
    doors = [portal((2, 4), (2, 5)), portal((6, 4), (6, 5)), portal((12, 4), (12, 5), closed=False)]
    return universal_vtt(walls, doors, image=image)


def dungeon(door=1, note="A key lies under the mat."):
    """A way in, a corridor with a bend, and two rooms with this type of door between them."""
    rects = [(0, -4, 1, 3), (0, 0, 1, 1), (1, 0, 2, 1), (4, -1, 3, 3), (8, -1, 3, 3)]
    doors = [(0, -5, 0, 1, 3), (0, -1, 0, 1, 0), (3, 0, 1, 0, 1), (7, 0, 1, 0, door)]
    return {
        "rects": [dict(zip("xywh", rect, strict=True)) for rect in [*rects, *((x, y, 1, 1) for x, y, *_ in doors)]],
        "doors": [{"x": x, "y": y, "dir": {"x": dx, "y": dy}, "type": type} for x, y, dx, dy, type in doors],
        "notes": [{"text": note, "pos": {"x": 9.5, "y": 0.5}}],
    }


def edge(i, j, dir):
    return {"cell": {"i": i, "j": j}, "dir": dir}


def room(name, *cells):
    return {"name": name, "cells": [{"i": i, "j": j} for i, j in cells]}


def house(*names):
    """Two rooms below and two above, with a stair between the western ones."""
    names = names or ("Hall", "Kitchen", "Landing", "Bedroom")
    floors = [
        {
            "level": level,
            "rooms": [room(names[2 * level], (0, 0), (1, 0)), room(names[2 * level + 1], (0, 1), (1, 1))],
            "doors": [{"edge": edge(0, 0, "e")} | ({"type": "REGULAR"} if level else {})],
            "windows": [edge(0, 1, "e"), edge(1, 1, "e")] if level else [edge(0, 1, "n"), edge(1, 0, "s")],
            "stairs": [edge(0, 0, "s") | {"up": not level}],
        }
        for level in (0, 1)
    ]
    return {"floors": floors, "exit": edge(1, 0, "s")}


def as_file(document):
    return document if isinstance(document, bytes) else json.dumps(document).encode()
