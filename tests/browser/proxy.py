"""A bad connection between a browser and a node: it loses replies, holds them back, and goes down."""

import http.client
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Proxy(ThreadingHTTPServer):
    """`fates` says what becomes of the replies to the next writes: "lose", "lose and go down", "hold", a delay, or a
    status such as "524", whose page takes the reply's place. `own_page` is a status that it answers everything with.
    """

    request_queue_size = 128

    def __init__(self, node):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.node, self.url = node, f"http://127.0.0.1:{self.server_port}"
        self.streams, self.mended = set(), threading.Event()
        self.mend()

    def mend(self):
        """Lets go of the replies that it holds, and forgets what it has seen."""
        self.mended.set()
        self.fates, self.requests, self.keys, self.own_page = [], [], [], None
        self.endless = []  # The streams that were asked for with no end.
        self.down, self.streams_silent, self.mended = False, False, threading.Event()

    def link(self, link):
        return link.replace(self.node.url, self.url)

    def go_down(self):
        self.down = True
        self.cut_streams()

    def cut_streams(self):
        for stream in list(self.streams):
            with suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.mend()
        self.go_down()
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        proxy, mended = self.server, self.server.mended
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if proxy.down:
            return
        own_page = proxy.own_page
        proxy.requests.append(f"{self.command} {self.path.partition('?')[0]}")
        if "/stream?" in self.path and "until=" not in self.path:
            proxy.endless.append(self.path)
        if own_page:
            return self._send_page(own_page)
        fate = None
        if key := self.headers.get("Idempotency-Key"):
            proxy.keys.append(key)
            fate = proxy.fates.pop(0) if proxy.fates else None
        upstream = http.client.HTTPConnection("127.0.0.1", proxy.node.port)
        with suppress(OSError, http.client.HTTPException):
            upstream.request(self.command, self.path, body, dict(self.headers))
            connection, response = upstream.sock, upstream.getresponse()
            if fate == "hold":
                mended.wait()
            elif fate == "lose and go down":
                proxy.go_down()
            elif str(fate).isdigit():
                self._send_page(int(fate))
            elif fate != "lose":
                time.sleep(fate or 0)
                self._pass_on(response, connection)
        upstream.close()

    def _send_page(self, status):
        with suppress(OSError):
            self.send_response_only(status)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<h1>The proxy</h1>\n\ndata: not Footfall's\n\n")

    def _pass_on(self, response, connection):
        proxy, streaming = self.server, "event-stream" in response.getheader("Content-Type", "")
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in ("transfer-encoding", "connection"):
                self.send_header(name, value)
        self.end_headers()
        silent_before = proxy.streams_silent
        if streaming:
            proxy.streams.add(connection)
        while chunk := response.read1():
            # Only the streams that were open go silent, as when a phone changes network.
            if not (streaming and proxy.streams_silent and not silent_before):
                self.wfile.write(chunk)

    do_GET = do_POST = do_PATCH = do_DELETE = relay
