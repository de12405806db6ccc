"""`Idempotency-Key` on the routes that write to a campaign."""

from hashlib import sha256
from typing import Any

from fastapi import Request
from pydantic import BaseModel

from api.openapi.document import IDEMPOTENCY_KEY, documented
from api.requests.callers import key_of
from domain.values import Json
from services.commands.idempotency import IdempotencyKey
from services.runtime.access import Caller


def campaign_key(request: Request, caller: Caller, body: BaseModel | bytes = b"") -> IdempotencyKey | None:
    if (header := key_of(request)) is None:
        return None
    sent = sha256(body).hexdigest() if isinstance(body, bytes) else body.model_dump(mode="json")
    return IdempotencyKey.of(caller, header, [request.method, request.scope["path"], sent])


def keyed(answers: Any = None, **options: Any) -> Json:
    """Works like `documented`, for a route that takes `Idempotency-Key` but not `If-Match`."""
    return documented(answers, parameters=[IDEMPOTENCY_KEY], **options)
