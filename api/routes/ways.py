"""The ways out of where some hiders are, each with its odds."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests.answers import answer
from api.requests.callers import InEncounter, services_of
from api.requests.filters import At
from domain import limits
from domain.values import Id
from projections.odds.ways import WayOut, ways_out

router = APIRouter(tags=["play"], prefix="/encounters/{encounter}")


class WaysOut(TypedDict):
    ways: list[WayOut]


@router.get("/ways", **documented(WaysOut))
async def list_ways_out(
    at: InEncounter,
    request: Request,
    actor: Annotated[list[Id], Query(min_length=1, max_length=limits.CHARACTERS, description="Repeat it for a group.")],
    version: At = None,
) -> Response:
    """A preview of the plain sneak along each link from the first actor's place."""
    services = services_of(request)
    encounter = await services.states.encounter(at, version)
    each_way = services.workers.reader.each(ways_out(encounter, actor, at.caller.authority))
    return answer({"ways": [way async for way in each_way]})
