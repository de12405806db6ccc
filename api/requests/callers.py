"""Dependencies that say who is asking and what they may reach. Access is settled before any body is read."""

import re
from collections.abc import Iterable
from typing import Annotated
from urllib.request import parse_http_list

from fastapi import Depends, Request

from domain.audience import Audience
from domain.errors import Forbidden, Malformed
from services.commands.commit import Write
from services.commands.idempotency import key_digest
from services.runtime.access import AtCampaign, AtEncounter, Caller, check_open
from services.wiring import Services

_ENTITY_TAG = re.compile(r'(?:W/)?"?(\d{1,10})"?', re.ASCII)
_RETURN = re.compile(r'return\s*=\s*"?([^";\s]*)', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_LONGEST_KEY = 255
READING = ("GET", "HEAD")


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def ticket_of(request: Request) -> str:
    """Returns the download ticket, which takes the place of a token. Only a read may use one."""
    return request.query_params.get("ticket", "") if request.scope["query_string"] and request.method in READING else ""


def _prefers_minimal(request: Request) -> bool:
    """Of two `return` preferences, the first counts (RFC 7240)."""
    for preference in parse_http_list(",".join(request.headers.getlist("prefer"))):
        if found := _RETURN.match(preference):
            return found[1].lower() == "minimal"
    return False


def address_of(path: str, query: Iterable[tuple[str, str]]) -> object:
    """Returns the part of a request that a ticket signs: its path, and its query without the ticket."""
    return [path, [pair for pair in query if pair[0] != "ticket"]]


async def caller(request: Request) -> Caller:
    services, reading = services_of(request), request.method in READING
    query = request.query_params if request.scope["query_string"] else None
    view = query.get("view") if query else None
    audience = Audience.TABLE if view == "table" else Audience.STORYTELLER
    if query and (ticket := ticket_of(request)):
        found = await services.tickets.redeem(ticket, address_of(request.scope["path"], query.multi_items()), audience)
    else:
        found = await services.access.authenticate(token_of(request), audience)
    if not reading and _prefers_minimal(request):
        found = found._replace(minimal=True)
    request.state.caller = found
    if view == "storyteller":
        found.require_storyteller()
    elif view not in (None, "table"):
        raise Malformed("invalid_request", "`view` is `table` or `storyteller`, or is left out.")
    if found.screen and not reading:
        raise Forbidden("screen_only", "This link is for a shared screen, which only watches.")
    return found


async def owner(request: Request) -> Caller:
    found = await caller(request)
    found.require_owner()
    return found


async def at_campaign(request: Request, campaign: str) -> AtCampaign:
    at = await services_of(request).access.campaign(await caller(request), campaign)
    if request.method not in READING and not _is_repeat(request, at):
        check_open(at.campaign)
    return at


async def running_campaign(request: Request, campaign: str) -> AtCampaign:
    at = await at_campaign(request, campaign)
    at.caller.require_storyteller()
    return at


async def at_encounter(request: Request, encounter: str) -> AtEncounter:
    """Lets a put-away encounter through. The commit refuses a write to it, unless that is a retry with an answer."""
    return await services_of(request).access.encounter(await caller(request), encounter)


async def running_encounter(request: Request, encounter: str) -> AtEncounter:
    at = await at_encounter(request, encounter)
    at.caller.require_storyteller()
    return at


async def listing_encounter(request: Request, encounter: str) -> AtEncounter:
    """Admits the storyteller to change an encounter's listing, unless it or its campaign is put away."""
    at = await running_encounter(request, encounter)
    if not _is_repeat(request, at):
        check_open(at.campaign, at.listing)
    return at


async def shelving_encounter(request: Request, encounter: str) -> AtEncounter:
    """Admits the storyteller to put an encounter away or bring it back, unless its campaign is put away."""
    at = await running_encounter(request, encounter)
    if not _is_repeat(request, at):
        check_open(at.campaign)
    return at


def _is_repeat(request: Request, at: AtCampaign | AtEncounter) -> bool:
    """Whether this retries a write to the campaign. A retry gets its first answer, whatever is put away since."""
    key = key_of(request)
    return key is not None and key_digest(at.caller, key) in at.campaign.keys


def key_of(request: Request) -> str | None:
    """The header's draft standard puts the key in quotes, and most clients send it bare. Both name the same key."""
    key = request.headers.get("idempotency-key")
    if key and (quoted := _QUOTED.fullmatch(key)):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if key is not None and not 0 < len(key) <= _LONGEST_KEY:
        raise Malformed("invalid_request", f"An `Idempotency-Key` is 1 to {_LONGEST_KEY} characters.")
    return key


def write_to(at: AtEncounter, request: Request) -> Write:
    key, tags = key_of(request), request.headers.get("if-match", "*").strip()
    if tags == "*":
        return Write(at, key)
    versions = [_ENTITY_TAG.fullmatch(tag.strip()) for tag in tags.split(",")]
    if not all(versions):
        raise Malformed("invalid_request", '`If-Match` is a version in quotes, such as "12".')
    return Write(at, key, [int(version[1]) for version in versions if version])


Anyone = Annotated[Caller, Depends(caller)]
Owner = Annotated[Caller, Depends(owner)]
InCampaign = Annotated[AtCampaign, Depends(at_campaign)]
RunningCampaign = Annotated[AtCampaign, Depends(running_campaign)]
InEncounter = Annotated[AtEncounter, Depends(at_encounter)]
RunningEncounter = Annotated[AtEncounter, Depends(running_encounter)]
ListingEncounter = Annotated[AtEncounter, Depends(listing_encounter)]
ShelvingEncounter = Annotated[AtEncounter, Depends(shelving_encounter)]
