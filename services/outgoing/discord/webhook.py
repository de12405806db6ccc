"""Discord's side: a webhook's address, and the two requests that Footfall makes to it."""

import asyncio
import logging
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Literal, NamedTuple, Self

import httpx2

from domain.errors import Malformed, Refusal
from domain.values import Json

_ADDRESS = re.compile(
    r"https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/(?P<id>\d{17,20})/(?P<token>[\w.-]{60,500})"
    r"/?(?:\?(?:wait=\w+&)?(?:thread_id=(?P<thread>\d{17,20})(?:&wait=\w+)?|wait=\w+))?",
    re.ASCII,
)
_NO_PREVIEWS = 4
_CHECK_SECONDS = 4  # A page waits 5 seconds for its answer.
_POST_SECONDS = 7  # This leaves some of the relay's lease for the work around a post.

# The library logs each request's URL at the level INFO, and the URL holds the secret.
logging.getLogger("httpx2").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Webhook:
    id: str
    token: str = field(repr=False)
    thread: str | None

    @classmethod
    def read(cls, address: str) -> Self:
        """Takes only these three parts. The host that was typed is never used."""
        if not (found := _ADDRESS.fullmatch(address.strip())):
            detail = "That is not a webhook's address. It begins https://discord.com/api/webhooks/."
            raise Malformed("not_a_webhook", detail, field="url")
        return cls(found["id"], found["token"], found["thread"])


class Reply(NamedTuple):
    """`refused` is about this one message, and `gone` about the webhook. After `away`, the message may have arrived."""

    verdict: Literal["done", "too_soon", "refused", "gone", "away"]
    wait: float = 0  # Nothing may be sent for this many seconds.
    data: Json = {}  # noqa: RUF012


class DiscordApi:
    def __init__(self, url: str) -> None:
        self._url = url.removesuffix("/")

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        agent = f"DiscordBot (footfall, {version('footfall')})"
        return httpx2.AsyncClient(headers={"User-Agent": agent}, timeout=None)

    async def name_of(self, webhook: Webhook) -> str:
        """Checks a webhook, and posts nothing."""
        reply = await self._request("GET", webhook, _CHECK_SECONDS)
        if reply.verdict in ("gone", "refused"):
            raise Malformed("unknown_webhook", "Discord does not know that webhook. Copy it again.", field="url")
        if reply.verdict != "done":
            raise Refusal("discord_unreachable", "Discord did not answer, so nothing was changed. Try again shortly.")
        return str(reply.data.get("name") or "Webhook").replace(webhook.token, "")[:200]

    async def post(self, webhook: Webhook, content: str) -> Reply:
        # Without `wait`, Discord reports no error for a message that it then loses.
        query = {"wait": "true", **({"thread_id": webhook.thread} if webhook.thread else {})}
        message = {"content": content, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
        return await self._request("POST", webhook, _POST_SECONDS, query, message)

    async def close(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    async def _request(
        self, method: str, webhook: Webhook, seconds: float, query: Json | None = None, body: Json | None = None
    ) -> Reply:
        url = f"{self._url}/webhooks/{webhook.id}/{webhook.token}"
        try:
            async with asyncio.timeout(seconds):
                return _reply(await self._http.request(method, url, params=query, json=body))
        except (httpx2.HTTPError, TimeoutError):  # The error is dropped, as it may hold the URL.
            return Reply("away")


def _reply(response: httpx2.Response) -> Reply:
    status, headers, data = response.status_code, response.headers, Json()
    with suppress(ValueError):
        data = sent if isinstance(sent := response.json(), dict) else {}
    wait = _seconds(headers.get("x-ratelimit-reset-after")) if headers.get("x-ratelimit-remaining") == "0" else 0
    if response.is_success:
        return Reply("done", wait, data)
    if status == 429:
        return Reply("too_soon", max(wait, _seconds(data.get("retry_after") or headers.get("retry-after")) or 1))
    # Discord's own refusals have a `code`. One without it is from something on the way, and may pass.
    if status == 401 or (status in (403, 404) and "code" in data):
        return Reply("gone")
    return Reply("refused" if response.is_client_error and "code" in data else "away", wait)


def _seconds(given: object) -> float:
    with suppress(ValueError):
        if math.isfinite(seconds := float(str(given))):
            return max(0, seconds)
    return 0
