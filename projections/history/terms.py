"""What an event can be found by. It comes from one audience's view alone, so a search can match no secret."""

import re
import unicodedata

from domain.dice.pools import roller_of
from domain.rulebook.shared_effects import TurnBegan, TurnEnded
from projections.live.events import TableEvent

_ACCENTS_AND_NULL = re.compile("[\0\u0300-\u036f]")
# A phone's keyboard curls the quotation marks that a laptop's leaves straight.
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_TURNS = (TurnBegan.type, TurnEnded.type)


def folded(text: str) -> str:
    """Without the differences that someone who searches does not mean: case, accents and spacing."""
    if not text.isascii() or "\0" in text:
        text = _ACCENTS_AND_NULL.sub("", unicodedata.normalize("NFKD", text)).translate(_STRAIGHT)
    return " ".join(text.casefold().split())


def words_of(event: TableEvent) -> str:
    """A line break parts the summary from the text, and no folded phrase can cross it."""
    summary, text = folded(event["summary"]), event["command"].get("text")
    own = folded(text) if isinstance(text, str) else ""
    return summary if own in summary else f"{summary}\n{own}"


def involved_in(event: TableEvent) -> list[str]:
    """Whoever acted, rolled, was the target, saw something or had something befall her, apart from a turn passing."""
    befallen = [effect for effect in event["effects"] if effect["type"] not in _TURNS]
    named = [
        *event["actors"],
        *map(roller_of, event["rolls"]),
        event["command"].get("target"),
        *(effect.get(field) for effect in befallen for field in ("actor", "target", "by", "body")),
    ]
    return list(dict.fromkeys(id for id in named if isinstance(id, str)))
