"""Raising the alarm."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from domain.games.exalted3.fight import turns
from domain.games.exalted3.fight.combat import Flurried
from domain.games.exalted3.state import Character, Scene
from domain.rulebook.command import Action, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import AlarmRaised
from domain.values import Json


class PutOnGuard(Effect):
    actor: Public[CharacterId]

    seen = Seen.PARTY
    says = "{actor:is|are} on guard."
    shares_sentence = True


class RaiseAlarm(Flurried, Action):
    """Put the actor and every ally in earshot on guard. In the fight it takes the action."""

    type: Literal["raise_alarm"]

    title = "Raise the alarm"
    example: ClassVar[Json] = {"actor": "guard"}
    records = "alarm_raised"

    def objections(self, scene: Scene, actor: Character) -> Iterable[Objection]:
        return turns.action_free(scene, actor, "raise_alarm")

    def play(self, play: Play[Scene]) -> Nothing:
        scene, actor = play.scene, play.scene.characters[self.actor]
        turns.use_action(scene, actor, "raise_alarm", flurry=self.flurry)
        play.tell(AlarmRaised(actor=actor.id))
        earshot = scene.in_earshot_of(actor.place)
        allies = [c for c in scene.characters.values() if c.side == actor.side and c.place in earshot]
        for ally in allies:
            if not (ally.out_of_action or ally.traits.on_guard):
                ally.traits = type(ally.traits).model_validate(ally.traits.written | {"on_guard": True})
                play.tell(PutOnGuard(actor=ally.id))
        return {}
