"""Each way out of a place, with the chance of sneaking through it unseen."""

from collections.abc import Iterator, Sequence

from pydantic_core import to_json
from typing_extensions import TypedDict

from domain.encounter.aggregate import Encounter
from domain.encounter.playing.preview import preview
from domain.encounter.playing.resolve import Declaration
from domain.errors import Malformed, Problem
from domain.rulebook.admission import Authority
from domain.rulebook.play import Context
from domain.values import Json
from projections.odds.forecast import forecast


class WayOut(TypedDict):
    """`refusal` says why the `command` could not be played now."""

    to: str
    command: Json
    chance: float | None
    refusal: str | None


def ways_out(encounter: Encounter, actors: Sequence[str], authority: Authority) -> Iterator[WayOut]:
    scene = encounter.scene_for(authority.audience)
    if actors[0] not in scene.characters:
        raise Malformed("unknown_character", "No character here has that id. The state lists them in `characters`.")
    who = {"actor": actors[0]} if len(actors) == 1 else {"actors": actors}
    for to in scene.ways_from(scene.characters[actors[0]].place):
        command = {"type": "sneak", **who, "to": to}
        try:
            declaration = Declaration.parse(encounter.game, to_json(command), authority, Context())
            chance = forecast(preview(encounter, declaration))["chance"]
            yield WayOut(to=to, command=command, chance=chance, refusal=None)
        except Problem as problem:
            yield WayOut(to=to, command=command, chance=None, refusal=problem.detail)
