"""Campaigns and their lists of encounters, and the one way to write to a campaign."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic_core import to_json

from domain.campaign import aggregate as campaigns
from domain.campaign.aggregate import (
    Campaign,
    CampaignChanged,
    CampaignCreated,
    CampaignEvent,
    CampaignRemoved,
    CurrentSet,
    EncounterListed,
    Entry,
    Listing,
    RosterChanged,
)
from domain.encounter import aggregate as encounters
from domain.encounter.aggregate import Encounter
from domain.encounter.opening import open_encounter
from domain.errors import Malformed, Refusal
from domain.games.registry import GAMES
from domain.values import Json, parsed
from services.commands.idempotency import IdempotencyKey
from services.commands.origins import Start
from services.files.roster_limits import check_roster
from services.runtime.access import AtCampaign, AtEncounter, new_encounter_id, timestamp
from services.runtime.aggregates import Aggregates
from services.store.application import Events

E = TypeVar("E", bound=CampaignEvent)


@dataclass(frozen=True, slots=True)
class Changed(Generic[E]):
    campaign: Campaign
    event: E
    repeat: bool = False  # True means that this was a retry, and `event` is what the first request stored.


class Campaigns:
    def __init__(self, aggregates: Aggregates) -> None:
        self._aggregates = aggregates

    async def get(self, id: str) -> Campaign:
        return await self._aggregates.get(id, campaigns.project)

    async def create(self, id: str, created: CampaignCreated, key: IdempotencyKey | None) -> Changed[CampaignCreated]:
        """If the id is taken already, this is a retry, and it gets what the first request created."""
        if created.ruleset not in GAMES:
            raise Malformed("unknown_ruleset", f"`ruleset` is one of: {', '.join(GAMES)}.")
        await self._aggregates.append(entries_of(id, 0, [created], key))
        campaign = await self.get(id)
        first = await self.answered(campaign, key) or created
        return Changed(campaign, first, repeat=first != created)

    async def change(
        self, id: str, decide: Callable[[Campaign], E], first: Events = (), *, key: IdempotencyKey | None = None
    ) -> Changed[E]:
        """Stores the event that `decide` returns. The events in `first` go before it in the same transaction."""
        campaign, events = await self._write(id, lambda campaign: [decide(campaign)], first, key)
        return Changed(campaign, events[0] if events else await self.answered(campaign, key), repeat=not events)

    async def answered(self, campaign: Campaign, key: IdempotencyKey | None) -> Any:
        """Returns the event that was stored with this idempotency key, or None if the key is new."""
        version = key.answered_at(campaign) if key else None
        return (await self._aggregates.since(campaign.id, version - 1, 1))[0].event if version else None

    async def before(self, id: str, key: IdempotencyKey | None) -> Campaign:
        """Returns the campaign as it is or, for a retry, as it was just before the first request changed it."""
        campaign, entries = await self.get(id), list[Entry]()
        if not key or not (answered_at := key.answered_at(campaign)):
            return campaign
        wanted = answered_at - 1
        while len(entries) < wanted:
            entries += await self._aggregates.since(id, len(entries), wanted - len(entries))
        return campaigns.project(None, entries[:wanted]) or campaign

    async def edit(self, id: str, name: str | None, current: str | None, key: IdempotencyKey | None = None) -> Campaign:
        def edits(campaign: Campaign) -> list[CampaignEvent]:
            events: list[CampaignEvent] = [CampaignChanged(name, campaign.token_hash)] if name else []
            if current is None:
                return events
            if current not in campaign.encounters:
                raise Malformed("unknown_encounter", "`current` names an encounter that is not in this campaign.")
            if campaign.encounters[current].removed:
                raise Refusal("removed", "Phones cannot show an encounter that is put away. Bring it back first.")
            if campaign.encounters[current].draft:
                raise Refusal("draft", "Phones cannot show a draft. Publish it, and they will.")
            return [*events, CurrentSet(current, timestamp())]

        return (await self._write(id, edits, (), key))[0]

    async def open_encounter(
        self,
        at: AtCampaign,
        name: str,
        given: Json,
        *,
        draft: bool,
        key: IdempotencyKey | None = None,
        start: Start | None = None,
    ) -> tuple[Encounter, Listing]:
        game, start = GAMES[at.campaign.ruleset], start or Start()
        options = parsed(game.options, to_json(start.options | given))
        earlier = None
        if earlier_id := options.earlier_encounter():
            if earlier_id not in at.campaign.encounters:
                raise Malformed("unknown_encounter", "The options name an encounter that is not in this campaign.")
            earlier = (await self._aggregates.get(earlier_id, encounters.project)).scene
        opening = open_encounter(
            new_encounter_id(at.campaign),
            name,
            game,
            options,
            replace(start.origins, earlier=earlier),
            at.caller.stamp(),
        )
        listed = EncounterListed(opening.originator_id, Listing(name, timestamp(), draft))

        def opened(campaign: Campaign) -> list[CampaignEvent]:
            if not (new := {id: sheet for id, sheet in start.heroes.items() if id not in campaign.roster}):
                return [listed]
            check_roster(campaign.roster | new)
            return [RosterChanged({**new}), listed]  # A retry is answered from the last event.

        campaign, stored = await self._write(at.campaign.id, opened, [opening], key)
        first: EncounterListed = listed if stored else await self.answered(campaign, key)
        if not stored:
            opening = (await self._aggregates.since(first.id, 0, 1))[0]
        return encounters.evolve(None, opening), first.listing

    async def list_encounter(
        self, id: str, encounter_id: str, listing: Listing, *, key: IdempotencyKey | None = None
    ) -> tuple[str, Listing]:
        """Lists an import or a fork, without making it current. A retry gets the first one's id and listing."""
        listed = EncounterListed(encounter_id, listing, imported=True)
        changed = await self.change(id, lambda campaign: listed, key=key)
        return changed.event.id, changed.campaign.encounters[changed.event.id]

    async def listed_before(self, id: str, key: IdempotencyKey | None) -> tuple[str, Listing] | None:
        """Returns what was listed with this idempotency key, so that a retried import or fork copies nothing."""
        campaign = await self.get(id)
        listed = await self.answered(campaign, key)
        return (listed.id, campaign.encounters[listed.id]) if listed else None

    async def rename_encounter(self, at: AtEncounter, name: str | None, key: IdempotencyKey | None = None) -> Listing:
        def renamed(campaign: Campaign) -> list[CampaignEvent]:
            return [EncounterListed(at.id, replace(campaign.encounters[at.id], name=name))] if name else []

        return (await self._write(at.campaign.id, renamed, (), key))[0].encounters[at.id]

    async def set_removed(self, id: str, removed: bool, key: IdempotencyKey | None) -> Campaign:
        def change(campaign: Campaign) -> list[CampaignEvent]:
            return [CampaignRemoved(removed)] if campaign.removed != removed or key else []

        return (await self._write(id, change, (), key))[0]

    async def set_encounter_removed(self, at: AtEncounter, removed: bool, key: IdempotencyKey | None) -> Listing:
        """With a key, even a change to nothing is stored. Otherwise a late retry could reverse a later change."""

        def change(campaign: Campaign) -> list[CampaignEvent]:
            listing = campaign.encounters[at.id]
            changed = EncounterListed(at.id, replace(listing, removed=removed))
            return [changed] if listing.removed != removed or key else []

        return (await self._write(at.campaign.id, change, (), key))[0].encounters[at.id]

    async def _write(
        self, id: str, decide: Callable[[Campaign], Sequence[CampaignEvent]], first: Events, key: IdempotencyKey | None
    ) -> tuple[Campaign, Events]:
        """Loads, decides and appends, and tries again on a conflict.

        Returns the campaign afterwards and the new events, of which a retry has none.
        """
        async with self._aggregates.locked(id, campaigns.project) as stream:
            while True:
                campaign = await stream.load()
                if (key and key.answered_at(campaign)) or not (events := decide(campaign)):
                    return campaign, ()
                entries = entries_of(id, campaign.version, events, key)
                after = campaigns.project(campaign, entries)
                assert after
                if await stream.append([*first, *entries], after):
                    return after, events


def entries_of(id: str, version: int, events: Sequence[CampaignEvent], key: IdempotencyKey | None) -> list[Entry]:
    return [Entry(id, n, event) for n, event in enumerate([*events, *([key.used()] if key else [])], version + 1)]
