"""Publishing drafts and forks: new ones, and ones that were stored in format v1 and never published."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

from tests.support.casts import GUARD, KIRA
from tests.support.client import Campaign, Client
from tests.support.processes import Node

# What `prepare` left in the store of a server of that format.
STORED_IN_V1 = Path(__file__).parents[2] / "golden" / "v1-drafts" / "footfall.sqlite"
KNOWN_ONCE_PUBLISHED = {
    "Draft": {"kira", "guard"},
    "Fork of the draft": {"kira", "guard"},
    "Fork": {"kira", "guard"},
    "Fork of the fork": {"kira", "guard"},
    "Untouched fork": {"kira", "guard", "cook"},
    "Imported fork": {"kira"},
}


def add(encounter, name, **fields):
    encounter.play("add_character", name=name, traits=KIRA if fields.get("side") else GUARD, **fields)


def visit(encounter, *places):
    for place in places:
        encounter.play("move", actor="kira", to=place)


def fork(encounter, name, **fields):
    return encounter.campaign.enter(encounter.post("/forks", {"name": name, **fields}))


def prepare(campaign):
    draft = campaign.encounter("Draft", draft=True)
    add(draft, "Kira", side="party")
    add(draft, "Guard")
    add(draft, "Assassin")
    draft.play("adjust", actor="assassin", set={"secret": True})
    add(draft, "Cook", place="kitchen")
    visit(draft, "kitchen", "main")
    add(draft, "Mistake")
    draft.undo()
    draft.play("hide", actor="kira", rolls={"kira.stealth": {"dice": 20}})
    draft.undo()
    fork(draft, "Fork of the draft")

    manor = campaign.encounter("Manor")
    add(manor, "Kira", side="party")
    add(manor, "Guard")
    add(manor, "Cook", place="kitchen")
    visit(manor, "hall")
    what_if = fork(manor, "Fork")
    visit(manor, "kitchen", "hall")
    fork(manor, "Untouched fork")
    add(what_if, "Ghoul", place="cellar")
    visit(what_if, "cellar", "kitchen", "hall")
    fork(what_if, "Fork of the fork")
    campaign.imported(what_if.export()).ok("PATCH", "", {"name": "Imported fork"})


@pytest.fixture(scope="module", params=["new", "stored in v1"])
def prepared(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafts")
    if request.param != "new":
        (folder / "data").mkdir()
        shutil.copyfile(STORED_IN_V1, folder / "data" / "footfall.sqlite")
    with Node(folder) as node:
        owner = Client(node.url)
        if request.param == "new":
            prepare(owner.campaign())
        (listed,) = owner.get("/campaigns")["campaigns"]
        campaign = Campaign(node.url, path=f"/v1/campaigns/{listed['id']}")
        assert campaign.enter({"id": listed["current"]}).get()["name"] == "Manor"
        yield {entry["name"]: campaign.enter(entry) for entry in campaign.get("/encounters")["encounters"]}


def publish(encounter, **options):
    return encounter.ok("PATCH", "", {"draft": False}, **options).json()


@pytest.mark.parametrize("name", KNOWN_ONCE_PUBLISHED)
def test_the_tables_history_begins_at_publishing_with_what_it_knew_and_what_is_in_sight(prepared, name):
    encounter, known = prepared[name], KNOWN_ONCE_PUBLISHED[name]
    player, rehearsed = encounter.player("kira"), encounter.events()
    state = publish(encounter)
    assert (state["version"], state["undo"], state["redo"], state["draft"]) == (len(rehearsed) + 1, None, None, False)
    assert encounter.campaign.get()["current"] == encounter.id
    assert (set(player.get()["characters"]), player.get()["version"]) == (known, 1)
    assert encounter.request("POST", "/undo", {"event": 2}).status_code == 409
    assert encounter.request("POST", "/amend", {"event": 2, "command": None}).status_code == 409

    hide = (
        player.play("hide", actor="kira")
        if name != "Draft"
        else encounter.play("hide", actor="kira", rolls={"kira.stealth": {"dice": 20}})
    )
    assert hide["rolls"][0]["faces"] not in [roll["faces"] for event in rehearsed for roll in event["rolls"]]
    events, feed = player.events(), encounter.campaign.feed(view="table", encounter=encounter.id)
    with player.stream() as stream:
        assert [event for _, event in islice(stream, 2)] == events
    assert (
        [event["type"] for event in events]
        == [entry["type"] for entry in feed]
        == ["encounter_published", "hide_attempted"]
    )
    assert set(player.get(at=1)["characters"]) == known
    everything = json.dumps(
        [events, feed, *(player.get(path, at=at) for path in ("", "/stealth", "/order") for at in (1, 2))]
    )
    assert [
        id for id in {"assassin", "mistake", "ghoul", "cellar", "cook"} - known if id in everything.casefold()
    ] == []


def test_a_fork_knows_nothing_from_a_moment_that_the_table_never_saw(campaign):
    draft = campaign.encounter(draft=True)
    add(draft, "Kira", side="party")
    add(draft, "Cook", place="kitchen")
    visit(draft, "kitchen", "main")
    rehearsal = publish(draft)["version"] - 1
    visit(draft, "kitchen", "main")
    for at, known in ((rehearsal, {"kira"}), (None, {"kira", "cook"})):
        what_if = fork(draft, "What if", at=at)
        publish(what_if)
        assert set(what_if.get(view="table")["characters"]) == known
        assert [event["type"] for event in what_if.events(view="table")] == ["encounter_published"]


def test_publishing_is_one_event_however_often_it_is_asked_and_whatever_else_the_campaign_does(campaign):
    draft = campaign.encounter(draft=True)
    with ThreadPoolExecutor(12) as threads:
        asked = [threads.submit(work) for _ in range(6) for work in (lambda: publish(draft), campaign.seat)]
    assert {each.result()["version"] for each in asked[::2]} == {2}
    assert len({each.result()["id"] for each in asked[1::2]}) == len(campaign.get("/seats")["seats"]) == 6
    later = campaign.encounter()
    assert publish(draft, headers={"Prefer": "return=minimal"}) == {"id": draft.id, "version": 2}
    assert campaign.get()["current"] == later.id


def test_a_newcomer_who_takes_a_known_foes_id_in_a_fork_is_not_known(campaign, gate):
    gate.play("move", actor="guard", to="hall")
    for replaced in (False, True):
        fork = campaign.enter(gate.post("/forks", {}))
        fork.post("/amend", {"event": 2, "command": gate.events()[1]["command"]})
        if replaced:
            fork.play("remove_character", actor="guard")
            fork.play("add_character", id="guard", name="Demon", place="crypt")
        fork.ok("PATCH", "", {"draft": False})
        assert ("guard" in fork.get(view="table")["characters"]) != replaced
