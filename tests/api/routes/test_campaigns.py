"""The encounter that phones follow, and writes to a campaign that act once."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

from domain.campaign.aggregate import CampaignCreated, EncounterListed, Entry, Listing, project
from tests.support.client import Client


def key():
    return {"Idempotency-Key": uuid4().hex}


def works(client, token):
    return client.but(token=token, path="/v1").request("GET", "/session").status_code == 200


def test_opening_and_publishing_move_the_phones_and_drafts_imports_and_renaming_do_not(campaign):
    assert campaign.get()["current"] is None
    first, second, draft = campaign.gate(), campaign.encounter(), campaign.encounter(draft=True)
    assert campaign.get()["current"] == second.id
    assert campaign.ok("PATCH", "", {"current": first.id}).json()["current"] == first.id
    campaign.imported(first.export())
    second.ok("PATCH", "", {"name": "Renamed", "draft": False})
    assert campaign.refused("PATCH", "", {"current": draft.id, "name": "Lost"}) == (409, "draft")
    assert campaign.refused("PATCH", "", {"current": "nothing"}) == (422, "unknown_encounter")
    assert [campaign.get(view="table")[name] for name in ("current", "name")] == [first.id, "Campaign"]
    draft.ok("PATCH", "", {"draft": False})
    assert campaign.get()["current"] == draft.id


def test_a_campaign_stored_without_current_shows_its_latest_published_encounter():
    listed = [("a", True), ("b", False), ("a", False), ("c", True), ("b", False)]
    events = [CampaignCreated("C", "exalted3", ""), *[EncounterListed(id, Listing(id, "", d)) for id, d in listed]]
    assert project(None, [Entry("c", n, event) for n, event in enumerate(events, 1)]).current == "a"


def test_a_repeat_gives_the_same_id_and_a_second_token_and_renewing_ends_both(owner, campaign):
    for client, path, body in (
        (owner, "/campaigns", {"name": "Once", "ruleset": "exalted3"}),
        (campaign, "/screens", {}),
        (campaign, "/seats", {"name": "Ana"}),
    ):
        sent = key()
        with ThreadPoolExecutor() as threads:
            answers = list(threads.map(lambda _: client.post(path, body, headers=sent), range(3)))  # noqa: B023
        tokens = {answer["token"] for answer in answers}
        assert (len({answer["id"] for answer in answers}), len(tokens)) == (1, 3)
        assert all(works(owner, token) for token in tokens)
        assert client.refused("POST", path, body | {"name": "Other"}, headers=sent) == (422, "key_reused")
    assert len(campaign.get("/seats")["seats"]) == len(campaign.get("/screens")["screens"]) == 1

    renewing = key()
    renewed = [campaign.post(f"/seats/{answers[0]['id']}/token", headers=renewing)["token"] for _ in range(2)]
    assert [works(owner, token) for token in (*tokens, *renewed)] == [False] * 3 + [True] * 2
    assert campaign.refused("POST", path, body, headers=sent) == (409, "token_replaced")


def test_a_storyteller_who_loses_the_reply_to_renewing_her_own_token_is_not_locked_out(owner, campaign):
    sent, earlier = key(), key()
    campaign.post("/seats", {"name": "Ana"}, headers=earlier)
    tokens = [campaign.post("/token", headers=sent)["token"] for _ in range(2)]
    assert [works(owner, token) for token in (campaign.token, *tokens)] == [False, True, True]
    for other in ({}, key(), earlier):
        assert campaign.refused("POST", "/token", headers=other) == (401, "unauthorized")
    campaign.but(token=owner.token).post("/token")
    assert campaign.refused("POST", "/token", headers=sent) == (401, "unauthorized")


def test_encounters_and_the_roster_are_written_once(campaign):
    def twice(method, path, body=None, **options):
        sent = key()
        first = campaign.ok(method, path, body, headers=sent, **options)
        again = campaign.ok(method, path, body, headers=sent, **options)
        assert (again.status_code, again.content) == (first.status_code, first.content)

    twice("POST", "/encounters", {"name": "Gate"})
    twice("POST", "/roster", {"name": "Kira"})
    twice("POST", "/roster/imports", content=b"name,soak\nBram,3")
    twice("DELETE", "/roster/kira")
    assert (len(campaign.get("/encounters")["encounters"]), len(campaign.get("/roster")["characters"])) == (1, 1)


def test_a_minimal_answer_leaves_the_state_out(gate):
    minimal = {"Prefer": "wait=5, return=minimal"}
    noted = gate.ok("POST", "/commands", {"type": "note", "text": "x"}, headers=minimal)
    assert (list(noted.json()), noted.headers["etag"]) == (["event"], '"4"')
    assert noted.headers["preference-applied"] == "return=minimal"
    assert list(gate.post("/undo", {"event": 4}, headers=minimal)) == ["event"]
    assert list(gate.campaign.post("/encounters", {"name": "Next"}, headers=minimal)) == ["id", "version"]
    assert gate.ok("GET", headers=minimal).json() == gate.get()


def test_seats_are_limited_and_a_damaged_campaign_does_not_hide_the_others(start):
    node = start()
    owner = Client(node.url)
    sound, damaged = owner.campaign(), owner.campaign()
    for _ in range(100):
        sound.seat()
    assert (
        sound.refused("POST", "/screens") == sound.refused("POST", "/seats", {"name": "X"}) == (409, "too_many_seats")
    )
    owner.get("/campaigns")
    node.stop()
    with closing(sqlite3.connect(node.data / "footfall.sqlite")) as database, database:
        database.execute("UPDATE stored_events SET state = x'7b7d' WHERE originator_id = ?", [damaged.id])
    node.start()
    assert owner.get("/campaigns") == {"campaigns": [sound.get()], "left_out": [damaged.id]}
