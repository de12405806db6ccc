"""The map's commands, with Seln Alora's terrain and rolls."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from domain.games.common.building import cues, mapping, patrols
from domain.games.selnalora.challenges import Rolls
from domain.games.selnalora.state import Link


class SetLink(mapping.SetLink):
    __doc__ = mapping.SetLink.__doc__

    rolls: Rolls
    terrain: Annotated[int, Field(ge=0, le=100)] = Field(default=0, title="Difficult Terrain")

    link_type: ClassVar[Any] = Link
    any_rolls = ("air",)


class PassTime(patrols.PassTime):
    __doc__ = patrols.PassTime.__doc__

    rolls: Rolls

    any_rolls = ("air",)
    chance_of = "risk that a guard finds someone"


class PlayCue(cues.PlayCue):
    __doc__ = cues.PlayCue.__doc__

    rolls: Rolls
