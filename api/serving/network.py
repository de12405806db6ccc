"""This computer's addresses, and which of them phones on the same network can reach."""

import ipaddress
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import ifaddr


def lan_addresses() -> list[str]:
    """Lists this computer's addresses, starting with the default route's.

    Home networks come next, as other ranges are often a VPN's or a container's.
    """
    routed = default_routes(sys.platform, _routing_table())
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            if not (ipaddress.ip_address(address).is_loopback or ipaddress.ip_address(address).is_link_local):
                route = next((n for n, way in enumerate(routed) if way in (adapter.nice_name, address)), len(routed))
                ranked.append((route, not address.startswith("192.168."), not address.startswith("10."), address))
    return [rank[-1] for rank in sorted(ranked, key=lambda rank: rank[:-1])]


def default_routes(platform: str, table: str) -> Sequence[str]:
    """Lists the default routes, best first, each by its interface or, on Windows, its address.

    A route with no gateway belongs to a tunnel, and comes last.
    """
    routes = list[tuple[bool, int, str]]()
    for row in map(str.split, table.splitlines()):
        match platform, row:
            case "linux", [interface, "00000000", gateway, _, _, _, metric, "00000000", *_]:
                routes.append((gateway == "00000000", int(metric), interface))
            case "win32", ["0.0.0.0", "0.0.0.0", gateway, *_, address, metric] if metric.isdecimal():
                routes.append((not gateway[0].isdecimal(), int(metric), address))
            case _, ["default", gateway, _, interface, *_] if ":" not in gateway:
                routes.append((not gateway[0].isdecimal(), len(routes), interface))
    return [way for *_, way in sorted(routes)]


def _routing_table() -> str:
    try:
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text()
        return subprocess.run(["netstat", "-rn"], capture_output=True, text=True, errors="replace", timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
