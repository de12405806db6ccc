"""An encounter's recap, read from its stored events a portion at a time."""

from collections.abc import Iterator

from pydantic_core import from_json, to_json

from domain.audience import Audience
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.records import unpack
from domain.errors import Refusal
from projections.recap.story import Story, as_markdown
from projections.state import version_for
from services.commands.encounters import Encounters
from services.runtime.access import AtEncounter
from services.runtime.aggregates import Aggregates
from services.runtime.clients import READING_FOR, check_still_wanted
from services.runtime.latest import Latest
from services.runtime.shares import Shares
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.application import Store
from services.store.portions import portions


class Recaps:
    def __init__(self, store: Store, workers: Workers, aggregates: Aggregates, encounters: Encounters) -> None:
        self._store, self._workers, self._aggregates, self._encounters = store, workers, aggregates, encounters
        self._latest, self._working_out = Latest(room=32 << 20), Shares(1)

    async def json(self, at: AtEncounter, audience: Audience) -> bytes:
        """A `Recap`, worked out once for each version."""
        if audience is Audience.TABLE and at.listing.draft:
            raise Refusal("draft", "The table has seen nothing of a draft. Ask for `?view=storyteller`.")
        key = at.id, audience
        if kept := self._latest.get(key, self._stamp(at, await self._encounters.get(at.id), audience)):
            return kept
        async with self._working_out.mine():  # Whoever asks meanwhile will find it done.
            now = await self._encounters.get(at.id)
            stamp = self._stamp(at, now, audience)
            return self._latest.get(key, stamp) or self._latest.keep(
                key, stamp, await self._work_out(at, now, audience)
            )

    async def markdown(self, at: AtEncounter, audience: Audience) -> str:
        recap = await self.json(at, audience)
        return await self._workers.reader.run(lambda: as_markdown(from_json(recap)), LONG_PATIENCE)

    def _stamp(self, at: AtEncounter, now: Encounter, audience: Audience) -> object:
        """The table's goes by the table's version, or a slow answer would tell it that a secret event was stored."""
        return self._aggregates.swaps, at.listing, now.begins, version_for(now, audience=audience)

    async def _work_out(self, at: AtEncounter, now: Encounter, audience: Audience) -> bytes:
        check_still_wanted()
        READING_FOR.set(None)  # Once begun it is finished, so that a client that timed out finds it when it asks again.
        story = Story(audience)
        last = max(now.version, at.listing.published_at or 0)  # Another node may only just have published it.
        async for _ in self._workers.slow.each(self._read(story, at.id, now.begins, last)):
            pass
        return await self._workers.slow.run(lambda: to_json(story.recap(at.listing)), LONG_PATIENCE)

    def _read(self, story: Story, id: str, first: int, last: int) -> Iterator[int]:
        """It yields after each portion, so that others can have the thread."""
        encounter = self._encounters.past(id).at(first - 1) if first > 1 else None
        for rows in portions(self._store, id, first, last):
            for row in rows:
                record = unpack(id, row.originator_version, row.topic, row.state)
                encounter = evolve(encounter, record)
                story.add(record, encounter)
            yield len(rows)
