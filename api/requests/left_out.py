"""How a campaign's feed and analytics name the damaged encounters that they went on without."""

from typing import NotRequired

from fastapi import Request
from typing_extensions import TypedDict

from api.requests.callers import services_of
from domain.audience import Audience
from projections.history.queries import Damage, unreadable
from services.runtime.access import AtCampaign


class LeftOut(TypedDict):
    encounter: str
    encounter_name: str
    detail: str


class Incomplete(TypedDict):
    left_out: NotRequired[list[LeftOut]]


async def left_out(at: AtCampaign, damage: Damage, request: Request) -> Incomplete:
    if not damage:
        return {}
    listed = (await services_of(request).campaigns.get(at.campaign.id)).encounters
    # The usual detail gives an event's number, which would tell the table how many secret events there are.
    for_table = at.caller.audience is Audience.TABLE
    return {
        "left_out": [
            LeftOut(
                encounter=id,
                encounter_name=listed[id].name,
                detail="This encounter is damaged. Tell the storyteller." if for_table else unreadable(version).detail,
            )
            for id, version in sorted(damage.items())
        ]
    }
