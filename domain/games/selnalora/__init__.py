"""Seln Alora."""

from domain.games.common.cast import Move, RemoveCharacter
from domain.games.common.storytelling import Disclose, EndCombat, EndEncounter, Note, SetApproval
from domain.games.selnalora import phases, views
from domain.games.selnalora.alertness import ChangeAlertness, sounds_alarm
from domain.games.selnalora.ambush import Ambush, SpendAmbush
from domain.games.selnalora.cast import AddCharacter, Adjust, SetConditions
from domain.games.selnalora.challenges import RollInput
from domain.games.selnalora.combat import EndTurn, NextPhase, OtherAction, StartCombat
from domain.games.selnalora.hide import Hide, Reveal
from domain.games.selnalora.search import Search
from domain.games.selnalora.sneak import Sneak
from domain.games.selnalora.state import Character, Options, Scene, Traits
from domain.games.selnalora.tactics import NewScene, carried_from
from domain.rulebook.game import Game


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
