"""Has each request to the API wait its campaign's turn, before any other work is spent on it."""

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from services.runtime.shares import WORKING_FOR, RequestQueues

_LARGE = 64 << 10
_IN_TOKEN = re.compile(rb" ([0-9a-f]{16})\.")
_IN_PATH = re.compile(r"/v1/(?:campaigns|encounters)/([0-9a-f]{16})")


class Queueing:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._queues = app, RequestQueues()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            return await self._app(scope, receive, send)
        sender = next((value for name, value in scope["headers"] if name == b"authorization"), b"")
        campaign = _campaign(sender, scope["path"])
        WORKING_FOR.set(campaign)
        end_turn = await self._queues.take(campaign, sender)

        async def answer(message: Message) -> None:
            end_turn()  # A stream or a slow reader keeps no one out.
            if (size := len(message.get("body", b""))) < _LARGE:
                return await send(message)
            with self._queues.unread(campaign, sender, size):
                # The server takes the second part only once the first has gone out.
                await send({**message, "more_body": True})
                await send({**message, "body": b""})

        try:
            await self._app(scope, receive, answer)
        finally:
            end_turn()


def _campaign(authorization: bytes, path: str) -> str:
    """A token begins with its campaign's id. The owner's does not, and works for whichever it asks about."""
    if found := _IN_TOKEN.search(authorization):
        return found[1].decode()
    return named[1] if (named := _IN_PATH.match(path)) else ""
