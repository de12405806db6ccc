"""Slow and silent clients, against uvicorn with Footfall's protocol and much less patience."""

import asyncio
import socket
import sys
from contextlib import suppress

import pytest
import uvicorn

from api.server import configure
from api.serving import connections

GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


def post(path, length):
    return b"POST %b HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % (path, length)


async def app(scope, receive, send):
    if scope["path"] == "/busy":
        await asyncio.sleep(3.2)
    while scope["path"] != "/refused" and (message := await receive()).get("more_body", "body" not in message):
        if message["type"] == "http.disconnect":
            return
    await send({"type": "http.response.start", "status": 200})
    await asyncio.sleep(3.2 * (scope["path"] == "/stream"))
    await send({"type": "http.response.body", "body": b"done"})


async def answer_to(port, pieces):
    """All that the server says until it hangs up, to pieces that are sent a tenth of a second apart."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def send():
        for piece in pieces:
            writer.write(piece)
            await asyncio.sleep(0.1)

    sending, said = asyncio.create_task(send()), b""
    with suppress(ConnectionError):
        while chunk := await asyncio.wait_for(reader.read(1_000), 20):
            said += chunk
    sending.cancel()
    writer.close()
    return said[9:12].decode(), b"done" in said


@pytest.fixture
def answers(monkeypatch):
    for name, value in {"HEADER_SECONDS": 1.5, "BODY_SECONDS": 1.5, "BODY_PROGRESS": 100}.items():
        monkeypatch.setattr(connections, name, value)

    async def ask(clients):
        config = uvicorn.Config(
            app, http=connections.GuardedProtocol, lifespan="off", log_config=None, timeout_keep_alive=0.5
        )
        server, listener = uvicorn.Server(config), socket.create_server(("127.0.0.1", 0))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            return await asyncio.gather(*(answer_to(listener.getsockname()[1], pieces) for pieces in clients))
        finally:
            server.should_exit = True
            await serving

    return lambda clients: dict(zip(clients, asyncio.run(ask(clients.values())), strict=True))


def test_slow_and_silent_requests_time_out_and_steady_ones_and_slow_answers_do_not(answers):
    assert answers(
        {
            "silent": [],
            "slow headers": [b"GET / HTTP/1.1\r\nX: ", *[b"x"] * 1_000],
            "endless headers": [b"GET / HTTP/1.1\r\nX: " + b"x" * 70_000],
            "silent body": [post(b"/", 10)],
            "slow body": [post(b"/", 1_000), *[b"x"] * 1_000],
            "blank lines after an answer": [GET, *[b"\r\n"] * 1_000],
            "silent after an early refusal": [post(b"/refused", 1), b"x"],
            "steady after an early refusal": [post(b"/refused", 1_000_000), *[b"x" * 1_000] * 1_000],
            "too many headers": [b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 201 + b"\r\n"],
            "not HTTP": [b"Hello\r\n\r\n"],
            "steady body": [post(b"/", 32_000), *[b"x" * 1_000] * 32],
            "a body that the server is slow to read": [post(b"/busy", 1_000_000) + b"x" * 1_000_000],
            "a slow answer": [GET.replace(b"/ ", b"/stream ")],
        }
    ) == {
        "silent": ("", False),
        "slow headers": ("408", False),
        "endless headers": ("431", False),
        "silent body": ("408", False),
        "slow body": ("408", False),
        "blank lines after an answer": ("200", True),
        "silent after an early refusal": ("200", True),
        "steady after an early refusal": ("200", True),
        "too many headers": ("431", False),
        "not HTTP": ("400", False),
        "steady body": ("200", True),
        "a body that the server is slow to read": ("200", True),
        "a slow answer": ("200", True),
    }


def test_windows_gets_the_selector_loop(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert configure(app).get_loop_factory() is asyncio.SelectorEventLoop


def test_connections_past_what_the_loop_can_watch_are_closed(answers, monkeypatch):
    monkeypatch.setattr(connections, "CONNECTIONS", 2)
    assert sorted(answers({n: [GET] for n in range(3)}).values()) == [("", False), ("200", True), ("200", True)]
