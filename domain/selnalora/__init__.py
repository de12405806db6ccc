"""Seln Alora."""

from domain.common.cast import Move, RemoveCharacter
from domain.common.storytelling import Disclose, EndCombat, EndEncounter, Note, SetApproval
from domain.game import Game
from domain.selnalora import phases, views
from domain.selnalora.alertness import ChangeAlertness, sounds_alarm
from domain.selnalora.ambush import Ambush, SpendAmbush
from domain.selnalora.cast import AddCharacter, Adjust, SetConditions
from domain.selnalora.challenges import RollInput
from domain.selnalora.combat import EndTurn, NextPhase, OtherAction, StartCombat
from domain.selnalora.hide import Hide, Reveal
from domain.selnalora.search import Search
from domain.selnalora.sneak import Sneak
from domain.selnalora.state import Character, Options, Scene, Traits
from domain.selnalora.tactics import NewScene, carried_from


def _open(options: Options, earlier: Scene | None) -> Scene:
    scene = Scene(options=options, alertness=options.alertness, carried=carried_from(earlier) if earlier else {})
    scene.alarm = sounds_alarm(scene)
    return scene


SELNALORA = Game(
    ruleset="selnalora",
    title="Seln Alora",
    scene=Scene,
    character=Character,
    traits=Traits,
    options=Options,
    roll_input=RollInput,
    commands=(
        *(SpendAmbush, Hide, Sneak, Search, Ambush, Reveal, Move, OtherAction, EndTurn),
        *(StartCombat, NextPhase, EndCombat, ChangeAlertness, NewScene),
        *(AddCharacter, Adjust, RemoveCharacter, SetConditions, Note, Disclose, SetApproval, EndEncounter),
    ),
    open=_open,
    settle=phases.settle,
    view=views.view,
    table_view=views.table_view,
)
