"""How a lasting Charm ends."""

from collections.abc import Sequence

from domain.games.exalted3.state import Active, Character, Scene
from domain.rulebook.effect import Effect
from domain.rulebook.play import Play
from domain.rulebook.seen import CharacterId, Public, Seen


class CharmEnded(Effect):
    actor: Public[CharacterId]
    charm: Public[str]

    seen = Seen.PARTY
    says = "{actor}'s {charm} ends."


def end_charms(play: Play[Scene], character: Character, ending: Sequence[Active]) -> None:
    character.active = tuple(active for active in character.active if active not in ending)
    play.tell(*(CharmEnded(actor=character.id, charm=active.name) for active in ending))


def end_those_of_a_turn(play: Play[Scene], character: Character) -> tuple[Active, ...]:
    ending = tuple(active for active in character.active if active.lasts == "turn")
    if ending:
        end_charms(play, character, ending)
    return ending
