"""Taking in a campaign's pictures."""

from collections.abc import AsyncIterator, Callable
from functools import partial

from domain import limits
from domain.encounter.aggregate import Encounter
from domain.errors import Malformed, Problem
from services.files import pictures
from services.files.maps.reading import picture_in
from services.files.pictures import Picture
from services.limits import TRANSFERS
from services.runtime.access import campaign_id_of
from services.runtime.shares import Shares
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store
from services.store.log_tail import LogTail
from services.store.pictures import is_stored, write_parts


class Pictures:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._uploads = Shares(TRANSFERS)
        # A picture is never removed, so once it has been found it is there until the database is swapped.
        self._found_under: dict[tuple[str, str], LogTail] = {}

    async def upload(self, campaign: str, chunks: AsyncIterator[bytes]) -> Picture:
        async with self._uploads.mine():
            file = await self.receive(chunks, limits.PICTURE_BYTES, pictures.too_many_bytes)
            # If an imported encounter lacks a picture that came in a map file, that file is all that she has.
            file = await self._workers.pictures.run(partial(picture_in, file), LONG_TIMEOUT)
            picture = await self.check(file)
            await self.keep(campaign, picture, file)
            return picture

    async def receive(self, chunks: AsyncIterator[bytes], most: int, too_large: Callable[[], Problem]) -> bytes:
        received, size = [], 0
        async for chunk in chunks:
            if (size := size + len(chunk)) > most:
                raise too_large()
            received.append(chunk)
        return await self._workers.pictures.run(partial(b"".join, received), LONG_TIMEOUT)

    async def check(self, file: bytes) -> Picture:
        """Gives a file's id and size, or refuses it. It stores nothing."""
        return await self._workers.pictures.run(partial(pictures.check, file), LONG_TIMEOUT)

    async def keep(self, campaign: str, picture: Picture, file: bytes) -> None:
        """Stores a file that has passed `check`, unless the campaign has it. Other writes go between its parts."""
        if not await self.has(campaign, picture.id):
            async for _ in self._workers.projector.each(write_parts(self._store, campaign, picture.id, file)):
                pass

    async def has(self, campaign: str, id: str) -> bool:
        tail = self._store.tail
        if self._found_under.get((campaign, id)) is not tail:
            if not await self._workers.reader.run(partial(is_stored, self._store, campaign, id)):
                return False
            self._found_under[campaign, id] = tail
        return True

    async def lacks_its_picture(self, encounter: Encounter) -> bool:
        """An export holds only events, so an imported encounter may name a picture that its campaign never had."""
        plan = encounter.scene.plan
        return bool(plan and plan.picture and not await self.has(campaign_id_of(encounter.id), plan.picture))

    async def check_can_be_laid(self, encounter: Encounter, id: str) -> None:
        """The picture that is there already can be moved, even while its file is missing."""
        is_there = encounter.scene.plan and encounter.scene.plan.picture == id
        if not (is_there or await self.has(campaign_id_of(encounter.id), id)):
            raise Malformed("unknown_picture", "This campaign has no such picture. Upload it first.", field="picture")
