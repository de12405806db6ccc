"""PostgreSQL when it is busy, silent or unusual."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import psycopg
import pytest
from eventsourcing.persistence import StoredEvent

from api.serving.settings import Settings
from services.errors import CannotRun
from services.runtime.aggregates import Aggregates
from services.runtime.workers import Workers
from services.store import postgres_pool
from services.store.move_to_postgres import copy_store
from tests.support.client import Client
from tests.support.databases import PostgreSQL, Relay, SQLite
from tests.support.processes import eventually

pytestmark = pytest.mark.drill


@pytest.fixture
def database(postgres):
    return PostgreSQL(postgres)


def rows(first, last, stream="s"):
    return [StoredEvent(stream, version, "t", b"{}") for version in range(first, last + 1)]


def test_writing_does_not_wait_for_a_vacuum_and_starting_does_not_wait_for_a_writer(database):
    with database.open() as store, psycopg.connect(database.url) as other:
        other.execute("LOCK TABLE footfall_events IN SHARE UPDATE EXCLUSIVE MODE")  # What a vacuum holds.
        assert store.append(rows(1, 1))
        for (table,) in database.run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
            other.execute(f"LOCK TABLE {table} IN ROW EXCLUSIVE MODE")
        database.open().close()


def test_positions_are_committed_in_order(database):
    with database.open() as store, psycopg.connect(database.url) as slow, ThreadPoolExecutor() as pool:
        slow.execute("INSERT INTO footfall_events VALUES ('slow', 1, 't', '{}')")
        appending = pool.submit(store.append, rows(1, 1))
        eventually(lambda: database.run("SELECT 1 FROM pg_locks WHERE NOT granted"))
        assert store.written_since(0, 10) == []
        slow.commit()
        assert appending.result()
        assert [row.stream for row in store.written_since(0, 10)] == ["slow", "s"]


def test_a_slow_writer_who_loses_a_race_has_the_next_turn_at_that_stream_alone(database):
    def count(state, events):
        return SimpleNamespace(version=(state.version if state else 0) + len(list(events)))

    def receipt(version, by):
        return StoredEvent("s", version, "receipt.v1", b'{"request":"%s","first":1,"last":1}' % by)

    async def write(store, busy):
        rivals_won, aggregates = [], Aggregates(store, Workers(one_writer=False))
        async with aggregates.locked("s", count) as stream:
            while True:
                version = (await stream.load()).version + 1
                rivals_won.append(busy.append([receipt(version, b"busy")]))
                assert busy.append(rows(1, 1, f"elsewhere{version}"))
                if await stream.append([receipt(version, b"slow")], SimpleNamespace(version=version)):
                    return rivals_won

    with database.open() as store, database.open() as busy:
        busy.append([receipt(1, b"busy")])
        assert asyncio.run(write(store, busy)) == [True, False]
        assert busy.append(rows(4, 4))
        assert store.take_lease("s", 0)  # By a node that then dies.
        assert busy.append(rows(5, 5))


@pytest.mark.usefixtures("real_command")
def test_a_database_that_goes_silent_in_a_write_holds_up_neither_the_next_nor_sigterm(start, database):
    with closing(Relay(database.server.port)) as relay:
        node = start(database_url=database.url.replace(f":{database.server.port}", f":{relay.port}"))
        gate = Client(node.url).campaign().gate()
        note = ("POST", "/commands", {"type": "note", "text": "Into the void"}, {"Idempotency-Key": "once"})
        relay.silent_after = b"Into the void"
        eventually(lambda: gate.request(*note).is_success)
        assert (relay.silent_after, gate.note()["version"]) == (None, 5)
        relay.accepting = False
        relay.go_silent()
        assert Client(node.url, path="/readyz").refused("GET")[0] == 503
        assert node.stop() == 0


def test_a_long_statement_is_not_taken_for_silence(database, monkeypatch):
    with database.open() as store, store.transaction() as sql:
        monkeypatch.setattr(postgres_pool, "_SILENCE_SECONDS", 0.3)
        assert sql.execute("SELECT pg_sleep(1), 7 AS answer")[0]["answer"] == 7


def test_readyz_is_503_while_writes_or_history_cannot_be_served(start, database):
    database.run("CREATE ROLE readyz LOGIN; GRANT ALL ON SCHEMA public TO readyz")
    node = start(database_url=database.url.replace("footfall:", "readyz:"))
    gate, readyz = Client(node.url).campaign().gate(), Client(node.url, path="/readyz")
    history = database.run("SELECT tablename FROM pg_tables WHERE tablename ~ '^history.*_position$'")[0][0]
    for right in ("INSERT ON footfall_events", f"SELECT ON {history}"):
        assert readyz.get() == {"status": "ready"}
        database.run(f"REVOKE {right} FROM readyz")
        assert readyz.refused("GET")[0] == 503
        assert gate.get()["version"] == 3
        database.run(f"GRANT {right} TO readyz")
    assert readyz.get() == {"status": "ready"}


def test_an_odd_encoding_schema_isolation_and_connection_limit_all_work(start, postgres):
    database = PostgreSQL(postgres, "ENCODING 'SQL_ASCII' TEMPLATE template0")
    database.run("CREATE ROLE few LOGIN CONNECTION LIMIT 6; CREATE SCHEMA games AUTHORIZATION few")
    database.run("ALTER ROLE few SET default_transaction_isolation = serializable")
    node = start(database_url=database.url.replace("footfall:", "few:") + "?options=-csearch_path%3Dgames")
    campaign = Client(node.url).campaign()
    seat = campaign.post("/seats", {"name": "Иван", "characters": ["kira"]})

    def play(_):
        gate = campaign.gate(name="Ворота").but(token=seat["token"])
        gate.play("search", actor="kira")
        return gate.events()[-1]["by_name"]

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(play, range(12))) == {"Иван"}
    assert "Иван" in campaign.ok("GET", "/analytics").text
    assert database.run("SELECT DISTINCT schemaname::text = 'games' FROM pg_tables WHERE tableowner = 'few'") == [
        (True,)
    ]


def test_a_database_that_cannot_work_is_refused_in_one_line(postgres, database):
    database.run("CREATE ROLE single LOGIN CONNECTION LIMIT 2; CREATE ROLE guest LOGIN")
    database.run("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    for url, cause in (
        (postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"), "encoding is LATIN1"),
        (f"{database.url}?options=-csearch_path%3Dnowhere", "search_path"),
        (f"{database.url}?options=-cdefault_transaction_read_only%3Don", "read-only"),
        (database.url.replace("footfall:", "single:"), "2 connections"),
        (database.url.replace("footfall:", "guest:"), "permission denied"),
    ):
        with pytest.raises(CannotRun, match=rf"^.*{cause}.*\Z"):
            Settings(database_url=url).open_store()


def test_a_move_that_is_cut_short_is_refused_and_can_be_run_again(database, tmp_path):
    def cut_short(position):
        raise KeyboardInterrupt

    old = SQLite(tmp_path)
    with old.open() as source, database.open() as target:
        source.append(rows(1, 500))
        source.keep_snapshots(rows(1, 300))
        source.save_position("a follower", 2**52)
        old.run("DELETE FROM stored_events WHERE originator_version = 7")  # A gap moves with the rest.
        with pytest.raises(KeyboardInterrupt):
            copy_store(source, target, cut_short)
        with pytest.raises(CannotRun, match=r"move-to-postgres` has not finished.*Run it again"):
            Settings(database_url=database.url).open_store()
        copy_store(source, target, lambda position: None)
        with Settings(database_url=database.url).open_store() as moved:
            assert (moved.dice_secret, moved.position_of("a follower")) == (source.dice_secret, 2**52)
            assert moved.recorder.select_events("s") == source.recorder.select_events("s")
            assert moved.snapshots.recorder.select_events("s") == rows(1, 300)
            assert not moved.append([*rows(501, 501), *rows(503, 503)])
