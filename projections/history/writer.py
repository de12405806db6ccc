"""Writes the history projection, and numbers the feeds.

One feed numbers every event on the server, for storytellers. Each campaign's table has its own, in which an unseen
event leaves no gap. A feed is stored as runs of an encounter's versions, so a whole import joins it in one row.
The numbers follow from the log alone, so they are the same after a rebuild or an upgrade.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.log.events import PUBLISHED
from projections.history.database import ALWAYS, Condition, Row, Transaction, placeholders
from projections.history.rows import AppearanceRow, Damaged, EventRow, Indexed, RewindRow
from projections.history.tables import HistoryTables, Names

SERVER_FEED = ""


class Founded(NamedTuple):
    campaign: str


class Listed(NamedTuple):
    campaign: str
    encounter: str
    listing: Listing


class Restarted(NamedTuple):
    """Cursors go on from `above`, which is past any that a restored backup may have lost."""

    above: int


News = Indexed | Damaged | Founded | Listed | Restarted


@dataclass
class Progress:
    """How far an encounter has got, and how much of that is in the feeds."""

    encounter: str
    campaign: str | None = None
    draft: int = 1
    fork: int = 0
    newest_schema: int = 1
    begins: int = 1  # Where it was published, and so where the table's history and the analytics begin.
    version: int = 0
    table_version: int = 0
    fed: int = 0
    table_fed: int = 0
    damaged: int | None = None
    ended: int = 0

    @property
    def in_feed(self) -> bool:
        # A fork that was published under schema 1 joins at its first event of a later schema. Release 0.2.0 numbered
        # the feeds in this way, so any other rule would make its cursors name different events after a rebuild.
        return self.campaign is not None and (not self.fork or (not self.draft and self.newest_schema > 1))


def advance(tables: HistoryTables, start: int, end: int, news: Sequence[News], only_if: Condition = ALWAYS) -> int:
    """Commits the rows with the position, unless another node has moved that meanwhile. Gives one that is reached."""
    condition, parameters = only_if
    with tables.database.transaction() as sql:
        claim = f"UPDATE {tables.names.position} SET reached = ? WHERE reached = ? AND {condition} RETURNING numbered"
        if claimed := sql.execute(claim, end, start, *parameters):
            _Writer(sql, tables.names, claimed[0]["numbered"]).write(news)
    return end if claimed else start


class _Writer:
    """One transaction's changes."""

    def __init__(self, sql: Transaction, names: Names, numbered: int) -> None:
        self._sql, self._names = sql, names
        self._numbered = {SERVER_FEED: numbered}  # Each feed's latest cursor.
        self._encounters: dict[str, Progress] = {}
        self._events: list[EventRow] = []
        self._rewinds: list[RewindRow] = []
        self._appearances: dict[tuple[str, str, str], AppearanceRow] = {}
        self._runs: list[tuple[str, int, str | None, str, int, int]] = []

    def write(self, news: Sequence[News]) -> None:
        self._load(news)
        for item in news:
            match item:
                case Indexed():
                    self._add(item)
                case Damaged(id, version, schema):
                    encounter = self._encounters[id]
                    self._reach(encounter, version, None, schema)
                    encounter.damaged = encounter.damaged or version
                case Founded(campaign):
                    self._numbered[campaign] = 0
                case Listed(campaign, id, listing):
                    self._list(self._encounters[id], campaign, listing)
                case Restarted(above):
                    self._sql.execute(
                        f"UPDATE {self._names.campaigns} SET numbered = ? WHERE numbered < ?", above, above
                    )
                    self._numbered = {feed: max(cursor, above) for feed, cursor in self._numbered.items()}
        self._save()

    def _add(self, event: Indexed) -> None:
        row, encounter = event.row, self._encounters[event.row.encounter]
        self._events.append(row)
        self._rewinds += event.rewinds
        if row.type == PUBLISHED:
            encounter.begins, encounter.table_version, encounter.table_fed = row.version, 0, 0
            self._forget_whom_the_table_met(row.encounter)
        self._appearances |= {each[:3]: each for each in event.appearances}
        if event.ended is not None:
            encounter.ended = int(event.ended)
        self._reach(encounter, row.version, row.table_version, event.schema)

    def _forget_whom_the_table_met(self, encounter: str) -> None:
        own = (encounter, Audience.TABLE.name)
        self._appearances = {key: each for key, each in self._appearances.items() if key[:2] != own}
        self._sql.execute(f"DELETE FROM {self._names.appearances} WHERE encounter = ? AND audience = ?", *own)

    def _reach(self, encounter: Progress, version: int, table_version: int | None, schema: int) -> None:
        if version != encounter.version + 1:
            encounter.damaged = encounter.damaged or encounter.version + 1
        if encounter.in_feed:  # Versions that are missing take no cursors.
            encounter.fed = version - 1
            if table_version and not encounter.draft:
                encounter.table_fed = table_version - 1
        encounter.version, encounter.table_version = version, table_version or encounter.table_version
        encounter.newest_schema = max(encounter.newest_schema, schema)
        self._feed(encounter)

    def _list(self, encounter: Progress, campaign: str, listing: Listing) -> None:
        published = encounter.draft and not listing.draft
        encounter.campaign, encounter.draft, encounter.fork = campaign, int(listing.draft), int(bool(listing.fork_of))
        if published and encounter.fork and encounter.begins > 1:
            encounter.fed = encounter.begins - 1
        elif published and encounter.fork:  # Under schema 1, where publishing left no event.
            encounter.fed, encounter.table_fed = encounter.version, encounter.table_version
        self._feed(encounter)

    def _feed(self, encounter: Progress) -> None:
        if not (encounter.in_feed and encounter.campaign):
            return
        self._number(SERVER_FEED, encounter, encounter.fed + 1, encounter.version)
        encounter.fed = encounter.version
        if not encounter.draft:
            self._number(encounter.campaign, encounter, encounter.table_fed + 1, encounter.table_version)
            encounter.table_fed = encounter.table_version

    def _number(self, feed: str, encounter: Progress, low: int, high: int) -> None:
        if low <= high:
            ends = self._numbered[feed] = self._numbered.get(feed, 0) + high - low + 1
            self._runs.append((feed, ends, encounter.campaign, encounter.encounter, low, high))

    def _load(self, news: Sequence[News]) -> None:
        ids = {item.row.encounter for item in news if isinstance(item, Indexed)}
        ids |= {item.encounter for item in news if isinstance(item, Damaged | Listed)}
        self._encounters = {id: Progress(id) for id in ids}
        for row in self._among(self._names.encounters, "encounter", list(ids)):
            self._encounters[row["encounter"]] = Progress(**row)
        campaigns = {encounter.campaign for encounter in self._encounters.values() if encounter.campaign}
        campaigns |= {item.campaign for item in news if isinstance(item, Listed)}
        for row in self._among(self._names.campaigns, "campaign", list(campaigns)):
            self._numbered[row["campaign"]] = row["numbered"]

    def _among(self, table: str, key: str, ids: Sequence[str]) -> list[Row]:
        return self._sql.execute(f"SELECT * FROM {table} WHERE {key} IN ({placeholders(ids)})", *ids) if ids else []

    def _save(self) -> None:
        sql, names = self._sql, self._names
        for table, rows in ((names.events, self._events), (names.rewinds, self._rewinds), (names.runs, self._runs)):
            if rows:
                sql.insert(table, rows)
        sql.execute(f"UPDATE {names.position} SET numbered = ?", self._numbered.pop(SERVER_FEED))
        self._upsert(names.campaigns, [{"campaign": id, "numbered": n} for id, n in self._numbered.items()])
        self._upsert(names.encounters, [vars(encounter) for encounter in self._encounters.values()])
        self._upsert(names.appearances, [each._asdict() for each in self._appearances.values()], keys=3)

    def _upsert(self, table: str, rows: Sequence[dict[str, object]], keys: int = 1) -> None:
        """The key is the first `keys` columns."""
        if rows:
            columns = list(rows[0])
            key, others = ", ".join(columns[:keys]), columns[keys:]
            self._sql.execute_many(
                f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({placeholders(columns)}) ON CONFLICT ({key})"
                f" DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in others)}",
                [tuple(row.values()) for row in rows],
            )
