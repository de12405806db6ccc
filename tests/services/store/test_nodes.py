"""Several nodes on one PostgreSQL and one Redis: the topology of compose.yaml, as plain processes."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

import psycopg
import pytest

from tests.support.client import Client
from tests.support.examples import run_example
from tests.support.processes import Node, eventually

pytestmark = pytest.mark.drill


@pytest.fixture
def nodes(postgres, redis, tmp_path):
    """Started together, on an empty database."""
    variables = {"database_url": postgres.new_database(), "redis_url": redis.url}
    with ExitStack() as stack:
        nodes = [Node(tmp_path, **variables).launch() for _ in range(2)]
        for node in nodes:
            stack.push(node)
        yield [node.wait() for node in nodes]


def test_a_write_on_one_node_is_seen_by_the_next_read_on_another(nodes):
    here = Client(nodes[0].url).campaign().gate()
    there, campaign = here.but(url=nodes[1].url), here.campaign.but(url=nodes[1].url)
    for n in range(10):
        event = here.play("search", actor="kira", headers={"Idempotency-Key": str(n)})
        assert (there.get()["version"], there.events()[-1], campaign.feed()[-1]["id"]) == (
            event["version"],
            event,
            event["id"],
        )
        assert there.play("search", actor="kira", headers={"Idempotency-Key": str(n)}) == event
        there.undo(event["version"])
        assert there.play("search", actor="kira")["rolls"] == event["rolls"]


def test_a_revoked_token_stops_everywhere_with_its_stream(nodes):
    here = Client(nodes[0].url).campaign().gate()
    seat = here.campaign.seat("kira")
    there = here.but(url=nodes[1].url, token=seat["token"])
    with there.stream(after=3) as stream:
        here.note()
        assert next(stream)[0] == 4
        here.campaign.ok("DELETE", f"/seats/{seat['id']}")
        assert there.refused("POST", "/commands", {"type": "note", "text": "x"}) == (401, "unauthorized")
        assert list(stream) == []


def test_thirty_two_writers_race_across_two_nodes_and_none_is_refused(nodes):
    gate = Client(nodes[0].url).campaign().gate()

    def write(n):
        writer = gate.but(url=nodes[n % 2].url)
        shared = writer.note("Once", headers={"Idempotency-Key": "shared"})
        return [shared, *(writer.note(f"{n}.{m}") for m in range(10))]

    with ThreadPoolExecutor(32) as pool:
        answered = {event["version"]: event for events in pool.map(write, range(32)) for event in events}
    assert [answered[version] for version in range(4, 325)] == gate.events(limit=1000)[3:]


def test_a_commit_is_announced_to_the_other_nodes(nodes, redis):
    eventually(lambda: redis.client.pubsub_numsub("footfall:wake")[0][1] == 2)
    with redis.client.pubsub(ignore_subscribe_messages=True) as channel:
        channel.subscribe("footfall:wake")
        channel.get_message(timeout=1)
        Client(nodes[0].url).campaign()
        assert eventually(channel.get_message)["channel"] == "footfall:wake"


def test_the_feed_reaches_redis_in_order_and_catches_up_after_it_was_down_or_emptied(nodes, redis, tmp_path):
    here = Client(nodes[0].url).campaign().gate()
    there = here.but(url=nodes[1].url)

    def caught_up():
        entries = [fields for _, fields in redis.client.xrange("footfall:feed")]
        return [(e["id"], json.loads(e["event"])["id"]) for e in entries] == [
            (f"{here.id}:{e['version']}", e["id"]) for e in here.events()
        ]

    def tally():
        eventually(caught_up)
        return json.loads(run_example("consumer.py", tmp_path / "tally.sqlite", redis.url))

    here.note()
    there.note()
    assert tally()["noted"] == 2
    redis.kill()
    with there.stream(after=5) as stream:
        here.undo()
        here.play("search", actor="kira")
        assert [id for id, _ in islice(stream, 2)] == [6, 7]
    redis.start()
    assert tally() == {"encounter_opened": 1, "character_added": 2, "noted": 1, "searched": 1}
    redis.client.flushall()
    there.undo()
    assert tally() == {"encounter_opened": 1, "character_added": 2, "noted": 1}


def test_the_feed_and_its_consumer_go_on_after_the_stream_is_trimmed_to_nothing(start, redis, tmp_path):
    gate, feed = Client(start(redis_url=redis.url).url).campaign().gate(), "footfall:feed"
    eventually(lambda: redis.client.xlen(feed) == 3)
    redis.client.xgroup_create(feed, "tally", id="0")
    redis.client.xreadgroup("tally", "one", {feed: ">"})  # And never acknowledged.
    redis.client.xtrim(feed, maxlen=0, approximate=False)
    gate.note()
    assert [fields["id"] for _, fields in eventually(lambda: redis.client.xrange(feed))] == [f"{gate.id}:4"]
    assert json.loads(run_example("consumer.py", tmp_path / "tally.sqlite", redis.url)) == {"noted": 1}


def test_an_entry_with_no_cursor_is_not_taken_for_a_place_in_the_feed(start, redis):
    feed = "footfall:feed"
    redis.client.xadd(feed, {"event": '{"id": "old"}'}, id="2-0")
    gate = Client(start(redis_url=redis.url).url).campaign().gate()
    eventually(lambda: redis.client.xlen(feed) == 4)
    assert [fields["id"] for _, fields in redis.client.xrange(feed)[1:]] == [f"{gate.id}:{n}" for n in (1, 2, 3)]


def test_a_store_too_busy_to_write_is_a_503_that_stores_nothing(start, postgres):
    node = start(database_url=postgres.new_database())
    gate = Client(node.url).campaign().gate()
    with psycopg.connect(node.variables["database_url"]) as other, ThreadPoolExecutor(8) as pool:
        other.execute("LOCK TABLE footfall_events IN EXCLUSIVE MODE")
        answers = list(pool.map(lambda n: gate.request("POST", "/commands", {"type": "note", "text": "x"}), range(8)))
        assert {(answer.status_code, answer.headers["retry-after"]) for answer in answers} == {(503, "1")}
        assert gate.get()["version"] == 3
        # Until the last write that was under way has given up.
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        eventually(lambda: not any(time.sleep(0.1) or other.execute(waiting).fetchone() for _ in range(6)))
    assert gate.note()["version"] == 4


def test_metrics(start):
    owner = Client(start().url)
    gate = owner.campaign().gate()
    gate.refused("POST", "/commands", {"type": "sneak", "actor": "kira"})
    with gate.stream():
        gate.events()
        lines = owner.but(path="").ok("GET", "/metrics").text.splitlines()
    assert {
        "footfall_command_seconds_count 3.0",
        'footfall_refusals_total{code="not_hidden",status="409"} 1.0',
        "footfall_open_streams 1.0",
        "footfall_projection_lag 0.0",
    } <= set(lines)
