"""Finding what a new encounter takes from earlier ones of its campaign."""

from functools import partial

from domain.encounter import aggregate as encounters
from domain.encounter.aggregate import Encounter
from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from domain.errors import Malformed
from services.runtime.access import AtCampaign
from services.runtime.aggregates import Aggregates
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.application import Store
from services.store.past import StoredPast


class EarlierEncounters:
    def __init__(self, store: Store, workers: Workers, aggregates: Aggregates) -> None:
        self._store, self._workers, self._aggregates = store, workers, aggregates

    async def origins(
        self, at: AtCampaign, location_from: str | None, party_from: str | None, party_at: str | None
    ) -> Origins:
        location = party = None
        if location_from:
            look_back = partial(location_of, await self._get(at, location_from), StoredPast(self._store, location_from))
            location = await self._workers.reader.run(look_back, LONG_TIMEOUT)
        if party_from:
            party = (await self._get(at, party_from)).scene
        return Origins(location=location, party=party, party_at=party_at)

    async def _get(self, at: AtCampaign, id: str) -> Encounter:
        if id not in at.campaign.encounters:
            raise Malformed("unknown_encounter", "That encounter is not in this campaign.")
        return await self._aggregates.get(id, encounters.project)
