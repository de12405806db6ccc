"""Stored data keeps opening."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from domain.games.registry import GAMES
from tests.support.client import Client, Encounter
from tests.support.processes import OWNER, footfall

GOLDEN = Path(__file__).parents[1] / "golden" / "v1"
ANSWERS = dict(map(json.loads, (GOLDEN / "answers.jsonl").read_bytes().splitlines()))
SEATS = json.loads((GOLDEN / "seats.json").read_bytes())


def as_far_as(now, then):
    """`now`, without the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_far_as(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_far_as(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture
def database(tmp_path):
    (tmp_path / "data").mkdir()
    return shutil.copyfile(GOLDEN / "footfall.sqlite", tmp_path / "data" / "footfall.sqlite")


def run(database, statement, *parameters):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement, parameters)


@pytest.mark.parametrize("from_the_log_alone", [False, True])
def test_the_golden_database_opens_whole(start, database, from_the_log_alone):
    if from_the_log_alone:
        run(database, "DELETE FROM stored_snapshots_v1")
        assert footfall("rebuild", "--data", database.parent).returncode == 0
    node = start()
    assert {path: as_far_as(Client(node.url, path=path).get(), then) for path, then in ANSWERS.items()} == ANSWERS
    for ruleset, seat in SEATS.items():
        encounter = Encounter(node.url, OWNER, f"/v1/encounters/{seat['encounter']}")
        assert encounter.export() == (GOLDEN / f"{ruleset}.jsonl").read_bytes()
        assert len(encounter.but(token=seat["token"]).get("/proposals")["waiting"]) == 1
        last = encounter.play(**seat["last_command"], headers={"Idempotency-Key": "golden"})
        assert last["version"] == ANSWERS[encounter.path]["version"]
        encounter.undo()
        assert encounter.play(**seat["last_command"])["rolls"] == last["rolls"]


@pytest.mark.parametrize("ruleset", GAMES)
def test_the_golden_export_of_each_game_imports(owner, ruleset):
    then = ANSWERS[f"/v1/encounters/{SEATS[ruleset]['encounter']}"]
    imported = owner.campaign(ruleset).imported((GOLDEN / f"{ruleset}.jsonl").read_bytes())
    assert as_far_as(imported.get(), then) == then | {"id": imported.id}


def test_an_event_from_a_newer_release_stops_its_own_encounter_with_a_message(start, database):
    stopped, other = (SEATS[ruleset]["encounter"] for ruleset in GAMES)
    version = ANSWERS[f"/v1/encounters/{stopped}"]["version"] + 1
    run(database, "INSERT INTO stored_events VALUES (?, ?, 'noted.v99', ?)", stopped, version, b"{}")
    owner = Client(start().url)
    for path in (f"/encounters/{stopped}", f"/encounters/{stopped}/events"):
        assert owner.refused("GET", path) == (409, "unknown_format")
        assert f"Event {version}" in owner.detail
    assert (
        owner.post(f"/encounters/{other}/commands", {"type": "note", "text": "On we go"})["event"]
        in owner.get(f"/encounters/{other}/events")["events"]
    )
