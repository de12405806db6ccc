"""Drawing the map."""

from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from domain import limits
from domain.errors import Malformed, Refusal
from domain.rulebook.building.map import Link, Way, link_key
from domain.rulebook.building.places import make_place, remove_place, rename_place
from domain.rulebook.building.plan import Coordinate, Outline, PictureId, Plan, Point, Width, bounds
from domain.rulebook.building.ways import SecretWayFound
from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import AnyPlace, Anywhere, PlaceName, Public, Seen
from domain.rulebook.play import Play
from domain.rulebook.scene import Scene
from domain.values import Json, Name, Text, squashed

DOORWAY = 20  # How far outside a room its door may be, in the map's units.


class MapChanged(Effect, base=True):
    """The table is told only that the map changed, and only if its own did."""

    seen = Seen.TABLE
    is_news = False

    def wording(self) -> str:
        return self.says if any(vars(self).values()) else "The map changes."


class PlaceSet(MapChanged):
    place: str
    was_called: str | None = None
    is_new: bool = False

    def wording(self) -> str:
        if not self.place:
            return super().wording()
        if self.was_called:
            return ""  # `PlaceRenamed` says it.
        return "The storyteller draws {place}." if self.is_new else "The storyteller changes {place}."


class PlaceRenamed(MapChanged):
    """The table is told both names of a place that it had heard of."""

    place: Public[PlaceName]
    was_called: Public[AnyPlace]

    says = "The storyteller renames {was_called} as {place}."


class PlaceRemoved(MapChanged):
    place: str

    says = "The storyteller rubs out {place}."


class Linked(MapChanged):
    one: str
    other: str
    qualities: tuple[str, ...] = ()
    door_moved: bool = False  # Nothing else about the link has changed.

    says = "The storyteller joins {one} and {other}[: {qualities}]."

    def wording(self) -> str:
        return "The storyteller moves the door between {one} and {other}." if self.door_moved else super().wording()


class Unlinked(MapChanged):
    one: str
    other: str

    says = "The storyteller parts {one} from {other}."


class PlanSet(MapChanged):
    does: Literal["lays", "takes away"]

    says = "The storyteller {does} the floor plan."


def existing_place(scene: Scene[Any], label: str) -> str:
    if (name := scene.place_called(label)) not in scene.place_names():
        raise Malformed("unknown_place", f"There is no place called {label}.")
    return name


def _is_by(door: Point | None, outline: Outline | None) -> bool:
    if not door or not outline:
        return False
    left, top, right, bottom = bounds(outline)
    return left - DOORWAY <= door[0] <= right + DOORWAY and top - DOORWAY <= door[1] <= bottom + DOORWAY


def _forget_stranded_doors(scene: Scene[Any], name: str, old_outline: Outline | None) -> None:
    """A door that stood by a room's old outline loses its position if it is now by neither of its rooms."""
    for key, link in scene.links.items():
        stood_there = name in link.between and _is_by(link.at, old_outline)
        if stood_there and not any(_is_by(link.at, scene.places[end].outline) for end in link.between):
            scene.links = {**scene.links, key: link.model_copy(update={"at": None})}


class SetPlace(Command):
    """Make a place, or change what is given of it."""

    type: Literal["set_place"]
    name: Anywhere
    rename: Name | None = None
    description: Text | None = Field(default=None, description="The table reads it once it knows the place.")
    notes: Text | None = Field(default=None, description="For the storyteller alone.")
    known: bool | None = Field(default=None, title="The party has the plans")
    x: Coordinate | None = None
    y: Coordinate | None = None
    outline: Outline | None = Field(default=None, description="The room's shape, as points that are each [x, y].")

    title = "Set a place"
    example: ClassVar[Json] = {"name": "hall", "description": "Cold, with a long table.", "x": 200, "y": 120}
    records = "place_set"
    prepares = True

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        name = make_place(scene, self.name)
        given = self.model_dump(include=self.model_fields_set & {"description", "notes", "known", "x", "y", "outline"})
        if "known" in given:
            given["known"] = bool(self.known)
        before = scene.places[name]
        scene.places = {**scene.places, name: replace(before, **given)}
        if "outline" in given:
            _forget_stranded_doors(scene, name, before.outline)
        if self.rename in (None, name):
            play.tell(PlaceSet(place=name, is_new=name not in play.before.place_names()))
            return {}
        if squashed(self.rename) != squashed(name) and scene.place_called(self.rename) in scene.place_names():
            raise Refusal("duplicate_place", f"There is already a place called {self.rename}.", field="rename")
        rename_place(scene, name, self.rename, play.commands)
        play.tell(PlaceSet(place=self.rename, was_called=name))
        play.tell(PlaceRenamed(place=self.rename, was_called=name))
        return {}


class RemovePlace(Command):
    """Rub out an empty place, with its links and conditions. Patrols leave it out."""

    type: Literal["remove_place"]
    name: Anywhere

    title = "Remove a place"
    example: ClassVar[Json] = {"name": "cellar"}
    records = "place_removed"

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        name = existing_place(scene, self.name)
        there = [c.name for c in scene.characters.values() if c.place == name]
        if there := there or [called for called, thing in scene.things.items() if thing.place == name]:
            raise Refusal("place_occupied", f"{there[0]} is at {name}. Only an empty place can be removed.")
        remove_place(scene, name, play.commands)
        play.tell(PlaceRemoved(place=name))
        return {}


def join(scene: Scene[Any], way: Way, link_type: Any) -> tuple[str, str]:
    """Makes or replaces a link, as the game's own type. Gives its ends as they are already spelt."""
    one, other = (make_place(scene, end) for end in way.between)
    if one == other:
        raise Malformed("invalid_request", "A link joins two different places.", field="between")
    if (key := link_key(one, other)) not in scene.links and len(scene.links) >= limits.LINKS:
        raise Refusal("too_many_links", f"A map holds at most {limits.LINKS:,} links.")
    given = {name: value for name, value in vars(way).items() if name in link_type.model_fields}
    given |= {"between": (one, other), "has_lock": way.lock is not None, "walk": way.can_be_walked}
    if "at" not in way.model_fields_set and key in scene.links:
        given["at"] = scene.links[key].at
    scene.links = {**scene.links, key: link_type.model_construct(**given)}
    return one, other


class SetLink(Command, Way):
    """Join two places. Sent again, it replaces their link."""

    type: Literal["link"]
    positions: tuple[Point | None, Point | None] = Field(
        default=(None, None), description="Where to put each of the two places, as [x, y]. Null leaves it where it is."
    )

    title = "Link two places"
    example: ClassVar[Json] = {"between": ["gate", "yard"], "label": "Archway", "sight": True}
    records = "linked"
    prepares = True
    link_type: ClassVar[Any] = Link

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        links_before = scene.links
        one, other = join(scene, self, self.link_type)
        for name, spot in zip((one, other), self.positions, strict=True):
            if spot:
                scene.places = {**scene.places, name: replace(scene.places[name], x=spot[0], y=spot[1])}
        unmade = "" if scene.thing_called(self.key or "") in scene.things else f" (no thing called {self.key} yet)"
        qualities = {
            "locked" if self.lock else "no way through": not self.can_be_walked,
            f"difficulty {self.lock}": self.lock is not None,
            f"opened by {self.key}{unmade}": self.key is not None,
            "in sight": self.sight,
            "out of earshot": not self.sound,
            "secret": self.secret,
            f"concealment {self.concealment}": self.concealment is not None,
        }
        was, now = links_before.get(link_key(one, other)), scene.links[link_key(one, other)]
        moved = was is not None and was.at != now.at and vars(was) | {"at": now.at} == vars(now)
        words = tuple(word for word, holds in qualities.items() if holds)
        play.tell(Linked(one=one, other=other, qualities=words, door_moved=moved))
        if was and was.hidden and not self.secret and (self.walk or self.lock):
            _show_the_way(play, one, other)
        return {}


def _show_the_way(play: Play[Any], one: str, other: str) -> None:
    """Heroes who stand beside it are told. To show it to one who has searched there is to rule that she found it."""
    beyond = {one: other, other: one}
    beside = [hero for hero in play.scene.party() if hero.place in beyond]
    if finder := next((hero for hero in beside if hero.place in hero.searched_places), None):
        play.tell(SecretWayFound(one=finder.place, other=beyond[finder.place], by=finder.id))
    elif beside:
        play.tell(SecretWayFound(one=beside[0].place, other=beyond[beside[0].place]))


class Unlink(Command):
    """Take away the link between two places."""

    type: Literal["unlink"]
    between: tuple[Anywhere, Anywhere]

    title = "Unlink two places"
    example: ClassVar[Json] = {"between": ["gate", "yard"]}
    records = "unlinked"

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        one, other = map(scene.place_called, self.between)
        if (gone := link_key(one, other)) not in scene.links:
            raise Refusal("no_link", f"There is no link between {one} and {other}.")
        scene.links = {key: link for key, link in scene.links.items() if key != gone}
        play.tell(Unlinked(one=one, other=other))
        return {}


def lay_plan(scene: Scene[Any], picture: str, x: float, y: float, width: float) -> None:
    scene.plan = Plan(scene.plan.edition + 1 if scene.plan else 1, picture, x, y, width)


class SetPlan(Command):
    """Lay a picture under the map, or take it away. The table gets only the pieces of it that are in known places."""

    type: Literal["set_plan"]
    picture: PictureId | None = Field(description="The `id` that uploading it gave, or null for none.")
    x: Coordinate = Field(default=0, description="Of its top left corner.")
    y: Coordinate = 0
    width: Width | None = Field(default=None, description="On the map. Its height follows.")
    left_out: tuple[Outline, ...] | None = Field(
        default=None,
        max_length=limits.LEFT_OUT,
        description="Outlines to cut out of any larger room. If given, they replace those that there are.",
    )

    title = "Set the floor plan"
    example: ClassVar[Json] = {"picture": None}
    records = "plan_set"
    prepares = True

    @model_validator(mode="after")
    def _a_picture_has_a_width(self) -> Self:
        if self.picture and not self.width:
            raise ValueError("a `picture` needs a `width`")
        return self

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        if self.left_out is not None:
            scene.left_out = self.left_out
        if self.picture and self.width:
            lay_plan(scene, self.picture, self.x, self.y, self.width)
        else:
            scene.plan = None
        play.tell(PlanSet(does="lays" if scene.plan else "takes away"))
        return {}
