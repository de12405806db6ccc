"""The former names of `States` and `History`, until their last callers have switched."""

from projections.history_queries import Found
from projections.history_search import Search
from services.queries.states import States


class Lookups(States):
    async def find(self, search: Search) -> tuple[list[Found], bool]:
        page = await self._history.find(search)
        return page.found, page.more

    async def campaign_ids(self) -> list[str]:
        return await self._history.campaign_ids()
