"""The group's invitation: making it, ending it, and claiming a seat through it.

An invitation cannot fill the disk. Each seat is claimed once, a new seat uses up a hero, and a retry stores nothing.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import blake2b

from domain.campaign.aggregate import Campaign
from domain.campaign.invitation import INVITED, Invitation, InvitationSet, SeatClaimed
from domain.campaign.seats import STORYTELLER, Seat
from domain.errors import Malformed, Refusal
from domain.values import squashed
from services.commands.campaigns import Campaigns
from services.commands.idempotency import IdempotencyKey
from services.commands.seating import token_replaced, within_limit
from services.runtime.access import AtCampaign, check_invited, is_among, new_id, new_token, timestamp
from services.store.application import Store

LIFETIME = timedelta(hours=12)


class Inviting:
    def __init__(self, store: Store, campaigns: Campaigns) -> None:
        self._store, self._campaigns = store, campaigns

    async def invite(self, at: AtCampaign, address: str, key: IdempotencyKey | None) -> tuple[Invitation, str]:
        token, token_hash = self._token(at, INVITED, key)
        made = InvitationSet(Invitation(token_hash, timestamp(datetime.now(UTC) + LIFETIME), address))
        standing = (await self._campaigns.change(at.campaign.id, lambda _: made, key=key)).campaign.invitation
        if not standing or standing.token_hash != token_hash:
            raise token_replaced()
        return standing, token

    async def end(self, at: AtCampaign, key: IdempotencyKey | None) -> None:
        await self._campaigns.change(at.campaign.id, lambda _: InvitationSet(None), key=key)

    async def claim(self, at: AtCampaign, seat: str, key: IdempotencyKey | None) -> tuple[str, str]:
        """Returns the seat's id, and a token that works beside its earlier ones."""

        def claimed(campaign: Campaign) -> SeatClaimed:
            invitation = check_invited(campaign, at.caller.token)
            if seat not in campaign.seats:
                raise Malformed("unknown_seat", "This campaign has no such seat.", field="seat")
            if seat in invitation.claimed:
                detail = f"Someone has already come in as {campaign.seats[seat].name} through this invitation."
                raise Refusal("seat_taken", detail, field="seat")
            return SeatClaimed(seat, token_hash, at=timestamp(datetime.now(UTC)))

        token, token_hash = self._token(at, seat, key)
        changed = await self._campaigns.change(at.campaign.id, claimed, key=key)
        return seat, _if_it_works(changed.campaign, seat, token)

    async def claim_new(
        self,
        at: AtCampaign,
        name: str,
        characters: Sequence[str],
        heroes: Mapping[str, str],
        key: IdempotencyKey | None,
    ) -> tuple[str, str]:
        """`heroes` has the name of each party member whom the table knows, by her id."""

        def claimed(campaign: Campaign) -> SeatClaimed:
            check_invited(campaign, at.caller.token)
            _check_free(campaign, name, characters, heroes)
            new = Seat(name, tuple(dict.fromkeys(characters)), token_hash)
            return within_limit(campaign, SeatClaimed(seat, token_hash, new, timestamp(datetime.now(UTC))))

        seat = self._derived(at, key, b"seat")[:16] if key else new_id()
        token, token_hash = self._token(at, seat, key)
        changed = await self._campaigns.change(at.campaign.id, claimed, key=key)
        return seat, _if_it_works(changed.campaign, seat, token)

    def _token(self, at: AtCampaign, seat: str, key: IdempotencyKey | None) -> tuple[str, str]:
        return new_token(at.campaign.id, seat, self._derived(at, key, b"token") if key else None)

    def _derived(self, at: AtCampaign, key: IdempotencyKey, purpose: bytes) -> str:
        """Returns a secret that a retry arrives at again. It rests on the caller's token, which is never stored."""
        given = f"{at.campaign.id} {at.caller.token} {key.id}".encode()
        return blake2b(given, key=self._store.dice_secret, person=purpose, digest_size=24).hexdigest()


def _check_free(campaign: Campaign, name: str, characters: Sequence[str], heroes: Mapping[str, str]) -> None:
    for id in characters:
        if id not in heroes:  # A secret character gets the same answer as one who does not exist.
            raise Malformed("unknown_character", "Choose among the invitation's `characters`.", field="characters")
        if player := next((seat for seat in campaign.seats.values() if id in seat.characters), None):
            raise Refusal("character_taken", f"{heroes[id]} is already played by {player.name}.", field="characters")
    if squashed(name) in {STORYTELLER, *(squashed(seat.name) for seat in campaign.seats.values())}:
        raise Refusal("name_taken", "Someone at this table already has that name.", field="name")


def _if_it_works(campaign: Campaign, seat: str, token: str) -> str:
    """A retry may come after the seat was renewed or removed."""
    if not is_among(token, campaign.hashes_with(campaign.first_hash(seat))):
        raise token_replaced()
    return token
