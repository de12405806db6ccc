"""A player keeps her own hero."""

import pytest

from services import limits

CHARMED = {"stealth_pool": 9, "charms": [{"name": "Soft Step", "motes": 3, "dice": 2}]}
SHEET = {"name": "Kira", "side": "party", "traits": {"stealth_pool": 8}}


@pytest.fixture
def ann(campaign):
    campaign.post("/roster", SHEET | {"notes": "The heir"})
    campaign.post("/roster", {"name": "Bram", "side": "party"})
    campaign.post("/roster", {"name": "Ogre"})
    return campaign.but(token=campaign.seat("kira", "ogre")["token"])


def test_she_edits_her_heros_traits_in_the_roster_and_learns_nothing_of_the_notes(campaign, ann):
    encounter = campaign.encounter()
    encounter.play("add_character", from_roster="kira")
    campaign.ok("PATCH", "/roster/kira", {"notes": "The lost heir"})
    edit, key = {"traits": CHARMED, "was": SHEET}, {"Idempotency-Key": "k"}
    saved, repeated = (ann.ok("PATCH", "/roster/kira", edit, headers=key).json() for _ in range(2))
    assert saved == repeated == SHEET | {"id": "kira", "traits": saved["traits"]}
    assert (saved["traits"]["stealth_pool"], saved["traits"]["charms"][0]["name"]) == (9, "Soft Step")
    assert campaign.get("/roster")["characters"][0] == saved | {"notes": "The lost heir"}
    assert encounter.get()["characters"]["kira"]["traits"] == SHEET["traits"]

    assert (ann.refused("PATCH", "/roster/kira", edit), "notes" in ann.detail) == ((409, "edited_meanwhile"), False)
    for guess in ("The lost heir", "A spy"):
        guessing = {"traits": {}, "was": SHEET | {"traits": saved["traits"], "notes": guess}}
        assert ann.refused("PATCH", "/roster/kira", guessing) == (403, "storyteller_only")


def test_she_can_change_nothing_else_there(campaign, ann):
    before = campaign.get("/roster")
    for more in ({"name": "Queen"}, {"side": "foes"}, {"notes": "Mine"}, {"notes": None}):
        assert ann.refused("PATCH", "/roster/kira", {"traits": CHARMED, **more}) == (403, "storyteller_only")
    assert ann.refused("PATCH", "/roster/bram", {"traits": CHARMED}) == (403, "not_your_character")
    foe, nobody = (ann.request("PATCH", f"/roster/{id}", {"traits": CHARMED}) for id in ("ogre", "nobody"))
    assert (foe.status_code, foe.text) == (404, nobody.text)
    assert ann.refused("PATCH", "/roster/kira", {"traits": {"stealth_pool": -1}}) == (422, "invalid_request")
    assert campaign.get("/roster") == before


def test_her_edits_and_her_play_share_one_storage_budget(campaign, ann):
    charms = [{"name": f"Charm {n}", "note": "x" * 10_000} for n in range(90)]
    edit, fitting = {"traits": {"charms": charms}}, limits.STORED_BYTES_A_DAY // 900_000 + 1
    for n in range(fitting):
        ann.ok("PATCH", "/roster/kira", edit, headers={"Idempotency-Key": str(n)})
    assert ann.refused("PATCH", "/roster/kira", edit) == (429, "too_much_stored")
    ann.ok("PATCH", "/roster/kira", edit, headers={"Idempotency-Key": "0"})
    playing = campaign.encounter().but(token=ann.token)
    assert playing.refused("POST", "/commands", {"type": "note", "text": "x"}) == (429, "too_much_stored")
    campaign.ok("PATCH", "/roster/kira", edit)
