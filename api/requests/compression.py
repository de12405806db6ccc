"""gzip, for the few answers that ask for it by name.

There is no middleware, as no answer that holds a token may be compressed: its length could give the token away.
"""

import asyncio
import gzip
import re
import zlib
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from functools import cached_property

from fastapi import Request, Response

GZIPPED = {"Content-Encoding": "gzip"}
_ACCEPTS = re.compile(r"(?:^|,)\s*gzip\s*(?:,|$|;\s*q=(?:1|0\.0*[1-9]))", re.IGNORECASE)
_LARGE = 64 << 10


def accepts_gzip(request: Request) -> bool:
    return bool(_ACCEPTS.search(request.headers.get("accept-encoding", "")))


class Compressible:
    """A body that never changes, and so is compressed only once."""

    def __init__(self, body: bytes, media_type: str) -> None:
        self.body, self._media_type = body, media_type

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)

    def answer(self, request: Request, headers: Mapping[str, str], status: int = 200) -> Response:
        body, encoding = (self._gzipped, GZIPPED) if accepts_gzip(request) else (self.body, {})
        return Response(body, status, {**headers, **encoding, "Vary": "Accept-Encoding"}, self._media_type)


async def gzipped(chunks: AsyncGenerator[bytes, None]) -> AsyncIterator[bytes]:
    """Compresses a stream so that each chunk can be read as soon as it arrives."""
    # A window of 16 kB and small tables keep each open stream under 100 kB of memory.
    compressor = zlib.compressobj(wbits=16 + 14, memLevel=5)

    def compress(chunk: bytes) -> bytes:
        return compressor.compress(chunk) + compressor.flush(zlib.Z_SYNC_FLUSH)

    async with aclosing(chunks):
        async for chunk in chunks:
            yield compress(chunk) if len(chunk) < _LARGE else await asyncio.to_thread(compress, chunk)
    yield compressor.flush()
