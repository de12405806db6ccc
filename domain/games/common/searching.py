"""What a search reports, in any game."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from typing_extensions import TypedDict

from domain.rulebook.command import Outcome
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, CharacterIds, Public, Seen, SumsUp

STAYS_HIDDEN = "that whoever is hiding stays hidden"  # What the odds are of, where a move may bring a search.


class Searched(Effect):
    """It lists only who was found, so that a miss looks the same as an empty room."""

    actor: Public[CharacterId]
    found: Public[CharacterIds]

    seen = Seen.TABLE
    says = "{actor} searches, and finds {found}."


def _everyone_found(outcome: Outcome) -> list[str]:
    return list(dict.fromkeys(id for find in outcome["actors"].values() for id in find["found"]))


class Find(TypedDict):
    success: Annotated[Public[bool], SumsUp(lambda find: bool(find["found"]))]
    found: Public[list[CharacterId]]


class Finds(TypedDict):
    success: Annotated[Public[bool], SumsUp(lambda outcome: bool(_everyone_found(outcome)))]
    found: Annotated[Public[list[CharacterId]], SumsUp(_everyone_found)]
    actors: Public[dict[CharacterId, Find]]


def finds(found: Mapping[str, Sequence[str]]) -> Finds:
    actors: dict[str, Find] = {id: {"success": bool(ids), "found": list(ids)} for id, ids in found.items()}
    everyone = _everyone_found({"actors": actors})
    return {"success": bool(everyone), "found": everyone, "actors": actors}
