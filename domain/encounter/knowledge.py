"""What the table knows: whom and where the party has met, and the scene cut down to that.

The table's state, a player's legal actions, her previews and her refusals are all worked out from the cut-down scene,
so none of them can depend on a secret.
"""

from typing import Any

from domain import limits
from domain.encounter import changes
from domain.encounter.events import Changes
from domain.encounter.redaction import About, Knowledge, redact
from domain.rulebook.play import S
from domain.rulebook.scene import PARTY, Scene
from domain.values import squashed


def meet(scene: Scene[Any]) -> None:
    """The party comes to know every place and open character in its sight."""
    in_sight = dict.fromkeys(place for member in scene.party() for place in scene.in_sight_of(member.place))
    for character in scene.characters.values():
        if not character.met and not character.secret and (character.side == PARTY or character.place in in_sight):
            character.met = True
    if new := [place for place in in_sight if place not in scene.visited]:
        visited = [*scene.visited, *new]
        forgettable = [place for place in visited if place not in in_sight and place not in scene.conditions]
        forgotten = forgettable[: max(0, len(visited) - limits.PLACES)]
        scene.visited = tuple(place for place in visited if place not in forgotten)


def knowledge_of(scene: Scene[Any], before: Scene[Any] | None = None) -> Knowledge:
    """With the scene `before` an event, those who left in it are known too."""
    earlier = [c for c in before.characters.values() if c.known] if before else []
    known = [c for c in scene.characters.values() if c.known] + [c for c in earlier if c.id not in scene.characters]
    known_places = {squashed(place) for place in scene.visited}
    return Knowledge(
        characters={c.id for c in known},
        party={c.id for c in known if c.in_party},
        watched={c.id for c in earlier},
        named_places=known_places | {squashed(place) for place in {c.place for c in known}},
        known_places=known_places,
    )


def known_scene(scene: S) -> S:
    """Whatever is cut is back at its default."""
    knowledge = knowledge_of(scene)
    known = type(scene)(**redact(type(scene), vars(scene), knowledge, About()) or {})
    for id, character in scene.characters.items():
        if shown := redact(type(character), vars(character), knowledge, About((id,))):
            if "traits" not in shown:
                shown["traits"] = character.outward_traits()
            known.characters[id] = type(character)(**shown)
    for arrival, character in enumerate(known.characters.values(), 1):
        character.arrival = arrival  # The real numbers count the unknown too.
    return known


def table_can_tell(before: Scene[Any], after: Scene[Any]) -> bool:
    return changes.between(known_scene(before), known_scene(after)) != Changes()
