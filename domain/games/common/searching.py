"""What a search reports, in any game."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from domain.rulebook.command import Outcome
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, CharacterIds, PlaceName, Public, Seen, SumsUp

STAYS_HIDDEN = "that whoever is hiding stays hidden"  # What the odds are of, where a move may bring a search.


class Searched(Effect):
    """It lists only who was found, so that a miss looks the same as an empty room."""

    actor: Public[CharacterId]
    found: Public[CharacterIds]
    found_a_way: Public[bool] = False  # A secret one, which has its own sentence.

    seen = Seen.TABLE

    def wording(self) -> str:
        return "" if self.found_a_way and not self.found else "{actor} searches, and finds {found}."


def _everyone_found(outcome: Outcome) -> list[str]:
    return list(dict.fromkeys(id for find in outcome["actors"].values() for id in find["found"]))


def _found_anything(find: Outcome) -> bool:
    return bool(find["found"] or find.get("ways"))


def _anyone_found_anything(outcome: Outcome) -> bool:
    return any(map(_found_anything, outcome["actors"].values()))


class Find(TypedDict):
    success: Annotated[Public[bool], SumsUp(_found_anything)]
    found: Public[list[CharacterId]]
    ways: NotRequired[Public[list[PlaceName]]]  # Where the secret ways lead that she has found, if any.


class Finds(TypedDict):
    success: Annotated[Public[bool], SumsUp(_anyone_found_anything)]
    found: Annotated[Public[list[CharacterId]], SumsUp(_everyone_found)]
    actors: Public[dict[CharacterId, Find]]


def finds(found: Mapping[str, Sequence[str]], ways: Mapping[str, list[str]] | None = None) -> Finds:
    actors: dict[str, Find] = {id: {"success": bool(ids), "found": list(ids)} for id, ids in found.items()}
    for id, places in (ways or {}).items():
        actors[id]["success"], actors[id]["ways"] = True, places
    everyone = _everyone_found({"actors": actors})
    return {"success": bool(everyone or ways), "found": everyone, "actors": actors}
