"""Campaigns."""

import logging
from typing import Annotated, NotRequired

from fastapi import APIRouter, Depends, Request, Response
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests import bodies
from api.requests.answers import answer
from api.requests.callers import Anyone, InCampaign, Owner, RunningCampaign, running_campaign, services_of, token_of
from api.requests.filters import Removed
from api.routes.idempotency import campaign_key, keyed
from api.serving.links import Invitation, invitation
from domain.audience import Audience
from domain.campaign.aggregate import Campaign
from domain.campaign.seats import STORYTELLER
from services.commands.roster import roster_for
from services.errors import Unauthorized, Unavailable
from services.runtime.access import AtCampaign, Caller

log = logging.getLogger("footfall")
router = APIRouter(tags=["campaigns"])


class Arrival(TypedDict):
    """A seat, and when it was claimed through an invitation. The latest time is last."""

    id: str
    name: str
    characters: tuple[str, ...]
    at: tuple[str, ...]


class CampaignView(TypedDict):
    """`current` is the encounter that phones show.

    Only the storyteller's `GET` has the address in the latest invitation, the `arrivals`, and any trouble with Discord.
    A player's has `own_sheets`, which are those of her heroes who are in the roster.
    """

    id: str
    name: str
    ruleset: str
    current: str | None
    removed: bool
    invited_to: NotRequired[str]
    arrivals: NotRequired[list[Arrival]]
    discord_problem: NotRequired[str]
    own_sheets: NotRequired[list[str]]


class CampaignList(TypedDict):
    """`left_out` has the ids of any that cannot be read."""

    campaigns: list[CampaignView]
    left_out: NotRequired[list[str]]


class CampaignInvitation(CampaignView, Invitation):
    pass


def _campaign(campaign: Campaign) -> CampaignView:
    return {
        "id": campaign.id,
        "name": campaign.name,
        "ruleset": campaign.ruleset,
        "current": campaign.current,
        "removed": campaign.removed,
    }


@router.post("/campaigns", **keyed(CampaignInvitation, status=201, takes=bodies.NewCampaign))
async def create_campaign(caller: Owner, request: Request) -> Response:
    body = await bodies.read(request, bodies.NewCampaign)
    campaign, token = await services_of(request).seating.create(
        body.name, body.ruleset, campaign_key(request, caller, body)
    )
    return answer({**_campaign(campaign), **invitation(request, STORYTELLER, token)}, 201)


@router.get("/campaigns", **documented(CampaignList))
async def list_campaigns(caller: Anyone, request: Request, removed: Removed = False) -> Response:
    services = services_of(request)
    ids = [caller.campaign.id] if caller.campaign else await services.history.campaign_ids()
    campaigns, left_out = list[CampaignView](), list[str]()
    for id in ids:
        try:
            campaigns.append(_campaign(await services.campaigns.get(id)))
        except Unavailable:
            raise
        except Exception as error:  # Whatever is wrong with one campaign's events, the others still open.
            log.warning("Campaign %s cannot be read: %r", id, error)
            left_out.append(id)
    campaigns = [campaign for campaign in campaigns if campaign["removed"] == removed]
    campaigns.sort(key=lambda campaign: campaign["name"].casefold())
    return answer({"campaigns": campaigns, **({"left_out": left_out} if left_out else {})})


@router.get("/campaigns/{campaign}", **documented(CampaignView))
async def get_campaign(at: InCampaign) -> Response:
    campaign, view = at.campaign, _campaign(at.campaign)
    if at.caller.audience is Audience.STORYTELLER:
        if campaign.invited_to:
            view["invited_to"] = campaign.invited_to
        if campaign.arrivals:
            view["arrivals"] = [
                Arrival(id=id, name=campaign.seats[id].name, characters=campaign.seats[id].characters, at=times)
                for id, times in campaign.arrivals.items()
            ]
        if campaign.channel and campaign.channel.problem:
            view["discord_problem"] = campaign.channel.problem
    elif own := [id for id in roster_for(at) if id in (at.caller.characters or ())]:
        view["own_sheets"] = own
    return answer(view)


@router.patch("/campaigns/{campaign}", **keyed(CampaignView, takes=bodies.CampaignChange))
async def change_campaign(at: RunningCampaign, request: Request) -> Response:
    body = await bodies.read(request, bodies.CampaignChange)
    key = campaign_key(request, at.caller, body)
    return answer(_campaign(await services_of(request).campaigns.edit(at.campaign.id, body.name, body.current, key)))


@router.delete("/campaigns/{campaign}", **keyed(status=204))
async def put_campaign_away(caller: Anyone, campaign: str, request: Request) -> Response:
    """Nothing is erased. Only the owner can read it, and no one can change it, until it is brought back.

    Only for the owner.
    """
    await _set_removed(caller, campaign, request, removed=True)
    return Response(status_code=204)


@router.post("/campaigns/{campaign}/restore", **keyed(CampaignView))
async def bring_campaign_back(caller: Anyone, campaign: str, request: Request) -> Response:
    """Every link to it works again. Only for the owner."""
    return answer(_campaign(await _set_removed(caller, campaign, request, removed=False)))


async def _set_removed(caller: Caller, id: str, request: Request, *, removed: bool) -> Campaign:
    services = services_of(request)
    if caller.campaign is None or caller.campaign.id != id:
        await services.access.campaign(caller, id)  # To another campaign's token, there is no such campaign.
    caller.require_owner()
    return await services.campaigns.set_removed(id, removed, campaign_key(request, caller))


async def _running_unless_replaced(request: Request, campaign: str) -> AtCampaign | None:
    try:
        return await running_campaign(request, campaign)
    except Unauthorized:
        return None


@router.post("/campaigns/{campaign}/token", **keyed(CampaignInvitation, status=201))
async def renew_storyteller_token(
    at: Annotated[AtCampaign | None, Depends(_running_unless_replaced)], request: Request
) -> Response:
    """The old token stops working. For ten minutes it can still repeat this very request, with the same key.

    Only for the storyteller.
    """
    services = services_of(request)
    if at:
        campaign, token = await services.seating.renew_token(at.campaign.id, campaign_key(request, at.caller))
    else:
        former = await services.access.former_storyteller(token_of(request))
        assert former.campaign
        campaign, token = await services.seating.repeat_renewal(former.campaign, campaign_key(request, former))
    return answer({**_campaign(campaign), **invitation(request, STORYTELLER, token)}, 201)
