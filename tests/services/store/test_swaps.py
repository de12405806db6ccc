"""A gap cannot be stored, and a node survives having another copy of its database put under it."""

import json
import os
import signal
from itertools import islice

import pytest
from eventsourcing.persistence import PersistenceError, StoredEvent

from projections.history.tables import LIVE, HistoryTables
from services.runtime import follower
from services.store.log_tail import Swapped
from tests.support.client import Client
from tests.support.databases import PostgreSQL, SQLite
from tests.support.examples import run_example
from tests.support.processes import eventually, footfall

pytestmark = pytest.mark.drill


def row(version, state=b"{}", stream="s"):
    return StoredEvent(stream, version, "t", state)


def texts(encounter):
    return [event["command"]["text"] for event in encounter.events(type="noted")]


def test_a_gap_cannot_be_stored_by_any_writer_even_in_an_old_database(database):
    database.open().close()
    database.as_the_first_release_made_it()
    with database.open() as store:
        assert store.append([row(1), row(2)])
        for stream, version in (("s", 4), ("new", 2), ("new", 0)):
            with pytest.raises(database.refusal):
                database.run(f"INSERT INTO {database.events} VALUES (?, ?, 't', ?)", stream, version, b"{}")
        assert not store.append([row(3), row(5)])
        with pytest.raises(PersistenceError):
            store.append([row(14)])
    assert database.run(f"SELECT originator_version FROM {database.events} ORDER BY 1") == [(1,), (2,)]


def test_nothing_decided_before_a_swap_is_written_to_a_copy_that_has_diverged(database):
    with database.open() as store:
        store.append([row(1)])
        older = database.copy()
        store.append([row(2, b"lost"), row(1, b"the same", "receipt")])
        database.restore(older)
        with database.open() as other:
            assert other.append([row(2, b"instead"), row(1, b"the same", "receipt")])
        store.keep_snapshots([row(2)])
        with pytest.raises(Swapped):
            store.append([row(3)])
        store.tail = store.open(after_swap=True)
        assert store.snapshots.recorder.select_events("s") == []
        assert store.append([row(3)])


def test_history_read_before_a_swap_is_not_written_to_a_copy_that_has_diverged(database):
    with database.open() as store:
        older = database.copy()
        store.append([row(1, stream="lost")])
        commit = follower.next_step(store, HistoryTables(store), 0, {})
        database.restore(older)
        store.tail = store.open(after_swap=True)
        store.append([row(1, stream="instead")])
        commit()
        follower.next_step(store, HistoryTables(store), 0, {})()
    assert database.run(f"SELECT encounter FROM {LIVE.encounters}") == [("instead",)]


def test_what_a_node_read_before_the_news_brought_it_is_missed_too(database):
    with database.open() as store, database.open() as other:
        other.append([row(1)])
        older = database.copy()
        other.append([row(2)])
        store.add_to_tail(store.tail, "s", 2)
        database.restore(older)
        assert (store.written_since(0, 10), store.tail.lost) == ([], True)


def test_a_node_and_its_feed_go_on_from_a_restored_backup(start, database, redis, tmp_path):
    node = start(**database.variables, redis_url=redis.url)
    gate = Client(node.url).campaign().gate()
    gate.note("Kept")
    older, player = database.copy(), gate.player("kira")
    for _ in range(35):  # Past a snapshot.
        gate.note("Lost")
    gate.undo(4)

    def tally():
        def relayed():
            return [json.loads(fields["event"])["id"] for _, fields in redis.client.xrange("footfall:feed")]

        eventually(lambda: relayed() == [event["id"] for event in gate.events()])
        from_redis, over_http = (
            json.loads(run_example("consumer.py", tmp_path / name, source, token=gate.token))
            for name, source in (("redis.sqlite", redis.url), ("http.sqlite", node.url + gate.campaign.path))
        )
        assert from_redis == over_http
        return from_redis.get("noted")

    assert tally() is None
    with gate.stream(after=40) as stream:
        database.restore(older)
        assert not any(isinstance(id, int) for id, _ in islice(stream, 2))
    eventually(lambda: Client(node.url, path="/readyz").request("GET").is_success)
    assert player.refused("GET") == (401, "unauthorized")
    assert [gate.note("New")["version"] for _ in range(30)] == list(range(5, 35))
    assert texts(gate) == ["Kept", *["New"] * 30]
    assert tally() == 31
    assert gate.campaign.imported(gate.export()).get()["version"] == 34


def test_a_stream_does_not_go_on_in_a_copy_that_has_overtaken_it(start, postgres):
    database = PostgreSQL(postgres)
    nodes = [start(**database.variables) for _ in range(2)]
    here = Client(nodes[0].url).campaign().gate()
    there, older = here.but(url=nodes[1].url), database.copy()
    with here.stream(after=3) as stream:
        here.note("Lost")
        assert next(stream)[0] == 4
        nodes[0].process.send_signal(signal.SIGSTOP)
        database.run(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        database.restore(older)
        eventually(lambda: there.request("GET").is_success)
        there.note("One")
        there.note("Two")
        nodes[0].process.send_signal(signal.SIGCONT)
        assert not any(isinstance(id, int) for id, _ in islice(stream, 2))
    eventually(lambda: here.request("GET").is_success)
    here.note("Three")
    assert texts(there) == ["One", "Two", "Three"]
    assert here.campaign.imported(here.export()).get()["version"] == 6


def test_a_sqlite_file_that_is_moved_away_takes_no_more_writes_and_its_replacement_does(start, tmp_path):
    node, path = start(), SQLite(tmp_path).path
    gate = Client(node.url).campaign().gate()
    assert footfall("backup", tmp_path / "older", "--data", node.data).returncode == 0
    gate.note("Lost")
    os.replace(path, tmp_path / "away")
    assert gate.refused("POST", "/commands", {"type": "note", "text": "Nowhere"})[0] == 503
    os.replace(tmp_path / "older", path)
    eventually(lambda: gate.request("GET").is_success)
    assert gate.note("New")["version"] == 4
    node.restart(signal.SIGKILL)
    assert texts(gate) == ["New"]
