import socket
import time
from contextlib import ExitStack
from itertools import islice

import psutil

from tests.support.client import Client
from tests.support.processes import eventually


def versions(stream, count):
    return [id for id, _ in islice(stream, count)]


def test_a_stream_gives_the_history_then_each_new_event(gate):
    gate.undo()
    with gate.stream() as stream, gate.player().stream(after=4) as table:
        assert [event for _, event in islice(stream, 4)] == gate.events()
        gate.note(secret=True)
        note = gate.note()
        assert (next(stream)[0], next(stream)) == (5, (6, note))
        id, seen = next(table)
        assert (id, seen["version"], seen["id"]) == (5, 5, note["id"])


def test_last_event_id_beats_after_and_a_future_version_is_refused(gate):
    with gate.stream({"Last-Event-ID": "2"}, after=0) as stream:
        assert next(stream)[0] == 3
    assert gate.refused("GET", "/stream", after=4) == (404, "no_such_version")


def test_a_seat_has_twenty_streams_and_gets_them_back(gate):
    with ExitStack() as stack:
        streams = [stack.enter_context(gate.stream()) for _ in range(20)]
        assert gate.refused("GET", "/stream") == (429, "too_many_streams")
        assert "20" in gate.detail
        assert next(stack.enter_context(gate.player().stream()))[0] == next(streams[0])[0] == 1
    assert eventually(lambda: gate.request("GET", "/stream", after=9).status_code == 404)


def test_after_a_restart_a_stream_resumes_with_each_event_once_and_keys_still_count(start, new_store):
    node = start(**new_store())
    gate = Client(node.url).campaign().gate()
    with gate.stream() as stream:
        assert versions(stream, 3) == [1, 2, 3]
    notes = [gate.note(f"Note {n}", headers={"Idempotency-Key": str(n)}) for n in range(3)]
    state = gate.get()
    node.restart()
    assert (gate.get(), gate.note("Note 1", headers={"Idempotency-Key": "1"})) == (state, notes[1])
    with gate.stream({"Last-Event-ID": "3"}) as stream:
        gate.note()
        assert versions(stream, 4) == [4, 5, 6, 7]


def stall(encounter):
    viewer = socket.socket()
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    viewer.connect(("127.0.0.1", int(encounter.url.rpartition(":")[2])))
    viewer.sendall(
        f"GET {encounter.path}/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {encounter.token}\r\n\r\n".encode()
    )
    return viewer


def test_stalled_viewers_hold_up_no_one_grow_no_memory_and_do_not_delay_sigterm(start):
    node = start()
    gate, memory = Client(node.url).campaign().gate(), psutil.Process(node.process.pid).memory_info
    with ExitStack() as stack:
        for _ in range(15):
            stack.enter_context(stall(gate))
        stream = stack.enter_context(gate.stream(after=3))
        for version in range(4, 1_004):
            gate.note("x" * 10_000)
            assert next(stream)[0] == version
            if version == 400:
                before = memory().rss
        # A queue for each stalled viewer would have grown by 180 MB.
        assert memory().rss - before < 50e6
        began = time.monotonic()
        assert node.stop() == 0
        assert time.monotonic() - began < 2
        assert list(stream) == []
