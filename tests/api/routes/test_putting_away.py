"""Encounters and campaigns that were made by mistake, and the list of those that were not."""

from uuid import uuid4

from tests.support.client import totals


def ids(client, path="/encounters", **params):
    return [each["id"] for each in client.get(path, **params)[path[1:]]]


def everything(client):
    return [client.get(path) for path in ("/encounters", "/events", "/analytics", "/cast")]


def test_an_encounter_that_is_put_away_leaves_no_trace_and_comes_back_whole(campaign, gate):
    player = campaign.but(token=campaign.seat("kira")["token"])
    before = everything(campaign), everything(player)
    test = campaign.gate()
    test.play("add_character", name="Dummy", side="party")
    test.play("hide", actor="kira", rolls=totals(kira_stealth=5, guard_awareness=0))
    with_it, export = (everything(campaign), everything(player)), test.export()

    for _ in range(2):
        assert test.ok("DELETE").status_code == 204
    assert (everything(campaign), everything(player)) == before
    assert "dummy" not in [each["id"] for each in campaign.get("/party")["characters"]]
    assert campaign.get()["current"] == gate.id
    assert (ids(campaign, removed=True), ids(player, removed=True)) == ([test.id], [])
    assert test.but(token=player.token).refused("GET") == (404, "not_found")
    assert (test.get()["removed"], test.export()) == (True, export)
    for method, path, body in (
        ("POST", "/commands", {"type": "note", "text": "x"}),
        ("POST", "/undo", {"event": 5}),
        ("PATCH", "", {"name": "Other"}),
    ):
        assert test.refused(method, path, body) == (409, "removed")
    assert campaign.refused("PATCH", "", {"current": test.id}) == (409, "removed")

    assert test.post("/restore")["removed"] is False
    assert (everything(campaign), everything(player)) == with_it
    assert campaign.get()["current"] == gate.id
    assert test.but(token=player.token).refused("DELETE") == (403, "storyteller_only")
    test.note()


def test_a_late_repeat_does_not_put_away_what_has_been_brought_back(gate):
    sent = {"Idempotency-Key": uuid4().hex}
    gate.ok("DELETE")
    gate.ok("DELETE", headers=sent)
    gate.post("/restore")
    gate.ok("DELETE", headers=sent)
    assert ids(gate.campaign) == [gate.id]


def test_streams_learn_that_an_encounter_is_put_away(campaign, gate):
    with gate.player("kira").stream(state=True) as stream:
        next(data for name, data in stream if name == "state")
        gate.ok("DELETE")
        assert next(data for name, data in stream if name == "closed")["status"] == 404
    other = campaign.encounter()
    with gate.but(path=campaign.path).stream() as feed:
        assert next(feed)[1]["encounter"] == other.id


def test_only_the_owner_puts_a_campaign_away_and_its_links_work_again_afterwards(owner, campaign, gate):
    owned, player = campaign.but(token=owner.token), gate.player("kira")
    assert campaign.refused("DELETE") == (403, "owner_only")
    assert owned.ok("DELETE").status_code == 204
    assert campaign.id not in ids(owner, "/campaigns")
    assert campaign.id in ids(owner, "/campaigns", removed=True)
    assert ids(campaign.but(path="/v1"), "/campaigns") == []
    for client in (campaign, gate, player):
        assert client.refused("GET") == (404, "not_found")
    assert owned.get()["removed"]
    assert owned.refused("POST", "/encounters", {"name": "New"}) == (409, "removed")
    assert gate.but(token=owner.token).refused("POST", "/commands", {"type": "note", "text": "x"}) == (409, "removed")
    assert campaign.refused("POST", "/restore") == (403, "owner_only")

    assert owned.post("/restore")["current"] == gate.id
    assert player.note()["summary"]


def test_the_list_says_what_is_ended_imported_or_a_copy(campaign, gate):
    def details():
        listed = campaign.get("/encounters", details=True)["encounters"]
        return {each["id"]: (each["events"], each["ended"], each["imported"], each["copy_of"]) for each in listed}

    gate.play("end_encounter")
    copy, fork = campaign.imported(gate.export()), campaign.enter(gate.post("/forks", {"at": 2}))
    gate.undo()
    assert details() == {
        gate.id: (5, False, False, None),
        copy.id: (4, True, True, gate.id),
        fork.id: (2, False, False, None),
    }
    assert "events" not in campaign.get("/encounters", details=True, view="table")["encounters"][0]


def test_an_import_says_whether_it_is_here_already(owner, campaign, gate):
    def relations(encounter):
        return [(each["id"], each["relation"]) for each in encounter.get("/provenance")["copies"]]

    export = gate.export()
    elsewhere = owner.campaign().imported(export)
    assert elsewhere.get("/provenance") == {"events": 3, "last_hash": gate.events()[-1]["hash"], "copies": []}
    copy = campaign.imported(export)
    assert relations(copy) == [(gate.id, "same")]
    gate.note()
    assert (relations(copy), relations(gate)) == ([(gate.id, "longer")], [(copy.id, "shorter")])
    copy.note()
    assert relations(copy) == [(gate.id, "different")]
    assert copy.refused("GET", "/provenance", view="table") == (403, "storyteller_only")


def test_a_write_that_is_repeated_after_putting_away_gets_its_first_answer(owner, campaign, gate):
    gate, campaign = gate.but(token=owner.token), campaign.but(token=owner.token)
    writes = [
        (gate, "POST", "/commands", {"type": "note", "text": "x"}),
        (gate, "POST", "/undo", {"event": 4}),
        (gate, "PATCH", "", {"name": "Other"}),
        (gate, "POST", "/forks", {}),
        (gate, "DELETE", "", None),
        (campaign, "POST", "/roster", {"name": "Cook"}),
    ]

    def send_all():
        return [
            client.ok(method, path, body, {"Idempotency-Key": f"key {n}", "Prefer": "return=minimal"}).content
            for n, (client, method, path, body) in enumerate(writes)
        ]

    first, after_undo = send_all(), gate.events()
    assert send_all() == first
    campaign.ok("DELETE")
    assert (send_all(), gate.events()) == (first, after_undo)


def test_no_key_opens_what_is_put_away_to_a_new_write(gate):
    keys = [{"Idempotency-Key": name} for name in ("of a command", "of a renaming", "new")]
    gate.note(headers=keys[0])
    gate.ok("PATCH", "", {"name": "Renamed"}, keys[1])
    gate.ok("DELETE")
    for method, path, body in (
        ("POST", "/commands", {"type": "note", "text": "x"}),
        ("POST", "/undo", {"event": 4}),
        ("POST", "/amend", {"event": 4, "command": None}),
        ("POST", "/proposals/any/approve", {}),
        ("POST", "/forks", {}),
        ("PATCH", "", {"name": "Other"}),
    ):
        refusals = sorted(gate.refused(method, path, body, headers=key) for key in keys)
        assert refusals == [(409, "removed"), (409, "removed"), (422, "key_reused")]
