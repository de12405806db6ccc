"""Phases and rounds: who may act, and how play moves on."""

from collections.abc import Iterator, Sequence

from domain.dice.pools import Die, Pool
from domain.errors import Objection
from domain.games.selnalora import alertness
from domain.games.selnalora.challenges import NO_INPUT
from domain.games.selnalora.state import Character, Phase, Scene
from domain.rulebook.play import Play

STANDARD: tuple[Phase, ...] = ("boss", "player", "monster", "environment")
REORDERED: tuple[Phase, ...] = ("player", "boss", "monster", "environment")
REORDERED_UNDER_ALERTNESS: tuple[Phase, ...] = ("player", "boss", "player", "monster", "environment")

AMBUSH_PENDING = Objection("ambush_pending", "The ambush's budget must be spent first, with `spend_ambush`.")
NOT_YOUR_TURN = Objection("not_your_turn", "It is not {actor}'s turn.")
ACTION_SPENT = Objection("action_spent", "{actor} has used this turn's action.")
MOVE_SPENT = Objection("move_spent", "{actor} has already moved this turn.")


def has_turn(scene: Scene, character: Character) -> bool:
    if scene.status != "combat" or not scene.fighting(character) or character.turn_ended:
        return False
    # One who began a turn as a secret finishes it, whatever the phase.
    return character.phase == scene.phase or character.secret or character.moved or character.acted


def on_turn(scene: Scene, actor: Character) -> Iterator[Objection]:
    """Away from the fight there are no turns to wait for."""
    if scene.fighting(actor) and not has_turn(scene, actor):
        yield AMBUSH_PENDING if scene.status == "ambush" else NOT_YOUR_TURN


def action_free(scene: Scene, actor: Character) -> Iterator[Objection]:
    yield from on_turn(scene, actor)
    if actor.acted and scene.fighting(actor):
        yield ACTION_SPENT


def use_action(scene: Scene, actor: Character) -> None:
    actor.acted = actor.acted or has_turn(scene, actor)


def end_turns(play: Play[Scene], characters: Sequence[Character]) -> None:
    """Combat wears a hider's Stealth down by 1d6 at the end of each of her turns."""
    decays = [_decay(play, character) for character in characters if character.hiding]
    rolls = play.roll(*decays) if decays else {}
    for character in characters:
        character.turn_ended = True
        if roll := rolls.get(f"{character.id}.decay"):
            character.set_stealth(character.stealth - roll["total"])
            play.say("{}'s Stealth decays by {}, to {}.", character, roll["total"], character.stealth, to="party")
            if not character.hiding:
                play.say("{} is no longer hidden.", character)
                play.cover_blown(character, "Stealth decayed")


def _decay(play: Play[Scene], hider: Character) -> Pool:
    given = play.given(hider, "decay", NO_INPUT)
    own, ruled = [(given.label or "Bonus", given.bonus)], play.scene.conditions_on(hider, "decay")
    return Pool(
        roller=hider, purpose="decay", actor=hider, given=given, die=Die(6), base=1, trait="", own=own, ruled=ruled,
        floored=True,
    )  # fmt: skip


def start_combat(play: Play[Scene], place: str, phases: tuple[Phase, ...] = STANDARD) -> None:
    scene = play.scene
    scene.status, scene.combat_place, scene.budget, scene.round = "combat", place, None, 0
    _new_round(play, phases)


def yet_to_act(scene: Scene) -> list[Character]:
    return [c for c in scene.fighters() if c.phase == scene.phase and not c.secret and not c.turn_ended]


def next_phase(play: Play[Scene]) -> None:
    scene = play.scene
    end_turns(play, yet_to_act(scene))
    following = (scene.phase_index or 0) + 1
    if following < len(scene.phases):
        _enter(scene, following)
        return
    # A secret character's turn passes with the round, played or not.
    end_turns(play, [c for c in scene.fighters() if has_turn(scene, c)])
    if scene.alertness is not None:
        alertness.shift(play, alertness.EACH_ROUND, "round of combat")
    _new_round(play, STANDARD)


def _new_round(play: Play[Scene], phases: tuple[Phase, ...]) -> None:
    scene = play.scene
    scene.round, scene.phases = scene.round + 1, phases
    play.say("Round {} begins.", scene.round)
    for character in scene.characters.values():
        _refresh(character)
    _enter(scene, 0)


def _enter(scene: Scene, index: int) -> None:
    scene.phase_index, scene.phase = index, scene.phases[index]
    if scene.phase in scene.phases[:index]:
        for character in scene.characters.values():
            if character.phase == scene.phase:
                _refresh(character)


def _refresh(character: Character) -> None:
    character.moved = character.acted = character.turn_ended = False


def settle(play: Play[Scene]) -> None:
    scene = play.scene
    if scene.status == "combat":
        index = scene.phase_index
        while scene.phase != "environment" and not yet_to_act(scene):
            next_phase(play)
        if index != scene.phase_index:
            play.say("The {} phase begins.", scene.phase or "")
        scene.acting = tuple(character.id for character in yet_to_act(scene))
    elif scene.status != "ambush" and scene.combat_place is not None:
        scene.combat_place = scene.phase = scene.phase_index = scene.budget = None
        scene.round, scene.phases, scene.acting = 0, (), ()
        for character in scene.characters.values():
            _refresh(character)
