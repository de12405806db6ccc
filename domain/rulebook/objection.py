"""Why a character cannot do something. One list of these serves both refusals and her legal moves."""

from typing import NamedTuple


class Objection(NamedTuple):
    """`text` may name the {actor} and the {target}. The storyteller's override lifts it if it is `liftable`."""

    code: str
    text: str
    liftable: bool = True
    # It rests on something that a player cannot know, so hers is not refused: the rule makes her attempt go wrong.
    found_by_trying: bool = False
    field: str | None = None  # The field of the command that is at fault.


DOWN = Objection("down", "{actor} is down.")


def verbatim(text: str) -> str:
    """A user's text, made safe to put into an objection's, where braces enclose the {actor} and the {target}."""
    return text.replace("{", "{{").replace("}", "}}")
