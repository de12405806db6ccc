"""Pages of events: an encounter's log, and the feeds."""

from projections.history.queries import HistoryQueries, Page
from projections.history.search import Search
from services import limits
from services.runtime.follower import Follower
from services.runtime.shares import Shares
from services.store.application import Store

_SHORT_PAGE = 100


class History:
    def __init__(self, store: Store, follower: Follower) -> None:
        self._follower, self._queries = follower, HistoryQueries(store)
        # A campaign reads one long page at a time. Two would be no quicker, and would slow other threads twice as much.
        self._long_pages = Shares(1)

    async def find(self, search: Search, max_bytes: int = limits.PAGE_BYTES) -> Page:
        """Returns one page. A campaign's feed refuses a cursor that it never gave out, or that a restore has lost."""

        def query() -> Page:
            if search.in_feed and search.campaign:
                self._queries.check_cursor(search)
            return self._queries.find(search, max_bytes)

        if search.limit <= _SHORT_PAGE:
            return await self._follower.read(query)
        # This comes before the queue, so that requests wait for a lagging history together and not one after another.
        await self._follower.catch_up()
        async with self._long_pages.mine():
            return await self._follower.read(query)

    async def version_of(self, encounter: str, table_version: int) -> int:
        return await self._follower.read(lambda: self._queries.version_of(encounter, table_version))

    async def campaign_ids(self) -> list[str]:
        return await self._follower.read(self._queries.campaigns)

    async def cursor_before_latest(self, count: int) -> int:
        """Returns the cursor that the latest `count` events of the whole server's feed come after."""
        return await self._follower.read(lambda: self._queries.cursor_before_latest(count))
