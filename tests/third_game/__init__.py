"""Candle, a tiny third game. It exists to show that a game needs nothing but its own package and the registry."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from domain.dice.contest import Contest, Need
from domain.dice.pools import Die, Pool, RollInput
from domain.games.common import cast
from domain.games.common.building import cues, mapping
from domain.games.common.moving import Move
from domain.games.common.storytelling import EndEncounter, Note
from domain.rulebook import scene
from domain.rulebook.building.places import make_place
from domain.rulebook.command import Action, Nothing, SceneCommand, Success
from domain.rulebook.effect import Effect
from domain.rulebook.game import Game
from domain.rulebook.marks.parts import InStealth, OfTheLocation
from domain.rulebook.marks.seen import CharacterId, IfKnown, PartyOnly, PlaceName, Public, Seen, Somewhere
from domain.rulebook.objection import Objection

IN_THE_DARK = Objection("already_hidden", "{actor} is already in the dark.")


class Traits(scene.Traits):
    guile: int | None = None


@dataclass(kw_only=True, eq=False)
class Character(scene.Character):
    traits: PartyOnly[Traits]


@dataclass(kw_only=True)
class Scene(scene.Scene[Character]):
    candle: Public[IfKnown[InStealth[OfTheLocation[PlaceName | None]]]] = None  # Where it burns.


class AddCharacter(cast.AddCharacter):
    traits: Traits = Traits()

    character_type = Character


class LightCandle(SceneCommand):
    """Light the candle somewhere."""

    type: Literal["light_candle"]
    place: Somewhere

    title = "Light the candle"
    example: ClassVar = {"place": "crypt"}
    records = "candle_lit"
    candidate: ClassVar = {"place?": "crypt"}

    def play(self, play) -> Nothing:
        play.scene.candle = make_place(play.scene, self.place)
        return {}


class Snuffed(Effect):
    actor: Public[CharacterId]
    success: Public[bool]

    seen = Seen.TABLE

    def wording(self):
        return "{actor} snuffs the candle." if self.success else "{actor} fumbles."


class Snuff(Action):
    """Put the candle out: Guile in six-siders must reach 7."""

    type: Literal["snuff"]

    title = "Snuff the candle"
    example: ClassVar = {"actor": "kira"}
    records = "candle_snuffed"
    own_rolls = ("guile",)

    def objections(self, scene, actor):
        return [IN_THE_DARK] * actor.hiding

    def play(self, play) -> Success:
        (actor,) = play.subjects
        key, given = play.next_roll(actor, "guile", RollInput())
        pool = Pool(key=key, roller=actor, actor=actor, given=given, die=Die(6), base=actor.traits.guile, trait="guile")
        need = Need(pool.key, 7)
        actor.hiding = need.met(play.roll_together([pool], Contest({actor.id: [need]})))
        play.tell(Snuffed(actor=actor.id, success=actor.hiding))
        return {"success": actor.hiding}


CANDLE = Game(
    ruleset="candle",
    title="Candle",
    scene=Scene,
    character=Character,
    traits=Traits,
    commands=(
        *(Snuff, LightCandle, Move, AddCharacter, cast.RemoveCharacter, Note, EndEncounter),
        *(mapping.SetPlace, mapping.RemovePlace, mapping.SetLink, cues.SetCue, cues.PlayCue),
    ),
    open=lambda options, earlier: Scene(options=options),
)
