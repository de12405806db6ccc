"""`footfall serve`: the socket, the link to open, and a prompt stop."""

import asyncio
import gc
import ipaddress
import logging
import socket
import sys
from types import FrameType
from urllib.parse import quote

import ifaddr
import uvicorn

from api.app import create_app
from api.settings import Settings
from services.demo import add_demo
from services.errors import CannotRun
from services.wiring import Services

_EVERYWHERE = ("0.0.0.0", "::")


class _Server(uvicorn.Server):
    services: Services

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.services.streams.close()  # An open stream would hold the shutdown up.
        asyncio.get_running_loop().call_later(0.6, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """On viewers who have stopped reading."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def serve(settings: Settings, host: str, port: int, *, lan: bool, demo: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    token = settings.find_owner_token()
    lan_host = _lan_address() if lan else None
    listener = _listen("0.0.0.0" if lan else host, port)
    port = listener.getsockname()[1]
    services = Services(settings.open_store(), token, settings.redis_url)
    lan_url = f"http://{lan_host}:{port}/" if lan_host else None

    async def on_start() -> None:
        if demo:
            await add_demo(services, token)
        # What is loaded by now lives for ever, and play makes few cycles, so looking for garbage is mostly waste.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        print(f"Footfall is running. Open {_link(settings, '127.0.0.1' if lan else host, port, token)}", flush=True)
        if lan_url:
            print(f"Players' links and QR codes point at {lan_url}", flush=True)

    app = create_app(services, public_url=lan_url, on_start=on_start)
    server = _Server(uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=1))
    server.services = services
    try:
        server.run([listener])
    finally:
        services.store.close()
    if not server.started:
        raise CannotRun("Footfall could not start.")


def _link(settings: Settings, host: str, port: int, token: str) -> str:
    host = "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    address = f"http://{host}:{port}/"
    # A token from the environment is a deployment's secret, and output that is not a terminal is its log.
    if settings.owner_token and not sys.stdout.isatty():
        return f"{address} and sign in with FOOTFALL_OWNER_TOKEN"
    return f"{address}#token={quote(token, safe='')}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise CannotRun(f"Cannot listen on {host} port {port} ({cause}). Choose another with --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _lan_address() -> str:
    """Home networks come first, as the other private ranges are often a VPN's or a container's."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [
        a for a in addresses if not (ipaddress.ip_address(a).is_loopback or ipaddress.ip_address(a).is_link_local)
    ]
    if not usable:
        raise CannotRun("This computer is on no network, so --lan has no address to give to phones.")
    return min(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
