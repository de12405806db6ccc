"""What a guard has on his mind. A guard is anyone outside the party who is not secret."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from domain.rulebook.marks.seen import CharacterId, PlaceName

Mood = Literal["calm", "suspicious", "alarmed"]
Why = Literal["noise", "fight", "alarm", "body", "missing", "intruder", "sent"]

# Traits that each game puts on its sheet.
Stays = Annotated[bool | None, Field(title="Keeps his post", description="Goes to look only when he is sent.")]
Bystander = Annotated[bool | None, Field(description="Finds nothing, passes on no alarm, and does not mind the party.")]


@dataclass(frozen=True)
class Errand:
    """He walks to a place, and searches there."""

    to: PlaceName
    why: Why
    intruder: CharacterId | None = None  # He follows her for as long as he has her in view.
