"""Getting from one place to another, where there is a map."""

from collections.abc import Iterator
from typing import Any

from domain.rulebook.building.map import Link, link_key
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, PlaceName, Public, Seen
from domain.rulebook.moves.candidates import Fields
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene

NO_WAY = Objection("no_way", "{actor} has no open way there from here.")


class SecretWayFound(Effect):
    one: Public[PlaceName]
    other: Public[PlaceName]
    by: Public[CharacterId | None] = None  # Whose search found it.

    seen = Seen.TABLE

    def wording(self) -> str:
        return ("{by} finds" if self.by else "There is") + " a secret way between {one} and {other}."


def way_to(scene: Scene[Any], actor: Character, to: str | None) -> Any:
    """The link that she would cross, if any."""
    return scene.ways_from(actor.place).get(scene.place_called(to)) if to and scene.links else None


def ways_out(scene: Scene[Any], actor: Character) -> list[str]:
    """The places that she can walk to."""
    return [place for place, link in scene.ways_from(actor.place).items() if link.walk]


def destinations(scene: Scene[Any], actor: Character) -> Fields:
    """The choices for `to`. Without links there is no list, as any place can be named."""
    return {"to": tuple(scene.ways_from(actor.place))} if scene.links else {}


def no_way(scene: Scene[Any], actor: Character, to: str | None) -> Iterator[Objection]:
    if to and scene.links and scene.place_called(to) != actor.place:
        link = way_to(scene, actor, to)
        if link is None or not link.walk:
            yield NO_WAY


def no_way_for_a_player(scene: Scene[Any], actor: Character, to: str | None) -> Iterator[Objection]:
    """Only the storyteller takes anyone through a secret link."""
    if (link := way_to(scene, actor, to)) and link.hidden:
        yield NO_WAY


def change_link(scene: Scene[Any], link: Link, **changed: bool) -> None:
    scene.links = {**scene.links, link_key(*link.between): link.model_copy(update=changed)}


def cross(play: Play[Any], actor: Character, to: str) -> None:
    """Reveals a secret link that a hero is about to cross. Call it before she moves."""
    if (link := way_to(play.scene, actor, to)) and link.hidden and actor.in_party:
        change_link(play.scene, link, found=True)
        play.tell(SecretWayFound(one=actor.place, other=to))
