"""The roster, and its spreadsheet."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from api import bodies
from api.answers import answer, attachment
from api.callers import InCampaign, RunningCampaign, services_of
from api.keys import keyed, once_of
from api.openapi import documented
from domain.games.registry import GAMES
from domain.rulebook.scene import Sheet
from services.commands.roster import roster_for
from services.files import roster_csv

router = APIRouter(tags=["roster"], prefix="/campaigns/{campaign}")


class SheetView(TypedDict):
    id: str
    name: str
    side: str
    traits: dict[str, Any]


class RosterView(TypedDict):
    characters: list[SheetView]


class RosterImport(RosterView):
    warnings: list[str]


def _views(sheets: Mapping[str, Sheet]) -> list[SheetView]:
    return [{"id": id, "name": sheet.name, "side": sheet.side, "traits": sheet.traits} for id, sheet in sheets.items()]


@router.get("/roster", **documented(RosterView))
async def list_roster(at: InCampaign) -> Response:
    """The table sees only the party."""
    return answer({"characters": _views(roster_for(at))})


@router.post("/roster", **keyed(SheetView, status=201, takes=bodies.NewSheet))
async def add_to_roster(at: RunningCampaign, request: Request) -> Response:
    body = await bodies.read(request, bodies.NewSheet)
    roster, once = services_of(request).roster, once_of(request, at.caller, body)
    return answer(_views(await roster.add(at, body.name, body.side, body.traits, once))[0], 201)


@router.patch("/roster/{character}", **keyed(SheetView, takes=bodies.SheetChange))
async def change_roster(at: RunningCampaign, character: str, request: Request) -> Response:
    body = await bodies.read(request, bodies.SheetChange)
    roster, once = services_of(request).roster, once_of(request, at.caller, body)
    return answer(_views(await roster.change(at, character, body.name, body.side, body.traits, once))[0])


@router.delete("/roster/{character}", **keyed(status=204))
async def remove_from_roster(at: RunningCampaign, character: str, request: Request) -> Response:
    await services_of(request).roster.remove(at, character, once_of(request, at.caller))
    return Response(status_code=204)


@router.post("/roster/imports", **keyed(RosterImport, status=201, uploads="text/csv"))
async def import_roster(at: RunningCampaign, request: Request) -> Response:
    """Characters are updated by name. A cell that cannot be read refuses the whole file."""
    file = await bodies.file_of(request)
    sheets, warnings = await services_of(request).roster.import_csv(at, file, once_of(request, at.caller, file))
    return answer({"characters": _views(sheets), "warnings": warnings}, 201)


@router.get("/roster.csv", response_class=Response, **documented(downloads=("text/csv",)))
async def export_roster(at: InCampaign, template: bool = False) -> Response:
    """With `template`, only the header."""
    file = roster_csv.write(GAMES[at.campaign.ruleset], [] if template else list(roster_for(at).values()))
    name = f"{at.campaign.ruleset}-template.csv" if template else f"{at.campaign.name}-roster.csv"
    return Response(file, headers=attachment(name), media_type="text/csv")
