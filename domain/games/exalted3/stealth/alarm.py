"""Raising the alarm, and making a noise."""

from domain.games.common.building import sounds
from domain.games.exalted3.fight.combat import TakesTheAction
from domain.games.exalted3.state import Scene
from domain.rulebook.command import Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.play import Play


class PutOnGuard(Effect):
    actor: Public[CharacterId]

    seen = Seen.PARTY
    says = "{actor:is|are} on guard."
    shares_sentence = True


class RaiseAlarm(sounds.RaiseAlarm, TakesTheAction):
    """Put the actor and every ally in earshot on guard. In the fight it takes the action."""

    def play(self, play: Play[Scene]) -> Nothing:
        scene, actor = play.scene, play.scene.characters[self.actor]
        super().play(play)
        earshot = scene.in_earshot_of(actor.place)
        allies = [c for c in scene.characters.values() if c.side == actor.side and c.place in earshot]
        for ally in allies:
            if not (ally.out_of_action or ally.traits.on_guard):
                ally.rouse()
                play.tell(PutOnGuard(actor=ally.id))
        return {}


class MakeNoise(sounds.MakeNoise, TakesTheAction):
    __doc__ = sounds.MakeNoise.__doc__
