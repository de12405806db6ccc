"""What a search reports, in any game."""

from collections.abc import Container, Mapping, Sequence

from typing_extensions import TypedDict


class Find(TypedDict):
    success: bool
    found: list[str]


class Searched(Find):
    actors: dict[str, Find]


def searched(found: Mapping[str, Sequence[str]]) -> Searched:
    """It lists only who was found, so that a miss looks the same as an empty room."""
    everyone = list(dict.fromkeys(id for ids in found.values() for id in ids))
    actors: dict[str, Find] = {id: {"success": bool(ids), "found": list(ids)} for id, ids in found.items()}
    return {"success": bool(everyone), "found": everyone, "actors": actors}


def searched_for_table(outcome: Searched, known: Container[str]) -> Searched:
    actors = {id: find for id, find in outcome["actors"].items() if id in known}
    return searched({id: [other for other in find["found"] if other in known] for id, find in actors.items()})
