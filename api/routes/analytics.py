"""Campaign analytics: the reports, their charts, and tidy downloads."""

from collections.abc import AsyncIterator
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from api.answers import answer, attachment
from api.callers import InCampaign, services_of
from api.charts import Theme, draw_charts
from api.filters import Span
from api.openapi import documented
from api.routes.archives import JSON_LINES
from projections import flat_rows
from projections.analytics import Analytics
from services.files.spreadsheets import BYTE_ORDER_MARK, csv_lines
from services.runtime.workers import LONG_PATIENCE

router = APIRouter(tags=["analytics"], prefix="/campaigns/{campaign}")

_TABLES = {
    "actions": (flat_rows.ActionRow._fields, flat_rows.action_rows),
    "rolls": (flat_rows.RollRow._fields, flat_rows.roll_rows),
}


class Charted(TypedDict):
    """`charts` holds an SVG document for each report that has anything in it."""

    analytics: Analytics
    charts: dict[str, str]


@router.get("/analytics", **documented(Analytics))
async def get_analytics(span: Span, request: Request) -> Response:
    """Undone events and forks are left out, and importing a file again adds nothing."""
    return answer(await services_of(request).lookups.analytics(span))


@router.get("/analytics/charts", **documented(Charted))
async def get_charts(at: InCampaign, span: Span, request: Request, theme: Theme = "light") -> Response:
    services = services_of(request)
    analytics = await services.lookups.analytics(span)
    names = {id: listing.name for id, listing in (await services.campaigns.get(at.campaign.id)).encounters.items()}
    charts = await services.workers.slow.run(lambda: draw_charts(analytics, names, theme), LONG_PATIENCE)
    return answer({"analytics": analytics, "charts": charts})


@router.get("/downloads/{table}.{format}", response_class=Response, **documented(downloads=("text/csv", JSON_LINES)))
async def download(
    at: InCampaign, span: Span, request: Request, table: Literal["actions", "rolls"], format: Literal["csv", "jsonl"]
) -> Response:
    """The events that the analytics count, as a row for each actor's action or for each roll."""
    services, (columns, rows_of) = services_of(request), _TABLES[table]
    await services.follower.catch_up()  # So that a store that is away is a 503, not a file cut short.

    async def lines() -> AsyncIterator[bytes]:
        if format == "csv":
            yield BYTE_ORDER_MARK + csv_lines([columns])
        async for page in services.lookups.counted(span):
            listed = (await services.campaigns.get(at.campaign.id)).encounters
            rows = [row for f in page for row in rows_of(f.event, f.encounter, listed[f.encounter].name)]
            yield (
                csv_lines(rows)
                if format == "csv"
                else b"".join(to_json(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)
            )

    headers = attachment(f"{at.campaign.name}-{table}.{format}")
    return StreamingResponse(lines(), headers=headers, media_type="text/csv" if format == "csv" else JSON_LINES)
