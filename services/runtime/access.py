"""Who is asking, and what they may reach."""

import hmac
import re
import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256

from domain.audience import Audience
from domain.campaign import aggregate as campaigns
from domain.campaign.aggregate import Campaign, Listing
from domain.campaign.seats import OWNER, STORYTELLER
from domain.encounter.events import Stamp
from domain.errors import Forbidden, NotFound
from domain.rulebook.admission import Authority
from services.errors import Unauthorized
from services.runtime.aggregates import Aggregates

_CAMPAIGN_ID = re.compile(r"[0-9a-f]{16}")


def new_id() -> str:
    return secrets.token_hex(8)


def new_encounter_id(campaign: Campaign) -> str:
    """It starts with its campaign's id, so that finding the campaign needs no index."""
    return f"{campaign.id}-{new_id()}"


def new_token(campaign_id: str, seat: str) -> tuple[str, str]:
    """A token, and the hash that is all we keep of it."""
    token = f"{campaign_id}.{seat}.{secrets.token_urlsafe(24)}"
    return token, _hash(token)


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def timestamp(moment: datetime | None = None) -> str:
    """In UTC and of one width, so that text order is time order."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass(frozen=True, slots=True)
class Caller:
    token: str
    seat: str
    name: str
    campaign: Campaign | None  # None for the owner, who reaches them all.
    characters: frozenset[str] | None = None  # None unless a player.
    audience: Audience = Audience.STORYTELLER

    @property
    def authority(self) -> Authority:
        return Authority(self.characters, self.audience is Audience.TABLE)

    def stamp(self) -> Stamp:
        return Stamp(secrets.token_hex(16), timestamp(), self.seat, self.name)

    def require_storyteller(self) -> None:
        if self.characters is not None:
            raise Forbidden("storyteller_only", "Only the storyteller may do this.")

    def require_owner(self) -> None:
        if self.seat != OWNER:
            raise Forbidden("owner_only", "Only the server's owner may do this.")


@dataclass(frozen=True, slots=True)
class AtCampaign:
    caller: Caller
    campaign: Campaign

    def listing(self, id: str) -> Listing:
        listing = self.campaign.encounters.get(id)
        if listing is None or (listing.draft and self.caller.audience is Audience.TABLE):
            raise _no_such("encounter")
        return listing

    def encounter(self, id: str) -> "AtEncounter":
        return AtEncounter(self.caller, self.campaign, id, self.listing(id))


@dataclass(frozen=True, slots=True)
class AtEncounter:
    caller: Caller
    campaign: Campaign
    id: str
    listing: Listing


def _no_such(thing: str) -> NotFound:
    return NotFound("not_found", f"There is no such {thing} for this token.")


class Access:
    def __init__(self, aggregates: Aggregates, owner_token: str) -> None:
        self._aggregates, self._owner_hash = aggregates, _hash(owner_token)

    async def authenticate(self, token: str, audience: Audience = Audience.STORYTELLER) -> Caller:
        if not token:
            raise Unauthorized
        await self._aggregates.refresh()
        caller = await self.identify(token)
        return replace(caller, audience=Audience.TABLE) if audience is Audience.TABLE else caller

    async def identify(self, token: str) -> Caller:
        """As of the last refresh."""
        digest = _hash(token)
        if hmac.compare_digest(digest, self._owner_hash):
            return Caller(token, OWNER, "Storyteller", None)
        campaign_id, _, rest = token.partition(".")
        seat_id = rest.partition(".")[0]
        try:
            campaign = await self._campaign(campaign_id)
        except NotFound:
            raise Unauthorized from None
        if hmac.compare_digest(digest, campaign.token_hash):
            return Caller(token, STORYTELLER, "Storyteller", campaign)
        if (seat := campaign.seats.get(seat_id)) and hmac.compare_digest(digest, seat.token_hash):
            return Caller(token, seat_id, seat.name, campaign, frozenset(seat.characters), audience=Audience.TABLE)
        raise Unauthorized

    async def campaign(self, caller: Caller, id: str) -> AtCampaign:
        if caller.campaign and caller.campaign.id != id:
            raise _no_such("campaign")
        return AtCampaign(caller, caller.campaign or await self._campaign(id))

    async def encounter(self, caller: Caller, id: str) -> AtEncounter:
        return AtCampaign(caller, caller.campaign or await self._campaign(id.partition("-")[0])).encounter(id)

    async def _campaign(self, id: str) -> Campaign:
        if not _CAMPAIGN_ID.fullmatch(id):
            raise _no_such("campaign")
        return await self._aggregates.get(id, campaigns.project)
