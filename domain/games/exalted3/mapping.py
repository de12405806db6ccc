"""The map's commands, with Exalted's ranges and rolls."""

from typing import Any, ClassVar

from pydantic import Field

from domain.games.common.building import cues, mapping, patrols
from domain.games.common.searching import STAYS_HIDDEN
from domain.games.exalted3.inputs import Rolls
from domain.games.exalted3.state import Link
from domain.games.exalted3.traits import Band


class SetLink(mapping.SetLink):
    __doc__ = mapping.SetLink.__doc__

    rolls: Rolls
    range: Band = Field(default="short", description="For an attack across it.")
    open_ground: bool = Field(default=False, title="Open ground", description="-2 dice to sneak across.")

    link_type: ClassVar[Any] = Link
    any_rolls = ("awareness",)
    chance_of = STAYS_HIDDEN


class PassTime(patrols.PassTime):
    __doc__ = patrols.PassTime.__doc__

    rolls: Rolls

    any_rolls = ("awareness",)


class PlayCue(cues.PlayCue):
    __doc__ = cues.PlayCue.__doc__

    rolls: Rolls
