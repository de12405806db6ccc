"""What the Stealth, Alertness and order trackers share: each shows the fields that are marked for it."""

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.encounter.secrecy.redaction import About, redact
from domain.rulebook.marks.parts import Tracker, values_marked
from domain.values import Json


def of_the_scene(encounter: Encounter, tracker: Tracker, audience: Audience) -> Json:
    return _tracked(encounter, encounter.scene_for(audience), tracker, audience, About())


def of_each_character(encounter: Encounter, tracker: Tracker, audience: Audience) -> dict[str, Json]:
    characters = encounter.scene_for(audience).characters
    return {id: _tracked(encounter, character, tracker, audience, About((id,))) for id, character in characters.items()}


def _tracked(encounter: Encounter, owner: object, tracker: Tracker, audience: Audience, about: About) -> Json:
    values = values_marked(owner, tracker)
    if audience is not Audience.TABLE:
        return values
    # The table's scene has a default in place of what it may not see, and a tracker leaves that out.
    return redact(type(owner), values, encounter.cut.knowledge, about) or {}
