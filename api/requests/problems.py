"""Every error as `application/problem+json` (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NotRequired

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from domain.audience import Audience
from domain.errors import Forbidden, Malformed, MissingTrait, NotFound, Problem, Refusal, Unreadable
from domain.values import explain
from services.errors import Stale, TooLarge, TooMany, Unauthorized, Unavailable

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type[Problem], int] = {
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    Refusal: 409,
    Unreadable: 409,
    Stale: 412,
    TooLarge: 413,
    Malformed: 422,
    TooMany: 429,
    Unavailable: 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}
_NOT_FOR_THE_TABLE = "The storyteller has something to settle before this can be done."


class ProblemDetails(TypedDict):
    """`code` is stable, and `detail` is for showing. The optional fields name what is at fault."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    roll: NotRequired[str]
    field: NotRequired[str]
    actor: NotRequired[str]
    trait: NotRequired[str]
    asks: NotRequired[list[str]]


def details(status: int, code: str, detail: str) -> ProblemDetails:
    return ProblemDetails(type="about:blank", title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)


def _problem(
    request: Request,
    status: int,
    code: str,
    detail: str,
    headers: Mapping[str, str] | None = None,
    **at_fault: str | list[str] | None,
) -> Response:
    request.app.state.metrics.refusals.labels(str(status), code).inc()
    body = {**details(status, code, detail), **{name: value for name, value in at_fault.items() if value}}
    return Response(to_json(body), status, headers or _HEADERS.get(status), MEDIA_TYPE)


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(Problem)
    async def turned_down(request: Request, problem: Problem) -> Response:
        caller = getattr(request.state, "caller", None)
        status = next(status for kind, status in STATUSES.items() if isinstance(problem, kind))
        if problem.private and (caller is None or caller.audience is Audience.TABLE):
            return _problem(request, status, problem.code, _NOT_FOR_THE_TABLE)
        missing: dict[str, str | list[str]] = {}
        if isinstance(problem, MissingTrait):
            missing = {"actor": problem.actor, "trait": problem.trait, "asks": problem.asks}
        headers = {"Retry-After": str(problem.seconds)} if isinstance(problem, TooMany) else None
        return _problem(
            request, status, problem.code, problem.detail, headers, roll=problem.roll, field=problem.field, **missing
        )

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        detail = " ".join(explain(e["type"], e["loc"][1:2], e["msg"], e.get("ctx")) for e in error.errors()[:5])
        return _problem(request, 422, "invalid_request", detail)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        code = HTTPStatus(error.status_code).name.lower()
        return _problem(request, error.status_code, code, f"{error.detail}. See /docs.", error.headers)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, error: ClientDisconnect) -> Response:
        return _problem(request, 400, "incomplete_request", "The request was cut off, and nothing was stored.")

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> Response:
        """Answers a bug with a problem, as a page takes a bare 500 for a proxy's and retries. It is still logged."""
        return _problem(request, 500, "internal_error", "Footfall failed at this. Check whether it happened.")
