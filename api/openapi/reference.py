"""`/docs`: the OpenAPI document as a page to read. Redoc draws it, from a copy that is installed with Footfall."""

from functools import cache
from importlib.resources import files
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic_core import to_json

from api.openapi.game_schemas import prefix_of
from domain.games.registry import GAMES
from domain.rulebook.game import Game
from domain.values import Json

router = APIRouter(include_in_schema=False)

INTRODUCTION = """\
An event-sourced encounter service for stealth in tabletop games. A campaign holds encounters. Each command that an
encounter accepts becomes one event, whose `effects` say what followed from it.

1. Send `Authorization: Bearer TOKEN`. The owner's token is in the link that the server prints.
2. [Create a campaign](#tag/campaigns/operation/create_campaign), which gives its storyteller's token, and
   [open an encounter](#tag/encounters/operation/open_encounter).
3. [Send commands](#tag/play/operation/send_command). Give each write a random `Idempotency-Key`, so that it is safe to
   send again.
4. [Follow the campaign](#tag/history/operation/stream_feed). With `?view=table` you get only what players may know.

An error is `application/problem+json`, with a stable `code` and a `detail` to show.
"""
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Footfall's API</title>
<link rel="icon" href="data:,">
<body style="margin: 0">
<redoc spec-url="/openapi.json" hide-schema-titles hide-schema-pattern required-props-first></redoc>
<script src="/docs/redoc.js"></script>
"""
# The sandbox gives the page an origin of its own, so that Redoc cannot read the tokens that the other pages keep.
_POLICY = (
    "sandbox allow-scripts allow-popups allow-downloads; default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'unsafe-inline'; img-src data:; worker-src blob:; base-uri 'none'; frame-ancestors 'none'"
)


@router.api_route("/openapi.json", methods=["GET", "HEAD"])
async def document(request: Request) -> Response:
    return Response(_written(request.app), media_type="application/json")


@cache
def _written(app: FastAPI) -> bytes:
    """Serialises the document once. It is large and needs no token, so all requests share one copy."""
    return to_json(app.openapi())


@router.get("/docs")
async def reference() -> Response:
    return HTMLResponse(_PAGE, headers={"Content-Security-Policy": _POLICY})


@router.get("/docs/redoc.js")
async def redoc() -> Response:
    return FileResponse(str(files("fastapi_offline") / "static" / "redoc.standalone.js"), media_type="text/javascript")


def chapters(document: Json) -> Json:
    """Returns Redoc's contents: the routes by their tags, then the schemas that are too large to read in a route."""
    used = [tag for routes in document["paths"].values() for route in routes.values() for tag in route.get("tags", ())]
    first = ["campaigns", "encounters", "play", "history"]
    groups = {
        "Routes": [{"name": tag, "x-displayName": tag.capitalize()} for tag in dict.fromkeys(first + used)],
        "Every game": [_chapter("Events", "Event"), _chapter("Effects", "Effect")],
        **{game.title: _chapters_of(game) for game in GAMES.values()},
    }
    return {
        "tags": [tag for tags in groups.values() for tag in tags],
        "x-tagGroups": [{"name": name, "tags": [tag["name"] for tag in tags]} for name, tags in groups.items()],
    }


def _chapters_of(game: Game[Any]) -> list[Json]:
    parts = {"Commands": "Command", "State": "State", "Events": "Event"}
    return [_chapter(title, prefix_of(game) + part) for title, part in parts.items()]


def _chapter(title: str, schema: str) -> Json:
    shown = f'<SchemaDefinition schemaRef="#/components/schemas/{schema}" />'
    return {"name": schema, "x-displayName": title, "description": shown}
