"""What an amendment changes, for the storyteller to look over."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from domain.encounter.log.records import Record


class Revision(TypedDict):
    version: int
    before: str
    after: str | None
    changed: bool


class Comparison(TypedDict):
    actions: list[Revision]
    table_sees_replay: bool
    warnings: list[str]


def compare(originals: Sequence[Record], written: Sequence[Record]) -> Comparison:
    again = {record.event.replaces: record.event for record in written}
    actions: list[Revision] = []
    for record in originals:
        old, new = record.event, again.get(record.originator_version)
        same = new is not None and (new.summary, new.outcome, new.rolls) == (old.summary, old.outcome, old.rolls)
        after = new.summary if new else None
        actions.append(
            {"version": record.originator_version, "before": old.summary, "after": after, "changed": not same}
        )
    seen = written[0].event.table is not None
    warnings = []
    if seen and originals[0].event.table is None:
        warnings.append(
            "The action is secret, but this changes what the table saw, so it will see those actions replayed."
        )
    return {"actions": actions, "table_sees_replay": seen, "warnings": warnings}
