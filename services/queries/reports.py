"""A campaign's analytics, and the events that they count. It all runs on the campaign's share of the slow pool."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from domain.audience import Audience
from domain.encounter import aggregate as encounters
from domain.errors import Unreadable
from domain.rulebook.scene import CharacterSheet
from projections.analytics.place_reports import MapReport, map_reports, played_in_places
from projections.analytics.reports import Analytics, analyse
from projections.history.database import fitting
from projections.history.queries import Damage, Found, HistoryQueries, unreadable
from projections.history.search import Search, Searcher
from projections.history.stored_facts import FactsRow, KeptFacts, work_out
from services import limits
from services.runtime.aggregates import Aggregates
from services.runtime.follower import Follower
from services.runtime.shares import Shares
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store
from services.store.chunks import read_chunks


class Reports:
    def __init__(self, store: Store, workers: Workers, follower: Follower, aggregates: Aggregates) -> None:
        self._store, self._workers, self._follower, self._aggregates = store, workers, follower, aggregates
        self._facts, self._working_out = KeptFacts(store), Shares(1)

    async def analytics(self, search: Search, roster: Mapping[str, CharacterSheet]) -> tuple[Analytics, Damage]:
        """Returns the analytics and the damaged encounters. `roster` must be the one that this audience may see."""
        search, damage = await self._prepare(search)
        names = {id: sheet.name for id, sheet in roster.items()}

        def add_up() -> Analytics:
            return analyse(self._facts.standing(search, damage), names, self._facts.superseded(search))

        return await self._workers.slow.run(add_up, LONG_TIMEOUT), damage

    async def maps(self, analytics: Analytics, audience: Audience) -> list[MapReport]:
        """Reports on each map as it is now, and as this audience knows it."""
        scenes = {}
        for id in played_in_places(analytics["places"]):
            with suppress(Unreadable):  # An unreadable encounter gets no map, but its figures stay in `places`.
                encounter = await self._aggregates.get(id, encounters.project)
                scenes[id] = encounter.scene_for(audience)
        return await self._workers.slow.run(lambda: map_reports(analytics["places"], scenes), LONG_TIMEOUT)

    async def counted(self, search: Search) -> tuple[Iterator[list[Found]], Damage]:
        """Returns the events that the analytics count, in chunks. The iterator blocks, so run it on a thread."""
        search, damage = await self._prepare(search)
        return self._counted(search), damage

    async def _prepare(self, search: Search) -> tuple[Search, Damage]:
        """Works out the facts that are not yet kept, and so learns which encounters have to be left out."""
        await self._follower.catch_up()
        slow = self._workers.slow
        async with self._working_out.mine():  # A second request waits here, and then finds the facts stored.
            missing, damage = await slow.run(lambda: self._facts.survey(search), LONG_TIMEOUT)
            for id, versions in missing.items():
                async for rows in slow.each(self._work_out(id, versions)):
                    await self._workers.projector.run(partial(self._facts.keep, rows), LONG_TIMEOUT)
                    if rows[-1].facts is None:
                        damage[id] = rows[-1].version
        if search.encounter in damage:
            raise unreadable(damage[search.encounter])
        return replace(search, counted=True, limit=1_000, without=search.without | set(damage)), damage

    def _work_out(self, id: str, versions: range) -> Iterator[list[FactsRow]]:
        rows, began = [], time.monotonic()
        for chunk in read_chunks(self._store, id, versions[0], versions[-1]):
            for stored in chunk:
                rows.append(work_out(id, stored.originator_version, stored.topic, stored.state))
                if rows[-1].facts is None:
                    yield rows
                    return
                if time.monotonic() - began > limits.CHUNK_SECONDS:
                    yield rows
                    rows, began = [], time.monotonic()
        if rows:
            yield rows

    def _counted(self, search: Search) -> Iterator[list[Found]]:
        queries, seen = HistoryQueries(self._store), self._facts.superseded(search)
        for hits in Searcher(self._store).hits(search):
            fresh = []
            for hit in hits:
                if hit.row["event_id"] not in seen:  # An export that was imported twice repeats its events' ids.
                    seen.add(hit.row["event_id"])
                    fresh.append(hit)
            while fresh:
                count = fitting([hit.row["size"] for hit in fresh], limits.CHUNK_BYTES)
                found, damage = queries.read(fresh[:count], search.audience)
                # The download's headers have gone and cannot name this new damage, so it is cut off with an error.
                if damage:
                    raise unreadable(min(damage.values()))
                yield found
                del fresh[:count]
