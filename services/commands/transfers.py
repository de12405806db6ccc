"""Export, import and fork. All three copy records unchanged, so the hashes stay the same."""

import pickle
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from eventsourcing.persistence import StoredEvent

from domain.campaign.aggregate import Listing
from domain.errors import Malformed
from domain.games.registry import GAMES
from domain.limits import IMPORT_BYTES
from services import limits
from services.commands.campaigns import Campaigns
from services.commands.encounters import Encounters
from services.commands.idempotency import IdempotencyKey
from services.errors import TooLarge, Unavailable
from services.files import archive
from services.runtime.access import AtCampaign, AtEncounter, new_encounter_id, timestamp
from services.runtime.follower import Follower
from services.runtime.shares import Shares
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store
from services.store.chunks import read_chunks
from services.store.log_tail import LogTail
from services.store.snapshots import snapshot_due


class _Chunk(NamedTuple):
    events: Sequence[StoredEvent] = ()
    snapshots: Sequence[StoredEvent] = ()


class Transfers:
    def __init__(
        self, store: Store, workers: Workers, campaigns: Campaigns, encounters: Encounters, follower: Follower
    ) -> None:
        self._store, self._workers, self._follower = store, workers, follower
        self._campaigns, self._encounters = campaigns, encounters
        self._under_way = Shares(limits.TRANSFERS)

    async def export(self, at: AtEncounter) -> AsyncIterator[bytes]:
        """Returns the export in chunks. Anything that could refuse it is checked here, before the first byte."""
        listing, version = at.listing, (await self._encounters.get(at.id)).version
        opening = await self._workers.reader.run(lambda: self._encounters.past(at.id).between(1, 1)[0].event)
        renamed = None if listing.name == opening.outcome["name"] else listing.name
        header = archive.Header(name=renamed, draft=listing.draft, fork=listing.fork_of is not None)
        return self._workers.slow.each(
            b"".join([archive.line_of(stored, header) for stored in chunk])
            for chunk in read_chunks(self._store, at.id, 1, version)
        )

    async def import_(
        self, at: AtCampaign, body: AsyncIterator[bytes], key_for: Callable[[bytes], IdempotencyKey | None]
    ) -> tuple[str, Listing]:
        """Checks and stores an export. `key_for` makes the idempotency key from the file's digest."""
        id, tail, digest = new_encounter_id(at.campaign), self._store.tail, sha256()
        async with self._under_way.mine():
            with _scratch_file() as upload, _scratch_file() as checked:
                async for chunk in body:
                    if upload.tell() + len(chunk) > IMPORT_BYTES:
                        raise too_large_to_import()
                    await self._workers.reader.run(partial(_take_in, chunk, upload, digest.update), LONG_TIMEOUT)
                key = key_for(digest.digest())
                if first := await self._campaigns.listed_before(at.campaign.id, key):
                    return first
                # Nothing is stored until the whole file has been checked.
                async for read_so_far in self._workers.slow.each(self._check(at, id, upload, checked)):
                    listing = read_so_far
                await self._copy(_unpickled(checked), tail)
            return await self._campaigns.list_encounter(at.campaign.id, id, listing, key=key)

    async def fork(self, at: AtEncounter, version: int, name: str, key: IdempotencyKey | None) -> tuple[str, Listing]:
        id, tail = new_encounter_id(at.campaign), self._store.tail

        def copies() -> Iterator[_Chunk]:
            for rows in read_chunks(self._store, at.id, 1, version):
                yield _Chunk(events=[replace(row, originator_id=id) for row in rows])
            for rows in read_chunks(self._store, at.id, 1, version, snapshots=True):
                yield _Chunk(snapshots=[replace(row, originator_id=id) for row in rows])

        async with self._under_way.mine():
            if first := await self._campaigns.listed_before(at.campaign.id, key):
                return first
            await self._copy(copies(), tail)
            listing = Listing(name, timestamp(), draft=True, fork_of=at.id, forked_at=version)
            return await self._campaigns.list_encounter(at.campaign.id, id, listing, key=key)

    def _check(self, at: AtCampaign, id: str, upload: IO[bytes], checked: IO[bytes]) -> Iterator[Listing]:
        """Checks the upload and writes its rows to `checked`. It yields after each chunk, to share the thread."""
        stored = self._store.mapper.to_stored_event
        events, snapshots = list[StoredEvent](), list[StoredEvent]()
        size, began = 0, time.monotonic()
        for line in archive.read(upload, id):
            if line.after.version == 1:
                listing = _listing(at, line)
            events.append(stored(line.record))
            size += len(line.record.body)
            if snapshot := snapshot_due(line.after.version - 1, line.after):
                snapshots.append(stored(snapshot))
                size += len(snapshots[-1].state)
            full = len(events) >= limits.CHUNK_EVENTS or size >= limits.CHUNK_BYTES
            if full or time.monotonic() - began > limits.CHUNK_SECONDS:
                pickle.dump(_Chunk(events, snapshots), checked)
                yield listing
                events, snapshots, size, began = [], [], 0, time.monotonic()
        pickle.dump(_Chunk(events, snapshots), checked)
        yield listing

    async def _copy(self, rows: Iterator[_Chunk], tail: LogTail) -> None:
        writer = self._workers.writer
        async for events, snapshots in self._workers.slow.each(rows):
            if events and not await writer.run(partial(self._store.append, events, tail)):
                raise Unavailable
            if snapshots:
                await writer.run(partial(self._store.keep_snapshots, snapshots, tail))
            # The history keeps up chunk by chunk. Otherwise every table would wait for it at the end.
            await self._follower.catch_up(LONG_TIMEOUT)


def _listing(at: AtCampaign, opening: archive.Line) -> Listing:
    game, found, header = GAMES[at.campaign.ruleset], opening.after.game, opening.header
    if found is not game:
        detail = f"At line 1: this is an encounter of {found.title}, and the campaign plays {game.title}."
        raise Malformed("wrong_game", detail)
    name = header.name or opening.record.event.outcome["name"]
    return Listing(name, timestamp(), header.draft, "an export" if header.fork else None, imported=True)


def _take_in(chunk: bytes, upload: IO[bytes], digest: Callable[[bytes], None]) -> None:
    upload.write(chunk)
    digest(chunk)


@contextmanager
def _scratch_file() -> Iterator[IO[bytes]]:
    try:
        with TemporaryFile() as file:
            yield file
    except OSError as error:
        raise Unavailable("no_room", "The server has no room for a temporary copy of the file") from error


def too_large_to_import() -> TooLarge:
    return TooLarge("too_large", f"An import is at most {IMPORT_BYTES >> 20:,} MiB.")


def _unpickled(file: IO[bytes]) -> Iterator[_Chunk]:
    """Reads back what `_check` has just written."""
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
