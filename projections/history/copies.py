"""An export that is imported into its own campaign shares its events with the original, and either can be amended."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Version(NamedTuple):
    """One standing version of an action. `first` is the id of the event that it had before any amendment."""

    first: str
    event_id: str
    at: str
    version: int


def with_copies(openings: Mapping[str, str]) -> list[str]:
    """Of encounters with the ids of their first events, those that share one."""
    shared = Counter(openings.values())
    return [encounter for encounter, opening in openings.items() if shared[opening] > 1]


def first_versions(replaces: Mapping[int, int]) -> dict[int, int]:
    """From the version that each of an amendment's events replaces, the one at the start of that chain."""
    first: dict[int, int] = {}
    for version, replaced in sorted(replaces.items()):
        first[version] = first.get(replaced, replaced)
    return first


def superseded(amended: Iterable[Version]) -> set[str]:
    """Every id of those actions but the latest amendment's."""
    ids, latest = set[str](), dict[str, str]()
    for each in sorted(amended, key=lambda each: (each.at, each.version)):
        ids |= {each.first, each.event_id}
        latest[each.first] = each.event_id
    return ids - set(latest.values())
