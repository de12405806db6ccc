"""Doors and disguises, with Seln Alora's turns and Challenges."""

from domain.games.common.building import disguises, doors
from domain.games.selnalora.challenges import Rolls
from domain.games.selnalora.combat import TakesTheAction
from domain.games.selnalora.plain_challenge import RollsForIt


class Unlock(doors.Unlock, RollsForIt):
    __doc__ = doors.Unlock.__doc__

    rolls: Rolls

    storyteller_fields = ("difficulty", "alertness")


class Peek(doors.Peek, TakesTheAction):
    __doc__ = doors.Peek.__doc__

    rolls: Rolls


class Disguise(disguises.PutOnDisguise, RollsForIt):
    __doc__ = disguises.PutOnDisguise.__doc__

    rolls: Rolls
