"""Export, import and fork. All three copy records unchanged, so the hashes stay the same."""

import pickle
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from typing import IO, TypeVar

from eventsourcing.persistence import StoredEvent

from domain import limits
from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import snapshot_of
from domain.errors import Malformed
from domain.games.registry import GAMES
from services.commands.campaigns import Campaigns
from services.commands.encounters import SNAPSHOT_EVERY, Encounters
from services.errors import TooLarge, Unavailable
from services.files import archive
from services.runtime.access import AtCampaign, AtEncounter, new_encounter_id, timestamp
from services.runtime.follower import Follower
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.application import Store

T = TypeVar("T")
Rows = Sequence[StoredEvent]

_CHUNK = 512


class Transfers:
    def __init__(
        self, store: Store, workers: Workers, campaigns: Campaigns, encounters: Encounters, follower: Follower
    ) -> None:
        self._store, self._workers, self._follower = store, workers, follower
        self._campaigns, self._encounters = campaigns, encounters

    async def export(self, at: AtEncounter) -> AsyncIterator[bytes]:
        """Whatever could refuse the export does so here, before its first byte."""
        listing, version = at.listing, (await self._encounters.get(at.id)).version
        opening = await self._workers.reader.run(lambda: self._encounters.past(at.id).between(1, 1)[0].event)
        renamed = None if listing.name == opening.outcome["name"] else listing.name
        cover = archive.Cover(name=renamed, draft=listing.draft, fork=listing.fork_of is not None)
        pages = self._each(self._store.pages(at.id, version))
        return (b"".join([archive.line_of(stored, cover) for stored in page]) async for page in pages)

    async def import_(self, at: AtCampaign, body: AsyncIterator[bytes]) -> tuple[str, Listing]:
        id = new_encounter_id(at.campaign)
        with _scratch_file() as upload, _scratch_file() as checked:
            async for chunk in body:
                if upload.tell() + len(chunk) > limits.IMPORT_BYTES:
                    raise too_large_to_import()
                upload.write(chunk)
            # Nothing is stored until the whole file has been checked.
            listing = await self._workers.slow.run(lambda: self._check(at, id, upload, checked), LONG_PATIENCE)
            async for events, snapshots in self._each(_unpickled(checked)):
                await self._copy(events, snapshots)
        await self._campaigns.list_encounter(at.campaign.id, id, listing)
        return id, listing

    async def fork(self, at: AtEncounter, version: int, name: str) -> tuple[str, Listing]:
        id = new_encounter_id(at.campaign)
        async for page in self._each(self._store.pages(at.id, version)):
            await self._copy([replace(stored, originator_id=id) for stored in page], ())
        async for page in self._each(self._store.pages(at.id, version, snapshots=True)):
            await self._copy((), [replace(stored, originator_id=id) for stored in page])
        listing = Listing(name, timestamp(), draft=True, fork_of=at.id)
        await self._campaigns.list_encounter(at.campaign.id, id, listing)
        return id, listing

    def _check(self, at: AtCampaign, id: str, upload: IO[bytes], checked: IO[bytes]) -> Listing:
        stored, game = self._store.mapper.to_stored_event, GAMES[at.campaign.ruleset]
        events, snapshots = list[StoredEvent](), list[StoredEvent]()
        for record, after, cover in archive.read(upload, id):
            if after.version == 1:
                if after.game is not game:
                    detail = (
                        f"At line 1: this is an encounter of {after.game.title}, and the campaign plays {game.title}."
                    )
                    raise Malformed("wrong_game", detail)
                name = cover.name or record.event.outcome["name"]
                listing = Listing(name, timestamp(), cover.draft, "an export" if cover.fork else None)
            events.append(stored(record))
            if after.version % SNAPSHOT_EVERY == 0:
                snapshots.append(stored(snapshot_of(after)))
            if len(events) == _CHUNK:
                pickle.dump((events, snapshots), checked)
                events, snapshots = [], []
        pickle.dump((events, snapshots), checked)
        return listing

    async def _copy(self, events: Rows, snapshots: Rows) -> None:
        if events:
            await self._workers.writer.run(partial(self._store.append, events))
        if snapshots:
            await self._workers.writer.run(partial(self._store.keep_snapshots, snapshots))
        # In step with the projection, or every other table's history would wait for it at the end.
        await self._follower.catch_up(LONG_PATIENCE)

    async def _each(self, items: Iterator[T]) -> AsyncIterator[T]:
        while (item := await self._workers.reader.run(lambda: next(items, None))) is not None:
            yield item


@contextmanager
def _scratch_file() -> Iterator[IO[bytes]]:
    try:
        with TemporaryFile() as file:
            yield file
    except OSError as error:
        raise Unavailable("no_room", "The server has no room for a temporary copy of the file") from error


def too_large_to_import() -> TooLarge:
    return TooLarge("too_large", f"An import is at most {limits.IMPORT_BYTES >> 20} MiB.")


def _unpickled(file: IO[bytes]) -> Iterator[tuple[Rows, Rows]]:
    """Reads back what `_check` has just written."""
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
