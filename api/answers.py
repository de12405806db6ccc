"""What routes answer with. Views are built as typed dicts and written straight to JSON."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from fastapi import Response
from pydantic_core import to_json
from typing_extensions import TypedDict

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import Encounter
from projections.events import event_view
from projections.state import state_view
from services.commands.encounters import Written
from services.runtime.access import AtEncounter

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class State(TypedDict):
    """Stands for each game's state, whose schemas api/openapi.py fills in."""


class Event(TypedDict):
    """Stands for each game's events, likewise."""


class Played(TypedDict):
    """`event` is null for one that this audience does not see."""

    event: Event | None
    state: State


def answer(content: object, status: int = 200, headers: Mapping[str, str] = PRIVATE) -> Response:
    return Response(to_json(content), status, headers, "application/json")


def versioned(content: object, version: int, status: int = 200) -> Response:
    return answer(content, status, {**PRIVATE, "ETag": f'"{version}"'})


def state_answer(encounter: Encounter, listing: Listing, *, audience: Audience, status: int = 200) -> Response:
    state = state_view(encounter, listing, audience=audience)
    return versioned(state, state["version"], status)


def played(at: AtEncounter, written: Written) -> Response:
    audience = at.caller.audience
    state: dict[str, Any] = state_view(written.after, at.listing, audience=audience)
    return versioned({"event": event_view(written.records[0], audience=audience), "state": state}, state["version"])


def attachment(name: str) -> dict[str, str]:
    safe = quote("".join(letter if letter.isalnum() or letter in ".-" else "-" for letter in name))
    return {**PRIVATE, "Content-Disposition": f"attachment; filename*=UTF-8''{safe}"}
