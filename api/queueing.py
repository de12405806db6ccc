"""Has each request to the API wait its turn, before any other work is spent on it."""

import re
from contextlib import ExitStack, suppress
from typing import NamedTuple

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.callers import READING, ticket_of, token_of
from domain.campaign.seats import OWNER, is_seat
from services import limits
from services.runtime.clients import READING_FOR, Abandoned, Client
from services.runtime.shares import WORKING_FOR, RequestQueues, Shares

_LARGE = 64 << 10
_IN_TOKEN = re.compile(r"([0-9a-f]{16})\.([^.]*)\.")  # A ticket begins in the same way.
_IN_PATH = re.compile(r"/v1/(?:campaigns|encounters)/([0-9a-f]{16})")
_TABLE = "table"


class _Sender(NamedTuple):
    """Who a request says that it is from. A false claim is soon refused, and so holds no place for long."""

    campaign: str
    role: str  # The owner, the storyteller, or the table, which is every player and screen.
    token: str  # All of a seat's tickets count as one token.


def _sender(request: Request) -> _Sender:
    ticket, token = ticket_of(request), token_of(request)
    if found := _IN_TOKEN.match(ticket or token):
        campaign, seat = found.groups()
        return _Sender(campaign, _TABLE if is_seat(seat) else seat, found[0] if ticket else token)
    named = _IN_PATH.match(request.scope["path"])  # The owner works for whichever campaign she asks about.
    return _Sender(named[1] if named else "", OWNER, token)


class Queueing:
    """A request holds a place from before it is read until its answer has been, and a turn while it is worked on."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._queues = app, RequestQueues()
        self._seats, self._roles = Shares(limits.OPEN_REQUESTS_A_SEAT), Shares(limits.OPEN_REQUESTS_A_ROLE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            return await self._app(scope, receive, send)
        sender = _sender(Request(scope))
        client: Client = scope["state"]["client"]
        WORKING_FOR.set(sender.campaign)
        READING_FOR.set(client if scope["method"] in READING else None)

        async def answer(message: Message) -> None:
            end_turn()
            if message["type"] == "http.response.start" and _needs_no_place(message):
                held.close()
            if len(message.get("body", b"")) < _LARGE:
                return await send(message)
            # The server takes the second part only once the first has gone out.
            await send({**message, "more_body": True})
            await send({**message, "body": b""})

        with suppress(Abandoned), ExitStack() as held:
            with client.queueing():
                await self._take_places(sender, held)
                end_turn = held.callback(await self._queues.take(sender.campaign, sender.role))
            await self._app(scope, receive, answer)

    async def _take_places(self, sender: _Sender, held: ExitStack) -> None:
        own = [self._seats.of(sender.token)] if sender.role == _TABLE else []
        for places in (*own, self._roles.of((sender.campaign, sender.role))):
            await places.acquire()
            held.callback(places.release)


def _needs_no_place(start: Message) -> bool:
    """A refusal is short, and may be a stranger's. An event stream has no end, and has a limit of its own."""
    headers: dict[bytes, bytes] = dict(start["headers"])
    return start["status"] >= 300 or headers.get(b"content-type", b"").startswith(b"text/event-stream")
