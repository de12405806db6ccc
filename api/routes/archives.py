"""Export, import and what-if forks."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from api import bodies
from api.answers import State, attachment, state_answer
from api.callers import RunningCampaign, RunningEncounter, services_of
from api.openapi import documented
from domain import limits
from domain.audience import Audience
from domain.errors import Forbidden
from services.commands.transfers import too_large_to_import

router = APIRouter(tags=["archives"])

JSON_LINES = "application/x-ndjson"


@router.get("/encounters/{encounter}/export", response_class=Response, **documented(downloads=(JSON_LINES,)))
async def export_encounter(at: RunningEncounter, request: Request) -> Response:
    """One event a line, secrets and all."""
    if at.caller.audience is Audience.TABLE:
        raise Forbidden(
            "storyteller_only", "An export holds every secret. For the table, use `footfall replay --table`."
        )
    lines = await services_of(request).transfers.export(at)
    return StreamingResponse(lines, headers=attachment(f"{at.listing.name}.jsonl"), media_type=JSON_LINES)


@router.post("/campaigns/{campaign}/imports", **documented(State, status=201, uploads="application/octet-stream"))
async def import_encounter(at: RunningCampaign, request: Request) -> Response:
    """The body is an export's bytes. A file that is refused leaves nothing behind."""
    if int(request.headers.get("content-length", 0)) > limits.IMPORT_BYTES:
        raise too_large_to_import()
    services = services_of(request)
    id, listing = await services.transfers.import_(at, request.stream())
    return state_answer(await services.encounters.get(id), listing, audience=at.caller.audience, status=201)


@router.post("/encounters/{encounter}/forks", **documented(State, status=201, takes=bodies.Fork))
async def fork_encounter(at: RunningEncounter, request: Request) -> Response:
    """A what-if copy. It is a draft, rolls afresh, and never counts in the analytics."""
    services, body = services_of(request), await bodies.read(request, bodies.Fork)
    name = body.name or f"What if: {at.listing.name}"[: limits.NAME_LETTERS]
    id, listing = await services.transfers.fork(at, await services.lookups.version(at, body.at), name)
    return state_answer(await services.encounters.get(id), listing, audience=at.caller.audience, status=201)
