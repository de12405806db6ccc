"""Generates both clients with their default settings, and plays with them. `make clients` runs this, and CI does."""

import json
import shutil
import subprocess
from random import Random

import pytest

from domain.games.registry import GAMES
from services.files.scenarios import scenarios
from tests.support.client import Client, played_encounter
from tests.support.examples import ROOT
from tests.support.pictures import noise, saved
from tests.support.processes import OWNER, Node, environment

GENERATOR, NODE_TOOLS = ROOT / "build/generator/bin", ROOT / "node_modules/.bin"
OPENING = ["Kira's chance: 92%", "Kira hides, unseen by Guard."]


def run(folder, *command):
    variables = environment(token=OWNER)
    variables |= {"PATH": f"{GENERATOR}:{NODE_TOOLS}:{variables['PATH']}", "PYTHONPATH": "footfall-client"}
    result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, (result.stdout + result.stderr)[-6000:]
    return result.stdout.splitlines()


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with Node(tmp_path_factory.mktemp("node"), "--demo") as node:
        yield node


@pytest.fixture(scope="module")
def document(node):
    return Client(node.url, path="/openapi.json").get()


@pytest.fixture(scope="module")
def generated(node, tmp_path_factory):
    """The Python generator warns of whatever it leaves out."""
    folder = tmp_path_factory.mktemp("python")
    run(folder, "openapi-python-client", "generate", "--url", f"{node.url}/openapi.json", "--fail-on-warning")
    return folder


def test_the_python_client_has_every_route_and_all_of_it_imports(generated, document):
    script = """
import importlib, pkgutil, footfall_client
for module in pkgutil.walk_packages(footfall_client.__path__, "footfall_client."):
    if hasattr(importlib.import_module(module.name), "sync_detailed"):
        print(module.name.rpartition(".")[2])
"""
    routes = [route["operationId"] for routes in document["paths"].values() for route in routes.values()]
    assert sorted(run(generated, "python", "-c", script)) == sorted(routes)


def test_the_python_client_plays_a_scene(generated, node):
    lines = run(generated, "python", ROOT / "examples/clients/scene.py", node.url)
    assert lines == [*OPENING, "Her Stealth: 4", "guard spotted kira"]


@pytest.mark.parametrize("ruleset", GAMES)
def test_the_python_client_reads_what_is_played_and_loses_nothing(generated, node, document, ruleset):
    owner, schemas, prefix = Client(node.url), document["components"]["schemas"], ruleset.capitalize()
    encounter = played_encounter(owner.campaign(ruleset), Random(0), 150)
    campaigns = [f"/campaigns/{c['id']}" for c in owner.get("/campaigns")["campaigns"] if c["ruleset"] == ruleset]

    def members(union):
        return {type: to.rpartition("/")[2] for type, to in schemas[union]["discriminator"]["mapping"].items()}

    samples = [(name, schemas[name]["examples"][0]) for name in members(f"{prefix}Command").values()]
    for view in ({}, {"view": "table"}):
        samples += [("FeedPage", owner.get(f"{campaign}/events", limit=1000, **view)) for campaign in campaigns]
        versions = range(1, encounter.get(**view)["version"], 5)
        samples += [(f"{prefix}State", encounter.get(at=at, offers="true", **view)) for at in versions]
    samples += [(members(f"{prefix}Event")[event["type"]], event) for event in encounter.events()]
    (generated / "samples.json").write_text(json.dumps(samples))
    script = """
import json, footfall_client.models as models
for name, sample in json.load(open("samples.json")):
    print(json.dumps(getattr(models, name).from_dict(sample).to_dict()))
"""
    for (name, sample), line in zip(samples, run(generated, "python", "-c", script), strict=True):
        assert json.loads(line) == sample, name


@pytest.mark.parametrize("ruleset", GAMES)
def test_the_python_client_reads_every_route_of_a_played_campaign(generated, node, document, ruleset):
    owner = Client(node.url)
    name = next(scenario.campaign for scenario in scenarios() if scenario.ruleset == ruleset)
    campaign = next(each["id"] for each in owner.get("/campaigns")["campaigns"] if each["name"] == name)
    known = {"campaign": campaign, "encounter": owner.get(f"/campaigns/{campaign}/encounters")["encounters"][0]["id"]}
    picture = owner.post(f"/campaigns/{campaign}/pictures", content=saved(noise(40, 20)))["id"]
    owner.post(f"/encounters/{known['encounter']}/commands", {"type": "set_plan", "picture": picture, "width": 40})
    calls = []
    for path, routes in document["paths"].items():
        if (route := routes.get("get")) and not path.endswith("/stream"):
            needs = {parameter["name"] for parameter in route["parameters"] if parameter.get("required")}
            if needs <= known.keys():
                calls.append((f"{route['tags'][0]}.{route['operationId']}", {name: known[name] for name in needs}))
    read = run(generated, "python", ROOT / "tests/clients/read_everything.py", node.url, json.dumps(calls))
    assert {"encounters.get_state", "archives.export_encounter", "roster.export_roster"} <= set(read)


def test_the_python_client_answers_an_ask_with_typed_rolls_and_imports_stat_blocks(generated, node):
    gate = Client(node.url).campaign().gate()
    player = gate.player("kira")
    asked = gate.post("/commands", {"type": "hide", "actor": "kira", "ask": True})["id"]
    script = f"""
from io import BytesIO
from footfall_client import AuthenticatedClient, models as m
from footfall_client.api.approval import answer_with_dice
from footfall_client.api.roster import import_roster
from footfall_client.types import File
rolls = m.Exalted3RollInputMap()
rolls["kira.stealth"] = m.Exalted3RollInput(total=15)
client = AuthenticatedClient({node.url!r}, token={player.token!r})
event = answer_with_dice.sync({gate.id!r}, {asked!r}, client=client, body=m.Answer(rolls=rolls)).event
print(event.ruleset, event.rolls[0].total)
client, block = AuthenticatedClient({node.url!r}, token={gate.token!r}), File(BytesIO(b"Thug\\nJoin Battle: 5 dice"))
imported = import_roster.sync({gate.campaign.id!r}, client=client, body=block, format_=m.ImportRosterFormat.STATBLOCK)
print(*imported.added)
"""
    assert run(generated, "python", "-c", script) == ["exalted3 15", "Thug"]


def test_the_typescript_client_compiles_strictly_and_plays_a_scene(node, tmp_path):
    shutil.copy(ROOT / "examples/clients/scene.mts", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    run(tmp_path, "openapi-typescript", f"{node.url}/openapi.json", "--output", "footfall.d.ts")
    run(tmp_path, "tsc", "--strict", "--module", "nodenext", "--types", "node", "scene.mts")
    lines = run(tmp_path, "node", "scene.mjs", node.url)
    assert lines == [
        *OPENING,
        "Her Stealth: 4. Holds: 0",
        "guard spotted kira",
        "Spotted by: guard",
        "Scene 1, Alertness 3",
    ]
