"""How the history projection is read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json

from domain.audience import Audience
from domain.encounter.records import unpack
from domain.errors import Unreadable
from projections.analytics import Standing
from projections.database import Database, Row
from projections.events import TableEvent, Undoing, event_view
from projections.facts import Fact
from projections.history import UNREADABLE
from projections.history_tables import CAMPAIGNS, EVENTS, POSITION

_FACTS_PAGE = 5_000


@dataclass(frozen=True, kw_only=True)
class Search:
    """Events of one encounter in order of version or, `in_feed`, of a campaign or the server in the feed's order."""

    audience: Audience = Audience.STORYTELLER
    in_feed: bool = False
    campaign: str | None = None
    encounter: str | None = None
    after: int = 0
    before: int | None = None  # Turns the order round, to newest first.
    limit: int = 100
    type: str | None = None
    actor: str | None = None
    since: str | None = None
    until: str | None = None
    standing: bool = False

    def column(self, name: str) -> str:
        return f"h.table_{name}" if self.audience is Audience.TABLE else f"h.{name}"

    @property
    def cursor(self) -> str:
        return self.column("seq" if self.in_feed else "version")

    def where(self, after: int) -> tuple[str, list[object]]:
        actors = self.column("actors")
        tests = {
            f"{self.cursor} > ?": after,
            f"{self.cursor} < ?": self.before,
            "h.campaign = ?": self.campaign,
            "h.encounter = ?": self.encounter,
            "h.type = ?": self.type,
            f"replace({actors}, ?, '') <> {actors}": f"|{self.actor}|" if self.actor else None,
            "h.at >= ?": self.since,
            "h.at < ?": self.until,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        clause = " AND ".join([*given, *(["h.undone IS NULL"] if self.standing else [])])
        return f"{clause} ORDER BY {self.cursor} {'DESC' if self.before else 'ASC'}", list(given.values())


class Found(NamedTuple):
    cursor: int
    campaign: str
    encounter: str
    event: TableEvent


class HistoryQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, search: Search) -> tuple[list[Found], bool]:
        """A page, and whether there is more."""
        where, parameters = search.where(search.after)
        rows = self._database.query(
            f"SELECT {search.cursor} AS position, h.campaign, h.encounter, h.version, h.undone, e.topic, e.state"
            f" FROM {EVENTS} h JOIN {self._database.events_table} e"
            f" ON e.originator_id = h.encounter AND e.originator_version = h.version WHERE {where} LIMIT ?",
            *parameters,
            search.limit + 1,
        )
        return [_found(row, search.audience) for row in rows[: search.limit]], len(rows) > search.limit

    def standing(self, search: Search) -> Iterator[Standing]:
        self._check_readable(search)
        after = 0
        while True:
            where, parameters = search.where(after)
            rows = self._database.query(
                f"SELECT {search.cursor} AS position, h.encounter, {search.column('version')} AS number, h.event_id,"
                f" h.at, {search.column('facts')} AS figures FROM {EVENTS} h WHERE {where} LIMIT {_FACTS_PAGE}",
                *parameters,
            )
            for row in rows:
                facts = [Fact(*fact) for fact in from_json(row["figures"])]
                yield Standing(row["encounter"], row["number"], row["event_id"], row["at"], facts)
            if len(rows) < _FACTS_PAGE:
                return
            after = rows[-1]["position"]

    def version_of(self, encounter: str, table_version: int) -> int | None:
        statement = f"SELECT version FROM {EVENTS} WHERE encounter = ? AND table_version = ?"
        return next((row["version"] for row in self._database.query(statement, encounter, table_version)), None)

    def campaigns(self) -> list[str]:
        return [row["campaign"] for row in self._database.query(f"SELECT campaign FROM {CAMPAIGNS}")]

    def feed_length(self) -> int:
        return int(self._database.query(f"SELECT seq FROM {POSITION}")[0]["seq"])

    def _check_readable(self, search: Search) -> None:
        statement = f"SELECT encounter, version FROM {EVENTS} WHERE campaign = ? AND type = '{UNREADABLE}'"
        for row in self._database.query(statement, search.campaign):
            if search.encounter in (None, row["encounter"]):
                detail = (
                    f"Event {row['version']} of encounter {row['encounter']} is damaged, or a newer Footfall wrote it."
                    " Upgrade or restore it, then run `footfall rebuild`."
                )
                raise Unreadable("unknown_format", detail, private=True)


_UNDOING = TypeAdapter(Undoing)


def _found(row: Row, audience: Audience) -> Found:
    undoing = None
    if row["undone"]:
        stored = from_json(row["undone"])
        undoing = _UNDOING.validate_python(
            {**stored, "version": stored["table_version" if audience is Audience.TABLE else "version"]}
        )
    record = unpack(row["encounter"], row["version"], row["topic"], row["state"])
    event = event_view(record, audience=audience, undone_by=undoing)
    assert event
    return Found(row["position"], row["campaign"], row["encounter"], event)
