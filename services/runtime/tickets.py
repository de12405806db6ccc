"""A ticket lets a browser fetch one address for a minute with no header, as a download must. None is stored."""

import hmac
import time
from hashlib import blake2b

from pydantic_core import to_json

from domain.audience import Audience
from services.errors import Unauthorized
from services.runtime.access import Access, Caller
from services.runtime.aggregates import Aggregates
from services.store.application import Store

LIFE_SECONDS = 60


class Tickets:
    def __init__(self, store: Store, aggregates: Aggregates, access: Access) -> None:
        self._store, self._aggregates, self._access = store, aggregates, access

    def issue(self, caller: Caller, address: object) -> str:
        return self._ticket(caller, str(int(time.time()) + LIFE_SECONDS), address)

    async def redeem(self, ticket: str, address: object, audience: Audience) -> Caller:
        """Returns a caller with no token, so anything that checks her again later, such as a stream, will end."""
        campaign_id, seat, expiry, *_ = [*ticket.split("."), "", ""]
        await self._aggregates.refresh()
        caller = await self._access.holder(campaign_id, seat, "", audience)
        genuine = self._ticket(caller, expiry, address)
        if not hmac.compare_digest(ticket.encode(), genuine.encode()) or int(expiry) < time.time():
            raise Unauthorized
        return caller

    def _ticket(self, caller: Caller, expiry: str, address: object) -> str:
        # The token's hash is signed too, so that revoking the token ends its tickets.
        signed = to_json([self._access.hashes_of(caller)[0], expiry, address])
        signature = blake2b(signed, key=self._store.dice_secret, person=b"ticket", digest_size=24).hexdigest()
        return f"{caller.campaign.id if caller.campaign else ''}.{caller.seat}.{expiry}.{signature}"
