"""An `Idempotency-Key` on a write to a campaign, and what one on a write to an encounter has in common with it."""

import json
from dataclasses import dataclass
from hashlib import sha256

from domain.campaign.aggregate import Campaign, KeyUsed
from domain.errors import Malformed
from services.runtime.access import Caller, timestamp

_SORTED = json.JSONEncoder(sort_keys=True)


@dataclass(frozen=True, slots=True)
class Once:
    """Digests of a caller's key, and of what was asked with it."""

    key: str
    request: str

    @classmethod
    def of(cls, caller: Caller, key: str, request: object) -> "Once":
        return cls(key_digest(caller, key), digest(request))

    def answered_at(self, campaign: Campaign) -> int | None:
        """The version of the campaign's event that answered it, if one has."""
        if self.key not in campaign.keys:
            return None
        version, used = campaign.keys[self.key]
        if used.request != self.request:
            raise key_reused()
        return version

    def used(self) -> KeyUsed:
        return KeyUsed(self.key, self.request, timestamp())


def key_digest(caller: Caller, key: str) -> str:
    return digest([caller.seat, key])


def digest(value: object) -> str:
    return sha256(_SORTED.encode(value).encode()).hexdigest()


def key_reused() -> Malformed:
    return Malformed("key_reused", "That `Idempotency-Key` was used for another request. Use a new one.")
