"""The order tracker: the round, whose turn it is, and the order of turns or of phases."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.rulebook.marks.parts import Tracker
from domain.values import Json
from projections.live.state import version_for
from projections.live.tracked import of_each_character, of_the_scene


class OrderView(TypedDict):
    """A game fills either the order of turns or the phases."""

    version: int
    status: str
    round: int
    acting: list[str]
    order: list[str]
    initiative: dict[str, int]
    phases: Sequence[str]
    phase: str | None
    phase_index: int | None


def order_view(encounter: Encounter, *, audience: Audience) -> Json:
    unfilled: Json = {"order": (), "initiative": {}, "phases": (), "phase": None, "phase_index": None}
    view = {
        "version": version_for(encounter, audience=audience),
        **unfilled,
        **of_the_scene(encounter, Tracker.ORDER, audience),
    }
    characters = of_each_character(encounter, Tracker.ORDER, audience)
    for id in view["order"]:
        for name, value in characters[id].items():
            view.setdefault(name, {})[id] = value
    return view
