"""Every write that gives a token or takes one away: campaigns, seats and shared screens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import blake2b
from typing import Any

from domain.campaign.aggregate import Campaign, CampaignChanged, CampaignCreated, ScreenSet, SeatSet, TokenRepeated
from domain.campaign.seats import MOST_SEATS, STORYTELLER, Seat
from domain.errors import NotFound, Refusal
from services.commands.campaigns import Campaigns, Changed, E
from services.commands.idempotency import IdempotencyKey
from services.errors import Unauthorized
from services.runtime.access import new_id, new_token, timestamp
from services.store.application import Store

FORMER_TOKEN_GRACE = timedelta(minutes=10)


class Seating:
    def __init__(self, store: Store, campaigns: Campaigns) -> None:
        self._store, self._campaigns = store, campaigns

    async def create(self, name: str, ruleset: str, key: IdempotencyKey | None = None) -> tuple[Campaign, str]:
        id = self._id_for(key) if key else new_id()
        token, token_hash = new_token(id, STORYTELLER)
        changed = await self._campaigns.create(id, CampaignCreated(name, ruleset, token_hash), key)
        return changed.campaign, await self._token(changed, STORYTELLER, changed.event.token_hash, token)

    async def renew_token(self, id: str, key: IdempotencyKey | None = None) -> tuple[Campaign, str]:
        token, token_hash = new_token(id, STORYTELLER)
        changed = await self._campaigns.change(id, lambda c: CampaignChanged(c.name, token_hash), key=key)
        return changed.campaign, await self._token(changed, STORYTELLER, changed.event.token_hash, token)

    async def repeat_renewal(self, campaign: Campaign, key: IdempotencyKey | None) -> tuple[Campaign, str]:
        """Answers the retry of a storyteller who renewed her token and lost the reply, so has only the old one."""
        used = campaign.keys[key.id][1] if key and key.id in campaign.keys else None
        if not (key and used and used.request == key.request):
            raise Unauthorized
        if used.at < timestamp(datetime.now(UTC) - FORMER_TOKEN_GRACE):
            raise Unauthorized
        return await self.renew_token(campaign.id, key)

    async def add_seat(
        self, id: str, name: str, characters: Sequence[str], foes: Mapping[str, str], key: IdempotencyKey | None = None
    ) -> tuple[str, Seat, str]:
        """`foes` maps each of the characters who is a foe to the encounter that he is in."""
        seat_id = new_id()
        token, token_hash = new_token(id, seat_id)
        given = SeatSet(seat_id, Seat(name, tuple(characters), token_hash, dict(foes)))
        return await self._seated(
            await self._campaigns.change(id, lambda campaign: within_limit(campaign, given), key=key), token
        )

    async def change_seat(
        self,
        id: str,
        seat_id: str,
        values: Mapping[str, Any],
        foes: Mapping[str, str],
        key: IdempotencyKey | None = None,
    ) -> Seat:
        def edit(seat: Seat) -> Seat:
            edited = replace(seat, **values)
            # A character whom it already had stays who he was, even if a foe has since come by the same id.
            given = seat.foes | {foe: encounter for foe, encounter in foes.items() if foe not in seat.characters}
            return replace(edited, foes={foe: given[foe] for foe in edited.characters if foe in given})

        seat = (await self._change_seat(id, seat_id, edit, key)).event.seat
        assert seat
        return seat

    async def renew_seat(self, id: str, seat_id: str, key: IdempotencyKey | None = None) -> tuple[str, Seat, str]:
        token, token_hash = new_token(id, seat_id)
        return await self._seated(
            await self._change_seat(id, seat_id, partial(replace, token_hash=token_hash), key), token
        )

    async def remove_seat(self, id: str, seat_id: str, key: IdempotencyKey | None = None) -> None:
        def remove(campaign: Campaign) -> SeatSet:
            _held(campaign.seats, seat_id, "seat")
            return SeatSet(seat_id, None)

        await self._campaigns.change(id, remove, key=key)

    async def add_screen(self, id: str, name: str, key: IdempotencyKey | None = None) -> tuple[str, Seat, str]:
        screen_id = new_id()
        token, token_hash = new_token(id, screen_id)
        given = ScreenSet(screen_id, Seat(name, (), token_hash))
        changed = await self._campaigns.change(id, lambda campaign: within_limit(campaign, given), key=key)
        screen_id, screen = changed.event.id, changed.event.screen
        assert screen
        return screen_id, screen, await self._token(changed, screen_id, screen.token_hash, token)

    async def remove_screen(self, id: str, screen_id: str, key: IdempotencyKey | None = None) -> None:
        def remove(campaign: Campaign) -> ScreenSet:
            _held(campaign.screens, screen_id, "screen")
            return ScreenSet(screen_id, None)

        await self._campaigns.change(id, remove, key=key)

    def _id_for(self, key: IdempotencyKey) -> str:
        """Derives a new campaign's id from the idempotency key, so that a retry finds the same campaign."""
        return blake2b(key.id.encode(), key=self._store.dice_secret, person=b"campaign", digest_size=8).hexdigest()

    async def _change_seat(
        self, id: str, seat_id: str, edit: Callable[[Seat], Seat], key: IdempotencyKey | None
    ) -> Changed[SeatSet]:
        def change(campaign: Campaign) -> SeatSet:
            return SeatSet(seat_id, edit(_held(campaign.seats, seat_id, "seat")))

        return await self._campaigns.change(id, change, key=key)

    async def _seated(self, changed: Changed[SeatSet], token: str) -> tuple[str, Seat, str]:
        seat_id, seat = changed.event.id, changed.event.seat
        assert seat
        return seat_id, seat, await self._token(changed, seat_id, seat.token_hash, token)

    async def _token(self, changed: Changed[Any], seat: str, first_hash: str, token: str) -> str:
        """Returns the new token. A retry gets a second one, as only the hash of the first was kept."""
        if not changed.repeat:
            return token
        second, second_hash = new_token(changed.campaign.id, seat)

        def repeat(campaign: Campaign) -> TokenRepeated:
            if campaign.first_hash(seat) != first_hash:
                raise token_replaced()
            return TokenRepeated(first_hash, second_hash)

        await self._campaigns.change(changed.campaign.id, repeat)
        return second


def token_replaced() -> Refusal:
    return Refusal("token_replaced", "That was done, and its link has since been replaced or removed.")


def within_limit(campaign: Campaign, given: E) -> E:
    if len(campaign.seats) + len(campaign.screens) >= MOST_SEATS:
        raise Refusal("too_many_seats", f"A campaign has at most {MOST_SEATS} seats and screens. Remove one first.")
    return given


def _held(holders: Mapping[str, Seat], id: str, kind: str) -> Seat:
    if id not in holders:
        raise NotFound("not_found", f"This campaign has no such {kind}.")
    return holders[id]
