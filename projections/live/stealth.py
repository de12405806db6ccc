"""The Stealth tracker: who is hiding, how well, and from whom."""

from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.rulebook.marks.parts import Tracker
from domain.values import Json
from projections.live.state import version_for
from projections.live.tracked import of_each_character, of_the_scene


class Concealed(TypedDict):
    hiding: bool
    stealth: NotRequired[int]
    hidden_from: NotRequired[Sequence[str]]


class StealthView(TypedDict):
    version: int
    characters: dict[str, Concealed]


def stealth_view(encounter: Encounter, *, audience: Audience) -> Json:
    return {
        "version": version_for(encounter, audience=audience),
        **of_the_scene(encounter, Tracker.STEALTH, audience),
        "characters": of_each_character(encounter, Tracker.STEALTH, audience),
    }
