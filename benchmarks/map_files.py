"""Importing a Universal VTT file, against decoding its picture, and how long another table waits meanwhile.

To measure a file of your own: `python -m benchmarks.map_files FILE`.
"""

import json
import sys
from base64 import b64decode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from PIL import Image

from benchmarks.results import HEADER, Figure, Run
from tests.support.client import Client
from tests.support.map_files import as_file, portal, universal_vtt, wall
from tests.support.processes import Node


def _barracks(pixels_a_square: int) -> bytes:
    """Twenty-four rooms on 48 by 27 squares, with a mottled WebP for their picture."""
    size = (48 * pixels_a_square, 27 * pixels_a_square)
    mottled = Image.frombytes("RGB", (384, 216), Random(0).randbytes(384 * 216 * 3)).resize(size)
    mottled.save(picture := BytesIO(), "WEBP", method=0)
    walls = [wall((4, y), (44, y)) for y in (3, 10, 17, 24)] + [wall((x, 3), (x, 24)) for x in range(4, 45, 5)]
    doors = [portal((x, y), (x, y + 1)) for x in range(4, 44, 5) for y in (6, 13, 20)]
    return as_file(universal_vtt(walls, doors, (48, 27), picture.getvalue()))


def _figures(file: bytes, node: Node, repeats: int) -> Iterator[Figure]:
    picture, owner = b64decode(json.loads(file)["image"]), Client(node.url)
    decoding, importing, waits = [], [], []
    for _ in range(repeats):
        encounter = owner.campaign().encounter()  # A campaign that had the picture would not store it again.
        began = perf_counter()
        Image.open(BytesIO(picture)).load()
        decoding.append(perf_counter() - began)
        began = perf_counter()
        encounter.post("/plan/imports", content=file)
        importing.append(perf_counter() - began)
    measured = f"Importing a `.dd2vtt` of {len(file) / 1e6:.1f} MB, against decoding its picture"
    yield Figure(measured, 1000 * median(importing), "ms", 1000 * median(decoding), at_most=3)

    encounter, other = owner.campaign().encounter(), owner.campaign().gate()
    with ThreadPoolExecutor(1) as thread:
        under_way = thread.submit(encounter.post, "/plan/imports", content=file)
        while not waits or not under_way.done():
            began = perf_counter()
            other.note()
            waits.append(perf_counter() - began)
        under_way.result()
    yield Figure("Another table's slowest command during that import", 1000 * max(waits), "ms")


def measure(run: Run) -> Iterator[Figure]:
    with Node(run.subfolder("map_files")) as node:
        yield from _figures(_barracks(8 if run.tiny else 128), node, run.repeats)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Node(Path(folder)) as own:
        print(HEADER, *(figure.row() for figure in _figures(Path(sys.argv[1]).read_bytes(), own, 5)), sep="\n")
