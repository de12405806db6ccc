"""Taking, dropping and giving, with Seln Alora's turns and Challenges."""

from domain.games.common.building import carrying
from domain.games.selnalora.challenges import Rolls
from domain.games.selnalora.combat import TakesTheAction
from domain.games.selnalora.plain_challenge import RollsForIt
from domain.games.selnalora.state import Character, Scene
from domain.rulebook.play import Play
from domain.rulebook.shared_effects import Spotted


class Take(carrying.Take, RollsForIt):
    __doc__ = carrying.Take.__doc__

    rolls: Rolls

    def be_caught(self, play: Play[Scene], thief: Character, by: Character) -> None:
        play.tell(Spotted(actor=thief.id, by=by.id))
        play.unveil(thief, to=by)
        if thief.hiding:
            thief.set_stealth(0)
            play.cover_blown(thief, "caught stealing", by)


class Drop(carrying.Drop, TakesTheAction):
    __doc__ = carrying.Drop.__doc__

    rolls: Rolls


class Give(carrying.Give, TakesTheAction):
    __doc__ = carrying.Give.__doc__

    rolls: Rolls
