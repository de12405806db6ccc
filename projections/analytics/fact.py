"""The unit that analytics add up, and whom it is about."""

import re
from typing import NamedTuple

from domain.audience import Audience
from domain.encounter.log.events import Event
from domain.rulebook.scene import PARTY

_COPY_NUMBER = re.compile(r" (\d+)$")


class Fact(NamedTuple):
    """Facts of one `kind`, `who` and `label` add up, figure by figure. A figure that cannot be known is None."""

    kind: str
    who: str
    name: str
    label: str
    figures: tuple[float | None, ...]


def identify(event: Event, id: str | None, audience: Audience) -> tuple[str, str]:
    """An id and a name. The roster's id follows a character across encounters. The table knows only the party's."""
    if id is None:
        return "", ""
    who = event.cast[id]
    name = who.name_for(audience)
    if not who.roster or (who.side != PARTY and audience is Audience.TABLE):
        return id, name
    if id != who.roster and (copy := _COPY_NUMBER.search(name)) and id.endswith(f"-{copy[1]}"):
        name = name[: copy.start()]
    return who.roster, name
