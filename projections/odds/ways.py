"""Each way out of a place, with the chance of sneaking through it unseen, or in disguise of walking in unchallenged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_json
from typing_extensions import TypedDict

from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.encounter.playing.preview import Preview, preview
from domain.encounter.playing.resolve import Declaration
from domain.errors import Malformed, Problem
from domain.games.common.building.disguises import sure_to_be_challenged
from domain.rulebook.admission import Authority
from domain.rulebook.play import Context
from domain.rulebook.scene import Character, Scene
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
    group = [scene.characters[id] for id in actors if id in scene.characters]
    in_disguise = all(hero.disguise and not hero.hiding for hero in group)
    for to in scene.ways_from(group[0].place):
        command = {"type": "move" if in_disguise else "sneak", **who, "to": to}
        try:
            declaration = Declaration.parse(encounter.game, to_json(command), authority, Context())
            ahead = preview(encounter, declaration)
            if not in_disguise:
                chance = forecast(ahead)["chance"]
            else:
                chance = None if authority.audience is Audience.TABLE else _unchallenged(scene, group, to, ahead)
            yield WayOut(to=to, command=command, chance=chance, refusal=None)
        except Problem as problem:
            yield WayOut(to=to, command=command, chance=None, refusal=problem.detail)


def _unchallenged(scene: Scene[Any], group: Sequence[Character], to: str, ahead: Preview) -> float | None:
    if any(sure_to_be_challenged(scene, hero, to) for hero in group):
        return 0.0
    if ahead.contest is None:
        return 1.0
    if ahead.contest.any_actor:  # The chance is that some enemy succeeds.
        caught = forecast(ahead)["chance"]
        return None if caught is None else 1 - caught
    own = {hero.id: ahead.contest.needs.get(hero.id, ()) for hero in group}
    return forecast(replace(ahead, contest=replace(ahead.contest, needs=own)))["chance"]
