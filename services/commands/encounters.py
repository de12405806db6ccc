"""Every write to an encounter: commands, undo, redo and amend."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b, sha256

from domain.campaign.aggregate import Entry
from domain.dice.roller import Roller
from domain.encounter import aggregate as encounters
from domain.encounter import amend
from domain.encounter import undo as rewind
from domain.encounter.aggregate import Encounter, Snapshot
from domain.encounter.decide import Declaration, decide
from domain.encounter.events import Stamp
from domain.encounter.records import Record
from domain.errors import Malformed
from domain.games.registry import GAMES
from domain.rulebook.admission import Authority
from domain.rulebook.play import Context
from projections.state import version_for
from services.errors import Stale
from services.runtime.access import AtEncounter
from services.runtime.aggregates import Aggregates, Decision
from services.store.application import Store
from services.store.mapper import Receipt
from services.store.past import StoredPast

SNAPSHOT_EVERY = 32


@dataclass(frozen=True, slots=True)
class Write:
    """A request to write, with its `Idempotency-Key` and `If-Match`."""

    at: AtEncounter
    key: str | None = None
    if_match: Sequence[int] | None = None


@dataclass(frozen=True, slots=True)
class Written:
    records: Sequence[Record]
    after: Encounter
    proposal: str | None = None
    beside: Sequence[Entry] = ()  # Saved in the same transaction.
    repeat: bool = False  # The first answer to an idempotency key, given again.


def one(encounter: Encounter, record: Record, beside: Sequence[Entry] = ()) -> Written:
    return Written([record], encounters.evolve(encounter, record), beside=beside)


class Encounters:
    def __init__(self, store: Store, aggregates: Aggregates) -> None:
        self._store, self._aggregates = store, aggregates
        self.snapshots_due: list[Snapshot] = []

    async def get(self, id: str) -> Encounter:
        return await self._aggregates.get(id, encounters.project)

    def past(self, id: str) -> StoredPast:
        return StoredPast(self._store, id)

    @staticmethod
    def declaration(at: AtEncounter, body: bytes, authority: Authority | None = None) -> Declaration:
        game = GAMES[at.campaign.ruleset]
        return Declaration.parse(game, body, authority or at.caller.authority, Context(at.campaign.roster))

    def with_citation(self, encounter: Encounter, declaration: Declaration) -> Declaration:
        """Blocks if the command cites an event."""
        cites = declaration.command.cites()
        if cites is None or cites > encounter.version:
            return declaration
        return replace(declaration, context=Context(cited=self.past(encounter.id).between(cites, cites)[0].event))

    def play(self, encounter: Encounter, declaration: Declaration, stamp: Stamp) -> Record:
        roller = Roller(self._seed(encounter), encounter.drawn)
        return decide(encounter, self.with_citation(encounter, declaration), roller, stamp)

    async def command(self, write: Write, declaration: Declaration) -> Written:
        def play(encounter: Encounter) -> Written:
            return one(encounter, self.play(encounter, declaration, write.at.caller.stamp()))

        return await self.write(write, declaration.sent, play, blocking=declaration.command.cites() is not None)

    async def rewind(self, write: Write, verb: str, version: int) -> Written:
        sent, step = {"type": verb, "event": version}, rewind.undo if verb == "undo" else rewind.redo

        def play(encounter: Encounter) -> Written:
            return one(encounter, step(encounter, self.past(encounter.id), version, write.at.caller.stamp(), sent))

        return await self.write(write, sent, play)

    async def amend(self, write: Write, version: int, instead: Declaration | None, *, dry_run: bool) -> Written:
        def play(encounter: Encounter) -> Written:
            past, seed = self.past(encounter.id), self._seed(encounter)
            return Written(*amend.amend(encounter, past, version, instead, seed, write.at.caller.stamp))

        request = {"amend": version, "command": instead.sent if instead else None}
        return await self.write(replace(write, key=None) if dry_run else write, request, play, save=not dry_run)

    async def write(
        self,
        write: Write,
        request: object,
        play: Callable[[Encounter], Written],
        *,
        blocking: bool = True,
        save: bool = True,
    ) -> Written:
        """Look up the key, check the version, play, and save the events and the key in one transaction."""
        at, audience = write.at, write.at.caller.audience
        stream = asked = ""
        if write.key is not None:
            stream = f"key:{_digest([at.id, at.caller.seat, write.key])}"
            asked = _digest(request)

        def attempt(encounter: Encounter) -> Decision[Encounter, Written]:
            # After the load, so that a duplicate is either found here or collides when it is saved.
            if stream and (first := self._first_answer(encounter, stream, asked)):
                return Decision((), encounter, first)
            if write.if_match is not None and (now := version_for(encounter, audience=audience)) not in write.if_match:
                raise Stale("stale_version", f"The encounter is at version {now}. Read it again, then decide.")
            written = play(encounter)
            if not save:
                return Decision((), encounter, written)
            events: list[object] = [*written.records, *written.beside]
            if stream:
                events.append(
                    Entry(stream, 1, Receipt(asked, encounter.version + 1, written.after.version, written.proposal))
                )
            return Decision(events, written.after, written)

        written = await self._aggregates.write(at.id, encounters.project, attempt, blocking=blocking or bool(stream))
        due = any(record.originator_version % SNAPSHOT_EVERY == 0 for record in written.records)
        if due and save and not written.repeat:
            self.snapshots_due.append(encounters.snapshot_of(written.after))
        return written

    def _first_answer(self, encounter: Encounter, stream: str, asked: str) -> Written | None:
        for entry in self._store.events.get(stream):
            assert isinstance(entry, Entry)
            receipt = entry.event
            assert isinstance(receipt, Receipt)
            if receipt.request != asked:
                raise Malformed("key_reused", "That `Idempotency-Key` was used for another request. Use a new one.")
            past = self.past(encounter.id)
            records = past.between(receipt.first, receipt.last)
            return Written(records, past.at(receipt.last), receipt.proposal, repeat=True)
        return None

    def _seed(self, encounter: Encounter) -> bytes:
        return blake2b(encounter.id.encode(), key=self._store.dice_secret).digest()


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
