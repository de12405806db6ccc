"""What routes answer with. Views are built as typed dicts and written straight to JSON."""

from collections.abc import Mapping
from typing import NotRequired
from urllib.parse import quote

from fastapi import Response
from pydantic_core import to_json
from typing_extensions import TypedDict

from api.shared_views import event_json, state_json
from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import Encounter
from projections.state import version_for
from services.commands.attempts import Written
from services.runtime.access import AtEncounter

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class State(TypedDict):
    """Stands for each game's state, whose schemas api/openapi.py fills in."""


class Event(TypedDict):
    """Stands for each game's events, likewise."""


class Played(TypedDict):
    """`event` is null for one that this audience does not see. `Prefer: return=minimal` leaves `state` out."""

    event: Event | None
    state: NotRequired[State]


def answer(content: object, status: int = 200, headers: Mapping[str, str] = PRIVATE) -> Response:
    return Response(to_json(content), status, headers, "application/json")


def _versioned(json: bytes, version: int, status: int = 200, *, minimal: bool = False) -> Response:
    applied = {"Preference-Applied": "return=minimal"} if minimal else {}
    return Response(json, status, {**PRIVATE, "ETag": f'"{version}"', **applied}, "application/json")


def state_answer(
    encounter: Encounter,
    listing: Listing,
    *,
    audience: Audience,
    status: int = 200,
    minimal: bool = False,
    offers: bool = False,
) -> Response:
    version = version_for(encounter, audience=audience)
    json = (
        to_json({"id": encounter.id, "version": version})
        if minimal
        else state_json(encounter, listing, audience, offers)
    )
    return _versioned(json, version, status, minimal=minimal)


def with_state(at: AtEncounter, encounter: Encounter, content: Mapping[str, object]) -> Response:
    """A write's answer: `content`, and the `state` that it left."""
    return _with_state(at, encounter, [b"%b:%b" % (to_json(name), to_json(value)) for name, value in content.items()])


def played(at: AtEncounter, written: Written) -> Response:
    event = event_json(written.records[0], at.caller.audience)
    return _with_state(at, written.after, [b'"event":%b' % (event[1] if event else b"null")])


def _with_state(at: AtEncounter, encounter: Encounter, members: list[bytes]) -> Response:
    """Put together from JSON that is already written, as the streams send the same bytes."""
    audience, minimal = at.caller.audience, at.caller.minimal
    if not minimal:
        members.append(b'"state":%b' % state_json(encounter, at.listing, audience))
    return _versioned(b"{%b}" % b",".join(members), version_for(encounter, audience=audience), minimal=minimal)


def attachment(name: str) -> dict[str, str]:
    safe = quote("".join(letter if letter.isalnum() or letter in ".-" else "-" for letter in name))
    return {**PRIVATE, "Content-Disposition": f"attachment; filename*=UTF-8''{safe}"}
