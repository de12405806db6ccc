"""Idempotency keys, by which a retried write gets its first answer and stores nothing.

A write to a campaign keeps its key in the campaign's own stream. A write to an encounter keeps a receipt instead (see
commit.py), and shares only the last two functions here.
"""

import json
from dataclasses import dataclass
from hashlib import sha256

from domain.campaign.aggregate import Campaign, KeyUsed
from domain.errors import Malformed
from services.runtime.access import Caller, timestamp

_SORTED = json.JSONEncoder(sort_keys=True)


@dataclass(frozen=True, slots=True)
class IdempotencyKey:
    """The digests of a caller's `Idempotency-Key` and of the request that it came with."""

    id: str
    request: str

    @classmethod
    def of(cls, caller: Caller, header: str, request: object) -> "IdempotencyKey":
        return cls(key_digest(caller, header), digest(request))

    def answered_at(self, campaign: Campaign) -> int | None:
        """Returns the version of the event that was stored with this key, or None if the key is new."""
        if self.id not in campaign.keys:
            return None
        version, used = campaign.keys[self.id]
        if used.request != self.request:
            raise key_reused()
        return version

    def used(self) -> KeyUsed:
        return KeyUsed(self.id, self.request, timestamp())


def key_digest(caller: Caller, key: str) -> str:
    return digest([caller.seat, key])


def digest(value: object) -> str:
    return sha256(_SORTED.encode(value).encode()).hexdigest()


def key_reused() -> Malformed:
    return Malformed("key_reused", "That `Idempotency-Key` was used for another request. Use a new one.")
