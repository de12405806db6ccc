"""A foe who is watchful or on patrol searches by himself, whenever he and a hider come into sight of each other."""

from collections.abc import Mapping

from domain.games.common.searching import Searched
from domain.games.selnalora.search import hidden_in_sight, search
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.effect import Effect
from domain.rulebook.play import Play
from domain.rulebook.scene import PARTY
from domain.rulebook.seen import CharacterId


class CouldNotWatch(Effect):
    actor: CharacterId
    why: str

    says = "{actor} would search now, but {why}."


def _is_watching(character: Character) -> bool:
    return character.side != PARTY and bool(character.traits.watchful or character.patrol)


def meeting_hiders(before: Scene, scene: Scene, arriving_at: Mapping[str, str]) -> list[Character]:
    """Watchers who have a hider newly in sight, once those named are at the places given."""
    watchers = [character for character in scene.characters.values() if _is_watching(character)]
    hiders = [c for c in scene.characters.values() if c.hiding and not c.secret] if watchers else []

    def in_sight(at: Scene, one: Character, other: Character, moved: Mapping[str, str]) -> bool:
        return moved.get(other.id, other.place) in at.in_sight_of(moved.get(one.id, one.place))

    def newly(watcher: Character, hider: Character) -> bool:
        was, her = before.characters.get(watcher.id), before.characters.get(hider.id)
        revealed = was is not None and was.secret and not watcher.secret
        met_before = was and her and not revealed and in_sight(before, was, her, {})
        return in_sight(scene, watcher, hider, arriving_at) and not met_before

    return [w for w in watchers if any(hider.side != w.side and newly(w, hider) for hider in hiders)]


def can_search(watcher: Character) -> bool:
    return not watcher.secret and watcher.traits.air is not None


def keep_watch(play: Play[Scene]) -> None:
    scene = play.scene
    done = {effect.actor for effect in play.effects if isinstance(effect, Searched | CouldNotWatch)}
    watchers = [watcher for watcher in meeting_hiders(play.before, scene, {}) if watcher.id not in done]
    if searching := {w: hidden_in_sight(scene, w) for w in watchers if can_search(w)}:
        search(play, searching)
    for watcher in watchers:
        if watcher not in searching:
            play.tell(CouldNotWatch(actor=watcher.id, why="is a secret" if watcher.secret else "has no Air"))
