"""An `Idempotency-Key` on a write to a campaign."""

import json
from dataclasses import dataclass
from hashlib import sha256

from domain.campaign.aggregate import Campaign, KeyUsed
from domain.errors import Malformed
from services.runtime.access import Caller, timestamp


@dataclass(frozen=True, slots=True)
class Once:
    """Digests of a caller's key, and of what was asked with it."""

    key: str
    request: str

    @classmethod
    def of(cls, caller: Caller, key: str | None, request: object) -> "Once | None":
        return None if key is None else cls(_digest([caller.seat, key]), _digest(request))

    def answered_at(self, campaign: Campaign) -> int | None:
        """The version of the campaign's event that answered it, if one has."""
        if self.key not in campaign.keys:
            return None
        version, used = campaign.keys[self.key]
        if used.request != self.request:
            raise Malformed("key_reused", "That `Idempotency-Key` was used for another request. Use a new one.")
        return version

    def used(self) -> KeyUsed:
        return KeyUsed(self.key, self.request, timestamp())


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
