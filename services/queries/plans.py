"""The plan under an encounter's map: a known place's piece for anyone, and the whole file for the storyteller."""

import time
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from typing import Any

from pydantic_core import to_json

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.errors import NotFound
from domain.rulebook.building.plan import Outline, Plan
from domain.rulebook.scene import Scene
from services.commands.pictures import Pictures
from services.files import fog
from services.files.pictures import kind_of, upright
from services.runtime.access import campaign_id_of
from services.runtime.json_cache import JsonCache
from services.runtime.shares import Shares
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store
from services.store.pictures import read_parts

_CACHE_BYTES = 128 << 20
# Decoding is the slow part, so the pieces that the viewer will ask for next are cut with the first, for this long.
_SECONDS_AHEAD = 1.0


class Plans:
    def __init__(self, store: Store, workers: Workers, pictures: Pictures) -> None:
        self._store, self._workers, self._pictures = store, workers, pictures
        self._pieces = JsonCache(_CACHE_BYTES)
        self._lookups, self._cuts = Shares(1), Shares(1)

    async def whole(self, encounter: Encounter) -> tuple[str, str, AsyncIterator[bytes]]:
        """The picture's id, its media type, and its file a part at a time."""
        plan = encounter.scene.plan
        if not (plan and plan.picture):
            raise NotFound("no_plan", "This encounter has no floor plan.")
        parts = partial(read_parts, self._store, campaign_id_of(encounter.id), plan.picture)
        if not (first := await self._workers.reader.run(lambda: next(parts(), b""))):
            raise NotFound("picture_missing", "This campaign lacks the floor plan's picture. Upload that file.")
        return plan.picture, f"image/{kind_of(first).lower()}", self._workers.reader.each(parts())

    async def piece(self, encounter: Encounter, audience: Audience, place: str, *, now: Encounter) -> bytes:
        """The place is looked up in the scene as this audience knows it, and only then is anything else read.

        `encounter` may be an earlier version than `now`. A room that was drawn since, and is unknown, is cut out too.
        """
        seen = await self._workers.run_rules(encounter, partial(encounter.scene_for, audience))
        name, plan = seen.place_called(place), encounter.scene.plan
        outline = seen.places[name].outline if name in seen.places else None
        if not (outline and plan) or await self._pictures.lacks_its_picture(encounter):
            raise NotFound("no_piece", "There is no piece of a floor plan for that place.")
        campaign = campaign_id_of(encounter.id)

        def look_up() -> tuple[fog.Floor, bytes]:
            known_now = set(_outlines(now.scene_for(audience)))
            unknown_now = [other for other in _outlines(now.scene) if other not in known_now]
            floor = fog.Floor(dict.fromkeys([*_outlines(encounter.scene), *unknown_now]))
            return floor, _key(campaign, plan, floor.stencil(outline))

        async with self._lookups.mine():  # This leaves the campaign a thread for play.
            floor, key = await self._workers.reader.run(look_up, LONG_TIMEOUT)
        if piece := self._pieces.get(key, True):
            return piece
        async with self._cuts.mine():
            if piece := self._pieces.get(key, True):  # It may have been cut while this request waited.
                return piece
            cutting = self._cut(campaign, plan, floor, list(dict.fromkeys([outline, *_rooms(seen)])))
            pieces = await self._workers.pictures.run(lambda: dict(cutting), LONG_TIMEOUT)
            for each, piece in pieces.items():
                self._pieces.put(each, True, piece)
            return pieces[key]

    def _cut(
        self, campaign: str, plan: Plan, floor: fog.Floor, outlines: Sequence[Outline]
    ) -> Iterator[tuple[bytes, bytes]]:
        """Yields the first outline's piece, and as many more as there is time for, each after its key."""
        picture = upright(b"".join(read_parts(self._store, campaign, str(plan.picture))))
        stop = time.monotonic() + _SECONDS_AHEAD
        for stencil in map(floor.stencil, outlines):
            if not self._pieces.get(key := _key(campaign, plan, stencil), True):
                yield key, fog.cut(picture, plan, stencil)
                if time.monotonic() > stop:
                    return


def _rooms(scene: Scene[Any]) -> list[Outline]:
    return [place.outline for place in scene.places.values() if place.outline]


def _outlines(scene: Scene[Any]) -> list[Outline]:
    return [*_rooms(scene), *scene.left_out]


def _key(campaign: str, plan: Plan, stencil: fog.Stencil) -> bytes:
    """Covers all that a piece is made from, so a cached one never goes stale, and forks share it."""
    return blake2b(to_json([campaign, plan.picture, plan.x, plan.y, plan.width, stencil])).digest()
