"""Who can be an event's `by`: the owner, the storyteller, or a player's seat."""

from dataclasses import dataclass, field

OWNER = "owner"
STORYTELLER = "storyteller"
MOST_SEATS = 100  # With screens. Each may hold streams and waiting actions.


@dataclass(frozen=True)
class Seat:
    name: str
    characters: tuple[str, ...]
    token_hash: str
    # Those of its characters who were foes when they were given, each with the encounter that he was in.
    foes: dict[str, str] = field(default_factory=dict)


def is_seat(by: str) -> bool:
    return by not in (OWNER, STORYTELLER)
