"""An encounter's latest state and event as JSON, worked out once for each audience however many ask."""

from collections import OrderedDict
from collections.abc import Hashable

from pydantic_core import to_json

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import Encounter
from domain.encounter.records import Record
from domain.encounter.telling import telling
from projections.events import event_to_send
from projections.state import state_view
from services.commands.encounters import Encounters

_KEPT_BYTES = 8 << 20


class _Latest:
    """One value for each key, good while its stamp is the same. The oldest go first when there is no room."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[object, bytes]] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable, stamp: object) -> bytes | None:
        kept_stamp, kept = self._kept.get(key, (None, None))
        return kept if kept_stamp == stamp else None

    def keep(self, key: Hashable, stamp: object, made: bytes) -> bytes:
        _, kept = self._kept.get(key, (None, b""))
        self._kept[key] = stamp, made
        self._kept.move_to_end(key)
        self._size += len(made) - len(kept)
        while self._size > _KEPT_BYTES and len(self._kept) > 1:
            self._size -= len(self._kept.popitem(last=False)[1][1])
        return made


# A hash stands for the whole history up to it, so nothing kept here can go stale.
_LATEST = _Latest()


async def state_json(
    encounters: Encounters, encounter: Encounter, listing: Listing, audience: Audience, offers: bool = False
) -> bytes:
    key, stamp = ("state", encounter.id, audience, offers), (encounter.hash, listing)

    def work_out() -> bytes:
        """It has waited its turn, in which time another viewer may have had the same worked out."""
        return _LATEST.get(key, stamp) or to_json(state_view(encounter, listing, audience=audience, offers=offers))

    return _LATEST.get(key, stamp) or _LATEST.keep(key, stamp, await encounters.run(encounter, work_out))


def event_json(record: Record, ruleset: str, audience: Audience) -> tuple[int, bytes] | None:
    """With its version in this audience's numbering. None if it does not see the event."""
    told = telling(record, audience=audience)
    if told is None:
        return None
    key, stamp = ("event", record.originator_id, audience), record.hash
    json = _LATEST.get(key, stamp) or _LATEST.keep(key, stamp, to_json(event_to_send(record, ruleset, audience)))
    return told.version, json
