"""What follows from any command, in the order in which it follows."""

from domain.games.exalted3 import go_to_ground, hold_at_bay, sight, turns
from domain.games.exalted3.initiative import leave_fight
from domain.games.exalted3.state import Scene
from domain.rulebook.play import Play


def settle(play: Play[Scene]) -> None:
    scene = play.scene
    fight_over = scene.round and scene.status != "combat"
    if scene.round:
        for character in scene.characters.values():
            if fight_over or character.out_of_action:
                leave_fight(character)
    hold_at_bay.settle(play)
    sight.settle(scene)
    go_to_ground.settle(play)
    if fight_over:
        _stand_down(scene)
    elif scene.status == "combat":
        sight.notice(scene)
        turns.pass_the_turn(play)


def _stand_down(scene: Scene) -> None:
    scene.round, scene.up, scene.order, scene.acting = 0, None, (), ()
    for character in scene.characters.values():
        turns.refresh(character)
        if character.hiding:
            character.noticed_by = tuple(id for id in character.noticed_by if id in character.seen_by)
