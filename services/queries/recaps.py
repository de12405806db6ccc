"""An encounter's recap, read from its stored events a portion at a time."""

from collections.abc import Iterator

from domain.audience import Audience
from domain.encounter.aggregate import evolve
from domain.encounter.records import unpack
from domain.errors import Refusal
from projections.recap.story import Recap, Story
from services.commands.encounters import Encounters
from services.runtime.access import AtEncounter
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.application import Store
from services.store.portions import portions


class Recaps:
    def __init__(self, store: Store, workers: Workers, encounters: Encounters) -> None:
        self._store, self._workers, self._encounters = store, workers, encounters

    async def of(self, at: AtEncounter, audience: Audience) -> Recap:
        if audience is Audience.TABLE and at.listing.draft:
            raise Refusal("draft", "The table has seen nothing of a draft. Ask for `?view=storyteller`.")
        now, story = await self._encounters.get(at.id), Story(audience)
        last = max(now.version, at.listing.published_at or 0)  # Another node may only just have published it.
        async for _ in self._workers.slow.each(self._read(story, at.id, now.begins, last)):
            pass
        return await self._workers.slow.run(lambda: story.recap(at.listing), LONG_PATIENCE)

    def _read(self, story: Story, id: str, first: int, last: int) -> Iterator[int]:
        """It yields after each portion, so that others can have the thread."""
        encounter = self._encounters.past(id).at(first - 1) if first > 1 else None
        for rows in portions(self._store, id, first, last):
            for row in rows:
                record = unpack(id, row.originator_version, row.topic, row.state)
                encounter = evolve(encounter, record)
                story.add(record, encounter)
            yield len(rows)
