"""Health, readiness and metrics."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from typing_extensions import TypedDict

from api.openapi.document import documented
from api.requests.answers import answer
from api.requests.callers import services_of, token_of

router = APIRouter(tags=["operations"])


class Health(TypedDict):
    status: str


@router.get("/healthz", **documented(Health))
async def health() -> Response:
    """The process is running."""
    return answer({"status": "ok"})


@router.get("/readyz", **documented(Health))
async def readiness(request: Request) -> Response:
    """Writes and history can both be served."""
    await services_of(request).readiness.check()
    return answer({"status": "ready"})


@router.get("/metrics", response_class=Response, **documented(downloads=("text/plain",)))
async def metrics(request: Request) -> Response:
    """Takes the owner's token, and works while the store is away."""
    (await services_of(request).access.identify(token_of(request))).require_owner()
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)
