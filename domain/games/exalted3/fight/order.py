"""The order of turns, and how the turn and the round pass."""

from domain.games.exalted3.essence.paying import MOTES_A_ROUND, regain_motes
from domain.games.exalted3.fight import turns
from domain.games.exalted3.state import Character, Hold, Scene
from domain.rulebook import conditions
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import RoundBegan, TurnBegan


def rank(character: Character) -> tuple[int, int]:
    """The lower goes first: by Initiative, and then by arrival."""
    return -character.place_in_order, character.arrival


def _fighters(scene: Scene) -> list[Character]:
    return sorted((c for c in scene.characters.values() if scene.fighting(c)), key=rank)


def new_round(play: Play[Scene]) -> None:
    scene = play.scene
    for character in _fighters(scene):
        turns.finish_turn(play, character)
        regain_motes(play, character, MOTES_A_ROUND)
    conditions.round_ends(play)
    scene.round, scene.up, scene.tied = scene.round + 1, None, ()
    play.tell(RoundBegan(round=scene.round))
    for character in scene.characters.values():
        turns.refresh(character)
        # A secret character's turn can come at any point, so it begins with the round.
        if character.secret and scene.fighting(character):
            turns.start_turn(play, character)


def awaited_in(scene: Scene, hold: Hold) -> str | None:
    """Who has to do something about this hold before the round can end."""
    if scene.characters[hold.captor].secret:
        return None
    if hold.stage != "holding" or hold.rounds_left == 0:
        return hold.captor
    return hold.hostage if hold.answered < scene.round else None


def pass_the_turn(play: Play[Scene]) -> None:
    scene = play.scene
    open_fighters = [c for c in _fighters(scene) if not c.secret]
    awaited = [id for hold in scene.holds if (id := awaited_in(scene, hold))]
    if open_fighters and not awaited and all(c.turn == "ended" for c in open_fighters):
        new_round(play)
        return pass_the_turn(play)

    begun = [c for c in open_fighters if c.turn == "begun"]
    up = next((c for c in begun if c.id == scene.up), None) or _next_waiting(play, open_fighters)
    if scene.up != (up.id if up else None):
        if (displaced := scene.characters.get(scene.up or "")) and displaced.turn == "waiting":
            turns.take_turn_away(play, displaced)
        scene.up = up.id if up else None
        if up:
            play.tell(TurnBegan(actor=up.id))
            turns.start_turn(play, up)
    scene.order = tuple(c.id for c in sorted(_fighters(scene), key=lambda c: (-_shown_at(c), c.arrival)))
    scene.acting = _acting(scene, [*([up] if up else []), *begun], awaited)


def _shown_at(character: Character) -> int:
    still_delaying = character.delayed_to is not None and character.turn == "waiting"
    return character.place_in_order if still_delaying else character.initiative or 0


def _next_waiting(play: Play[Scene], in_order: list[Character]) -> Character | None:
    scene = play.scene
    waiting = {c.id: c for c in in_order if c.turn == "waiting"}
    scene.tied = tuple(id for id in scene.tied if id in waiting)
    if scene.tied:
        return waiting[scene.tied[0]]
    for character in in_order:
        if character.turn == "waiting":
            return character
        if character.ended_early:
            turns.finish_turn(play, character)
    return None


def _acting(scene: Scene, on_their_turn: list[Character], awaited: list[str]) -> tuple[str, ...]:
    at_once = [hold.captor for hold in scene.holds if hold.stage != "holding" and hold.captor in awaited]
    # On a hostage's turn, play waits for whoever the hold waits for.
    waited_for = [awaited_in(scene, hold) if (hold := scene.hold_on(c)) else c.id for c in on_their_turn]
    return tuple(dict.fromkeys([*at_once, *([id for id in waited_for if id] or awaited)]))


def secret_turns_due(scene: Scene) -> list[Character]:
    """Secret characters whom the order has reached. Play does not wait for them, so the storyteller is reminded."""
    if scene.status != "combat":
        return []
    up = scene.characters.get(scene.up or "")
    unplayed = [c for c in scene.characters.values() if c.secret and scene.fighting(c) and c.turn != "ended"]
    return sorted((c for c in unplayed if up is None or rank(c) < rank(up)), key=rank)


def strikes_before_his_turn(scene: Scene, attacker: Character, target: Character) -> bool:
    """A secret character's turn may be played late, when that of someone after her seems to have begun."""
    on_her_turn = attacker.secret and turns.has_turn(scene, attacker)
    return on_her_turn and scene.up == target.id and target.turn == "waiting" and rank(attacker) < rank(target)
