"""Errands: a guard goes to look, searches, and turns back. The storyteller can also send him, or stand him down."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal

from pydantic import Field

from domain.games.common.building.mapping import existing_place
from domain.rulebook.building.guards import Errand, Why
from domain.rulebook.building.walking import will_go
from domain.rulebook.command import Command, Nothing
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import Anywhere, CharacterId, Public, Seen, Several
from domain.rulebook.objection import Objection
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Scene
from domain.values import Json

NO_MAP = Objection("guards_do_not_react", "Guards react only on a map. Link two places first.", liftable=False)
TURNED_OFF = Objection("guards_do_not_react", "Guards do not react in this encounter. Turn that on.", liftable=False)
NOT_A_GUARD = Objection("not_a_guard", "{actor} is in the party, or is a secret, and so is no guard.", liftable=False)

_SETTING_OFF: dict[Why, str] = {
    "noise": "{actor:hears|hear} something at {to}, and {actor:~goes|go} to look.",
    "fight": "{actor:hears|hear} fighting at {to}, and {actor:~goes|go} to look.",
    "alarm": "{actor:makes|make} for {to}, where the alarm was raised.",
    "body": "{actor:goes|go} to search {to}.",
    "missing": "{actor:goes|go} to search {to}.",
    "intruder": "{actor:goes|go} after the intruder at {to}.",
    "sent": "{actor:is|are} sent to {to}.",
}


def not_reacting(scene: Scene[Any]) -> list[Objection]:
    return [] if scene.reacting else [NO_MAP if scene.guards_react else TURNED_OFF]


class ErrandBegan(Effect):
    actor: CharacterId
    to: str
    why: Why

    shares_sentence = True

    def wording(self) -> str:
        return _SETTING_OFF[self.why]


class Investigated(Effect):
    """A guard has reached the place of his errand. The game's aftermath rolls his search."""

    actor: CharacterId
    why: Why


class KeptInSight(Effect):
    """A guard has nowhere to go, as his intruder is in his view."""

    actor: Public[CharacterId]
    target: CharacterId  # Which of the party he is after is part of his errand, and so is secret.

    seen = Seen.IN_VIEW
    shares_sentence = True

    def wording(self) -> str:
        return f"{{actor:keeps|keep}} {'{target}' if self.target else 'the intruder'} in sight."


class ErrandEnded(Effect):
    actor: CharacterId

    shares_sentence = True
    says = "{actor:gives|give} up looking."


def begin_errand(play: Play[Any], guard: Character, errand: Errand) -> None:
    guard.errand = errand
    play.tell(ErrandBegan(actor=guard.id, to=errand.to, why=errand.why))


def go_and_look(play: Play[Any], guard: Character, errand: Errand) -> None:
    """He takes the errand, unless something keeps him from it."""
    if will_go(play.scene, guard, errand.to):
        begin_errand(play, guard, errand)


def investigators(play: Play[Any]) -> list[Any]:
    """The guards who search in this event, instead of taking a step."""
    return [play.scene.characters[effect.actor] for effect in play.effects if isinstance(effect, Investigated)]


class _OfGuards(Command):
    bookkeeping = True

    def scene_objections(self, scene: Scene[Any]) -> Iterable[Objection]:
        return not_reacting(scene)

    def objections(self, scene: Scene[Any], actor: Character) -> Iterator[Objection]:
        if not actor.is_guard:
            yield NOT_A_GUARD


class Send(_OfGuards):
    """Send guards to search a place. They walk there as time passes, and then go back."""

    type: Literal["send"]
    actors: Several
    to: Anywhere

    title = "Send"
    example: ClassVar[Json] = {"actors": ["guard"], "to": "hall"}
    records = "guards_sent"

    def actor_ids(self) -> tuple[str, ...]:
        return self.actors

    def play(self, play: Play[Any]) -> Nothing:
        errand = Errand(existing_place(play.scene, self.to), "sent")
        for guard in play.subjects:
            begin_errand(play, guard, errand)
        return {}


class StoodDown(Effect):
    actor: CharacterId

    shares_sentence = True
    says = "{actor:stands|stand} down."


class AllCalm(Effect):
    says = "Every guard is calm already."


class AlarmEnded(Effect):
    """The alarm that the table saw or heard is over."""

    seen = Seen.TABLE
    says = "The alarm is over."


class StandDown(_OfGuards):
    """End guards' errands and their alarm. They walk back as time passes. Alertness stays as it is."""

    type: Literal["stand_down"]
    actors: Several | None = Field(default=None, description="By default, every guard.")

    title = "Stand down"
    example: ClassVar[Json] = {"actors": ["guard"]}
    records = "guards_stood_down"

    def actor_ids(self) -> tuple[str, ...]:
        return self.actors or ()

    def play(self, play: Play[Any]) -> Nothing:
        scene: Scene[Any] = play.scene
        standing_down = play.subjects or [guard for guard in scene.guards() if guard.mood != "calm"]
        play.tell(*(StoodDown(actor=guard.id) for guard in standing_down))
        ends_an_alarm = not play.subjects or any(guard.mood == "alarmed" for guard in play.subjects)
        for guard in play.subjects or scene.guards():
            guard.calm_down()
            guard.take_back_alarm()
        kept_up = any(guard.mood == "alarmed" and not guard.out_of_action for guard in scene.guards())
        if scene.alarm_heard and ends_an_alarm and not kept_up:
            scene.alarm_heard = False
            play.tell(AlarmEnded())
        elif not standing_down:
            play.tell(AllCalm())
        return {}


class GuardsReactSet(Effect):
    guards_react: Public[bool]

    seen = Seen.TABLE

    def wording(self) -> str:
        return f"Guards {'now' if self.guards_react else 'no longer'} react to what they hear and see."


class SetGuardsReact(Command):
    """Turn the `guards_react` option on or off during play. Turning it off ends every errand and alarm."""

    type: Literal["set_guards_react"]
    guards_react: Public[bool]

    title = "Guards react"
    example: ClassVar[Json] = {"guards_react": True}
    records = "guards_react_set"

    def play(self, play: Play[Any]) -> Nothing:
        play.scene.guards_react = self.guards_react
        play.tell(GuardsReactSet(guards_react=self.guards_react))
        return {}
