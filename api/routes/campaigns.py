"""Campaigns and their seats."""

import segno
from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from api import bodies
from api.answers import answer
from api.callers import Anyone, InCampaign, Owner, RunningCampaign, services_of
from api.openapi import documented
from domain.campaign.aggregate import Campaign
from domain.campaign.seats import Seat

router = APIRouter(tags=["campaigns"])


class CampaignView(TypedDict):
    id: str
    name: str
    ruleset: str


class CampaignList(TypedDict):
    campaigns: list[CampaignView]


class Invitation(TypedDict):
    """Shown once: only the token's hash is kept."""

    token: str
    link: str
    qr: str


class CampaignInvitation(CampaignView, Invitation):
    pass


class SeatView(TypedDict):
    id: str
    name: str
    characters: tuple[str, ...]


class SeatList(TypedDict):
    seats: list[SeatView]


class SeatInvitation(SeatView, Invitation):
    pass


def _campaign(campaign: Campaign) -> CampaignView:
    return {"id": campaign.id, "name": campaign.name, "ruleset": campaign.ruleset}


def _seat(id: str, seat: Seat) -> SeatView:
    return {"id": id, "name": seat.name, "characters": seat.characters}


def _invitation(request: Request, page: str, token: str) -> Invitation:
    # In the fragment, which browsers send to no server and proxies therefore never log.
    link = f"{request.app.state.lan_url or request.base_url}{page}#token={token}"
    qr = segno.make_qr(link).svg_data_uri(scale=6, light="#fff") if len(link) < 1_000 else ""
    return {"token": token, "link": link, "qr": qr}


@router.post("/campaigns", **documented(CampaignInvitation, status=201, takes=bodies.NewCampaign))
async def create_campaign(caller: Owner, request: Request) -> Response:
    body = await bodies.read(request, bodies.NewCampaign)
    campaign, token = await services_of(request).campaigns.create(body.name, body.ruleset)
    return answer({**_campaign(campaign), **_invitation(request, "", token)}, 201)


@router.get("/campaigns", **documented(CampaignList))
async def list_campaigns(caller: Anyone, request: Request) -> Response:
    services = services_of(request)
    ids = [caller.campaign.id] if caller.campaign else await services.lookups.campaign_ids()
    campaigns = [_campaign(await services.campaigns.get(id)) for id in ids]
    return answer({"campaigns": sorted(campaigns, key=lambda campaign: campaign["name"].casefold())})


@router.get("/campaigns/{campaign}", **documented(CampaignView))
async def get_campaign(at: InCampaign) -> Response:
    return answer(_campaign(at.campaign))


@router.patch("/campaigns/{campaign}", **documented(CampaignView, takes=bodies.Renaming))
async def rename_campaign(at: RunningCampaign, request: Request) -> Response:
    body = await bodies.read(request, bodies.Renaming)
    return answer(_campaign(await services_of(request).campaigns.rename(at.campaign.id, body.name)))


@router.post("/campaigns/{campaign}/token", **documented(CampaignInvitation, status=201))
async def renew_storyteller_token(at: RunningCampaign, request: Request) -> Response:
    """The old token stops working."""
    campaign, token = await services_of(request).campaigns.renew_token(at.campaign.id)
    return answer({**_campaign(campaign), **_invitation(request, "", token)}, 201)


@router.get("/campaigns/{campaign}/seats", **documented(SeatList))
async def list_seats(at: RunningCampaign) -> Response:
    return answer({"seats": [_seat(id, seat) for id, seat in at.campaign.seats.items()]})


@router.post("/campaigns/{campaign}/seats", **documented(SeatInvitation, status=201, takes=bodies.NewSeat))
async def add_seat(at: RunningCampaign, request: Request) -> Response:
    body = await bodies.read(request, bodies.NewSeat)
    id, seat, token = await services_of(request).campaigns.add_seat(at.campaign.id, body.name, body.characters)
    return answer({**_seat(id, seat), **_invitation(request, "play", token)}, 201)


@router.patch("/campaigns/{campaign}/seats/{seat}", **documented(SeatView, takes=bodies.SeatChange))
async def change_seat(at: RunningCampaign, seat: str, request: Request) -> Response:
    values = (await bodies.read(request, bodies.SeatChange)).model_dump(exclude_none=True)
    return answer(_seat(seat, await services_of(request).campaigns.change_seat(at.campaign.id, seat, **values)))


@router.post("/campaigns/{campaign}/seats/{seat}/token", **documented(SeatInvitation, status=201))
async def renew_seat_token(at: RunningCampaign, seat: str, request: Request) -> Response:
    """The old token stops working."""
    renewed, token = await services_of(request).campaigns.renew_seat(at.campaign.id, seat)
    return answer({**_seat(seat, renewed), **_invitation(request, "play", token)}, 201)


@router.delete("/campaigns/{campaign}/seats/{seat}", **documented(status=204))
async def remove_seat(at: RunningCampaign, seat: str, request: Request) -> Response:
    """Its token and its open streams stop working."""
    await services_of(request).campaigns.remove_seat(at.campaign.id, seat)
    return Response(status_code=204)
