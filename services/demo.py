"""Plays the example scenarios through the ordinary commands, as the seats that they name."""

from pydantic_core import to_json

from services.commands.encounters import Write
from services.files.scenarios import Scenario, scenarios
from services.runtime.access import new_id
from services.wiring import Footfall


async def add_demo(footfall: Footfall, owner_token: str) -> None:
    """Once for each store, however many nodes ask."""
    claim = new_id()
    if await footfall.workers.writer.run(lambda: footfall.store.remember("demo", claim)) == claim:
        for scenario in scenarios():
            await _play(footfall, owner_token, scenario)


async def _play(footfall: Footfall, owner_token: str, scenario: Scenario) -> None:
    access, owner = footfall.access, await footfall.access.identify(owner_token)
    campaign, token = await footfall.campaigns.create(scenario.campaign, scenario.ruleset)
    for sheet in scenario.roster:
        await footfall.roster.add(await access.campaign(owner, campaign.id), **sheet)
    tokens = {
        name: (await footfall.campaigns.add_seat(campaign.id, name, ids))[2] for name, ids in scenario.seats.items()
    }
    for script in scenario.encounters:
        at_campaign = await access.campaign(owner, campaign.id)
        encounter, _ = await footfall.campaigns.open_encounter(at_campaign, script.name, script.options, draft=False)
        for step in script.play:
            command = {name: value for name, value in step.items() if name != "by"}
            caller = await access.identify(tokens[step["by"]] if "by" in step else token)
            write = Write(await access.encounter(caller, encounter.id))
            if (verb := command["type"]) in ("undo", "redo"):
                encounter = (await footfall.encounters.rewind(write, verb, getattr(encounter, verb))).after
                continue
            # With the storyteller's authority, as a script enters the other side's dice too.
            declaration = footfall.encounters.declaration(write.at, to_json(command), owner.authority)
            encounter = (await footfall.encounters.command(write, declaration)).after
