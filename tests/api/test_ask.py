"""The storyteller asks the phones of those who would roll or defend."""

import pytest

from tests.support.casts import ESSENCE, KIRA
from tests.support.client import totals

ATTACK = {"type": "attack", "actor": "guard", "target": "kira", "rolls": totals(guard_attack=6, guard_damage=1)}


@pytest.fixture
def gate(campaign):
    gate = campaign.gate()
    gate.play("adjust", actor="kira", set=ESSENCE)
    return gate


def join(gate, kira=2, guard=6):
    gate.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=kira, guard_join_battle=guard))


def ask(gate, command):
    response = gate.ok("POST", "/commands", command | {"ask": True})
    assert response.status_code == 202
    return f"/proposals/{response.json()['id']}"


def waiting(client):
    return client.get("/proposals")["waiting"]


def test_the_defender_prices_her_answer_and_it_plays_the_attack(gate):
    join(gate)
    kira, other = gate.player("kira"), gate.player()
    assert gate.post("/preview", ATTACK)["asks"] == ["kira"]
    proposal, version = ask(gate, ATTACK), gate.get()["version"]
    (question,) = waiting(kira)
    assert question["command"] == {"type": "attack", "actor": "guard", "target": "kira"}
    assert (question["statics"], waiting(gate)[0]["awaited"], waiting(other)) == ({"kira.defense": 4}, ["kira"], [])
    assert other.refused("POST", f"{proposal}/answer", {}) == (404, "not_found")

    defense = {"rolls": {"kira.defense": {"stunt": 1, "excellency": 4}}}
    ahead = kira.post(f"{proposal}/preview", defense)
    assert (ahead["statics"], ahead["costs"]["kira"]["personal"]) == ({"kira.defense": 7}, 4)
    assert (ahead["rolls"], ahead["chance"], ahead["notes"], gate.get()["version"]) == ([], None, [], version)

    played = kira.post(f"{proposal}/answer", defense, headers={"Idempotency-Key": "tap"})
    assert (played["event"]["by"], played["event"]["outcome"]["hit"]) == ("storyteller", False)
    assert kira.post(f"{proposal}/answer", defense, headers={"Idempotency-Key": "tap"}) == played
    assert (waiting(gate), gate.get()["characters"]["kira"]["motes"]["personal"]) == ([], 9)


def test_a_bad_answer_is_hers_to_put_right(gate):
    join(gate)
    kira = gate.player("kira")
    answer = f"{ask(gate, ATTACK)}/answer"
    assert kira.refused("POST", answer, {"rolls": {"kira.defense": {"excellency": 12}}}) == (409, "over_cap")
    assert kira.refused("POST", answer, {"rolls": totals(guard_attack=0)}) == (403, "not_your_character")
    assert kira.refused("POST", answer, {"rolls": totals(kira_stealth=0)}) == (422, "unknown_roll")
    assert kira.refused("POST", answer, {"clash": {}}) == (422, "invalid_request")
    assert kira.post(answer, {})["event"]["type"] == "attack_made"


def test_it_waits_for_every_seat_and_the_storyteller_can_go_on_without_one(gate):
    gate.play("add_character", name="Bram", side="party", traits=KIRA)
    kira, bram = gate.player("kira"), gate.player("bram")
    proposal = ask(gate, {"type": "join_battle"})
    assert [(roll["key"], roll["pool"]) for roll in waiting(bram)[0]["rolls"]] == [("bram.join_battle", 6)]
    assert kira.ok("POST", f"{proposal}/answer", {"rolls": totals(kira_join_battle=9)}).status_code == 202
    assert kira.refused("POST", f"{proposal}/answer", {}) == (409, "already_answered")
    assert (waiting(gate)[0]["awaited"], waiting(kira)[0]["awaited"]) == (["bram"], [])
    assert gate.post(f"{proposal}/approve")["state"]["characters"]["kira"]["initiative"] == 12
    assert bram.refused("POST", f"{proposal}/answer", {}) == (409, "already_settled")


def test_an_answer_to_what_is_no_longer_legal_goes_back_to_the_storyteller(gate):
    join(gate)
    kira = gate.player("kira")
    proposal = ask(gate, ATTACK)
    gate.play("end_turn", actor="guard")
    assert kira.ok("POST", f"{proposal}/answer", {}).status_code == 202
    assert (waiting(gate)[0]["waits_for"], waiting(gate)[0]["reason"]) == ("storyteller", "It is not Guard's turn.")
    assert (waiting(kira)[0]["waits_for"], waiting(kira)[0]["reason"]) == ("answers", None)


def test_she_may_answer_with_a_clash(gate):
    join(gate, kira=6)
    kira = gate.player("kira")
    proposal = ask(gate, ATTACK | {"override": "They act at once"})
    assert waiting(kira)[0]["may"] == ["clash"]
    answer = {"clash": {"kind": "withering"}, "rolls": totals(kira_attack=9)}
    assert kira.post(f"{proposal}/answer", answer)["event"]["outcome"]["clash_winner"] == "kira"


def test_a_secret_foes_sneak_tells_her_only_her_own_roll(gate):
    gate.play("add_character", name="Lurker", secret=True, traits={"stealth_pool": 9})
    kira = gate.player("kira")
    proposal = ask(gate, {"type": "hide", "actor": "lurker", "text": "Lurks.", "rolls": totals(lurker_stealth=50)})
    asked = kira.get("/proposals")
    played = kira.post(f"{proposal}/answer", {"rolls": {"kira.awareness": {"excellency": 2}}})
    assert ([roll["key"] for roll in asked["waiting"][0]["rolls"]], asked["waiting"][0]["command"]) == (
        ["kira.awareness"],
        {},
    )
    assert "lurk" not in str([asked, played, kira.get("/proposals")]).lower()
    assert gate.get()["characters"]["lurker"]["secret"]


def test_no_one_is_asked_against_an_ambush_and_only_the_storyteller_asks(gate):
    kira = gate.player("kira")
    assert kira.refused("POST", "/commands", {"type": "search", "actor": "kira", "ask": True}) == (
        403,
        "storyteller_only",
    )
    gate.play("hide", actor="guard", rolls=totals(guard_stealth=5, kira_awareness=0))
    join(gate)
    assert gate.post("/commands", ATTACK | {"ask": True})["event"]["type"] == "ambush_sprung"
