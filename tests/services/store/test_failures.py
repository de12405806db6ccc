"""Things fail under retrying writers, and nothing is lost or doubled."""

import resource
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

import httpx2
import pytest

from tests.support.client import Client
from tests.support.processes import OWNER, Postgres, eventually, footfall

pytestmark = pytest.mark.drill


class Night:
    """Writers who send each command until it is acknowledged, and viewers who resume their streams."""

    def __init__(self, nodes):
        self.nodes, self.over = nodes, threading.Event()
        self.gate = Client(nodes[0].url).campaign().gate()
        self.acknowledged, self.put_off, self.watched = {}, 0, [[] for _ in nodes]

    def write(self, writer):
        gate = self.gate.but(url=self.nodes[writer % len(self.nodes)].url)
        for n in count():
            command = {"type": "search", "actor": "kira", "override": f"{writer}.{n}"}
            while True:
                with suppress(httpx2.TransportError):
                    response = gate.request("POST", "/commands", command, {"Idempotency-Key": command["override"]})
                    if response.status_code == 200:
                        break
                    assert (response.status_code, "retry-after" in response.headers) == (503, True), response.text
                    self.put_off += 1
                time.sleep(0.05)
            self.acknowledged[command["override"]] = response.json()["event"]
            if self.over.wait(0.01):
                return

    def watch(self, node, seen):
        while not (seen and seen[-1]["type"] == "encounter_ended"):
            with (
                suppress(httpx2.HTTPError),
                self.gate.but(url=node.url).stream({"Last-Event-ID": str(len(seen))}) as stream,
            ):
                for _, event in stream:
                    seen.append(event)
                    if event["type"] == "encounter_ended":
                        return
            time.sleep(0.05)

    def goes_on(self):
        so_far = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) > so_far + 30)


def in_background(work, *arguments):
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


@contextmanager
def a_night_of_play(nodes, folder):
    night = Night(nodes)
    viewers = [in_background(night.watch, node, seen) for node, seen in zip(nodes, night.watched, strict=True)]
    writers = [in_background(night.write, writer) for writer in range(6)]
    night.goes_on()
    yield night
    night.goes_on()
    assert all(writer.is_alive() for writer in writers)
    night.over.set()
    eventually(lambda: not any(writer.is_alive() for writer in writers))
    night.gate.play("end_encounter")
    eventually(lambda: not any(viewer.is_alive() for viewer in viewers))

    gate, events = night.gate, night.gate.events(limit=1000)
    assert events[3:-1] == sorted(night.acknowledged.values(), key=lambda event: event["version"])
    assert night.watched == [events] * len(nodes)
    (folder / "night.jsonl").write_bytes(gate.export())
    assert footfall("verify", folder / "night.jsonl", "--last-hash", events[-1]["hash"]).returncode == 0
    analytics = gate.campaign.get("/analytics")
    assert analytics["spotlight"][0]["actions"] == len(night.acknowledged)
    assert footfall("rebuild", "--data", nodes[0].data, **nodes[0].variables).returncode == 0
    assert gate.campaign.get("/analytics") == analytics
    assert not [secret for node in nodes for secret in (OWNER, gate.token, "not-for-logs") if secret in node.output]


def test_killing_the_api_on_sqlite(start, tmp_path):
    node = start()
    with a_night_of_play([node], tmp_path) as night:
        for _ in range(3):
            node.restart(signal.SIGKILL)
            night.goes_on()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux, to limit a running process's files")
def test_a_full_disk_on_sqlite(start, tmp_path):
    node = start()
    with a_night_of_play([node], tmp_path) as night:
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))
        eventually(lambda: night.put_off > 30)
        assert night.gate.get()["version"] > 30
        assert Client(node.url, path="/readyz").refused("GET")[0] == 503
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


def test_killing_a_node_then_postgresql_then_redis(start, redis, tmp_path):
    with Postgres() as postgres:
        variables = {"database_url": postgres.new_database(), "redis_url": redis.url}
        nodes = [start(**variables) for _ in range(2)]
        root = Client(nodes[0].url, None, "")
        with a_night_of_play(nodes, tmp_path) as night:
            nodes[0].restart(signal.SIGKILL)
            night.goes_on()

            postgres.stop()
            with ThreadPoolExecutor() as pool:
                answers = list(pool.map(lambda client: client.request("GET"), (root.but(path="/readyz"), night.gate)))
            assert [(answer.status_code, answer.elapsed.total_seconds() < 6) for answer in answers] == [(503, True)] * 2
            assert root.get("/healthz") == {"status": "ok"}
            postgres.start()
            night.goes_on()
            assert root.get("/readyz") == {"status": "ready"}

            redis.kill()
            night.goes_on()
            redis.start()
            night.goes_on()
            redis.client.flushall()

        def relayed():
            return [fields["id"] for _, fields in redis.client.xrange("footfall:feed")]

        assert eventually(lambda: relayed() == [f"{night.gate.id}:{event['version']}" for event in night.watched[0]])
