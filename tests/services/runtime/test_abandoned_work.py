"""Clients who ask and hang up, against a server in this process, where its work can be held and counted."""

import asyncio
import socket
import threading

import pytest
import uvicorn

from api.app import create_app
from api.server import configure
from api.serving.settings import Settings
from projections.recap.story import Story
from services.queries import reports
from services.wiring import Services
from tests.support.client import Client
from tests.support.processes import OWNER, eventually


@pytest.fixture
def server(tmp_path):
    services = Services(Settings(data=tmp_path).open_store(), OWNER)
    server, listener = uvicorn.Server(configure(create_app(services))), socket.create_server(("127.0.0.1", 0))
    server.address = listener.getsockname()
    thread = threading.Thread(target=asyncio.run, args=[server.serve([listener])])
    thread.start()
    yield server
    server.should_exit = True
    thread.join()
    services.store.close()


@pytest.fixture
def gate(server):
    return Client("http://{}:{}".format(*server.address)).campaign().gate()


@pytest.fixture
def hold(monkeypatch):
    """Counts a function's calls, each of which waits until `hold.released` is set."""

    def hold(owner, name):
        real, calls = getattr(owner, name), []

        def held(*arguments):
            calls.append(name)
            hold.released.wait(30)
            return real(*arguments)

        monkeypatch.setattr(owner, name, held)
        return calls

    hold.released = threading.Event()
    yield hold
    hold.released.set()


def ask_and_hang_up(server, at, path, times, calls):
    state = server.server_state
    connections = [socket.create_connection(server.address) for _ in range(times)]
    for connection in connections:
        connection.sendall(f"GET {at.path}{path} HTTP/1.1\r\nAuthorization: Bearer {at.token}\r\n\r\n".encode())
    eventually(lambda: calls and len(state.tasks) == times)
    addresses = {connection.getsockname() for connection in connections}
    for connection in connections:
        connection.close()
    eventually(lambda: not addresses & {connection.client for connection in state.connections.copy()})


def test_a_recap_is_worked_out_once_for_each_version_that_its_audience_sees(server, gate, hold):
    recaps, player = hold(Story, "recap"), gate.player("kira")
    ask_and_hang_up(server, gate, "/recap", 6, recaps)
    hold.released.set()
    first = player.get("/recap")
    gate.play("add_character", name="Lurker", secret=True)
    assert player.get("/recap") == first
    assert player.ok("GET", "/journal.md").text.startswith("# Previously")
    assert len(recaps) == 1
    assert "Lurker" in str(gate.get("/recap", view="storyteller"))
    gate.note("A bell tolls")
    assert "A bell tolls" in str(player.get("/recap"))
    gate.undo()
    assert "A bell tolls" not in str(player.get("/recap"))
    gate.ok("PATCH", json={"name": "The yard"})
    assert player.get("/recap")["title"] == "Previously: The yard"


def test_reads_that_were_abandoned_are_not_begun_and_leave_the_queue_at_once(server, gate, hold, capfd):
    analyses, player = hold(reports, "analyse"), gate.campaign.but(token=gate.player().token)
    ask_and_hang_up(server, player, "/analytics", 20, analyses)
    eventually(lambda: len(server.server_state.tasks) == 3, seconds=5)
    hold.released.set()
    eventually(lambda: not server.server_state.tasks)
    assert len(analyses) == 1
    assert player.get("/analytics")
    assert capfd.readouterr().err == ""
