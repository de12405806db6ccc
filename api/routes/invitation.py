"""One invitation for the whole group."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests import bodies
from api.requests.answers import answer
from api.requests.callers import RunningCampaign, running_campaign, services_of, token_of
from api.routes.idempotency import campaign_key, keyed
from api.serving.links import Invitation, address_for, link_for
from domain.campaign.invitation import INVITED
from domain.errors import Forbidden, Malformed
from services.commands.idempotency import digest
from services.queries.catalogue import Named
from services.queries.party import known_party
from services.runtime.access import AtCampaign, is_invitation, open_invitation

router = APIRouter(tags=["campaigns"], prefix="/campaigns/{campaign}/invitation")


class GroupInvitation(Invitation):
    expires: str


class OfferedSeat(Named):
    """It is `taken` once someone has come in to it through this invitation."""

    characters: list[Named]
    taken: bool


class InvitationView(TypedDict):
    """`characters` are the party members whom the table knows and no seat plays.

    `expires` is null if no invitation is open, which only the storyteller can see.
    """

    campaign: str
    expires: str | None
    seats: list[OfferedSeat]
    characters: list[Named]


class ClaimedSeat(Invitation):
    id: str


async def _invited_or_running(request: Request, campaign: str) -> AtCampaign:
    if not is_invitation(token := token_of(request)):
        return await running_campaign(request, campaign)
    services = services_of(request)
    await services.aggregates.refresh()
    request.state.caller = await services.access.invited(token)
    return await services.access.campaign(request.state.caller, campaign)


InvitedOrRunning = Annotated[AtCampaign, Depends(_invited_or_running)]


@router.post("", **keyed(GroupInvitation, status=201))
async def invite_the_group(at: RunningCampaign, request: Request) -> Response:
    """One link for every player, which lasts 12 hours. It ends the last one."""
    key = campaign_key(request, at.caller)
    made, token = await services_of(request).inviting.invite(at, address_for(request), key)
    return answer({"token": token, **link_for(request, INVITED, token), "expires": made.expires}, 201)


@router.delete("", **keyed(status=204))
async def end_invitation(at: RunningCampaign, request: Request) -> Response:
    """Those who have come in stay in."""
    await services_of(request).inviting.end(at, campaign_key(request, at.caller))
    return Response(status_code=204)


@router.get("", **documented(InvitationView))
async def read_invitation(at: InvitedOrRunning, request: Request) -> Response:
    """Who can come in, and who has. For the invitation's token, or the storyteller."""
    services, seats, invitation = services_of(request), at.campaign.seats, open_invitation(at.campaign)
    known = await known_party(at, services.access, services.encounters)
    heroes = [Named(id=id, name=name) for id, name in sorted(known.items(), key=lambda named: named[1].casefold())]
    played = {id for seat in seats.values() for id in seat.characters}
    offered = [
        OfferedSeat(
            id=id,
            name=seat.name,
            characters=[hero for hero in heroes if hero["id"] in seat.characters],
            taken=bool(invitation and id in invitation.claimed),
        )
        for id, seat in seats.items()
    ]
    free = [hero for hero in heroes if hero["id"] not in played]
    expires = invitation.expires if invitation else None
    return answer(InvitationView(campaign=at.campaign.name, expires=expires, seats=offered, characters=free))


@router.post("/claims", **keyed(ClaimedSeat, status=201, takes=bodies.Claim))
async def claim_seat(at: InvitedOrRunning, request: Request) -> Response:
    """Only for the invitation's token. The whole group shares that, so an `Idempotency-Key` must be random."""
    if at.caller.seat != INVITED:
        raise Forbidden("invitation_only", "A seat is claimed with the invitation's token.")
    body, services = await bodies.read(request, bodies.Claim), services_of(request)
    if key := campaign_key(request, at.caller, body):
        key = replace(key, id=digest([key.id, at.caller.token]))  # Each invitation has keys of its own.
    if body.seat and not (body.name or body.characters):
        id, token = await services.inviting.claim(at, body.seat, key)
    elif body.name and body.characters and not body.seat:
        heroes = await known_party(at, services.access, services.encounters)
        id, token = await services.inviting.claim_new(at, body.name, body.characters, heroes, key)
    else:
        raise Malformed("invalid_request", "Give either a `seat`, or a `name` and one or more `characters`.")
    return answer(ClaimedSeat(id=id, token=token, **link_for(request, "player", token)), 201)
