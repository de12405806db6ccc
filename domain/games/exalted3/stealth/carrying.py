"""Taking, dropping and giving, with Exalted's turns and rolls."""

from domain.games.common.building import carrying
from domain.games.exalted3.fight.combat import TakesTheAction
from domain.games.exalted3.inputs import Rolls
from domain.games.exalted3.plain_roll import RollsForIt
from domain.games.exalted3.state import Character, Scene
from domain.games.exalted3.stealth import sight
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Spotted


class Take(carrying.Take, RollsForIt):
    __doc__ = carrying.Take.__doc__

    rolls: Rolls

    def be_caught(self, play: Play[Scene], thief: Character, by: Character) -> None:
        if thief.is_hidden_from(by):
            sight.spot(play, by, thief)
            play.cover_blown(thief, "caught stealing", by)
        else:
            play.tell(Spotted(actor=thief.id, by=by.id))
            play.unveil(thief, to=by)


class Drop(carrying.Drop, TakesTheAction):
    __doc__ = carrying.Drop.__doc__


class Give(carrying.Give, TakesTheAction):
    __doc__ = carrying.Give.__doc__
