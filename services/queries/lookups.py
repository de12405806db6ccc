"""Everything that is read: state at any version, the projections, history, previews and analytics."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.encounter.decide import Declaration
from domain.encounter.preview import preview
from domain.encounter.records import Record
from domain.encounter.undo import actions_back
from domain.errors import NotFound
from projections.analytics import Analytics, analyse
from projections.forecast import Forecast, forecast
from projections.history_queries import Found, HistoryQueries, Search
from projections.state import version_for
from projections.trackers import Tracker
from services.commands.encounters import Encounters
from services.runtime.access import AtEncounter
from services.runtime.follower import Follower
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.application import Store


class Lookups:
    def __init__(self, store: Store, workers: Workers, encounters: Encounters, follower: Follower) -> None:
        self._workers, self._encounters, self._follower = workers, encounters, follower
        self._history = HistoryQueries(store)

    async def version(self, at: AtEncounter, seen: int | None) -> int:
        """The stored version for one in the viewer's own numbering. None is now."""
        now, audience = await self._encounters.get(at.id), at.caller.audience
        latest = version_for(now, audience=audience)
        if seen is not None and seen > latest:
            raise NotFound("no_such_version", f"This encounter's versions run from 1 to {latest}.")
        if seen is None or seen == latest:
            return now.version
        if audience is not Audience.TABLE:
            return seen
        version = await self._follower.read(lambda: self._history.version_of(at.id, seen))
        assert version
        return version

    async def encounter(self, at: AtEncounter, seen: int | None = None) -> Encounter:
        version, now = await self.version(at, seen), await self._encounters.get(at.id)
        if version == now.version:
            return now
        return await self._workers.reader.run(lambda: self._encounters.past(at.id).at(version))

    async def tracker(self, at: AtEncounter, kind: type[Tracker], seen: int | None) -> Any:
        audience = at.caller.audience
        seen = seen or version_for(await self._encounters.get(at.id), audience=audience)
        version = await self.version(at, seen)
        tracker: Tracker = await self._workers.reader.run(
            lambda: self._encounters.past(at.id).fold(kind.project, version)
        )
        return tracker.view(seen, audience=audience)

    async def preview(self, at: AtEncounter, declaration: Declaration, seen: int | None) -> Forecast:
        encounter = await self.encounter(at, seen)
        return await self._workers.reader.run(
            lambda: forecast(preview(encounter, self._encounters.with_citation(encounter, declaration)))
        )

    async def undone_by(self, undo: Record) -> list[Record]:
        versions, past = undo.event.outcome["versions"], self._encounters.past(undo.originator_id)
        actions = await self._workers.reader.run(
            lambda: list(actions_back(past, versions[-1], versions[0])), LONG_PATIENCE
        )
        return actions[::-1]

    async def find(self, search: Search) -> tuple[list[Found], bool]:
        return await self._follower.read(lambda: self._history.find(search))

    async def pages(self, search: Search) -> AsyncIterator[list[Found]]:
        more = True
        while more:
            page, more = await self.find(search)
            yield page
            search = replace(search, after=page[-1].cursor if page else 0)

    async def counted(self, search: Search) -> AsyncIterator[list[Found]]:
        """The events that stand, with one that was imported twice only once."""
        seen: set[str] = set()
        async for page in self.pages(replace(search, standing=True, limit=500)):
            fresh = {found.event["id"]: found for found in reversed(page) if found.event["id"] not in seen}
            seen.update(fresh)
            yield sorted(fresh.values(), key=lambda found: found.cursor)

    async def analytics(self, search: Search) -> Analytics:
        return await self._follower.read(
            lambda: analyse(self._history.standing(replace(search, standing=True))), slow=True
        )

    async def campaign_ids(self) -> list[str]:
        return await self._follower.read(self._history.campaigns)

    async def feed_length(self) -> int:
        return await self._follower.read(self._history.feed_length)
