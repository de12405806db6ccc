"""Plays the example scenarios through the ordinary commands, as the seats that they name."""

from pydantic_core import to_json

from services.commands.commit import Write
from services.files.scenarios import Scenario, authority_for, command_in, scenarios
from services.runtime.access import new_id
from services.wiring import Services


async def add_demo(services: Services, owner_token: str) -> None:
    """Adds the demo campaigns only once to a store, however many nodes start with `--demo`."""
    claim = new_id()
    if await services.workers.writer.run(lambda: services.store.remember("demo", claim)) == claim:
        for scenario in scenarios():
            await _play(services, owner_token, scenario)


async def _play(services: Services, owner_token: str, scenario: Scenario) -> None:
    access, owner = services.access, await services.access.identify(owner_token)
    campaign, token = await services.seating.create(scenario.campaign, scenario.ruleset)
    for sheet in scenario.roster:
        await services.roster.add(await access.campaign(owner, campaign.id), **sheet)
    tokens = {
        name: (await services.seating.add_seat(campaign.id, name, ids, {}))[2] for name, ids in scenario.seats.items()
    }
    for script in scenario.encounters:
        at_campaign = await access.campaign(owner, campaign.id)
        encounter, _ = await services.campaigns.open_encounter(at_campaign, script.name, script.options, draft=False)
        for step in script.play:
            command = command_in(step)
            caller = await access.identify(tokens[step["by"]] if "by" in step else token)
            write = Write(await access.encounter(caller, encounter.id))
            if (verb := command["type"]) in ("undo", "redo"):
                encounter = (await services.encounters.rewind(write, verb, getattr(encounter, verb))).after
                continue
            encounter = (await services.encounters.command(write, to_json(command), authority_for(step))).after
