"""Stored data keeps opening, and an encounter goes on in a later schema."""

import json
import sqlite3
from contextlib import closing

import pytest

from domain.encounter.log.events import SCHEMA
from domain.encounter.log.records import SCHEMAS
from domain.games.registry import GAMES
from tests.support.client import Campaign, Client
from tests.support.golden import Golden, as_far_as
from tests.support.processes import OWNER, footfall

V1 = Golden(1)
each_schema = pytest.mark.parametrize("golden", [*map(Golden, SCHEMAS)], ids=[f"v{schema}" for schema in SCHEMAS])


def run(store, statement, *parameters):
    with closing(sqlite3.connect(store)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def encounter_of(node, seat):
    id = seat["encounter"]
    return Campaign(node.url, OWNER, f"/v1/campaigns/{id.partition('-')[0]}").enter({"id": id})


@each_schema
@pytest.mark.parametrize("from_the_log_alone", [False, True])
def test_the_golden_database_opens_whole(start, tmp_path, golden, from_the_log_alone):
    store = golden.install(tmp_path)
    if from_the_log_alone:
        for (table,) in run(store, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE '%snapshots%'"):
            run(store, f"DELETE FROM {table}")
        assert footfall("rebuild", "--data", store.parent).returncode == 0
    node = start()
    assert golden.answers_of(node) == golden.answers
    for ruleset, seat in golden.seats.items():
        encounter = encounter_of(node, seat)
        assert encounter.export() == golden.export(ruleset)
        assert len(encounter.but(token=seat["token"]).get("/proposals")["waiting"]) == 1
        last = encounter.play(**seat["last_command"], headers={"Idempotency-Key": "golden"})
        assert last["version"] == golden.answers[encounter.path]["version"]
        encounter.undo()
        assert encounter.play(**seat["last_command"])["rolls"] == last["rolls"]


@each_schema
@pytest.mark.parametrize("ruleset", GAMES)
def test_the_golden_export_of_each_game_imports(owner, golden, ruleset):
    then = golden.answers[f"/v1/encounters/{golden.seats[ruleset]['encounter']}"]
    imported = owner.campaign(ruleset).imported(golden.export(ruleset))
    assert as_far_as(imported.get(), then) == then | {"id": imported.id}


def figures(encounter):
    """Both audiences' analytics, without the numbers and times of events, which an amendment changes."""
    reports = [encounter.campaign.get("/analytics", encounter=encounter.id, **view) for view in ({}, {"view": "table"})]
    for report in reports:
        report["alertness"]["timeline"] = [(p["alertness"], p["cause"]) for p in report["alertness"]["timeline"]]
        report["places"] = [place | {"encounter": None} for place in report["places"]]
    return reports


def scene_of(encounter, **query):
    state = encounter.get(**query)
    return {name: state[name] for name in ("characters", "status", "round", "acting", "alertness", "conditions")}


def go_on_across_the_join(node, ruleset, seat, file):
    encounter, old = encounter_of(node, seat), V1.export(ruleset)
    join, before, scene = encounter.get()["version"], figures(encounter), scene_of(encounter)
    (waiting,) = encounter.get("/proposals")["waiting"]

    new = encounter.play(**seat["last_command"])
    assert (new["version"], bool(new["effects"]), figures(encounter) != before) == (join + 1, True, True)
    encounter.undo(2)
    assert encounter.get()["characters"] == {}
    encounter.redo(join)
    assert (scene_of(encounter), figures(encounter)) == (scene, before)

    encounter.note()
    amended = encounter.post("/amend", {"event": join, "command": seat["last_command"]})["events"]
    assert amended[1]["rolls"] == encounter.events()[join - 1]["rolls"]
    assert figures(encounter) == before
    encounter.post(f"/proposals/{waiting['id']}/approve", {"command": seat["last_command"]})

    for at in (join - 5, join + 1):
        fork = encounter.campaign.enter(encounter.post("/forks", {"at": at}))
        assert scene_of(fork) == scene_of(encounter, at=at)
        fork.undo()
        fork.note()

    file.write_bytes(export := encounter.export())
    assert (export.startswith(old), json.loads(export.splitlines()[-1])["schema"]) == (True, SCHEMA)
    assert footfall("verify", file).returncode == 0
    copy = Client(node.url).campaign(ruleset).imported(export)
    assert (copy.export(), scene_of(copy), figures(copy)) == (export, scene_of(encounter), figures(encounter))
    assert copy.events(view="table") == encounter.events(view="table")


def test_an_encounter_begun_in_v1_is_undone_amended_forked_exported_and_verified(start, tmp_path, database):
    store = V1.install(tmp_path)
    if database.variables:
        assert footfall("move-to-postgres", "--data", store.parent, **database.variables).returncode == 0
        database.as_the_first_release_made_it()
    node = start(**database.variables)
    assert V1.answers_of(node) == V1.answers
    for ruleset, seat in V1.seats.items():
        go_on_across_the_join(node, ruleset, seat, tmp_path / "export.jsonl")


def test_an_encounter_from_before_guards_reacted_plays_on_with_that_off_until_it_is_turned_on(start, tmp_path):
    golden = Golden(2)
    golden.install(tmp_path)
    node = start()
    for seat in golden.seats.values():
        encounter = encounter_of(node, seat)
        assert encounter.get()["guards_react"] is False
        for ends in (["lodge", "drive"], ["drive", "porch"]):
            encounter.play("link", between=ends)
        rounder, porter = (encounter.play("add_character", name=name, place="lodge")["actors"][0] for name in "AB")
        encounter.play("set_patrol", actors=[rounder], route=["lodge", "porch"])
        encounter.play("raise_alarm", actor=porter)
        encounter.play("pass_time")
        walker = encounter.get()["characters"][rounder]
        assert (walker["place"], walker["mood"], walker["errand"]) == ("drive", "calm", None)
        noise = {"type": "make_noise", "at": "lodge"}
        assert encounter.refused("POST", "/commands", noise) == (409, "guards_do_not_react")

        encounter.play("set_guards_react", guards_react=True)
        encounter.play(**noise)
        for played in (encounter, encounter.campaign.enter(encounter.post("/forks", {}))):
            assert played.get()["characters"][porter]["errand"] == {"to": "lodge", "why": "noise"}


def test_an_event_from_a_newer_release_stops_its_own_encounter_with_a_message(start, tmp_path):
    stopped, other = (seat["encounter"] for seat in V1.seats.values())
    version = V1.answers[f"/v1/encounters/{stopped}"]["version"] + 1
    run(V1.install(tmp_path), "INSERT INTO stored_events VALUES (?, ?, 'noted.v99', ?)", stopped, version, b"{}")
    owner = Client(start().url)
    for path in (f"/encounters/{stopped}", f"/encounters/{stopped}/events"):
        assert owner.refused("GET", path) == (409, "unknown_format")
        assert f"Event {version}" in owner.detail
    assert (
        owner.post(f"/encounters/{other}/commands", {"type": "note", "text": "On we go"})["event"]
        in owner.get(f"/encounters/{other}/events")["events"]
    )
