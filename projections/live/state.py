"""An encounter's state, for one audience."""

from typing import Any

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.campaign.aggregate import Listing
from domain.encounter.aggregate import Encounter
from domain.rulebook.views import without_picture


class Header(TypedDict):
    id: str
    name: str
    ruleset: str
    version: int
    undo: int | None
    redo: int | None
    draft: bool
    removed: bool
    fork_of: str | None


def version_for(encounter: Encounter, *, audience: Audience) -> int:
    return encounter.table_version if audience is Audience.TABLE else encounter.version


def state_view(
    encounter: Encounter, listing: Listing, *, audience: Audience, offers: bool = False, lacks_picture: bool = False
) -> dict[str, Any]:
    header: Header = {
        "id": encounter.id,
        "name": listing.name,
        "ruleset": encounter.game.ruleset,
        "version": version_for(encounter, audience=audience),
        "undo": None if audience is Audience.TABLE else encounter.undo,
        "redo": None if audience is Audience.TABLE else encounter.redo,
        "draft": listing.draft,
        "removed": listing.removed,
        "fork_of": None if audience is Audience.TABLE else listing.fork_of,
    }
    state: dict[str, Any] = {**header, **encounter.game.show(encounter.scene_for(audience), audience, offers=offers)}
    return state | {"map": without_picture(state["map"])} if lacks_picture else state
