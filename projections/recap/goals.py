"""Who took each thing that the party is after, and who has it at the end."""

from collections.abc import Iterator, Sequence
from typing import Any

from domain.audience import Audience
from domain.rulebook.scene import Scene
from domain.values import listed
from projections.recap.beats import Beat
from projections.recap.clauses import agreeing, at, joined


def goals(play: Sequence[Beat], scene: Scene[Any], audience: Audience) -> Iterator[str]:
    takings = [taking for beat in play for taking in beat.takings]
    wanted = [name for name, thing in scene.things.items() if thing.goal]
    gone = [taking.thing for taking in takings if taking.goal and taking.thing not in scene.things]
    for name in dict.fromkeys([*wanted, *gone]):
        takers = list(dict.fromkeys(taking.taker for taking in takings if taking.thing == name))
        if takers:
            yield f"{listed(takers)} {agreeing('takes|take', takers)} {name}{', in turn' * (len(takers) > 1)}."
        if thing := scene.things.get(name):
            it = "it" if takers else name
            carrier = scene.characters.get(thing.carrier or "")
            where = (
                f"{carrier.name} has {it}"
                if carrier
                else joined("It" if takers else name, "lies", at(thing.place or "") or "there")
            )
            in_doubt = audience is Audience.TABLE and not (carrier.in_party if carrier else scene.party(thing.place))
            yield f"{where}{', as far as the party knows' * in_doubt}."
