"""Candle, a tiny third game. It exists to show that a game needs nothing but its own package and the registry."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from domain.dice.pools import Contest, Die, Need, Pool, RollInput
from domain.errors import Objection
from domain.games.common import cast
from domain.games.common.storytelling import EndEncounter, Note
from domain.rulebook import scene, views
from domain.rulebook.command import Action, Success
from domain.rulebook.game import Game

IN_THE_DARK = Objection("already_hidden", "{actor} is already in the dark.")


class Traits(scene.Traits):
    guile: int | None = None


@dataclass(kw_only=True, eq=False)
class Character(scene.Character):
    traits: Traits


@dataclass(kw_only=True)
class Scene(scene.Scene[Character]):
    def fighting(self, character):
        return False


class AddCharacter(cast.AddCharacter):
    traits: Traits = Traits()

    def create(self, scene, **basics):
        return Character(**basics)


class Snuff(Action):
    """Put the candle out: Guile in six-siders must reach 7."""

    type: Literal["snuff"]

    label = "Snuff the candle"
    example: ClassVar = {"actor": "kira"}
    records = "candle_snuffed"
    own_rolls = ("guile",)
    told = ("success",)

    def objections(self, scene, actor):
        return [IN_THE_DARK] * actor.hiding

    def play(self, play) -> Success:
        (actor,) = play.subjects
        given = play.given(actor, "guile", RollInput())
        pool = Pool(
            roller=actor, purpose="guile", actor=actor, given=given, die=Die(6), base=actor.traits.guile, trait="guile"
        )
        need = Need(pool.key, 7)
        actor.hiding = need.met(play.roll(pool, contest=Contest({actor.id: [need]})))
        play.say("{} snuffs the candle." if actor.hiding else "{} fumbles.", actor)
        return {"success": actor.hiding}


class SceneView(views.SceneView):
    characters: dict[str, views.CharacterView | views.Glimpse]


def view(scene, actions) -> SceneView:
    characters = {id: views.character_view(c, actions(c)) for id, c in scene.characters.items()}
    return {**views.scene_view(scene, characters), "characters": characters}


def table_view(scene, actions) -> SceneView:
    known = [c for c in scene.characters.values() if c.known]
    characters = {c.id: views.character_view(c, actions(c)) if c.in_party else views.glimpse(c) for c in known}
    return {**views.scene_view(scene, characters), "characters": characters}


CANDLE = Game(
    ruleset="candle",
    title="Candle",
    scene=Scene,
    character=Character,
    traits=Traits,
    options=scene.Options,
    roll_input=RollInput,
    commands=(Snuff, cast.Move, AddCharacter, cast.RemoveCharacter, Note, EndEncounter),
    open=lambda options, earlier: Scene(options=options),
    settle=lambda play: None,
    view=view,
    table_view=table_view,
)
