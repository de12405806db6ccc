"""History: an encounter's events, and the campaign's feed."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from typing_extensions import TypedDict

from api.answers import Event, answer
from api.callers import InCampaign, InEncounter, services_of
from api.filters import Actor, Cursor, EventType, Limit, Span
from api.left_out import Incomplete, left_out
from api.openapi import documented
from projections.events import TableEvent
from projections.history_search import Search

router = APIRouter(tags=["history"])


class EventPage(TypedDict):
    events: list[Event]
    next: int | None


class FeedEntry(TableEvent):
    """For the storyteller it also has `hash` and `table_version`."""

    cursor: int
    encounter: str
    encounter_name: str


class FeedPage(Incomplete):
    """`next` is null on the last page. `cursor` is where to resume from, then or later."""

    events: list[FeedEntry]
    next: int | None
    cursor: int


@router.get("/encounters/{encounter}/events", **documented(EventPage))
async def list_events(
    at: InEncounter,
    request: Request,
    after: Cursor = 0,
    limit: Limit = 100,
    type: EventType = None,
    actor: Actor = None,
) -> Response:
    services = services_of(request)
    await services.encounters.get(at.id)  # An encounter that cannot be read says so here too.
    search = Search(audience=at.caller.audience, encounter=at.id, after=after, limit=limit, type=type, actor=actor)
    page, more, _ = await services.history.find(search)
    return answer({"events": [found.event for found in page], "next": page[-1].cursor if more else None})


@router.get("/campaigns/{campaign}/events", **documented(FeedPage))
async def campaign_feed(
    at: InCampaign,
    span: Span,
    request: Request,
    after: Cursor = 0,
    before: Annotated[int | None, Query(ge=1, lt=2**63, description="Read backwards from here.")] = None,
    limit: Limit = 100,
    type: EventType = None,
    actor: Actor = None,
) -> Response:
    """Every event of the campaign but its unpublished forks', undos included. From cursor to cursor none is missed."""
    services = services_of(request)
    page, more, damage = await services.history.find(
        replace(span, after=after, before=before, limit=limit, type=type, actor=actor)
    )
    listed = (await services.campaigns.get(at.campaign.id)).encounters
    events = [
        {**f.event, "cursor": f.cursor, "encounter": f.encounter, "encounter_name": listed[f.encounter].name}
        for f in page
    ]
    cursor = page[-1].cursor if page else after
    return answer(
        {"events": events, "next": cursor if more else None, "cursor": cursor, **await left_out(at, damage, request)}
    )
