"""The one link that a whole group is sent. Whoever opens it claims a seat, or makes one for a hero who has none."""

from dataclasses import dataclass
from typing import ClassVar

from domain.campaign.seats import Seat

INVITED = "invitation"  # This stands where a seat's id would, in the invitation's token.


@dataclass(frozen=True)
class Invitation:
    token_hash: str
    expires: str
    address: str  # This is where its link points.
    claimed: tuple[str, ...] = ()  # These are the seats that have come in through it.


@dataclass(frozen=True)
class InvitationSet:
    """An invitation replaces the last one or, with None, the last one ends."""

    topic: ClassVar = "invitation_set"
    invitation: Invitation | None


@dataclass(frozen=True)
class SeatClaimed:
    """A seat gets one more token through the invitation, or is `new` and gets its first."""

    topic: ClassVar = "seat_claimed"
    id: str
    token_hash: str
    new: Seat | None = None
    at: str | None = None
