"""Events as flat rows, for a spreadsheet or a data frame: one for each actor's action, or one for each roll."""

from collections.abc import Iterator

from typing_extensions import TypedDict

from domain.dice.pools import purpose_of, roller_of
from domain.encounter.log.events import OPENED, REWINDS
from domain.games.common.storytelling import DISCLOSED
from projections.live.events import TableEvent


class _OfAnEvent(TypedDict):
    event_id: str
    encounter_id: str
    encounter: str
    version: int
    at: str
    type: str
    seat: str
    seat_name: str


class ActionRow(_OfAnEvent):
    character_id: str | None
    character: str | None
    target_id: str | None
    success: bool | None
    override: str | None
    summary: str


class RollRow(_OfAnEvent):
    character_id: str
    character: str
    purpose: str
    source: str
    pool: int | None
    sides: int
    faces: str
    total: int
    modifiers: str


def _about(event: TableEvent, encounter_id: str, encounter: str) -> _OfAnEvent:
    return _OfAnEvent(
        event_id=event["id"],
        encounter_id=encounter_id,
        encounter=encounter,
        version=event["version"],
        at=event["at"],
        type=event["type"],
        seat=event["by"],
        seat_name=event["by_name"],
    )


def action_rows(event: TableEvent, encounter_id: str, encounter: str) -> Iterator[ActionRow]:
    if event["type"] in (OPENED, *REWINDS):
        return
    command, outcome = event["command"], event["outcome"]
    for actor in event["actors"] or (None,):
        success = outcome.get("actors", {}).get(actor, outcome).get("success")
        yield ActionRow(
            **_about(event, encounter_id, encounter),
            character_id=actor,
            character=event["names"][actor] if actor else None,
            target_id=command.get("target"),
            success=success,
            override=command.get("override"),
            summary=event["summary"],
        )


def roll_rows(event: TableEvent, encounter_id: str, encounter: str) -> Iterator[RollRow]:
    for roll in () if event["type"] == DISCLOSED else event["rolls"]:
        roller = roller_of(roll)
        modifiers = [f"{m['label']} {m['amount']:+} to {m['to']}" for m in roll["modifiers"]]
        yield RollRow(
            **_about(event, encounter_id, encounter),
            character_id=roller,
            character=event["names"][roller],
            purpose=purpose_of(roll),
            source=roll["source"],
            pool=roll["pool"],
            sides=roll["sides"],
            faces=" ".join(map(str, roll["faces"])),
            total=roll["total"],
            modifiers="; ".join([*modifiers, *roll.get("notes", ())]),
        )
