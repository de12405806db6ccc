"""What the history knows of a campaign as a whole: how far each encounter got, and who has appeared in them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from domain.audience import Audience
from projections.history.database import Database
from projections.history.search import Searcher
from projections.history.tables import LIVE


class Outline(NamedTuple):
    events: int
    ended: bool
    opening: str | None  # Its first event's id, which its copies and forks share.


class Appearance(NamedTuple):
    id: str
    name: str
    roster: str | None


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    def outlines(self, campaign: str) -> dict[str, Outline]:
        rows = self._database.query(
            f"SELECT e.encounter, e.version, e.ended, o.event_id FROM {LIVE.encounters} AS e"
            f" LEFT JOIN {LIVE.events} AS o ON o.encounter = e.encounter AND o.version = 1 WHERE e.campaign = ?",
            campaign,
        )
        return {row["encounter"]: Outline(row["version"], bool(row["ended"]), row["event_id"]) for row in rows}

    def appearances(self, campaign: str, audience: Audience, encounters: Sequence[str]) -> list[Appearance]:
        """In those of the encounters that are in this audience's feed, and in their order."""
        fed = self._in_feed(campaign, audience)
        order = {id: n for n, id in enumerate(encounters) if id in fed}
        rows = self._database.query(
            f"SELECT a.* FROM {LIVE.encounters} AS e JOIN {LIVE.appearances} AS a ON a.encounter = e.encounter"
            " WHERE e.campaign = ? AND a.audience = ?",
            *(campaign, audience.name),
        )
        shown = sorted((row for row in rows if row["encounter"] in order), key=lambda row: order[row["encounter"]])
        return [Appearance(row["id"], row["name"], row["roster"]) for row in shown]

    def _in_feed(self, campaign: str, audience: Audience) -> Collection[str]:
        every = Searcher(self._database).encounters({"campaign = ?": campaign})
        return {each.encounter for each in every if each.in_feed and not (each.draft and audience is Audience.TABLE)}
