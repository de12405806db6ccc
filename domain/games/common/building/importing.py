"""Adding a whole map at once, as a map file gives it."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from domain import limits
from domain.errors import Refusal
from domain.games.common.building.mapping import MapChanged, SetLink, join, lay_plan
from domain.rulebook.building.map import Way
from domain.rulebook.building.places import make_place
from domain.rulebook.building.plan import Coordinate, Outline, PictureId, Width
from domain.rulebook.command import Command, Nothing
from domain.rulebook.marks.seen import Anywhere
from domain.rulebook.play import Play
from domain.rulebook.scene import Scene
from domain.values import Json, Text, Value, squashed


class MapImported(MapChanged):
    places: int
    links: int

    says = "The storyteller imports a map of {places:place|places} and {links:link|links}."


class NewPlace(Value):
    name: Anywhere
    notes: Text | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    outline: Outline | None = None


class NewPlan(Value):
    picture: PictureId
    x: Coordinate = 0
    y: Coordinate = 0
    width: Width


class ImportMap(Command):
    """Add new places, the links between them and their picture, in one event. Importing a map file sends this."""

    type: Literal["import_map"]
    places: Annotated[tuple[NewPlace, ...], Field(min_length=1, max_length=limits.PLACES)]
    links: Annotated[tuple[Way, ...], Field(max_length=limits.LINKS)] = ()
    plan: NewPlan | None = Field(default=None, description="It replaces any that there is.")
    left_out: tuple[Outline, ...] = Field(default=(), max_length=limits.LEFT_OUT, description="As in `set_plan`.")

    title = "Import a map"
    example: ClassVar[Json] = {
        "places": [{"name": "hall"}, {"name": "crypt"}],
        "links": [{"between": ["hall", "crypt"]}],
    }
    records = "map_imported"
    prepares = True

    @model_validator(mode="after")
    def _links_join_its_own_places(self) -> Self:
        names = {squashed(place.name) for place in self.places}
        if any(squashed(end) not in names for way in self.links for end in way.between):
            raise ValueError("each of `links` must join two of `places`")
        return self

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        for place in self.places:
            if scene.place_called(place.name) in scene.place_names():
                raise Refusal("duplicate_place", f"There is already a place called {place.name}.", field="places")
            name = make_place(scene, place.name)
            drawn = replace(scene.places[name], notes=place.notes, x=place.x, y=place.y, outline=place.outline)
            scene.places = {**scene.places, name: drawn}
        linking = play.commands["link"]
        assert issubclass(linking, SetLink)
        for way in self.links:
            join(scene, way, linking.link_type)
        if self.plan:
            lay_plan(scene, self.plan.picture, self.plan.x, self.plan.y, self.plan.width)
        if len(left_out := (*scene.left_out, *self.left_out)) > limits.LEFT_OUT:
            raise Refusal("too_many_places", f"At most {limits.LEFT_OUT:,} outlines are left out of a plan.")
        scene.left_out = left_out
        play.tell(MapImported(places=len(self.places), links=len(self.links)))
        return {}
