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
        alarms_guards = scene.reacting and (self.everywhere or not actor.in_party)
        for hearer in scene.characters.values():
            near = hearer.place in earshot
            as_a_guard = alarms_guards and hearer.is_guard and (near or self.everywhere)
            roused = as_a_guard or (near and hearer.side == actor.side)
            if roused and not (hearer.out_of_action or hearer.traits.on_guard):
                hearer.rouse()
                play.tell(PutOnGuard(actor=hearer.id))
        return {}


class MakeNoise(sounds.MakeNoise, TakesTheAction):
    __doc__ = sounds.MakeNoise.__doc__
