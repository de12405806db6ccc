"""Publishing a draft or a fork: one transaction holds the encounter's event and the campaign's new listing."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial
from typing import Any

from domain.campaign.aggregate import Campaign, EncounterListed, Listing
from domain.encounter import aggregate as encounters
from domain.encounter.aggregate import Encounter
from domain.encounter.publishing import publish
from domain.encounter.records import Record
from domain.encounter.undo import actions_back
from domain.games.common.cast import AddCharacter
from domain.rulebook.scene import Scene
from services.commands.campaigns import Campaigns, entries_of
from services.commands.encounters import Encounters
from services.commands.once import Once
from services.runtime.access import AtEncounter
from services.runtime.aggregates import Aggregates
from services.runtime.workers import LONG_PATIENCE, Workers
from services.store.snapshots import snapshot_due


class Publishing:
    def __init__(self, workers: Workers, aggregates: Aggregates, campaigns: Campaigns, encounters: Encounters) -> None:
        self._workers, self._aggregates, self._campaigns, self._encounters = workers, aggregates, campaigns, encounters

    async def publish(self, at: AtEncounter, name: str | None, once: Once | None) -> Listing:
        """One that is no longer a draft is at most renamed."""
        async with self._aggregates.writing(at.id, encounters.project) as writing:
            while True:
                campaign = await self._campaigns.get(at.campaign.id)
                draft = campaign.encounters[at.id]
                if not draft.draft or (once and once.answered_at(campaign)):
                    return await self._campaigns.rename_encounter(at, name, once)
                known = await self._known_at_fork(campaign, at.id)
                record = await self._encounters.run(
                    writing.state, partial(publish, writing.state, known, at.caller.stamp())
                )
                after = encounters.evolve(writing.state, record)
                listing = replace(
                    draft, name=name or draft.name, at=record.event.at, draft=False, published_at=after.version
                )
                # The campaign is not held. If it has changed meanwhile, its version is taken and nothing is stored.
                listed = entries_of(campaign.id, campaign.version, [EncounterListed(at.id, listing)], once)
                if await writing.save([record, *listed], after):
                    if snapshot := snapshot_due(after.version - 1, after):
                        self._aggregates.snapshots_due.append(snapshot)
                    return listing
                await self._aggregates.refresh()

    async def _known_at_fork(self, campaign: Campaign, id: str) -> Scene[Any] | None:
        """The latest moment of this fork's past that the table saw in the encounter that it came from, if any."""
        fork = await self._encounters.get(id)
        shared = fork.version
        # An imported fork's source is not in the campaign.
        while (source_id := campaign.encounters[fork.id].fork_of) in campaign.encounters:
            assert source_id
            source = await self._encounters.get(source_id)
            shared = min(shared, campaign.encounters[fork.id].forked_at or await self._shared_events(fork, source))
            if not campaign.encounters[source_id].draft and shared >= source.begins:
                return await self._known_at(await self._encounters.get(id), shared)
            fork = source
        return None

    async def _known_at(self, fork: Encounter, version: int) -> Scene[Any]:
        """Without anyone whose id has since gone to a newcomer."""
        past = self._encounters.past(fork.id)

        def is_later(action: Record) -> bool:
            """An amendment plays earlier actions again, and they bring in the same characters."""
            while action.event.replaces and not action.event.amended_by and action.originator_version > version:
                action = past.between(action.event.replaces, action.event.replaces)[0]
            return action.originator_version > version

        def known() -> Scene[Any]:
            scene = past.at(version).known.copy()
            for action in actions_back(past, fork.undo, version + 1):
                if action.event.type == AddCharacter.records and is_later(action):
                    for id in action.event.actors:
                        scene.characters.pop(id, None)
            return scene

        return await self._workers.reader.run(known, LONG_PATIENCE)

    async def _shared_events(self, fork: Encounter, source: Encounter) -> int:
        """For a fork that did not record where it was made. Hashes chain, so once they differ they always do."""
        pasts = self._encounters.past(fork.id), self._encounters.past(source.id)

        def differ(version: int) -> bool:
            return len({past.between(version, version)[0].hash for past in pasts}) > 1

        versions = range(1, min(fork.version, source.version) + 1)
        return await self._workers.reader.run(lambda: bisect_left(versions, True, key=differ))
