"""Other systems, other networks, and a proxy in front."""

import asyncio
import mimetypes
import shutil
import socket
import ssl
import subprocess
from types import SimpleNamespace

import httpx2
import pytest
from fastapi import FastAPI

from api.serving import network
from api.serving.pages import serve_pages
from tests.support.client import Client
from tests.support.examples import ROOT
from tests.support.processes import Missing, eventually, free_port, program

TABLES = {
    "linux": """Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
        vpn 00000000 00000000 0001 0 0 50 00000000 0 0 0
        vpn 00000000 0100080A 0003 0 0 0 00000080 0 0 0
        wifi 00000000 010014AC 0003 0 0 600 00000000 0 0 0
        bridge 007AA8C0 00000000 0001 0 0 0 00FFFFFF 0 0 0""",
    "darwin": """Destination Gateway Flags Netif Expire
        default link#20 UCSg vpn
        default 172.20.0.1 UGScIg wifi
        192.168.122 link#21 UC bridge !
        default fe80::%bridge UGcIg bridge""",
    "win32": """Network Destination Netmask Gateway Interface Metric
        0.0.0.0 0.0.0.0 Auf Verbindung 10.8.0.2 5
        0.0.0.0 0.0.0.0 172.20.0.1 172.20.0.5 35
        192.168.122.0 255.255.255.0 On-link 192.168.122.1 281
        0.0.0.0 0.0.0.0 172.20.0.1 Default""",
}


@pytest.mark.parametrize("platform", TABLES)
def test_the_default_routes_address_comes_before_a_vpns_and_a_bridges(monkeypatch, platform):
    addresses = {"lo": "127.0.0.1", "bridge": "192.168.122.1", "vpn": "10.8.0.2", "wifi": "172.20.0.5"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(network, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(network, "_routing_table", lambda: TABLES[platform])
    assert network.lan_addresses() == ["172.20.0.5", "10.8.0.2", "192.168.122.1"]


def test_the_pages_keep_their_types_where_the_system_calls_everything_text(monkeypatch):
    mimetypes.guess_type("main.js")  # Loads the system's table.
    for suffix in (".js", ".css", ".html", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    app = FastAPI()
    app.state.rulesets = {}
    serve_pages(app)

    async def types(*paths):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://footfall") as client:
            return [(await client.get(path)).headers["content-type"].partition(";")[0] for path in paths]

    served = asyncio.run(types("/", "/static/main.js", "/static/styles/base.css", "/static/icon.svg"))
    assert served == ["text/html", "text/javascript", "text/css", "image/svg+xml"]


@pytest.fixture
def nginx(tmp_path):
    """Runs the manual's example in front of a node, and gives a client that trusts its certificate."""
    openssl = program("openssl")
    if not (server := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        raise Missing("nginx (Debian: apt install nginx-light)")
    running = []

    def run(port, node):
        certificate = ["-keyout", "privkey.pem", "-out", "fullchain.pem", "-addext", "subjectAltName=IP:127.0.0.1"]
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=footfall"]
        subprocess.run([openssl, "req", "-x509", *key, *certificate], cwd=tmp_path, check=True, capture_output=True)
        example = (ROOT / "examples" / "nginx.conf").read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
        example = example.replace("/etc/ssl/footfall", str(tmp_path)).replace("http://127.0.0.1:8000", node.url)
        folders = "".join(f"{k}_temp_path {k};" for k in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{example} }}"
        )
        running.append(subprocess.Popen([server, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() or True)
        trusting = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        return httpx2.Client(base_url=f"https://127.0.0.1:{port}", verify=trusting, trust_env=False, timeout=30)

    yield run
    for process in running:
        process.kill()
        process.wait()


def test_behind_the_nginx_example_links_writes_streams_and_large_files_work(start, nginx):
    public = f"https://127.0.0.1:{(port := free_port())}"
    node = start("--lan", public_url=public)
    gate = Client(node.url).campaign().gate()
    for _ in range(60):
        gate.note("x" * 10_000)
    with nginx(port, node) as proxy:
        proxy.headers.update({"Authorization": f"Bearer {gate.token}", "Origin": public})
        seat = proxy.post(f"{gate.campaign.path}/seats", json={"name": "Ana"}).json()
        assert seat["link"] == f"{public}/play#token={seat['token']}"
        with proxy.stream("GET", f"{gate.path}/stream?state=true&last=0") as stream:
            lines = stream.iter_lines()
            assert "event: state" in lines
            proxy.post(f"{gate.path}/commands", json={"type": "note", "text": "Live"}).raise_for_status()
            assert "id: 64" in lines
        export = proxy.get(f"{gate.path}/export").content
        assert len(export) > 1 << 20  # More than nginx lets through unless it is told.
        assert proxy.post(f"{gate.campaign.path}/imports", content=export).json()["version"] == 64
