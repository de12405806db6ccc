"""A lean HTTP client, so that the load costs far less than the server that it measures."""

import asyncio
import time
from collections.abc import Sequence
from secrets import token_hex
from urllib.parse import urlsplit

# The header lines that ask for each.
ANSWERS = {"`return=minimal`": "Prefer: return=minimal\r\n", "the full answer": ""}


class Connection:
    more_headers = ""  # Whole lines.

    def __init__(self, token: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.token, self.reader, self.writer = token, reader, writer

    @classmethod
    async def open(cls, url: str, token: str) -> "Connection":
        return cls(token, *await asyncio.open_connection("127.0.0.1", urlsplit(url).port, limit=1 << 22))

    async def begin(self, path: str, body: bytes | None = None) -> bytes:
        """Send a request, and return the head of a successful answer. A write has a key, as the pages' all do."""
        method, body = ("GET", b"") if body is None else ("POST", body)
        headers = f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        if method == "POST":
            headers += f"\r\nIdempotency-Key: {token_hex(16)}"
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: bench\r\n{self.more_headers}{headers}\r\n\r\n".encode() + body
        )
        answer = await self.reader.readuntil(b"\r\n\r\n")
        if not answer.startswith((b"HTTP/1.1 200", b"HTTP/1.1 201")):  # With 202, an action has not been played.
            raise RuntimeError(f"{path}: {answer!r} {await self.reader.read(500)!r}")
        return answer

    async def request(self, path: str, body: bytes | None = None) -> bytes:
        length = (await self.begin(path, body)).partition(b"content-length: ")[2].partition(b"\r")[0]
        return await self.reader.readexactly(int(length))

    async def timed(self, path: str, body: bytes | None = None) -> float:
        began = time.perf_counter()
        await self.request(path, body)
        return time.perf_counter() - began

    def close(self) -> None:
        self.writer.close()


async def rate(url: str, token: str, paths: Sequence[str], body: bytes, seconds: float, headers: str = "") -> float:
    """Requests a second, with one connection for each path, after a fifth as long to warm up."""
    start = time.perf_counter() + seconds / 5
    end = start + seconds

    async def run(path: str) -> int:
        connection, answered = await Connection.open(url, token), 0
        connection.more_headers = headers
        await connection.request(path, body)  # However late it connected.
        while (now := time.perf_counter()) < end:
            await connection.request(path, body)
            answered += now >= start
        connection.close()
        return answered

    return sum(await asyncio.gather(*map(run, paths))) / seconds
