"""What the table knows: whom and where the party has met, and the scene cut down to that.

The table's state, a player's legal actions, her previews and her refusals are all worked out from the cut-down scene,
so none of them can depend on a secret.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from domain.encounter import changes
from domain.encounter.events import Changes
from domain.encounter.redaction import About, Knowledge, redact, shown_out_of_sight
from domain.rulebook.map import Place
from domain.rulebook.places import keep_places
from domain.rulebook.scene import NOWHERE, PARTY, Character, Scene
from domain.values import Json, squashed


def meet(scene: Scene[Any], before: Scene[Any] | None) -> None:
    """The party comes to know the places and characters in its sight, and remembers those who pass out of it."""
    keep_places(scene)
    party = scene.party()
    in_sight = dict.fromkeys(place for member in party for place in scene.in_sight_of(member.place))
    if new := [place for place in in_sight if place not in scene.visited]:
        scene.visited = (*scene.visited, *new)
    knew = None
    for id, character in scene.characters.items():
        if character.secret:
            character.last_seen = None
        elif character.side == PARTY or (character.place in in_sight and _in_view(scene, character, party)):
            character.met, character.last_seen = True, None
        elif not scene.links:
            character.last_seen = None
        elif character.met and character.last_seen is None:
            was = before.characters.get(id) if before else None
            if before and was and was.known:
                knew = knew or knowledge_of(before)
                character.last_seen = _as_seen(was, knew)
            else:
                character.met = False  # He was a secret meanwhile, so the table has nothing to remember him by.
        if character.last_seen and character.last_seen["place"] in in_sight:
            character.last_seen = {**character.last_seen, "place": NOWHERE}


def _in_view(scene: Scene[Any], foe: Character, party: list[Character]) -> bool:
    """Without links, sharing his place is enough, even if he is hidden."""
    if not scene.links or not foe.hiding:
        return True
    return any(foe.place in scene.in_sight_of(member.place) and not foe.is_hidden_from(member) for member in party)


def memory_of(foe: Character, known: Scene[Any]) -> Json:
    """From a scene as the table knew it, in which even someone out of sight has an entry."""
    return _as_seen(foe, knowledge_of(known))


def _as_seen(foe: Character, knowledge: Knowledge) -> Json:
    outsider = replace(knowledge, party=set())  # He may have been in the party until now.
    shown: Json = to_jsonable_python(redact(type(foe), vars(foe), outsider, About((foe.id,))))
    return shown | foe.outward()


def knowledge_of(scene: Scene[Any], before: Scene[Any] | None = None) -> Knowledge:
    """With the scene `before` an event, whoever passes out of view or leaves in it is seen to do so."""
    met = [c for c in scene.characters.values() if c.known]
    in_view = {c.id for c in met if c.last_seen is None}
    earlier = [c for c in before.characters.values() if c.known] if before else []
    gone = [c for c in earlier if c.id not in scene.characters]
    watched = {c.id for c in earlier if c.last_seen is None}
    acquainted = {c.id for c in (*met, *gone)}
    known_places = {*scene.visited, *(name for name, place in scene.places.items() if place.known)}
    links = {
        key: link for key, link in scene.links.items() if not (link.hidden or known_places.isdisjoint(link.between))
    }
    named = {
        *known_places,
        *(end for link in links.values() for end in link.between),
        *(c.last_seen["place"] if c.last_seen else c.place for c in (*met, *gone)),
    } - {NOWHERE}
    return Knowledge(
        characters=in_view | (watched & acquainted),
        acquainted=acquainted,
        party={c.id for c in (*met, *gone) if c.in_party},
        watched=watched,
        in_view=in_view,
        named_places={squashed(place): place for place in named},
        known_places={squashed(place) for place in known_places},
        links=links.keys(),
    )


class CutDown(NamedTuple):
    whole: Scene[Any]
    knowledge: Knowledge
    known: Scene[Any]

    def still_stands(self, character: Character, arrival: int) -> bool:
        """An aggregate's characters are never edited, so the same object has the same values."""
        was = self.known.characters.get(character.id)
        return was is not None and was.arrival == arrival and self.whole.characters[character.id] is character


def cut_down(scene: Scene[Any], earlier: CutDown | None = None) -> CutDown:
    """Whatever is cut is back at its default. While the table learns nothing, only those who changed are cut afresh."""
    knowledge = knowledge_of(scene)
    alike = earlier if earlier and earlier.knowledge == knowledge else None
    known = type(scene)(**redact(type(scene), vars(scene), knowledge, About()) or {})
    # In an order that says nothing of when the storyteller drew them.
    known.places = {name: known.places.get(name, Place()) for name in sorted(knowledge.named_places.values())}
    known.links = dict(sorted(known.links.items()))
    # The real numbers of arrival count the unknown too.
    for arrival, character in enumerate([c for c in scene.characters.values() if c.known], 1):
        if alike and alike.still_stands(character, arrival):
            known.characters[character.id] = alike.known.characters[character.id]
        else:
            known.characters[character.id] = _known_character(character, knowledge, arrival)
    return CutDown(scene, knowledge, known)


def _known_character(character: Character, knowledge: Knowledge, arrival: int) -> Any:
    kind: Any = type(character)
    values = vars(character)
    outward = {} if character.in_party else character.outward()
    if character.last_seen:
        remembered = changes.validated(kind, character.last_seen)
        values = remembered | {name: values[name] for name in shown_out_of_sight(kind)}
        outward = {name: remembered[name] for name in outward} | {"last_seen": {"place": remembered["place"]}}
    shown = redact(kind, values, knowledge, About((character.id,))) or {}
    return kind(**{"traits": character.stand_in_traits(), **shown, **outward, "arrival": arrival})


def table_can_tell(before: Scene[Any], after: Scene[Any]) -> bool:
    return changes.between(cut_down(before).known, cut_down(after).known) != Changes()
