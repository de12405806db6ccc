"""Correct an older action: undo back to it, replace it, and play the later commands again with the dice they had."""

from collections.abc import Callable
from dataclasses import replace

from pydantic_core import to_json

from domain import limits
from domain.campaign.seats import is_seat
from domain.dice.roller import Kept, Roller
from domain.encounter.aggregate import Encounter, evolve
from domain.encounter.decide import Declaration, decide
from domain.encounter.events import Event, Stamp
from domain.encounter.records import Record
from domain.encounter.undo import Past, actions_back, undo
from domain.errors import Problem, Refusal
from domain.rulebook.admission import STORYTELLER, Authority, check_room
from domain.rulebook.command import Command
from domain.rulebook.play import Context


def amend(
    encounter: Encounter, past: Past, version: int, instead: Declaration | None, seed: bytes, stamp: Callable[[], Stamp]
) -> tuple[list[Record], Encounter]:
    originals = _standing_from(encounter, past, version)
    check_room(encounter, len(originals) + (instead is not None))
    records = [undo(encounter, past, version, stamp(), {"type": "amend", "event": version})]
    state = evolve(encounter, records[0])
    replayed: dict[int, Record] = {}

    def play(declaration: Declaration, original: Record, stamp: Stamp) -> None:
        nonlocal state
        if (cited := declaration.command.cites()) is not None and cited >= version:
            if (again := replayed.get(cited)) is None:
                raise Refusal("no_such_event", f"It refers to event {cited}, which would no longer stand.")
            declaration = _declared(
                state, {**declaration.sent, "event": again.originator_version}, declaration.authority, original.event
            )
            declaration = replace(declaration, context=Context(cited=again.event))
        elif cited is not None:
            declaration = replace(declaration, context=Context(cited=next(past.backwards(cited, cited)).event))
        command, kept = _keep_dice(declaration.command, original.event)
        roller = Roller(seed, state.drawn, kept, spent=encounter.drawn)
        record = decide(state, replace(declaration, command=command), roller, stamp, original)
        replayed[original.originator_version] = record
        records.append(record)
        state = evolve(state, record)

    if instead:
        roster = {**instead.context.roster, **originals[0].event.sheets}
        play(replace(instead, context=Context(roster)), originals[0], stamp())
    for original in originals[1:]:
        event = original.event
        first_sender = stamp()._replace(by=event.by, by_name=event.by_name, approved_by=event.approved_by)
        try:
            play(_declared(state, event.command, _authority(event), event), original, first_sender)
        except Problem as problem:
            detail = (
                f"Nothing was changed, because event {original.originator_version} ({event.summary}) "
                f"would no longer work: {problem.detail}"
            )
            raise Refusal("amend_conflict", detail, private=True) from problem
    return records, state


def _standing_from(encounter: Encounter, past: Past, version: int) -> list[Record]:
    originals: list[Record] = []
    for record in actions_back(past, encounter.undo, version):
        originals.append(record)
        if len(originals) > limits.AMEND_DEPTH:
            raise Refusal("too_far_back", f"An amendment reaches back at most {limits.AMEND_DEPTH:,} actions.")
    if not originals or originals[-1].originator_version != version:
        raise Refusal("cannot_amend", f"Event {version} is not an action that stands.", private=True)
    return originals[::-1]


def _declared(state: Encounter, sent: object, authority: Authority, original: Event) -> Declaration:
    return Declaration.parse(state.game, to_json(sent), authority, Context(original.sheets))


def _authority(event: Event) -> Authority:
    """A player's command must still be one that a player could send."""
    if not is_seat(event.by) or event.approved_by:
        return STORYTELLER
    return Authority(frozenset([*event.actors, *event.cast]))


def _keep_dice(command: Command, original: Event) -> tuple[Command, dict[str, Kept]]:
    """The original's dice, and the command without the faces that merely repeat them, whose count may not fit now."""
    numbers = {draw.partition("/")[2]: drawn - 1 for draw, drawn in original.draws.items()}
    sent = original.command.get("rolls") or {}
    kept = {
        key: Kept(tuple(given["faces"]) if given.get("faces") is not None else None, given.get("total"), "entered")
        for key, given in sent.items()
        if given.get("faces") is not None or given.get("total") is not None
    }
    typed = {key: dice.faces for key, dice in kept.items()}
    for roll in original.rolls:
        key = roll["key"]
        if key not in numbers:
            continue
        if roll["source"] == "entered" and not roll["faces"] and roll["pool"] != 0:
            ruled = sum(modifier["amount"] for modifier in roll["modifiers"] if modifier["to"] == "total")
            total = kept[key].total if key in kept else roll["total"] - ruled
            kept[key] = Kept(None, total, "entered", number=numbers[key])
        else:
            faces = max(tuple(roll["faces"]), typed.get(key) or (), key=len)
            total = kept[key].total if key in kept else None
            kept[key] = Kept(faces, total, roll["source"], roll["sides"], numbers[key])
    rolls = {
        key: given.model_copy(update={"faces": None})
        if key in kept and given.faces in (kept[key].faces, typed.get(key))
        else given
        for key, given in command.rolls.items()
    }
    return command.model_copy(update={"rolls": rolls}), kept
