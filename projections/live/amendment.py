"""What an amendment changes, for the storyteller to look over."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from domain.encounter.log.events import Event
from domain.encounter.log.records import Record
from domain.games.common.building.cues import CuePlayed
from domain.rulebook.building.map import Link
from domain.rulebook.building.thing import Thing
from domain.rulebook.scene import Scene
from domain.rulebook.shared_effects import CueCameDue
from domain.values import listed

# What to call the parts of a scene or a character whose own names would mean little to a storyteller.
_CALLED = {
    "traits": "the sheet",
    "acting": "whose turn it is",
    "up": "whose turn it is",
    "tied": "the turn order",
    "order": "the turn order",
    **dict.fromkeys(("phases", "phase", "phase_index", "round_played"), "the turn order"),
    **dict.fromkeys(
        ("moved", "acted", "turn", "turn_ended", "actions_taken", "ended_early"), "what is left of the turn"
    ),
    **dict.fromkeys(("crash_turns", "began_turn_crashed", "left_crash", "crashed_by", "shifted_on"), "Crash"),
    **dict.fromkeys(("alarm_from", "cause_for_alarm", "on_guard_by_alarm"), "the cause for alarm"),
    **dict.fromkeys(("combat_place", "first_round", "left_mid_round", "stands_aside"), "who is in the fight"),
    "last_disguise": "the disguise",
    "ruled": "conditions",
    "cleared": "the start of the turn",
    "errand": "what they are looking into",
    "left_out": "the plan",
    "fight_heard_in": "where the fight was heard",
    **dict.fromkeys(("seen_by", "hidden_from", "unbeaten", "noticed_by"), "who sees them"),
    **dict.fromkeys(("fooled_by", "has_unmasked"), "which disguises fool them"),
    **dict.fromkeys(
        ("visited", "witnesses", "things_seen", "last_seen", "departed", "met_by", "took_along"), "what the party knows"
    ),
}
# These only follow from something else that is told, or are told one by one.
_UNTOLD = ("characters", "links", "things", "arrival", "tried_locks", "searched_places")


class Revision(TypedDict):
    version: int
    before: str
    after: str | None
    changed: bool


class Comparison(TypedDict):
    actions: list[Revision]
    afterwards: list[str]  # How the present would differ, in words.
    table_sees_replay: bool
    warnings: list[str]


def compare(
    originals: Sequence[Record], written: Sequence[Record], before: Scene[Any], after: Scene[Any]
) -> Comparison:
    again = {record.event.replaces: record.event for record in written}
    actions: list[Revision] = []
    for record in originals:
        old, new = record.event, again.get(record.originator_version)
        same = new is not None and _same(old, new)
        summary = new.summary if new else None
        actions.append(
            {"version": record.originator_version, "before": old.summary, "after": summary, "changed": not same}
        )
    seen = written[0].event.table is not None
    warnings = []
    if seen and originals[0].event.table is None:
        warnings.append(
            "The action is secret, but this changes what the table saw, so it will see those actions replayed."
        )
    uncaused = (_cues(originals, CueCameDue.type) - _cues(written, CueCameDue.type)) & _cues(written, CuePlayed.type)
    warnings += [
        f"The cue {name} would no longer come due, but is still played. Strike it out too, if it should not be."
        for name in sorted(uncaused)
    ]
    afterwards = list(_differences(before, after))
    return {"actions": actions, "afterwards": afterwards, "table_sees_replay": seen, "warnings": warnings}


def _cues(records: Sequence[Record], effect_type: str) -> set[str]:
    effects = (effect for record in records if record.event.typed for effect in record.event.effects)
    return {effect["name"] for effect in effects if effect["type"] == effect_type}


def _same(old: Event, new: Event) -> bool:
    """An event in the v1 format has no effects to compare."""
    alike = (new.summary, new.outcome, new.rolls) == (old.summary, old.outcome, old.rolls)
    return alike and (not old.typed or to_jsonable_python(new.effects) == to_jsonable_python(old.effects))


def _differences(before: Scene[Any], after: Scene[Any]) -> Iterator[str]:
    for id, was in before.characters.items():
        if id not in after.characters:
            yield f"{was.name} would not be there."
        elif fields := _differing(was, after.characters[id]):
            yield f"{was.name}: {fields}."
    yield from (f"{now.name} would be there." for id, now in after.characters.items() if id not in before.characters)
    for key, link in {**before.links, **after.links}.items():
        if before.links.get(key) != (way := after.links.get(key)):
            yield f"The way between {' and '.join(link.between)} would be {_standing_of(way)}."
    for name in {**before.things, **after.things}:
        if before.things.get(name) != (thing := after.things.get(name)):
            yield f"{name} would be {_whereabouts(after, thing)}."
    if fields := _differing(before, after):
        yield f"The scene: {fields}."


def _standing_of(link: Link | None) -> str:
    if link is None:
        return "gone"
    how = "open" if link.walk else "locked" if link.locked else "shut"
    return listed([how, *["secret"] * link.hidden, *["in sight"] * link.sight])


def _whereabouts(scene: Scene[Any], thing: Thing | None) -> str:
    if thing and (carrier := scene.characters.get(thing.carrier or "")):
        return f"with {carrier.name}"
    return f"at {thing.place}" if thing and thing.place else "gone"


def _differing(before: object, after: object) -> str:
    """Gives both values of a number, a name or a switch. Anything larger is only named."""
    words = []
    for name, was in vars(before).items():
        if name not in _UNTOLD and was != (now := getattr(after, name)):
            label = name.replace("_", " ")
            called = _CALLED.get(name, label)
            # None may mean "full", as with Willpower, so it is never spelt out.
            change = f"would be {_spelt(now)}" if was is None else f"{_spelt(was)} → {_spelt(now)}"
            plain = isinstance(was, int | str | None) and isinstance(now, int | str)
            words.append(f"{label} {change}" if plain and name not in _CALLED else f"a change to {called}")
    return ", ".join(dict.fromkeys(words))


def _spelt(value: object) -> str:
    return "yes" if value is True else "no" if value is False else str(value)
