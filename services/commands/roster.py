"""A campaign's characters and stock foes."""

from collections import ChainMap
from collections.abc import Callable, Mapping

from pydantic_core import to_json

from domain import limits
from domain.audience import Audience
from domain.campaign.aggregate import Campaign, RosterChanged
from domain.errors import NotFound, Refusal
from domain.games.registry import GAMES
from domain.rulebook.scene import FOES, PARTY, Sheet
from domain.values import Json, id_from, parsed, same_as, squashed
from services.commands.campaigns import Campaigns
from services.commands.once import Once
from services.files import roster_csv
from services.runtime.access import AtCampaign
from services.runtime.workers import Workers

Sheets = dict[str, Sheet]


def roster_for(at: AtCampaign) -> Sheets:
    return {
        id: sheet
        for id, sheet in at.campaign.roster.items()
        if sheet.side == PARTY or at.caller.audience is not Audience.TABLE
    }


class Roster:
    def __init__(self, campaigns: Campaigns, workers: Workers) -> None:
        self._campaigns, self._workers = campaigns, workers

    async def add(self, at: AtCampaign, name: str, side: str, traits: Json, once: Once | None = None) -> Sheets:
        sheet = Sheet(name, same_as(side, (PARTY, FOES)), _checked(at.campaign, traits))
        return await self._keep(at, lambda roster: {id_from(name, roster): sheet}, once)

    async def change(
        self, at: AtCampaign, id: str, name: str | None, side: str | None, traits: Json | None, once: Once | None = None
    ) -> Sheets:
        def changed(roster: Sheets) -> Sheets:
            old = _sheet(roster, id)
            new_traits = old.traits if traits is None else _checked(at.campaign, traits)
            return {id: Sheet(name or old.name, same_as(side or old.side, (PARTY, FOES)), new_traits)}

        return await self._keep(at, changed, once)

    async def remove(self, at: AtCampaign, id: str, once: Once | None = None) -> None:
        def removed(campaign: Campaign) -> RosterChanged:
            _sheet(campaign.roster, id)
            return RosterChanged({id: None})

        await self._campaigns.change(at.campaign.id, removed, once=once)

    async def import_csv(self, at: AtCampaign, file: bytes, once: Once | None = None) -> tuple[Sheets, list[str]]:
        """A name that is already there is updated. Traits that the file has no column for are kept."""
        game, known = GAMES[at.campaign.ruleset], at.campaign.roster
        reading = await self._workers.slow.run(lambda: roster_csv.read(game, file, known.values()))

        def merged(roster: Sheets) -> Sheets:
            # Read again only if someone changed the roster meanwhile.
            read = reading if roster == known else roster_csv.read(game, file, roster.values())
            ids, sheets = {squashed(sheet.name): id for id, sheet in roster.items()}, Sheets()
            for sheet in read.sheets:
                sheets[ids.get(squashed(sheet.name)) or id_from(sheet.name, ChainMap(roster, sheets))] = sheet
            return sheets

        return await self._keep(at, merged, once), reading.warnings

    async def _keep(self, at: AtCampaign, decide: Callable[[Sheets], Sheets], once: Once | None) -> Sheets:
        def changed(campaign: Campaign) -> RosterChanged:
            kept = decide(campaign.roster)
            names = [squashed(sheet.name) for sheet in (campaign.roster | kept).values()]
            if len(names) > limits.ROSTER:
                raise roster_csv.too_many()
            if len(set(names)) < len(names):
                raise Refusal("duplicate_character", "The roster already has a character of that name.")
            return RosterChanged({**kept})

        sheets = (await self._campaigns.change(at.campaign.id, changed, once=once)).event.sheets
        return {id: sheet for id, sheet in sheets.items() if sheet}


def _sheet(roster: Mapping[str, Sheet], id: str) -> Sheet:
    if id not in roster:
        raise NotFound("not_found", "The roster has no such character.")
    return roster[id]


def _checked(campaign: Campaign, traits: Json) -> Json:
    written = parsed(GAMES[campaign.ruleset].traits, to_json(traits)).written
    # A spreadsheet cannot tell an empty list from a missing one, and an export must import back unchanged.
    return {name: value for name, value in written.items() if value != []}
