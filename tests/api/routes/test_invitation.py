"""One link for the whole group."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from services.commands import inviting
from services.errors import Unauthorized
from services.store.sqlite import SQLiteStore
from services.wiring import Services
from tests.support.client import Client
from tests.support.processes import OWNER

CLAIMS, ANN = "/invitation/claims", {"name": "Ann", "characters": ["kira"]}
UNAUTHORIZED = (401, "unauthorized")


def invited(campaign):
    return campaign.but(token=campaign.post("/invitation")["token"])


def session(campaign, token):
    return campaign.but(token=token, path="/v1").get("/session")


def test_a_newcomer_says_who_she_is_and_is_playing(gate):
    campaign, made = gate.campaign, gate.campaign.post("/invitation")
    assert made["link"] == f"{gate.url}/play#invitation={made['token']}"
    assert round((datetime.fromisoformat(made["expires"]) - datetime.now(UTC)) / timedelta(hours=1)) == 12
    guest, kira = campaign.but(token=made["token"]), [{"id": "kira", "name": "Kira"}]
    nobody = {"campaign": "Campaign", "expires": made["expires"], "seats": [], "characters": kira}
    assert guest.get("/invitation") == nobody

    ann = guest.post(CLAIMS, ANN)
    assert gate.but(token=ann["token"]).play("hide", actor="kira")["by_name"] == "Ann"
    seats = [{"id": ann["id"], "name": "Ann", "characters": kira, "taken": True}]
    assert campaign.get("/invitation") == guest.get("/invitation") == nobody | {"seats": seats, "characters": []}


def test_a_seat_is_claimed_once_through_each_invitation_and_keeps_its_earlier_tokens(campaign):
    seat, first = campaign.seat(name="Bo"), invited(campaign)
    tokens = [seat["token"], first.post(CLAIMS, {"seat": seat["id"]})["token"]]
    assert first.refused("POST", CLAIMS, {"seat": seat["id"]}) == (409, "seat_taken")
    second = invited(campaign)
    assert first.refused("GET", "/invitation") == UNAUTHORIZED
    tokens.append(second.post(CLAIMS, {"seat": seat["id"]})["token"])

    campaign.ok("DELETE", "/invitation")
    assert (second.refused("GET", "/invitation"), campaign.get("/invitation")["expires"]) == (UNAUTHORIZED, None)
    assert [session(campaign, token)["seat"] for token in set(tokens)] == [seat["id"]] * 3


@pytest.mark.parametrize(("method", "suffix"), [("DELETE", ""), ("POST", "/token")])
def test_whoever_is_put_out_stays_out(gate, method, suffix):
    campaign, guest, key = gate.campaign, invited(gate.campaign), {"Idempotency-Key": "k"}
    ann = guest.post(CLAIMS, ANN, headers=key)
    campaign.ok("PATCH", f"/seats/{ann['id']}", {"name": "Anne"})
    assert guest.get("/invitation")["seats"][0]["name"] == "Anne"
    campaign.ok(method, f"/seats/{ann['id']}{suffix}")
    assert gate.but(token=ann["token"]).refused("GET") == UNAUTHORIZED
    assert guest.refused("POST", CLAIMS, ANN, headers=key) == guest.refused("GET", "/invitation") == UNAUTHORIZED


def test_of_those_who_claim_at_once_one_gets_the_seat_or_the_hero(gate):
    seat, guest = gate.campaign.seat(name="Bo"), invited(gate.campaign)
    claims = [{"seat": seat["id"]}] * 4 + [ANN | {"name": f"Ann {n}"} for n in range(4)]
    with ThreadPoolExecutor(8) as pool:
        codes = list(pool.map(lambda claim: guest.request("POST", CLAIMS, claim).json().get("code", "in"), claims))
    assert sorted(codes) == ["character_taken"] * 3 + ["in"] * 2 + ["seat_taken"] * 3


def test_a_retry_gets_the_same_token_and_neither_it_nor_a_refusal_stores_anything(start):
    node = start()
    campaign = Client(node.url).campaign().gate().campaign
    seat, keys = campaign.seat(name="Bo"), [{"Idempotency-Key": key} for key in "abc"]
    made = campaign.post("/invitation", headers=keys[0])
    guest, claims = campaign.but(token=made["token"]), [(ANN, keys[1]), ({"seat": seat["id"]}, keys[2])]
    answers = [guest.post(CLAIMS, claim, headers=key) for claim, key in claims]

    def stored():
        node.stop()
        store = SQLiteStore(node.data / "footfall.sqlite")
        events = list(store.events.get(campaign.id))
        store.close()
        node.start()
        return events

    before = stored()
    assert campaign.post("/invitation", headers=keys[0]) == made
    assert [guest.post(CLAIMS, claim, headers=key) for claim, key in claims] == answers
    assert [guest.refused("POST", CLAIMS, claim)[0] for claim, _ in claims] == [409, 409]
    assert stored() == before
    assert not [each for each in (made, *answers) if each["token"].rpartition(".")[2] in f"{before}{node.output}"]

    again = invited(campaign).post(CLAIMS, {"seat": seat["id"]}, headers=keys[2])
    assert session(campaign, again["token"])["name"] == "Bo"
    assert campaign.refused("POST", "/invitation", headers=keys[0]) == (409, "token_replaced")


def test_it_tells_of_no_one_whom_the_table_does_not_know(gate):
    campaign = gate.campaign
    campaign.post("/roster", {"name": "Bram", "side": "party", "notes": "A traitor"})
    campaign.post("/roster", {"name": "Ogre"})
    gate.play("add_character", name="Spy", side="party", secret=True)
    gate.play("add_character", name="Twin", side="party", secret=True)
    campaign.encounter(draft=True).play("add_character", name="Heir", side="party")
    away = campaign.encounter()
    away.play("add_character", name="Ghost", side="party")
    away.ok("DELETE")
    campaign.seat("kira", "spy", "guard")
    guest = invited(campaign)
    offered = guest.get("/invitation")
    assert [hero["id"] for hero in offered["seats"][0]["characters"] + offered["characters"]] == ["kira", "bram"]
    answers = {
        guest.request("POST", CLAIMS, {"name": "Ann", "characters": ["bram", id]}).text
        for id in ("nobody", "spy", "twin", "heir", "ghost", "guard", "ogre")
    }
    assert ["unknown_character" in answer for answer in answers] == [True]


def test_a_claim_that_makes_no_sense_is_refused(gate):
    campaign = gate.campaign
    seat, screen, guest = campaign.seat(name="Bo"), campaign.post("/screens"), invited(campaign)
    for claim in ({}, {"name": "Ann"}, {"characters": ["kira"]}, ANN | {"seat": seat["id"]}, ANN | {"name": " "}):
        assert guest.refused("POST", CLAIMS, claim) == (422, "invalid_request")
    for id in (screen["id"], "storyteller", "owner", "invitation"):
        assert guest.refused("POST", CLAIMS, {"seat": id}) == (422, "unknown_seat")
    for name in ("BO", "Story Teller"):
        assert guest.refused("POST", CLAIMS, ANN | {"name": name}) == (409, "name_taken")
    assert campaign.refused("POST", CLAIMS, ANN) == (403, "invitation_only")
    assert len(campaign.get("/seats")["seats"]) == 1


def test_its_token_can_do_nothing_else(owner, gate):
    campaign, guest = gate.campaign, invited(gate.campaign).but(path="")
    names, allowed = {"campaign": campaign.id, "encounter": gate.id}, set()
    for template, methods in guest.get("/openapi.json")["paths"].items():
        path = re.sub(r"{(\w+)}", lambda match: names.get(match[1], "csv"), template)
        allowed |= {f"{method} {template}" for method in methods if guest.request(method, path).status_code != 401}
    own = "/v1/campaigns/{campaign}/invitation"
    assert allowed == {f"get {own}", f"post {own}/claims", "get /healthz", "get /readyz"}
    assert guest.refused("GET", f"{owner.campaign().path}/invitation") == (404, "not_found")
    owner.ok("DELETE", f"/campaigns/{campaign.id}")
    assert guest.refused("POST", f"{campaign.path}{CLAIMS}", ANN) == (404, "not_found")


def test_it_expires(tmp_path, monkeypatch):
    async def invite_and_come_in(services):
        campaign, token = await services.seating.create("Heist", "exalted3")
        at = await services.access.campaign(await services.access.authenticate(token), campaign.id)
        await services.access.invited((await services.inviting.invite(at, "/", None))[1])
        monkeypatch.setattr(inviting, "LIFETIME", timedelta(0))
        _, too_old = await services.inviting.invite(at, "/", None)
        with pytest.raises(Unauthorized):
            await services.access.invited(too_old)

    services = Services(SQLiteStore(tmp_path / "footfall.sqlite"), OWNER)
    asyncio.run(invite_and_come_in(services))
    services.workers.close()
    services.store.close()


def test_the_storyteller_alone_sees_each_time_that_a_seat_was_claimed(campaign):
    seat = campaign.seat(name="Bo")
    for _ in range(2):
        token = invited(campaign).post(CLAIMS, {"seat": seat["id"]})["token"]
    (bo,) = campaign.get()["arrivals"]
    assert (bo["id"], bo["name"], len(bo["at"])) == (seat["id"], "Bo", 2)
    assert datetime.now(UTC) - datetime.fromisoformat(bo["at"][0]) < timedelta(minutes=5)
    assert "arrivals" not in campaign.but(token=token).get()
    campaign.ok("POST", f"/seats/{seat['id']}/token")
    assert "arrivals" not in campaign.get()
