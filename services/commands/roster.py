"""A campaign's characters and stock foes."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from pydantic_core import to_json

from domain.audience import Audience
from domain.campaign.aggregate import Campaign, RosterChanged
from domain.campaign.seats import is_seat
from domain.errors import Forbidden, NotFound, Refusal
from domain.games.registry import GAMES
from domain.rulebook.scene import FOES, PARTY, CharacterSheet
from domain.rulebook.stat_block import StatBlock
from domain.values import Json, id_from, parsed, same_as, squashed
from services.commands.budgets import Budgets
from services.commands.campaigns import Campaigns
from services.commands.idempotency import IdempotencyKey
from services.files import pasted, roster_csv
from services.files.roster_limits import check_roster
from services.files.roster_review import Review, differences, review
from services.files.spreadsheets import Encoding
from services.runtime.access import AtCampaign
from services.runtime.workers import Workers

Sheets = dict[str, CharacterSheet]
Format = Literal["csv", "statblock"]


@dataclass(frozen=True)
class Upload:
    file: bytes
    format: Format = "csv"
    encoding: Encoding | None = None

    def read(self, campaign: Campaign) -> tuple[Sheets, Review]:
        """Parses the upload. A character who is in the roster already keeps whatever it does not mention."""
        reader, roster = pasted.read if self.format == "statblock" else roster_csv.read, campaign.roster
        found = reader(GAMES[campaign.ruleset], self.file, roster.values(), self.encoding)
        ids, sheets = {squashed(sheet.name): id for id, sheet in roster.items()}, Sheets()
        for sheet in found.sheets:
            sheets[ids.get(squashed(sheet.name)) or id_from(sheet.name, ChainMap(roster, sheets))] = sheet
        check_roster(roster | sheets)
        return sheets, review(found, roster.values())


def roster_for(at: AtCampaign) -> Sheets:
    """Every route that shows the roster comes here. The table gets the party, without the storyteller's notes."""
    roster = at.campaign.roster
    if at.caller.audience is not Audience.TABLE:
        return roster
    return _without_notes(_party(roster))


def _party(roster: Sheets) -> Sheets:
    return {id: sheet for id, sheet in roster.items() if sheet.side == PARTY}


def _without_notes(sheets: Sheets) -> Sheets:
    return {id: replace(sheet, notes=None) for id, sheet in sheets.items()}


def _own_hero(campaign: Campaign, seat: str, id: str) -> CharacterSheet:
    """Returns the sheet as its player sees it. To her, a foe is not in the roster at all."""
    sheet = _sheet(_party(campaign.roster), id)
    if seat not in campaign.seats or id not in campaign.seats[seat].characters:
        raise Forbidden("not_your_character", f"{sheet.name} is not played from your seat.")
    return replace(sheet, notes=None)


class Roster:
    def __init__(self, campaigns: Campaigns, workers: Workers, budgets: Budgets) -> None:
        self._campaigns, self._workers, self._budgets = campaigns, workers, budgets

    async def add(
        self,
        at: AtCampaign,
        name: str,
        side: str,
        traits: Json,
        notes: str | None = None,
        key: IdempotencyKey | None = None,
    ) -> Sheets:
        sheet = CharacterSheet(name, same_as(side, (PARTY, FOES)), _checked(at.campaign, traits), notes)
        return await self._keep(at, lambda campaign: {id_from(name, campaign.roster): sheet}, key)

    async def change(
        self,
        at: AtCampaign,
        id: str,
        changes: Json,
        was: CharacterSheet | None = None,
        key: IdempotencyKey | None = None,
    ) -> Sheets:
        """`changes` holds some of a sheet's fields, and `was` the sheet that the sender was looking at.

        A player may change only the traits of her seat's heroes. Nothing that she is told depends on the notes.
        """
        seat = at.caller.seat if is_seat(at.caller.seat) else None
        if seat and (changes.keys() - {"traits"} or (was and was.notes)):
            raise Forbidden("storyteller_only", "A player can change her hero's `traits`, and nothing else here.")

        def changed(campaign: Campaign) -> Sheets:
            seen = _own_hero(campaign, seat, id) if seat else _sheet(campaign.roster, id)
            old = campaign.roster[id]
            if seat:
                self._budgets.check(campaign.id, seat)
            if was and (newer := [d["field"] for d in differences(was, seen)]):
                fields = ", ".join(f"`{field[:50]}`" for field in newer[:10])
                raise Refusal("edited_meanwhile", f"Nothing was saved. {old.name} has been changed since: {fields}.")
            new = replace(old, **changes)
            traits = _checked(campaign, new.traits) if "traits" in changes else old.traits
            return {id: replace(new, side=same_as(new.side, (PARTY, FOES)), traits=traits)}

        kept = await self._keep(at, changed, key)
        return _without_notes(kept) if at.caller.audience is Audience.TABLE else kept

    async def remove(self, at: AtCampaign, id: str, key: IdempotencyKey | None = None) -> None:
        def removed(campaign: Campaign) -> RosterChanged:
            _sheet(campaign.roster, id)
            return RosterChanged({id: None})

        await self._campaigns.change(at.campaign.id, removed, key=key)

    async def preview(self, at: AtCampaign, upload: Upload) -> tuple[Sheets, Review]:
        return await self._workers.slow.run(lambda: upload.read(at.campaign))

    async def stat_blocks(self, at: AtCampaign, text: str) -> Sequence[StatBlock]:
        return await self._workers.slow.run(lambda: pasted.stat_blocks(GAMES[at.campaign.ruleset], text))

    async def take_in(self, at: AtCampaign, upload: Upload, key: IdempotencyKey | None = None) -> tuple[Sheets, Review]:
        """Reading is slow, so it is done outside the campaign's lock, and again if the roster changed meanwhile."""
        while True:
            known = await self._campaigns.before(at.campaign.id, key)
            sheets, reviewed = await self._workers.slow.run(partial(upload.read, known))
            with suppress(_Outdated):
                return await self._keep(at, partial(_if_still, known, sheets), key), reviewed

    async def _keep(self, at: AtCampaign, decide: Callable[[Campaign], Sheets], key: IdempotencyKey | None) -> Sheets:
        def changed(campaign: Campaign) -> RosterChanged:
            kept = decide(campaign)
            check_roster(campaign.roster | kept)
            return RosterChanged({**kept})

        written = await self._campaigns.change(at.campaign.id, changed, key=key)
        sheets = {id: sheet for id, sheet in written.event.sheets.items() if sheet}
        if is_seat(at.caller.seat) and not written.repeat:
            self._budgets.spend(at.campaign.id, at.caller.seat, len(to_json(_without_notes(sheets))))
        return sheets


class _Outdated(Exception):
    pass


def _if_still(known: Campaign, sheets: Sheets, campaign: Campaign) -> Sheets:
    if campaign.roster != known.roster:
        raise _Outdated
    return sheets


def _sheet(roster: Mapping[str, CharacterSheet], id: str) -> CharacterSheet:
    if id not in roster:
        raise NotFound("not_found", "The roster has no such character.")
    return roster[id]


def _checked(campaign: Campaign, traits: Json) -> Json:
    written = parsed(GAMES[campaign.ruleset].traits, to_json(traits)).written
    # A spreadsheet cannot tell an empty list from a missing one, and an export must import back unchanged.
    return {name: value for name, value in written.items() if value not in ([], {})}
