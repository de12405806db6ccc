"""Who sees whom, and who has noticed whom."""

from domain.games.exalted3.state import Character, Scene
from domain.rulebook.play import Play


def with_id(ids: tuple[str, ...], id: str) -> tuple[str, ...]:
    return ids if id in ids else (*ids, id)


def spot(play: Play[Scene], observer: Character, hider: Character) -> None:
    hider.seen_by = with_id(hider.seen_by, observer.id)
    hider.noticed_by = with_id(hider.noticed_by, observer.id)
    if observer.in_party:
        play.unveil(hider)


def stop_hiding(character: Character) -> None:
    character.hiding, character.stealth, character.stealth_stunt = False, 0, 0
    character.seen_by = character.hidden_from = ()


def step_into_view(play: Play[Scene], character: Character) -> None:
    for observer in play.scene.observers_of(character):
        spot(play, observer, character)
    stop_hiding(character)


def settle(scene: Scene) -> None:
    everyone = scene.characters
    for character in everyone.values():
        if character.noticed_by:
            character.noticed_by = tuple([id for id in character.noticed_by if id in everyone])
        if character.hiding:
            _settle_hider(scene, character)


def notice(scene: Scene) -> None:
    """In the fight, to see someone is to notice her."""
    for character in scene.characters.values():
        if scene.fighting(character):
            noticed = set(character.noticed_by).union(character.hidden_from)
            watching = [o for o in scene.observers_of(character) if scene.fighting(o) and character.counts_for(o)]
            character.noticed_by += tuple([o.id for o in watching if o.id not in noticed])


def _settle_hider(scene: Scene, hider: Character) -> None:
    observers, seen = scene.observers_of(hider), set(hider.seen_by)
    if hider.out_of_action or (observers and all(observer.id in seen for observer in observers)):
        stop_hiding(hider)
        return
    # Unlike `observers`, these include secret characters, who have to search for her like anyone else.
    watchers = [
        other.id
        for other in scene.characters.values()
        if other.side != hider.side and other.place == hider.place and not other.out_of_action
    ]
    hider.seen_by = tuple([id for id in watchers if id in seen])
    hider.hidden_from = tuple([id for id in watchers if id not in seen])
