"""Players' actions that wait for the storyteller."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic_core import to_json
from typing_extensions import TypedDict

from api import bodies
from api.answers import Played, answer, played
from api.callers import InEncounter, RunningEncounter, services_of, write_to
from api.openapi import documented
from domain.audience import Audience
from domain.encounter.proposals import Proposed

router = APIRouter(tags=["approval"], prefix="/encounters/{encounter}/proposals")


class Proposal(TypedDict):
    id: str
    at: str
    by: str
    by_name: str
    command: dict[str, Any]
    status: str
    message: str | None


class ProposalList(TypedDict):
    waiting: list[Proposal]
    settled: list[Proposal]


def _view(p: Proposed, status: str, message: str | None = None) -> Proposal:
    return Proposal(id=p.id, at=p.at, by=p.by, by_name=p.by_name, command=p.command, status=status, message=message)


@router.get("", **documented(ProposalList))
async def list_proposals(at: InEncounter, request: Request) -> Response:
    """What waits, and the latest verdicts. A player sees only their own."""
    queue, caller = await services_of(request).approvals.get(at.id), at.caller
    waiting = [_view(proposed, "waiting") for proposed in queue.waiting.values()]
    settled = [_view(proposed, ruling.verdict, ruling.message) for proposed, ruling in queue.settled]
    lists = {"waiting": waiting, "settled": settled}
    return answer(
        {
            name: [p for p in each if caller.audience is not Audience.TABLE or p["by"] == caller.seat]
            for name, each in lists.items()
        }
    )


@router.post("/{proposal}/approve", **documented(Played, takes=bodies.Approval, writes=True))
async def approve(at: RunningEncounter, proposal: str, request: Request) -> Response:
    """Check the action again, roll it, and write one event with both seats."""
    services, body = services_of(request), await bodies.read(request, bodies.Approval)
    changed = None if body.command is None else services.encounters.declaration(at, to_json(body.command))
    return played(at, await services.approvals.approve(write_to(at, request), proposal, changed))


@router.post("/{proposal}/decline", **documented(status=204, takes=bodies.Declining, writes=True))
async def decline(at: RunningEncounter, proposal: str, request: Request) -> Response:
    body = await bodies.read(request, bodies.Declining)
    await services_of(request).approvals.drop(write_to(at, request), proposal, "declined", body.message)
    return Response(status_code=204)


@router.delete("/{proposal}", **documented(status=204, writes=True))
async def withdraw(at: InEncounter, proposal: str, request: Request) -> Response:
    await services_of(request).approvals.drop(write_to(at, request), proposal, "withdrawn")
    return Response(status_code=204)
