"""The links and QR codes that sign a browser in."""

import secrets
from urllib.parse import quote

import segno
from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse
from typing_extensions import TypedDict

from domain.campaign.invitation import INVITED

_PAGES = {"player": "play", "screen": "screen", INVITED: "play"}
_LONGEST_IN_A_QR_CODE = 1_000


class Link(TypedDict):
    link: str
    qr: str


class Invitation(Link):
    """Shown once: only the token's hash is kept."""

    token: str


def link_to(address: str, role: str, token: str) -> str:
    # The token goes in the fragment, which browsers send to no server and proxies therefore never log.
    return f"{address}{_PAGES.get(role, '')}#{'invitation' if role == INVITED else 'token'}={quote(token, safe='')}"


def link_for_one_use(app: FastAPI, address: str, link: str) -> str:
    """Returns a link that leads to `link` once, for a browser's command line, which other users here can read."""
    path, unused = f"open/{secrets.token_urlsafe()}", [link]

    @app.get(f"/{path}", include_in_schema=False)
    async def redirect() -> RedirectResponse:
        return RedirectResponse(unused.pop() if unused else address, headers={"Cache-Control": "no-store"})

    return address + path


def address_for(request: Request) -> str:
    """Returns the address that links point at."""
    state, own = request.app.state, str(request.base_url)
    # The LAN address is plain HTTP, so it is not given to a request that came through TLS.
    return state.public_url or (own.startswith("http:") and state.lan_url) or own


def link_for(request: Request, role: str, token: str) -> Link:
    link = link_to(address_for(request), role, token)
    qr = segno.make_qr(link).svg_data_uri(scale=6, light="#fff") if len(link) < _LONGEST_IN_A_QR_CODE else ""
    return {"link": link, "qr": qr}


def invitation(request: Request, role: str, token: str) -> Invitation:
    return {"token": token, **link_for(request, role, token)}
