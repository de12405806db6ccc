"""Initiative and Crash."""

from domain.games.exalted3.state import Character, Scene
from domain.rulebook.play import Play

BASE_INITIATIVE = 3
CRASH_BONUS = 5
TURNS_IN_CRASH = 3


def set_initiative(play: Play[Scene], character: Character, value: int) -> None:
    was_crashed, character.initiative = character.crashed, value
    if character.crashed and not was_crashed:
        character.crash_turns, character.began_turn_crashed = 0, False
        play.say("{} is in Initiative Crash.", character)
    elif was_crashed and not character.crashed:
        character.left_crash = play.scene.round


def join_fight(play: Play[Scene], character: Character, initiative: int) -> None:
    character.first_round = play.scene.round
    if character.safe:
        character.ground = None
    set_initiative(play, character, initiative)


def leave_fight(character: Character) -> None:
    character.initiative = character.left_crash = None
    character.onslaught, character.flurry = 0, False


def crashed_lately(scene: Scene, character: Character) -> bool:
    return character.left_crash is not None and scene.round - character.left_crash <= 1
