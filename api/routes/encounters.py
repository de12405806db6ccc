"""Encounters: opening them, and reading their state and projections at any version."""

from typing import Annotated, NotRequired

from fastapi import APIRouter, Query, Request, Response
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests import bodies
from api.requests.answers import State, answer, state_answer
from api.requests.callers import (
    InCampaign,
    InEncounter,
    ListingEncounter,
    RunningCampaign,
    ShelvingEncounter,
    services_of,
)
from api.requests.filters import At, Offers, Removed
from api.routes.idempotency import campaign_key, keyed
from domain.audience import Audience
from projections.live.alertness import AlertnessView, alertness_view
from projections.live.order import OrderView, order_view
from projections.live.stealth import StealthView, stealth_view
from services.queries.catalogue import originals
from services.runtime.access import AtCampaign

router = APIRouter(tags=["encounters"])


class EncounterEntry(TypedDict):
    """`events`, `ended` and `copy_of` come with `?details=true`."""

    id: str
    name: str
    at: str
    draft: bool
    fork_of: str | None
    imported: bool
    removed: bool
    events: NotRequired[int]
    ended: NotRequired[bool]
    copy_of: NotRequired[str | None]


class EncounterList(TypedDict):
    encounters: list[EncounterEntry]


@router.post("/campaigns/{campaign}/encounters", **keyed(State, status=201, takes=bodies.NewEncounter))
async def open_encounter(at: RunningCampaign, request: Request) -> Response:
    body = await bodies.read(request, bodies.NewEncounter)
    services = services_of(request)
    start = await services.starts.from_earlier(at, body.location_from, body.party_from, body.party_at)
    if body.heist:
        start = await services.starts.with_heist(at, start, body.heist, with_heroes=body.with_heroes)
    encounter, listing = await services.campaigns.open_encounter(
        at, body.name, body.options, draft=body.draft, key=campaign_key(request, at.caller, body), start=start
    )
    return await state_answer(request, encounter, listing, status=201)


@router.get("/campaigns/{campaign}/encounters", **documented(EncounterList))
async def list_encounters(
    at: InCampaign,
    request: Request,
    removed: Removed = False,
    details: Annotated[bool, Query(description="For the storyteller, add how far each has got.")] = False,
) -> Response:
    """Newest first, by when each was opened or published."""
    entries = encounter_list(at, removed=removed)["encounters"]
    if details and at.caller.audience is Audience.STORYTELLER:
        outlines = await services_of(request).catalogue.outlines(at.campaign)
        copied = originals(at.campaign, outlines)
        for entry in entries:
            outline = outlines[entry["id"]]
            entry.update({"events": outline.events, "ended": outline.ended, "copy_of": copied.get(entry["id"])})
    return answer({"encounters": entries})


def encounter_list(at: AtCampaign, *, removed: bool = False) -> EncounterList:
    audience = at.caller.audience
    entries: list[EncounterEntry] = [
        {
            "id": id,
            "name": e.name,
            "at": e.at,
            "draft": e.draft,
            "fork_of": None if audience is Audience.TABLE else e.fork_of,
            "imported": e.imported,
            "removed": e.removed,
        }
        for id, e in at.campaign.encounters.items()
        if e.removed == removed and at.sees(e)
    ]
    return {"encounters": sorted(entries, key=lambda entry: entry["at"])[::-1]}


@router.get("/encounters/{encounter}", **documented(State))
async def get_state(at: InEncounter, request: Request, version: At = None, offers: Offers = False) -> Response:
    return await state_answer(
        request, await services_of(request).states.encounter(at, version), at.listing, offers=offers
    )


@router.patch("/encounters/{encounter}", **keyed(State, takes=bodies.EncounterChange))
async def rename_or_publish(at: ListingEncounter, request: Request) -> Response:
    services, body = services_of(request), await bodies.read(request, bodies.EncounterChange)
    change = services.publishing.publish if body.draft is False else services.campaigns.rename_encounter
    listing = await change(at, body.name, campaign_key(request, at.caller, body))
    return await state_answer(request, await services.states.encounter(at), listing)


@router.delete("/encounters/{encounter}", **keyed(status=204))
async def put_encounter_away(at: ShelvingEncounter, request: Request) -> Response:
    """It leaves lists, phones, history and analytics, and is closed to play. The storyteller can still read it."""
    await services_of(request).campaigns.set_encounter_removed(at, True, campaign_key(request, at.caller))
    return Response(status_code=204)


@router.post("/encounters/{encounter}/restore", **keyed(State))
async def bring_encounter_back(at: ShelvingEncounter, request: Request) -> Response:
    """Phones stay where they are."""
    services = services_of(request)
    encounter = await services.states.encounter(at)
    listing = await services.campaigns.set_encounter_removed(at, False, campaign_key(request, at.caller))
    return await state_answer(request, encounter, listing)


@router.get("/encounters/{encounter}/stealth", **documented(StealthView))
async def get_stealth(at: InEncounter, request: Request, version: At = None) -> Response:
    encounter = await services_of(request).states.encounter(at, version)
    return answer(stealth_view(encounter, audience=at.caller.audience))


@router.get("/encounters/{encounter}/alertness", **documented(AlertnessView))
async def get_alertness(at: InEncounter, request: Request, version: At = None) -> Response:
    encounter = await services_of(request).states.encounter(at, version)
    return answer(alertness_view(encounter, audience=at.caller.audience))


@router.get("/encounters/{encounter}/order", **documented(OrderView))
async def get_order(at: InEncounter, request: Request, version: At = None) -> Response:
    encounter = await services_of(request).states.encounter(at, version)
    return answer(order_view(encounter, audience=at.caller.audience))
