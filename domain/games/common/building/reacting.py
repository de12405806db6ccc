"""How the guards react to an event, in the order in which they do. It rolls no dice, and moves no one."""

from collections.abc import Iterator
from typing import Any

from domain.games.common.adjust import Adjusted
from domain.games.common.building import pursuit, sightings, sounds
from domain.games.common.building.cues import CuePlayed
from domain.games.common.building.errands import ErrandEnded, investigators
from domain.games.common.cast import Entered
from domain.games.common.moving import Stayed
from domain.rulebook.building.guards import Mood
from domain.rulebook.command import Command
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.rulebook.shared_effects import Moved

_SHOWN = {
    "calm": "{actor:relaxes|relax}.",
    "suspicious": "{actor:looks|look} suspicious.",
    "alarmed": "{actor:is|are} alarmed.",
}


class MoodChanged(Effect):
    actor: Public[CharacterId]
    mood: Public[Mood]
    explained: bool = True

    seen = Seen.IN_VIEW
    shares_sentence = True

    def wording(self) -> str:
        # The storyteller, who alone is given `explained`, has already read of his errand.
        return "" if self.explained and self.mood != "alarmed" else _SHOWN[self.mood]


def react(play: Play[Any], command: Command) -> None:
    scene: Scene[Any] = play.scene
    if scene.fight_heard_in and not (scene.reacting and scene.status == "combat"):
        scene.fight_heard_in = ()
    if not scene.reacting:
        if play.before.reacting:
            _stop_reacting(scene)
        return
    _keep_posts(play)
    pursuit.follow_intruders(play)
    pursuit.see_her_leave(play)
    for effect in list(play.effects):
        sounds.hear(play, effect)
    sightings.find_bodies(play)
    sightings.miss_things(play)
    if not command.is_set_up():
        sightings.see_those_in_the_open(play)
    pursuit.go_after_intruders(play)
    if not command.is_set_up():
        pursuit.stay_on_the_trail(play)
    play.tell(*(ErrandEnded(actor=guard.id) for guard in investigators(play) if not guard.errand))
    _show_moods(play)


def _stop_reacting(scene: Scene[Any]) -> None:
    scene.alarm_heard = False
    for character in scene.characters.values():
        if character.mood == "alarmed":
            character.take_back_alarm()
        _relieve(character)


def _relieve(character: Character) -> None:
    """Takes everything of a guard's off his mind, even his post."""
    character.calm_down()
    character.post = None


def _placings(play: Play[Any]) -> Iterator[tuple[str, str]]:
    """Yields each character who has been given a place, even the one that he had, and how that came about."""
    for effect in play.effects:
        if isinstance(effect, Moved):
            yield effect.actor, effect.how
        elif isinstance(effect, Stayed) or (isinstance(effect, Adjusted) and "place" in effect.values):
            yield effect.actor, "adjust"


def _keep_posts(play: Play[Any]) -> None:
    """A guard who walks off, is carried or moves in a fight remembers his post. Otherwise it is where he is put."""
    time_passes = play.scene.time > play.before.time
    for id, how in _placings(play):
        guard, was = play.scene.characters[id], play.before.characters[id]
        walks_off = how != "adjust" and (time_passes or play.before.fighting(was))
        away = walks_off or how == "carried" or play.scene.fighting(guard)
        post = guard.post or was.place
        guard.post = post if away and guard.is_guard and post != guard.place else None


def arrive_alarmed(play: Play[Any]) -> None:
    """The guards whom an alarm's cue adds answer that alarm. This precedes the game's aftermath, where they look."""
    scene: Scene[Any] = play.scene
    if scene.reacting and any(isinstance(e, CuePlayed) and scene.cues[e.name].when.alarm for e in play.effects):
        raised_at = next((guard.alarm_from for guard in scene.guards() if guard.alarm_from), None)
        for newcomer in [scene.characters[effect.actor] for effect in play.effects if isinstance(effect, Entered)]:
            if newcomer.is_guard:
                sounds.hears_of_the_alarm(play, newcomer, raised_at)


def _is_at_rest(character: Character) -> bool:
    return character.mood == "calm" and not (character.errand or character.post or character.cause_for_alarm)


def _show_moods(play: Play[Any]) -> None:
    for character in play.scene.characters.values():
        was = play.before.characters.get(character.id)
        if _is_at_rest(character) and (was is None or was.mood == "calm"):
            continue
        if not character.is_guard:
            _relieve(character)
            continue
        if character.out_of_action and was and not was.out_of_action:
            character.errand = character.cause_for_alarm = None
        if character.mood != "alarmed":
            character.mood = "suspicious" if character.errand else "calm"
        if character.mood != (was.mood if was else "calm") and not character.out_of_action:
            play.tell(MoodChanged(actor=character.id, mood=character.mood))
