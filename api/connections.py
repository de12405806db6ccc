"""Hangs up on a request that arrives too slowly or never, which uvicorn would wait for without end."""

import asyncio
from http import HTTPStatus

from pydantic_core import to_json
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.problems import MEDIA_TYPE, details

HEADER_SECONDS = 10.0
HEADER_BYTES = 64 << 10
BODY_SECONDS = 20.0  # In each such stretch, a body must end or grow by BODY_PROGRESS bytes.
BODY_PROGRESS = 10_000


class TimedProtocol(HttpToolsProtocol):
    _allowed: float | None = None  # Seconds, whenever it is the client's turn to send.
    _timer: asyncio.TimerHandle | None = None
    _in_body = False
    _received = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_headers()
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._allow(None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._expect_headers()  # Even a blank line stops uvicorn's own timer for idle connections.
        self._received += len(data)
        super().data_received(data)
        self._start_timer()  # Only now, as most requests arrive whole and need none.
        if self._allowed and not self._in_body and self._received > HEADER_BYTES:
            self._hang_up(431, "too_large", f"A request's headers are at most {HEADER_BYTES >> 10} KiB.")

    def on_message_begin(self) -> None:
        self._expect_headers()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_body = True
        self._allow(BODY_SECONDS)
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        self._allow(None)
        super().on_message_complete()
        if self.cycle.response_complete:  # Refused before its body had arrived, which stopped that timer too.
            self._expect_headers()

    def _expect_headers(self) -> None:
        if self._allowed is None:
            self._allow(HEADER_SECONDS)

    def _allow(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._allowed, self._timer, self._received = seconds, None, 0

    def _start_timer(self) -> None:
        if self._allowed and not self._timer:
            self._timer = self.loop.call_later(self._allowed, self._time_is_up)

    def _time_is_up(self) -> None:
        not_asked_for = self._in_body and self.cycle.waiting_for_100_continue and not self.cycle.response_complete
        if self.flow.read_paused or not_asked_for:
            self._allow(BODY_SECONDS)
            self._received = BODY_PROGRESS  # The wait is the server's doing, so the next stretch is free too.
            self._start_timer()
        elif self._in_body and self._received >= BODY_PROGRESS:
            self._allow(BODY_SECONDS)
            self._start_timer()
        elif self._in_body or self._received:
            self._hang_up(408, "too_slow", "The request took too long to arrive, and nothing was stored.")
        else:
            self.transport.close()

    def _hang_up(self, status: int, code: str, detail: str) -> None:
        cycle = self.cycle
        can_answer = not cycle.response_started if self._in_body else cycle is None or cycle.response_complete
        if can_answer and not self.transport.is_closing():
            title, body = HTTPStatus(status).phrase, to_json(details(status, code, detail))
            head = f"HTTP/1.1 {status} {title}\r\ncontent-type: {MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\n"
            self.transport.write(f"{head}connection: close\r\n\r\n".encode() + body)
        self.transport.close()
