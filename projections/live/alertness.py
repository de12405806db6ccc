"""The Alertness tracker: how roused the enemy is."""

from typing_extensions import TypedDict

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.rulebook.marks.parts import Tracker
from domain.values import Json
from projections.live.state import version_for
from projections.live.tracked import of_the_scene


class AlertnessView(TypedDict):
    version: int
    alertness: int | None
    alarm: bool


def alertness_view(encounter: Encounter, *, audience: Audience) -> Json:
    at_rest = AlertnessView(version=version_for(encounter, audience=audience), alertness=None, alarm=False)
    return {**at_rest, **of_the_scene(encounter, Tracker.ALERTNESS, audience)}
