"""Campaign analytics: the reports, their charts, and tidy downloads."""

from collections.abc import Iterator
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from api.answers import answer, attachment
from api.callers import InCampaign, services_of
from api.charts import Theme, draw_charts
from api.filters import Span
from api.left_out import Incomplete, left_out
from api.openapi import documented
from api.routes.archives import JSON_LINES
from projections import flat_rows
from projections.analytics import Analytics
from services.files.spreadsheets import BYTE_ORDER_MARK, csv_lines
from services.runtime.workers import LONG_PATIENCE

router = APIRouter(tags=["analytics"], prefix="/campaigns/{campaign}")

LEFT_OUT = "Footfall-Left-Out"
_TABLES = {
    "actions": (flat_rows.ActionRow._fields, flat_rows.action_rows),
    "rolls": (flat_rows.RollRow._fields, flat_rows.roll_rows),
}


class Reports(Analytics, Incomplete):
    pass


class Charted(TypedDict):
    """`charts` holds an SVG document for each report that has anything in it."""

    analytics: Reports
    charts: dict[str, str]


@router.get("/analytics", **documented(Reports))
async def get_analytics(at: InCampaign, span: Span, request: Request) -> Response:
    """Nothing counts that is undone or was done in a draft, and importing a file again adds nothing."""
    analytics, damage = await services_of(request).reports.analytics(span)
    return answer({**analytics, **await left_out(at, damage, request)})


@router.get("/analytics/charts", **documented(Charted))
async def get_charts(at: InCampaign, span: Span, request: Request, theme: Theme = "light") -> Response:
    services = services_of(request)
    analytics, damage = await services.reports.analytics(span)
    names = {id: listing.name for id, listing in (await services.campaigns.get(at.campaign.id)).encounters.items()}
    charts = await services.workers.slow.run(lambda: draw_charts(analytics, names, theme), LONG_PATIENCE)
    return answer({"analytics": {**analytics, **await left_out(at, damage, request)}, "charts": charts})


@router.get("/downloads/{table}.{format}", response_class=Response, **documented(downloads=("text/csv", JSON_LINES)))
async def download(
    at: InCampaign, span: Span, request: Request, table: Literal["actions", "rolls"], format: Literal["csv", "jsonl"]
) -> Response:
    """The events that the analytics count, as a row for each actor's action or for each roll.

    The header `Footfall-Left-Out` lists any damaged encounters.
    """
    services, (columns, rows_of), listed = services_of(request), _TABLES[table], at.campaign.encounters
    counted, damage = await services.reports.counted(span)

    def lines() -> Iterator[bytes]:
        if format == "csv":
            yield BYTE_ORDER_MARK + csv_lines([columns])
        for portion in counted:
            # An encounter that is not listed was opened after the download began.
            found = [each for each in portion if each.encounter in listed]
            rows = [row for each in found for row in rows_of(each.event, each.encounter, listed[each.encounter].name)]
            if format == "csv":
                yield csv_lines(rows)
            else:
                yield b"".join(to_json(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)

    headers = attachment(f"{at.campaign.name}-{table}.{format}") | ({LEFT_OUT: ", ".join(damage)} if damage else {})
    media_type = "text/csv" if format == "csv" else JSON_LINES
    return StreamingResponse(services.workers.slow.each(lines()), headers=headers, media_type=media_type)
