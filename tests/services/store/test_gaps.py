"""A stream that lacks some of its rows is refused, whatever it is the stream of, and the manual says how to mend it."""

import pytest

from domain.campaign import aggregate as campaigns
from domain.errors import Unreadable
from services.store.loading import load
from tests.support.client import Client
from tests.support.manual import Page
from tests.support.processes import OWNER, footfall


def delete(database, stream, first, last=None):
    statement = f"DELETE FROM {database.events} WHERE originator_id = ? AND originator_version BETWEEN ? AND ?"
    database.run(statement, stream, first, last or first)


def mend(database, block, stream, first=4):
    """With the SQL of the deployment manual."""
    sql = Page("deployment").blocks("sql")[block].replace(">= 4", f">= {first}").replace("'ID'", f"'{stream}'")
    for statement in sql.replace("footfall_", database.events.removesuffix("events")).splitlines():
        database.run(statement)


@pytest.mark.drill
def test_a_gap_that_is_already_stored_stops_only_its_own_encounter(start, database):
    node = start(**database.variables)
    campaign = Client(node.url).campaign()
    broken, sound = campaign.gate(), campaign.gate()
    for _ in range(32):  # A snapshot beyond the gap must not hide it.
        broken.note()
    node.stop()
    database.as_the_first_release_made_it()
    delete(database, broken.id, 3, 13)
    assert footfall("rebuild", "--data", node.data, **database.variables).returncode == 0
    node.start()
    for request in (("GET", ""), ("GET", "/export"), ("POST", "/commands", {"type": "note", "text": "x"})):
        assert broken.refused(*request) == (409, "missing_events")
        assert "Events 3 to 13" in broken.detail
    assert sound.note() in sound.events()
    assert len(campaign.get("/encounters")["encounters"]) == 2
    for path in (f"{campaign.path}/events", f"{campaign.path}/analytics", "/v1/campaigns", "/readyz"):
        Client(node.url, path=path).get()


def test_a_campaign_with_a_gap_lets_no_one_in_until_it_is_mended(start, database):
    node = start(**database.variables)
    owner = Client(node.url)
    campaign, sound = owner.campaign(), owner.campaign()
    campaign.encounter()
    seat = campaign.seat()
    campaign.ok("DELETE", f"/seats/{seat['id']}")  # Its event 4.
    later = campaign.encounter()
    campaign.seat()
    node.stop()
    delete(database, campaign.id, 4)
    node.start()
    for token in (seat["token"], campaign.token, OWNER):
        for client in (campaign.but(token=token), later.but(token=token)):
            assert client.refused("GET") == (409, "missing_events")
            assert f"Events 4 to 4 of {campaign.id}" in client.detail
    assert owner.get("/campaigns") == {"campaigns": [sound.get()], "left_out": [campaign.id]}
    node.stop()
    mend(database, 1, campaign.id)
    node.start()
    campaign.ok("DELETE", f"/seats/{seat['id']}")
    assert (later.note()["version"], len(campaign.get("/seats")["seats"])) == (2, 1)


def test_a_gap_in_what_a_node_has_yet_to_read_or_at_the_start_is_refused(start, database):
    campaign = Client(start(**database.variables).url).campaign()
    with database.open() as store:
        known = load(store, campaign.id, campaigns.project)
        campaign.seat(), campaign.seat()
        delete(database, campaign.id, 2)
        with pytest.raises(Unreadable, match="Events 2 to 2"):
            load(store, campaign.id, campaigns.project, known)
        delete(database, campaign.id, 1)
        with pytest.raises(Unreadable, match="Events 1 to 2"):
            load(store, campaign.id, campaigns.project)


def test_a_gap_among_waiting_actions_brings_no_declined_one_back(start, database):
    node = start(**database.variables)
    gate = Client(node.url).campaign().gate(approval=True)
    phone, hide = gate.player("kira"), {"type": "hide", "actor": "kira"}
    ids = [phone.post("/commands", hide)["id"] for _ in range(3)]
    for id in ids:
        gate.ok("POST", f"/proposals/{id}/decline")
    node.stop()
    delete(database, f"proposals:{gate.id}", 4)
    node.start()
    assert gate.refused("POST", f"/proposals/{ids[0]}/approve") == (409, "missing_events")
    assert f"Events 4 to 4 of proposals:{gate.id}" in gate.detail
    assert phone.refused("GET", "/stream", state=True) == (409, "missing_events")
    assert gate.id not in phone.detail
    node.stop()
    mend(database, 0, f"proposals:{gate.id}", first=1)
    node.start()
    again = phone.post("/commands", hide)["id"]
    assert [each["id"] for each in gate.get("/proposals")["waiting"]] == [again]
