"""What every write to an encounter shares: its lock, `If-Match`, `Idempotency-Key`, the commit and the snapshots."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple, TypeVar

from pydantic_core import to_json

from domain.campaign.aggregate import Entry
from domain.campaign.seats import is_seat
from domain.encounter import aggregate as encounters
from domain.encounter import proposals
from domain.encounter.aggregate import Encounter
from domain.encounter.lapsing import Step
from domain.encounter.proposals import Proposals, Settled
from domain.encounter.records import Record
from domain.errors import Problem
from projections.state import version_for
from services.commands.budgets import Budgets
from services.commands.once import digest, key_reused
from services.errors import Stale, Unavailable
from services.runtime.access import AtEncounter, check_open
from services.runtime.aggregates import Aggregates, Writing
from services.runtime.follower import Follower, prepare
from services.runtime.shares import Shares
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.application import Store
from services.store.mapper import Receipt
from services.store.past import StoredPast
from services.store.snapshots import SNAPSHOT_EVERY, snapshot_due

T = TypeVar("T")

_QUICK_CAST = 30  # With more characters than this, a command is too slow to play on the event loop.
_QUICK_BYTES = 32 << 10  # A larger event takes too long to index on the event loop.
_HISTORY_PATIENCE = 0.5  # Seconds. Play must go on while the history is far behind.


class Write(NamedTuple):
    """A request to write, with its `Idempotency-Key` and `If-Match`."""

    at: AtEncounter
    key: str | None = None
    if_match: Sequence[int] | None = None


class Written(NamedTuple):
    """With no `records`, it is an action that waits, or no longer does, under the id `proposal`."""

    records: Sequence[Record]
    after: Encounter
    proposal: str | None = None
    beside: Entry | None = None  # For the waiting actions' stream, in the same transaction.

    def text_size(self) -> int:
        """In bytes. What the rules add is left out, as it grows with the scene and with its secrets."""
        return len(to_json([[record.event.command for record in self.records], self.beside and self.beside.event]))


def one(encounter: Encounter, record: Record, beside: Entry | None = None) -> Written:
    return Written([record], encounters.evolve(encounter, record), beside=beside)


def stream_of(encounter_id: str) -> str:
    return f"proposals:{encounter_id}"


class Attempts:
    def __init__(self, store: Store, workers: Workers, aggregates: Aggregates, follower: Follower) -> None:
        self.store, self.workers, self.aggregates, self.follower = store, workers, aggregates, follower
        self.budgets = Budgets()
        self._large_scenes = Shares(1)  # One at a time, so that the campaign keeps a thread for reading its log.

    async def run(self, encounter: Encounter, rules: Callable[[], T]) -> T:
        if len(encounter.scene.characters) <= _QUICK_CAST:
            # Requests that came together are then played in a row, while the rules are in the processor's cache.
            await asyncio.sleep(0)
            return rules()
        async with self._large_scenes.mine():
            return await self.workers.reader.run(rules, LONG_PATIENCE)

    async def proposals(self, encounter_id: str) -> Proposals:
        id = stream_of(encounter_id)
        return await self.aggregates.get(id, proposals.project, Proposals(id))

    async def prepare_history(self, records: Sequence[Record]) -> None:
        if len(records) > 1 or (records and len(records[0].body) > _QUICK_BYTES):
            self.follower.expect(await self.workers.reader.run(partial(prepare, records), LONG_PATIENCE))
        else:
            self.follower.expect(prepare(records))

    @asynccontextmanager
    async def at(self, write: Write, request: object) -> AsyncIterator["Attempt"]:
        """Decide from `attempt.encounter` and `save`, for as long as it is `unsettled`. Then it has its `answer`.

        A repeated key either collides when it is saved or is refused by the rules, so only then is it looked up.
        """
        async with self.aggregates.writing(write.at.id, encounters.project) as writing:
            attempt = Attempt(self, write, request, writing)
            try:
                yield attempt
            except Problem as problem:
                if isinstance(problem, Unavailable) or not await attempt.find_first_answer():
                    raise


class Attempt:
    answer: Written

    def __init__(self, attempts: Attempts, write: Write, request: object, writing: Writing[Encounter]) -> None:
        self._attempts, self._write, self._writing, self._settled = attempts, write, writing, False
        self._seat = (write.at.campaign.id, write.at.caller.seat) if is_seat(write.at.caller.seat) else None
        self._receipts = self._request = ""
        if write.key is not None:
            self._receipts = f"key:{digest([write.at.id, write.at.caller.seat, write.key])}"
            self._request = digest(request)

    @property
    def encounter(self) -> Encounter:
        return self._writing.state

    def unsettled(self) -> bool:
        if self._settled:
            return False
        check_open(self._write.at.campaign, self._write.at.listing)
        if self._seat:
            self._attempts.budgets.check(*self._seat)
        if (wanted := self._write.if_match) is not None:
            now = version_for(self.encounter, audience=self._write.at.caller.audience)
            if now not in wanted:
                raise Stale("stale_version", f"The encounter is at version {now}. Read it again, then decide.")
        return True

    def settle_for(self, written: Written) -> None:
        self.answer, self._settled = written, True

    async def save(self, written: Written) -> None:
        """If another node got there first, it stays unsettled, with a newer encounter."""
        before, aggregates = self.encounter, self._attempts.aggregates
        beside = [*([written.beside] if written.beside else []), *await self._lapses(written)]
        events: list[object] = [*written.records, *beside]
        if self._receipts:
            receipt = Receipt(self._request, before.version + 1, written.after.version, written.proposal)
            events.append(Entry(self._receipts, 1, receipt))
        await self._attempts.prepare_history(written.records)
        if not await self._writing.save(events, written.after):
            await aggregates.refresh()
            await self.find_first_answer()
            return
        self.settle_for(written)
        if self._seat:
            self._attempts.budgets.spend(*self._seat, written.text_size())
        if len(written.records) > 1:  # Every table's history waits for these, so they go before the answer's work.
            with suppress(Unavailable):
                await self._attempts.follower.catch_up(_HISTORY_PATIENCE)
        if snapshot := snapshot_due(before.version, written.after):
            aggregates.snapshots_due.append(snapshot)
        if any(entry.originator_version % SNAPSHOT_EVERY == 0 for entry in beside):
            waiting = await self._attempts.proposals(before.id)
            aggregates.snapshots_due.append(Entry(waiting.id, waiting.version, waiting.queue))

    async def _lapses(self, written: Written) -> list[Entry]:
        """The waiting actions that this write leaves behind are settled in the same transaction."""
        waiting, own = await self._attempts.proposals(self.encounter.id), written.beside
        if not (written.records and waiting.waiting):
            return []
        step, seats = Step(self.encounter, written.records, written.after), self._write.at.campaign.seats
        lapses = await self._attempts.run(written.after, lambda: list(waiting.lapses(seats, step)))
        played = own.event.id if own and isinstance(own.event, Settled) else None
        others = [lapse for lapse in lapses if lapse.id != played]
        first = (own.originator_version if own else waiting.version) + 1
        return [Entry(waiting.id, version, lapse) for version, lapse in enumerate(others, first)]

    async def find_first_answer(self) -> bool:
        if self._receipts and (first := await self._attempts.workers.reader.run(self._first_answer, LONG_PATIENCE)):
            self.settle_for(first)
        return self._settled

    def _first_answer(self) -> Written | None:
        store = self._attempts.store
        for entry in store.events.get(self._receipts):
            assert isinstance(entry, Entry)
            receipt = entry.event
            assert isinstance(receipt, Receipt)
            if receipt.request != self._request:
                raise key_reused()
            past = StoredPast(store, self.encounter.id)
            return Written(past.between(receipt.first, receipt.last), past.at(receipt.last), receipt.proposal)
        return None
