"""Campaigns, their seats, and their lists of encounters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from domain.campaign import aggregate as campaigns
from domain.campaign.aggregate import (
    Campaign,
    CampaignChanged,
    CampaignCreated,
    CampaignEvent,
    EncounterListed,
    Entry,
    Listing,
    SeatSet,
)
from domain.campaign.seats import STORYTELLER, Seat
from domain.encounter import aggregate as encounters
from domain.encounter.aggregate import Encounter
from domain.errors import Malformed, NotFound
from domain.games.registry import GAMES
from domain.values import parsed
from services.runtime.access import AtCampaign, AtEncounter, new_encounter_id, new_id, new_token, timestamp
from services.runtime.aggregates import Aggregates, Decision
from services.store.application import Events


class Campaigns:
    def __init__(self, aggregates: Aggregates) -> None:
        self._aggregates = aggregates

    async def create(self, name: str, ruleset: str) -> tuple[Campaign, str]:
        if ruleset not in GAMES:
            raise Malformed("unknown_ruleset", f"`ruleset` is one of: {', '.join(GAMES)}.")
        id = new_id()
        token, token_hash = new_token(id, STORYTELLER)
        await self._aggregates.create([Entry(id, 1, CampaignCreated(name, ruleset, token_hash))])
        return await self.get(id), token

    async def get(self, id: str) -> Campaign:
        return await self._aggregates.get(id, campaigns.project)

    async def change(self, id: str, decide: Callable[[Campaign], CampaignEvent], first: Events = ()) -> Campaign:
        """`first` is saved in the same transaction, before the campaign's own event."""

        def write(campaign: Campaign) -> Decision[Campaign, Campaign]:
            entry = Entry(id, campaign.version + 1, decide(campaign))
            after = campaigns.project(campaign, [entry])
            assert after
            return Decision([*first, entry], after, after)

        return await self._aggregates.write(id, campaigns.project, write)

    async def rename(self, id: str, name: str) -> Campaign:
        return await self.change(id, lambda campaign: CampaignChanged(name, campaign.token_hash))

    async def renew_token(self, id: str) -> tuple[Campaign, str]:
        token, token_hash = new_token(id, STORYTELLER)
        return await self.change(id, lambda campaign: CampaignChanged(campaign.name, token_hash)), token

    async def add_seat(self, id: str, name: str, characters: Sequence[str]) -> tuple[str, Seat, str]:
        seat_id = new_id()
        token, token_hash = new_token(id, seat_id)
        seat = Seat(name, tuple(characters), token_hash)
        await self.change(id, lambda campaign: SeatSet(seat_id, seat))
        return seat_id, seat, token

    async def change_seat(self, id: str, seat_id: str, **values: Any) -> Seat:
        campaign = await self.change(id, lambda campaign: SeatSet(seat_id, replace(_seat(campaign, seat_id), **values)))
        return campaign.seats[seat_id]

    async def renew_seat(self, id: str, seat_id: str) -> tuple[Seat, str]:
        token, token_hash = new_token(id, seat_id)
        return await self.change_seat(id, seat_id, token_hash=token_hash), token

    async def remove_seat(self, id: str, seat_id: str) -> None:
        def remove(campaign: Campaign) -> SeatSet:
            _seat(campaign, seat_id)
            return SeatSet(seat_id, None)

        await self.change(id, remove)

    async def open_encounter(
        self, at: AtCampaign, name: str, given: object, *, draft: bool
    ) -> tuple[Encounter, Listing]:
        game = GAMES[at.campaign.ruleset]
        options = parsed(game.options, to_json(given))
        earlier = None
        if earlier_id := options.earlier_encounter():
            if earlier_id not in at.campaign.encounters:
                raise Malformed("unknown_encounter", "The options name an encounter that is not in this campaign.")
            earlier = (await self._aggregates.get(earlier_id, encounters.project)).scene
        opening = encounters.open_encounter(
            new_encounter_id(at.campaign), name, game, options, earlier, at.caller.stamp()
        )
        listing = Listing(name, timestamp(), draft)
        await self.list_encounter(at.campaign.id, opening.originator_id, listing, first=[opening])
        return encounters.evolve(None, opening), listing

    async def list_encounter(self, id: str, encounter_id: str, listing: Listing, first: Events = ()) -> None:
        await self.change(id, lambda campaign: EncounterListed(encounter_id, listing), first)

    async def relist(self, at: AtEncounter, name: str | None, *, publish: bool) -> Listing:
        def relisted(campaign: Campaign) -> EncounterListed:
            listing = campaign.encounters[at.id]
            if publish and listing.draft:
                listing = replace(listing, draft=False, at=timestamp())
            return EncounterListed(at.id, replace(listing, name=name or listing.name))

        return (await self.change(at.campaign.id, relisted)).encounters[at.id]


def _seat(campaign: Campaign, seat_id: str) -> Seat:
    if seat_id not in campaign.seats:
        raise NotFound("not_found", "This campaign has no such seat.")
    return campaign.seats[seat_id]
