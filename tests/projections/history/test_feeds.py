"""Which events of drafts and forks join the feeds and the analytics, under schema 1 and since."""

import pytest

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.log.events import PUBLISHED
from projections.history.queries import HistoryQueries
from projections.history.rows import EventRow, Indexed
from projections.history.search import Search, Searcher
from projections.history.tables import HistoryTables
from projections.history.writer import Founded, Listed, Restarted, advance
from services.store.sqlite import SQLiteStore


def played(id, *versions, schema=2, type="noted", table=None):
    return [Indexed(EventRow(id, n, table or n, 1, f"{id}{n}", type, "", "", "", type), [], schema) for n in versions]


def listed(id, draft=False, fork=False):
    return [Listed("c", id, Listing(id, "", draft, "source" if fork else None))]


@pytest.fixture(params=["at once", "one at a time"])
def project(request, tmp_path):
    """Gives a way to read the feed of a log, as `encounter + version` by cursor."""
    with SQLiteStore(tmp_path / "store") as store:

        def read(**search):
            steps = Searcher(store).hits(Search(in_feed=True, campaign="c", limit=2, **search))
            return {hit.cursor: hit.row["event_id"] for hits in steps for hit in hits}

        def project(*parts):
            news = [Founded("c"), *(item for part in parts for item in part)]
            for n, batch in enumerate([news] if request.param == "at once" else [[item] for item in news]):
                advance(HistoryTables(store), n, n + 1, batch)
            return read

        project.queries = HistoryQueries(store)
        yield project


def test_a_draft_counts_from_its_publishing(project):
    read = project(
        *(played("d", 1), listed("d", draft=True), played("d", 2)),
        *(played("d", 3, type=PUBLISHED, table=1), listed("d"), played("d", 4, table=2)),
        *(played("u", 1), listed("u", draft=True)),
    )
    assert read() == {1: "d1", 2: "d2", 3: "d3", 4: "d4", 5: "u1"}
    assert (read(audience=Audience.TABLE), read(counted=True)) == ({1: "d3", 2: "d4"}, {3: "d3", 4: "d4"})


def test_a_draft_that_was_published_under_schema_1_counts_whole(project):
    read = project(played("d", 1, schema=1), listed("d", draft=True), played("d", 2, schema=1), listed("d"))
    assert read(audience=Audience.TABLE) == read(counted=True) == {1: "d1", 2: "d2"}


def test_a_fork_joins_from_its_publishing(project):
    read = project(
        *(played("f", 1, 2), listed("f", draft=True, fork=True), played("f", 3)),
        *(played("f", 4, type=PUBLISHED, table=1), listed("f", fork=True), played("f", 5, table=2)),
    )
    assert read() == read(audience=Audience.TABLE) == read(counted=True) == {1: "f4", 2: "f5"}


def test_a_fork_that_was_published_under_schema_1_joins_at_its_next_event_and_moves_no_cursor(project):
    read = project(
        *(played("f", 1, schema=1), listed("f", draft=True, fork=True), listed("f", fork=True)),
        *(played("f", 2, schema=1), played("e", 1, schema=1), listed("e"), played("f", 3)),
    )
    assert read() == read(audience=Audience.TABLE) == {1: "e1", 2: "f2", 3: "f3"}


def test_versions_that_are_missing_take_no_cursors(project):
    read = project(played("g", 1), listed("g"), played("g", 14), played("e", 1), listed("e"))
    assert read() == read(audience=Audience.TABLE) == {1: "g1", 3: "e1"}


def test_the_latest_events_are_counted_across_a_restarts_leap(project):
    read = project(played("e", 1, 2, 3), listed("e"), [Restarted(100)], played("e", 4))
    assert read() == {1: "e1", 2: "e2", 3: "e3", 101: "e4"}
    assert [project.queries.cursor_before_latest(n) for n in range(1, 6)] == [3, 2, 1, 0, 0]
