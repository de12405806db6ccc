"""The totals that an event's rolls had to reach, where they were up against a fixed number."""

from domain.dice.contest import SUM
from domain.encounter.log.events import Event


def needed(event: Event) -> dict[str, int]:
    """By roll. Against several numbers, such as the Stealth of several hiders, it is the lowest."""
    totals: dict[str, int] = {}
    for needs in event.needs.values():
        for high, low, margin, _ in needs:
            if isinstance(high, str) and isinstance(low, int):
                key, total = high, low + margin
            elif isinstance(high, int) and isinstance(low, str):
                key, total = low, high - margin + 1
            else:
                continue
            if total > 0 and SUM not in key:
                totals[key] = min(total, totals.get(key, total))
    return totals
