"""The ways out of a place, and opening an encounter from earlier ones."""

import pytest

from tests.support.client import totals


@pytest.fixture
def manor(gate):
    """Kira hides in the lane. The guard is in the yard, which she has not seen."""
    gate.play("set_place", name="main", rename="lane")
    gate.play("link", between=["lane", "yard"], open_ground=True)
    gate.play("link", between=["lane", "tower"], walk=False)
    gate.play("link", between=["lane", "crypt"], secret=True)
    gate.play("move", actor="guard", to="yard")
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=3))
    return gate


def ways(encounter, *actors, **params):
    return {way["to"]: way for way in encounter.get("/ways", actor=actors, **params)["ways"]}


def test_each_way_out_has_a_command_that_plays_and_that_commands_odds(manor):
    version, out = manor.get()["version"], ways(manor, "kira")
    assert 0 < out["yard"]["chance"] == manor.post("/preview", out["yard"]["command"])["chance"] < 1
    assert out["crypt"]["chance"] > out["yard"]["chance"]
    assert (out["tower"]["chance"], out["tower"]["refusal"]) == (None, "Kira has no open way there from here.")
    assert manor.get()["version"] == version
    manor.post("/commands", out["crypt"]["command"])
    assert (list(ways(manor, "kira")), ways(manor, "kira", at=version)) == (["lane"], out)


def test_a_groups_chance_is_that_of_them_all(manor):
    manor.play("add_character", name="Bram", side="party", place="lane", traits={"stealth_pool": 3})
    assert "not hiding" in ways(manor, "kira", "bram")["yard"]["refusal"]
    manor.play("hide", actor="bram", rolls=totals(bram_stealth=2))
    way = ways(manor, "kira", "bram")["yard"]
    assert way["command"]["actors"] == ["kira", "bram"]
    assert 0 < way["chance"] < ways(manor, "bram")["yard"]["chance"]


def test_a_players_ways_tell_her_nothing_of_what_lies_beyond(manor):
    player = manor.player("kira")
    before = ways(player, "kira")
    assert (set(before), before["yard"]["chance"], before["yard"]["refusal"]) == ({"yard", "tower"}, None, None)
    manor.play("add_character", name="Dog", place="yard", secret=True)
    manor.play("add_character", name="Cook", place="yard")
    manor.play("set_conditions", place="yard", conditions=[{"label": "Torch", "purpose": "stealth", "amount": -2}])
    assert ways(player, "kira") == before
    for unknown in ("dog", "cook", "nobody"):
        assert player.refused("GET", "/ways", actor=unknown) == (422, "unknown_character")


def test_ways_need_an_actor_and_there_are_none_without_links(gate):
    assert gate.refused("GET", "/ways") == (422, "invalid_request")
    assert ways(gate, "kira") == {}


def test_screens_are_offered_only_the_links_that_can_be_walked(manor):
    def destinations(client):
        offers = client.get(offers=True)["characters"]["kira"]["offers"]
        (sneak,) = [offer for offer in offers if offer["command"]["type"] == "sneak"]
        return [choice["value"] for choice in sneak["choices"]["to"]]

    assert (destinations(manor), destinations(manor.player("kira"))) == (["yard", "crypt"], ["yard"])


def test_a_secret_link_shows_no_one_in_the_seen_by_grid(manor):
    manor.play("link", between=["lane", "yard"], sight=True, secret=True)
    assert manor.get(offers=True)["characters"]["kira"]["sight"] == {}


def test_an_encounter_opens_with_anothers_location_and_party(campaign, manor):
    manor.play("adjust", actor="kira", set={"damage": 2})
    manor.play("adjust", actor="guard", set={"damage": 3})
    body = {"name": "Again", "location_from": manor.id, "party_from": manor.id, "party_at": "Tower"}
    again = campaign.enter(campaign.post("/encounters", body))
    state = again.get()
    kira, guard = state["characters"]["kira"], state["characters"]["guard"]
    assert (state["version"], state["map"]["links"]) == (1, manor.get()["map"]["links"])
    assert (kira["place"], kira["damage"], kira["hiding"]) == ("tower", 2, False)
    assert (guard["place"], guard["damage"]) == ("yard", 0)
    player = again.player("kira")
    told = str((player.get(), player.events())).lower()
    assert [word for word in ("tower", "yard", "crypt", "spear", "'guard'") if word in told] == ["tower"]
    assert campaign.imported(again.export()).get()["map"] == state["map"]


@pytest.mark.parametrize("field", ["location_from", "party_from"])
def test_another_campaigns_encounter_is_refused_just_as_an_unknown_one_is(owner, campaign, field):
    refusals = [
        (campaign.refused("POST", "/encounters", {"name": "Again", field: id}), campaign.detail)
        for id in (owner.campaign().gate().id, f"{campaign.id}-0", "nothing")
    ]
    assert {refusal for refusal, _ in refusals} == {(422, "unknown_encounter")}
    assert len({detail for _, detail in refusals}) == 1
    assert campaign.get("/encounters")["encounters"] == []


def test_a_player_cannot_open_one(campaign, manor):
    player = campaign.but(token=campaign.seat("kira")["token"])
    body = {"name": "A peek", "location_from": manor.id}
    assert player.refused("POST", "/encounters", body) == (403, "storyteller_only")


def test_a_repeat_opens_it_once_even_if_its_source_has_moved_on(campaign, manor):
    body, key = {"name": "Again", "location_from": manor.id, "party_from": manor.id}, {"Idempotency-Key": "again"}
    first = campaign.post("/encounters", body, headers=key)
    manor.play("remove_character", actor="kira")
    assert campaign.post("/encounters", body, headers=key) == first
    assert len(campaign.get("/encounters")["encounters"]) == 2
    assert campaign.refused("POST", "/encounters", body | {"party_at": "yard"}, headers=key)[1] == "key_reused"
