"""The stored projection behind history, the feed and the analytics: a row an event, with a flag that undo flips."""

from dataclasses import dataclass
from typing import Any

from eventsourcing.persistence import Tracking
from eventsourcing.projection import Projection
from pydantic_core import to_json

from domain.audience import Audience
from domain.campaign.aggregate import CampaignCreated, EncounterListed, Entry
from domain.encounter.events import REWINDS, UNDONE
from domain.encounter.records import Record
from projections.events import telling
from projections.facts import facts_of
from projections.history_tables import NAME, EventRow, HistoryTables, Writer

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Gap:
    """An event that cannot be read. Its row stops that encounter's history and analytics, and no other's."""

    originator_id: str
    originator_version: int


class History(Projection[HistoryTables]):
    """Works out a batch of rows away from the database, then commits them together with the position."""

    name = NAME

    def __init__(self, view: HistoryTables, position: int) -> None:
        super().__init__(view)
        self._start = self._end = position
        self._pending: list[tuple[EventRow, Record | None] | Entry] = []

    def process_event(self, domain_event: Any, tracking: Tracking) -> None:
        self._end = tracking.notification_id
        if isinstance(domain_event, Record):
            self._pending.append((row_of(domain_event), domain_event if domain_event.event.type in REWINDS else None))
        elif isinstance(domain_event, Gap):
            id, version = domain_event.originator_id, domain_event.originator_version
            self._pending.append((EventRow(id, version, None, "", UNREADABLE, "", "", "", "[]", "[]"), None))
        elif isinstance(domain_event.event, CampaignCreated | EncounterListed):
            self._pending.append(domain_event)

    def commit(self) -> None:
        """Does nothing if another node has moved the position meanwhile."""
        self.view.advance(self._start, self._end, self._write)

    def _write(self, writer: Writer) -> None:
        for item in self._pending:
            if not isinstance(item, Entry):
                writer.add(item[0])
                if rewind := item[1]:
                    writer.flip(rewind.originator_id, rewind.event.outcome["versions"], _undoing(rewind))
            elif isinstance(item.event, EncounterListed):
                writer.list_encounter(item.originator_id, item.event.id, item.event.listing)
            else:
                writer.add_campaign(item.originator_id)


def row_of(record: Record) -> EventRow:
    event, told, shown = (
        record.event,
        telling(record, audience=Audience.STORYTELLER),
        telling(record, audience=Audience.TABLE),
    )
    assert told
    return EventRow(
        encounter=record.originator_id,
        version=record.originator_version,
        table_version=shown.version if shown else None,
        event_id=event.id,
        type=event.type,
        at=event.at,
        actors=f"|{'|'.join(told.actors)}|",
        table_actors=f"|{'|'.join(shown.actors)}|" if shown else "",
        facts=to_json(facts_of(event, told, audience=Audience.STORYTELLER)).decode(),
        table_facts=to_json(facts_of(event, shown, audience=Audience.TABLE)).decode() if shown else "[]",
    )


def _undoing(record: Record) -> str | None:
    event = record.event
    if event.type != UNDONE:
        return None
    versions = {"version": record.originator_version, "table_version": event.table.version if event.table else 0}
    return to_json({**versions, "at": event.at, "by": event.by, "by_name": event.by_name}).decode()
