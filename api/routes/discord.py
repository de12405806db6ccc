"""The Discord channel that a campaign posts to."""

from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests import bodies
from api.requests.answers import answer
from api.requests.callers import ListingEncounter, RunningCampaign, services_of
from api.routes.idempotency import campaign_key, keyed
from domain.campaign.aggregate import Campaign

router = APIRouter(tags=["campaigns"])


class DiscordView(TypedDict):
    """`name` is the webhook's. If Discord no longer takes it, `connected` is false and `problem` says so."""

    connected: bool
    name: str | None
    problem: str | None


def _view(campaign: Campaign) -> DiscordView:
    if not (channel := campaign.channel):
        return {"connected": False, "name": None, "problem": None}
    return {"connected": not channel.stopped, "name": channel.name, "problem": channel.problem}


@router.get("/campaigns/{campaign}/discord", **documented(DiscordView))
async def read_discord(at: RunningCampaign) -> Response:
    """The webhook's address is never given back."""
    return answer(_view(at.campaign))


@router.put("/campaigns/{campaign}/discord", **keyed(DiscordView, takes=bodies.NewWebhook))
async def connect_discord(at: RunningCampaign, request: Request) -> Response:
    """From now on, the channel gets the table's log of the current encounter."""
    body = await bodies.read(request, bodies.NewWebhook)
    key = campaign_key(request, at.caller, body)
    return answer(_view(await services_of(request).discord.connect(at.campaign.id, body.url, key)))


@router.delete("/campaigns/{campaign}/discord", **keyed(status=204))
async def disconnect_discord(at: RunningCampaign, request: Request) -> Response:
    """Posting stops, and the address is forgotten."""
    await services_of(request).discord.disconnect(at.campaign.id, campaign_key(request, at.caller))
    return Response(status_code=204)


@router.post("/encounters/{encounter}/recap/discord", **keyed(status=204))
async def post_recap_to_discord(at: ListingEncounter, request: Request) -> Response:
    """Queues the table's recap for the channel, and does not wait for Discord."""
    await services_of(request).discord.post_recap(at, campaign_key(request, at.caller))
    return Response(status_code=204)
