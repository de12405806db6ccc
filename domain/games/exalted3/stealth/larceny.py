"""Doors and disguises, with Exalted's turns and rolls."""

from domain.games.common.building import disguises, doors
from domain.games.exalted3.fight.combat import TakesTheAction
from domain.games.exalted3.inputs import Rolls
from domain.games.exalted3.plain_roll import RollsForIt


class Unlock(doors.Unlock, RollsForIt):
    __doc__ = doors.Unlock.__doc__

    rolls: Rolls


class Peek(doors.Peek, TakesTheAction):
    __doc__ = doors.Peek.__doc__


class Disguise(disguises.PutOnDisguise, RollsForIt):
    __doc__ = disguises.PutOnDisguise.__doc__

    rolls: Rolls
