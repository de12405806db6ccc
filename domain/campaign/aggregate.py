"""The Campaign aggregate: its seats, its roster, and which encounters belong to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from domain.campaign.seats import Seat
from domain.rulebook.scene import Sheet


@dataclass(frozen=True)
class Listing:
    name: str
    at: str
    draft: bool = False
    fork_of: str | None = None


@dataclass(frozen=True)
class CampaignCreated:
    topic: ClassVar = "campaign_created"
    name: str
    ruleset: str
    token_hash: str


@dataclass(frozen=True)
class CampaignChanged:
    topic: ClassVar = "campaign_changed"
    name: str
    token_hash: str


@dataclass(frozen=True)
class SeatSet:
    """A seat is given, changed or, with None, taken away."""

    topic: ClassVar = "seat_set"
    id: str
    seat: Seat | None


@dataclass(frozen=True)
class EncounterListed:
    """An encounter joins the campaign, or is renamed or published. Until it joins, no one can see it."""

    topic: ClassVar = "encounter_listed"
    id: str
    listing: Listing


@dataclass(frozen=True)
class RosterChanged:
    topic: ClassVar = "roster_changed"
    sheets: dict[str, Sheet | None]


CampaignEvent = CampaignCreated | CampaignChanged | SeatSet | EncounterListed | RosterChanged


@dataclass(frozen=True)
class Entry:
    """An event in any stream other than an encounter's."""

    originator_id: str
    originator_version: int
    event: object


@dataclass(frozen=True)
class Campaign:
    id: str
    version: int
    name: str
    ruleset: str
    token_hash: str
    seats: dict[str, Seat] = field(default_factory=dict)
    encounters: dict[str, Listing] = field(default_factory=dict)
    roster: dict[str, Sheet] = field(default_factory=dict)


def project(campaign: Campaign | None, entries: Iterable[Entry]) -> Campaign | None:
    if campaign:
        # Copied once for the whole fold, which then fills them in place.
        c = campaign
        campaign = replace(c, seats=dict(c.seats), encounters=dict(c.encounters), roster=dict(c.roster))
    for entry in entries:
        event = entry.event
        if isinstance(event, CampaignCreated):
            campaign = Campaign(entry.originator_id, 0, event.name, event.ruleset, event.token_hash)
        if campaign is None:
            return None
        match event:
            case CampaignChanged(name, token_hash):
                campaign = replace(campaign, name=name, token_hash=token_hash)
            case SeatSet(id, None):
                del campaign.seats[id]
            case SeatSet(id, Seat() as seat):
                campaign.seats[id] = seat
            case EncounterListed(id, listing):
                campaign.encounters[id] = listing
            case RosterChanged(sheets):
                for id, sheet in sheets.items():
                    if sheet:
                        campaign.roster[id] = sheet
                    else:
                        del campaign.roster[id]
        campaign = replace(campaign, version=entry.originator_version)
    return campaign
