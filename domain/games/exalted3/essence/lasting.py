"""How a lasting Charm ends, or goes on when it is rewritten."""

from collections.abc import Sequence
from dataclasses import replace

from domain.games.exalted3.state import Active, Character, Scene
from domain.games.exalted3.traits import Charm, Traits
from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, Public, Seen
from domain.rulebook.play import Play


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


def follow_the_sheet(play: Play[Scene], character: Character) -> None:
    """After her Charms are edited, each running one goes on as it is now written, or ends if it is gone."""
    old, new = play.before.characters[character.id].traits, character.traits
    renamed = _renamed(old, new)

    def rewritten(active: Active) -> Active | None:
        charm = new.charm(active.name) or renamed.get(old.charm(active.name))
        return replace(active, name=charm.name, lasts=charm.lasts) if charm and charm.lasts != "instant" else None

    end_charms(play, character, [active for active in character.active if not rewritten(active)])
    character.active = tuple(filter(None, map(rewritten, character.active)))
    if cleared := character.cleared:
        character.cleared = replace(cleared, charms=tuple(filter(None, map(rewritten, cleared.charms))))


def _renamed(old: Traits, new: Traits) -> dict[Charm | None, Charm]:
    """A Charm has no id, so one whose name is gone is paired with the most similar new one of the same purposes."""
    gone = [charm for charm in old.charms or () if not new.charm(charm.name)]
    fresh = [charm for charm in new.charms or () if not old.charm(charm.name)]
    pairs = [(was, now) for was in gone for now in fresh if set(was.purposes) == set(now.purposes)]
    renamed: dict[Charm | None, Charm] = {}
    for was, now in sorted(pairs, key=lambda pair: _differences(*pair)):
        if was not in renamed and now not in renamed.values():
            renamed[was] = now
    return renamed


def _differences(one: Charm, other: Charm) -> int:
    return sum(value != getattr(other, name) for name, value in one)
