"""The history projection's tables, and how they are written.

`seq` numbers every campaign's feed on the whole server. `table_seq` numbers one campaign's feed for its table,
without gaps, so that a cursor tells a player nothing. An encounter gets them when it is listed or published.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eventsourcing.persistence import Tracking, TrackingRecorder

from domain.campaign.aggregate import Listing
from projections.database import Database, Transaction

# A change to these tables, or to what goes in them, takes a new name. The server then fills the new ones.
NAME = "history_v1"
EVENTS, ENCOUNTERS, CAMPAIGNS, POSITION = (f"{NAME}_{t}" for t in ("events", "encounters", "campaigns", "position"))

_SCHEMA = (
    f"""CREATE TABLE IF NOT EXISTS {EVENTS} (
        campaign TEXT, seq BIGINT, table_seq BIGINT, undone TEXT,
        encounter TEXT, version INTEGER, table_version INTEGER, event_id TEXT, type TEXT, at TEXT,
        actors TEXT, table_actors TEXT, facts TEXT, table_facts TEXT,
        PRIMARY KEY (encounter, version))""",
    f"CREATE INDEX IF NOT EXISTS {EVENTS}_table_version ON {EVENTS} (encounter, table_version)",
    f"CREATE INDEX IF NOT EXISTS {EVENTS}_seq ON {EVENTS} (seq)",
    f"CREATE INDEX IF NOT EXISTS {EVENTS}_feed ON {EVENTS} (campaign, seq)",
    f"CREATE INDEX IF NOT EXISTS {EVENTS}_table_feed ON {EVENTS} (campaign, table_seq)",
    f"CREATE TABLE IF NOT EXISTS {ENCOUNTERS} (encounter TEXT PRIMARY KEY, campaign TEXT, draft INTEGER, fork INTEGER)",
    f"CREATE TABLE IF NOT EXISTS {CAMPAIGNS} (campaign TEXT PRIMARY KEY, table_seq BIGINT)",
    f"CREATE TABLE IF NOT EXISTS {POSITION} (name TEXT PRIMARY KEY, notification_id BIGINT, seq BIGINT)",
    f"INSERT INTO {POSITION} VALUES ('{NAME}', 0, 0) ON CONFLICT DO NOTHING",
)


_FLIPS = 500


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


class EventRow(NamedTuple):
    encounter: str
    version: int
    table_version: int | None
    event_id: str
    type: str
    at: str
    actors: str
    table_actors: str
    facts: str
    table_facts: str


class Writer:
    """One transaction's changes."""

    def __init__(self, transaction: Transaction, seq: int) -> None:
        self._sql, self._seq = transaction, seq
        self._rows: list[EventRow] = []

    def add(self, row: EventRow) -> None:
        self._rows.append(row)

    def flip(self, encounter: str, versions: Sequence[int], undone: str | None) -> None:
        self._insert()
        for start in range(0, len(versions), _FLIPS):
            some = versions[start : start + _FLIPS]
            statement = f"UPDATE {EVENTS} SET undone = ? WHERE encounter = ? AND version IN ({_marks(some)})"
            self._sql.execute(statement, undone, encounter, *some)

    def add_campaign(self, campaign: str) -> None:
        self._sql.insert(CAMPAIGNS, [(campaign, 0)])

    def list_encounter(self, campaign: str, encounter: str, listing: Listing) -> None:
        self._insert()
        sql, fork = self._sql, listing.fork_of is not None
        before = sql.execute(f"SELECT draft FROM {ENCOUNTERS} WHERE encounter = ?", encounter)
        sql.execute(
            f"INSERT INTO {ENCOUNTERS} VALUES (?, ?, ?, ?)"
            " ON CONFLICT (encounter) DO UPDATE SET draft = excluded.draft",
            *(encounter, campaign, int(listing.draft), int(fork)),
        )
        if fork:
            return
        last = sql.execute(
            f"SELECT MAX(version) AS own, MAX(table_version) AS shown FROM {EVENTS} WHERE encounter = ?", encounter
        )[0]
        if not before:
            statement = f"UPDATE {EVENTS} SET campaign = ?, seq = version + CAST(? AS BIGINT) WHERE encounter = ?"
            sql.execute(statement, campaign, self._seq, encounter)
            self._seq += last["own"] or 0
        if not listing.draft and (not before or before[0]["draft"]):
            so_far = f"(SELECT table_seq FROM {CAMPAIGNS} WHERE campaign = ?)"
            sql.execute(
                f"UPDATE {EVENTS} SET table_seq = table_version + {so_far} WHERE encounter = ?", campaign, encounter
            )
            sql.execute(
                f"UPDATE {CAMPAIGNS} SET table_seq = table_seq + ? WHERE campaign = ?", last["shown"] or 0, campaign
            )

    def finish(self) -> None:
        self._insert()
        self._sql.execute(f"UPDATE {POSITION} SET seq = ?", self._seq)

    def _insert(self) -> None:
        if not self._rows:
            return
        ids = list({row.encounter for row in self._rows})
        listed = self._sql.execute(
            f"SELECT encounter, campaign, draft, table_seq FROM {ENCOUNTERS} JOIN {CAMPAIGNS} USING (campaign)"
            f" WHERE fork = 0 AND encounter IN ({_marks(ids)})",
            *ids,
        )
        homes = {row["encounter"]: (row["campaign"], row["draft"]) for row in listed}
        table_seqs = {row["campaign"]: row["table_seq"] for row in listed}
        rows = []
        for row in self._rows:
            campaign, draft = homes.get(row.encounter, (None, True))
            seq = table_seq = None
            if campaign:
                seq = self._seq = self._seq + 1
            if not draft and row.table_version:
                table_seq = table_seqs[campaign] = table_seqs[campaign] + 1
            rows.append((campaign, seq, table_seq, None, *row))
        self._sql.insert(EVENTS, rows)
        moved = [(table_seq, campaign) for campaign, table_seq in table_seqs.items()]
        self._sql.execute_many(f"UPDATE {CAMPAIGNS} SET table_seq = ? WHERE campaign = ?", moved)
        self._rows = []


class HistoryTables(TrackingRecorder):
    """Keeps its own position: the library's cannot be rewound for a rebuild, or compared and set by racing nodes."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def create_tables(self) -> None:
        with self.database.transaction() as sql:
            for statement in _SCHEMA:
                sql.execute(statement)

    def max_tracking_id(self, application_name: str) -> int:
        return int(self.database.query(f"SELECT notification_id FROM {POSITION}")[0]["notification_id"])

    def insert_tracking(self, tracking: Tracking) -> None:
        self.advance(self.max_tracking_id(NAME), tracking.notification_id, lambda writer: None)

    def advance(self, start: int, end: int, write: Callable[[Writer], None]) -> None:
        with self.database.transaction() as sql:
            claim = f"UPDATE {POSITION} SET notification_id = ? WHERE notification_id = ? RETURNING seq"
            if claimed := sql.execute(claim, end, start):
                writer = Writer(sql, claimed[0]["seq"])
                write(writer)
                writer.finish()

    def clear(self) -> None:
        with self.database.transaction() as sql:
            sql.execute(f"UPDATE {POSITION} SET notification_id = 0, seq = 0")
            for table in (EVENTS, ENCOUNTERS, CAMPAIGNS):
                sql.execute(f"DELETE FROM {table}")
