"""Turns and rounds: who may act, what an action spends, and how the turn passes."""

from domain.errors import Objection
from domain.games.exalted3.initiative import BASE_INITIATIVE, TURNS_IN_CRASH, set_initiative
from domain.games.exalted3.state import Character, Hold, Scene
from domain.rulebook.play import Play

FLURRY_PENALTY = -3

INCAPACITATED = Objection("incapacitated", "{actor} is incapacitated.")
SURRENDERED = Objection("surrendered", "{actor} has surrendered.")
HELD = Objection("held_at_bay", "{actor} is held at bay, and can only answer with `hold_round`.")
MUST_CHOOSE = Objection("hold_waiting", "{actor} must first deal with the hostage.")
NOT_IN_COMBAT = Objection("not_in_combat", "{actor} is not in the fight. Use `join_battle` first.", liftable=False)
NOT_YOUR_TURN = Objection("not_your_turn", "It is not {actor}'s turn.")
ACTION_SPENT = Objection(
    "action_spent", "{actor} has used this turn's action. A flurry is declared on the first of two."
)
SAME_ACTION = Objection("action_spent", "The two actions of {actor}'s flurry must differ.")
CANNOT_FLURRY = Objection("cannot_flurry", "This takes {actor}'s whole action, and cannot be part of a flurry.")
MOVE_SPENT = Objection("move_spent", "{actor} has already moved this turn.")
GROUND_ROLL_OWED = Objection("ground_roll_owed", "{actor} is going to ground, and must make this turn's `ground_roll`.")


def has_turn(scene: Scene, character: Character) -> bool:
    if character.turn == "waiting":
        return scene.up == character.id or character.secret
    return character.turn == "begun"


def owes_ground_roll(scene: Scene, character: Character) -> bool:
    return character.ground is not None and not character.ground.safe and character.ground.round < scene.round


def able(scene: Scene, actor: Character) -> list[Objection]:
    objections = [SURRENDERED if actor.surrendered else INCAPACITATED] if actor.out_of_action else []
    return [*objections, HELD] if scene.holds and scene.hold_on(actor) else objections


def on_turn(scene: Scene, actor: Character) -> list[Objection]:
    """Outside the fight there are no turns to wait for."""
    objections = able(scene, actor)
    if scene.fighting(actor):
        if (hold := scene.hold_by(actor)) and hold.stage != "holding":
            objections.append(MUST_CHOOSE)
        if not has_turn(scene, actor):
            objections.append(NOT_YOUR_TURN)
    return objections


def action_free(scene: Scene, actor: Character, action: str) -> list[Objection]:
    if not scene.fighting(actor):
        return able(scene, actor)
    objections = on_turn(scene, actor)
    # An attack abandons going to ground instead.
    if owes_ground_roll(scene, actor) and action not in ("attack", "ground_roll"):
        objections.append(GROUND_ROLL_OWED)
    if len(actor.actions_taken) > actor.flurry:
        objections.append(ACTION_SPENT)
    elif action in actor.actions_taken and action != "other_action":
        objections.append(SAME_ACTION)
    return objections


def whole_action_free(scene: Scene, actor: Character, action: str, *, flurry: bool) -> list[Objection]:
    objections = action_free(scene, actor, action)
    return [*objections, CANNOT_FLURRY] if (flurry or actor.actions_taken) and scene.fighting(actor) else objections


def use_turn(scene: Scene, actor: Character) -> bool:
    """False outside the fight, and for what the storyteller allows out of turn, which costs nothing."""
    if not scene.fighting(actor) or not has_turn(scene, actor):
        return False
    actor.turn = "begun"
    return True


def use_action(scene: Scene, actor: Character, action: str, *, flurry: bool = False) -> list[tuple[str, int]]:
    """Spend the action, and give its penalty."""
    if not use_turn(scene, actor):
        return []
    actor.flurry = actor.flurry or (flurry and not actor.actions_taken)
    actor.actions_taken += (action,)
    return [("Flurry", FLURRY_PENALTY)] if actor.flurry else []


def begin_turn(play: Play[Scene], character: Character) -> None:
    character.onslaught, character.flurry = 0, False
    if character.crashed and character.crash_turns >= TURNS_IN_CRASH:
        set_initiative(play, character, BASE_INITIATIVE)
        play.say("{} recovers from Crash, to Initiative {}.", character, BASE_INITIATIVE)
    character.began_turn_crashed = character.crashed


def finish_turn(play: Play[Scene], character: Character) -> None:
    if character.turn == "ended":
        return
    if not has_turn(play.scene, character):
        begin_turn(play, character)
    character.turn = "ended"
    character.crash_turns += character.crashed and character.began_turn_crashed
    if owes_ground_roll(play.scene, character):
        character.ground = None
        play.say("{} misses a roll, and is no longer going to ground.", character)


def refresh(character: Character) -> None:
    character.turn, character.moved, character.actions_taken = "waiting", False, ()


def new_round(play: Play[Scene]) -> None:
    scene = play.scene
    for character in scene.characters.values():
        if scene.fighting(character):
            finish_turn(play, character)
    scene.round, scene.up = scene.round + 1, None
    play.say("Round {} begins.", scene.round)
    for character in scene.characters.values():
        refresh(character)
        # A secret character's turn can come at any point, so it begins with the round.
        if character.secret and scene.fighting(character):
            begin_turn(play, character)


def awaited_in(scene: Scene, hold: Hold) -> str | None:
    """Who has to do something about this hold before the round can end."""
    if scene.characters[hold.captor].secret:
        return None
    if hold.stage != "holding" or hold.rounds_left == 0:
        return hold.captor
    return hold.hostage if hold.answered < scene.round else None


def pass_the_turn(play: Play[Scene]) -> None:
    scene = play.scene
    open_fighters = [c for c in _in_order(scene) if not c.secret]
    awaited = [id for hold in scene.holds if (id := awaited_in(scene, hold))]
    if open_fighters and not awaited and all(c.turn == "ended" for c in open_fighters):
        new_round(play)
        return pass_the_turn(play)

    begun = [c for c in open_fighters if c.turn == "begun"]
    up = next((c for c in begun if c.id == scene.up), None)
    if up is None:
        up = next((c for c in open_fighters if c.turn == "waiting"), None)
        if up and up.id != scene.up:
            begin_turn(play, up)
    scene.up = up.id if up else None
    scene.order = tuple(c.id for c in _in_order(scene))
    scene.acting = _acting(scene, [*([up] if up else []), *begun], awaited)


def _acting(scene: Scene, on_their_turn: list[Character], awaited: list[str]) -> tuple[str, ...]:
    at_once = [hold.captor for hold in scene.holds if hold.stage != "holding" and hold.captor in awaited]
    # On a hostage's turn, play waits for whoever the hold waits for.
    turns = [awaited_in(scene, hold) if (hold := scene.hold_on(c)) else c.id for c in on_their_turn]
    return tuple(dict.fromkeys([*at_once, *([id for id in turns if id] or awaited)]))


def _in_order(scene: Scene) -> list[Character]:
    fighters = [c for c in scene.characters.values() if scene.fighting(c)]
    return sorted(fighters, key=lambda c: -(c.initiative or 0))
