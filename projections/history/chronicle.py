"""An encounter told round by round with its dice, and users' text made safe for a terminal or for Markdown."""

import re
from collections.abc import Container, Iterable, Iterator

from domain.audience import Audience
from domain.dice.pools import Roll, purpose_of, roller_of
from domain.encounter.aggregate import Encounter
from domain.encounter.log.events import OPENED, REWINDS
from domain.encounter.log.records import Record
from projections.live.events import TableEvent, event_view

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$@]|^[-+=]|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)])")


def plain(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text)


def markdown(text: str) -> str:
    """One block of Markdown that reads as just this text."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", plain(text).strip()))


def chronicle(
    name: str, play: Iterable[tuple[Record, Encounter]], undone: Container[int], *, audience: Audience
) -> Iterator[str]:
    yield plain(name)
    heading, round = "", 0
    for record, after in play:
        event, was_undone = event_view(record, audience=audience), record.originator_version in undone
        struck = was_undone or record.event.type in REWINDS
        # The event that starts a fight opens its first round, and the one that ends a round closes it.
        during, round = round or after.scene.round, after.scene.round
        if event is None or event["type"] == OPENED:
            continue
        belongs_under = f"Round {during}" if during else "Out of combat"
        if not struck and heading != belongs_under:
            heading = belongs_under
            yield f"\n{heading}"
        yield plain(f"{event['version']:>6}  {'[undone] ' * was_undone}{event['summary']} ({event['by_name']})")
        yield from (plain(f"{'':10}{_spell(roll, event)}") for roll in event["rolls"])


def _spell(roll: Roll, event: TableEvent) -> str:
    modifiers = [f"{m['label']} {m['amount']:+}{' dice' * (m['to'] == 'pool')}" for m in roll["modifiers"]]
    dice = f"[{' '.join(map(str, roll['faces']))}] " if roll["faces"] else ""
    who = f"{event['names'][roller_of(roll)]}, {purpose_of(roll).replace('_', ' ')}"
    return f"{who}: {dice}= {roll['total']} ({', '.join([roll['source'], *modifiers, *roll.get('notes', ())])})"
