"""A player keeps her own hero."""

import pytest

from services import limits
from tests.support.client import totals

CHARMED = {"stealth_pool": 9, "charms": [{"name": "Soft Step", "motes": 3, "dice": 2}]}
KNIFE = {"name": "Knife", "damage": 8}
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


def adjust(player, actor="kira", **traits):
    return player.request("POST", "/commands", {"type": "adjust", "actor": actor, "set": traits})


@pytest.fixture
def bare(campaign):
    """Kira has a Defense, and a knife with nothing but its damage."""
    encounter = campaign.encounter()
    encounter.play("add_character", name="Kira", side="party", traits={"defense": 3, "attacks": [KNIFE]})
    encounter.play("add_character", name="Guard")
    return encounter


def test_she_fills_in_a_missing_pool_and_plays_on(bare):
    ann = bare.player("kira")
    assert ann.refused("POST", "/commands", {"type": "hide", "actor": "kira"}) == (409, "missing_trait")
    filled = adjust(ann, stealth_pool=7).json()["event"]
    assert (filled["by_name"], filled["summary"]) == (
        "Player",
        "Kira's player fills a gap in the sheet. Kira now has stealth pool 7.",
    )
    assert ann.play("hide", actor="kira")["rolls"][0]["pool"] == 7
    assert adjust(ann, attacks=[KNIFE | {"withering": 9}], pools={"larceny": 5}).status_code == 200
    bare.play("set_approval", approval=True)
    assert adjust(ann, athletics_pool=6).status_code == 202


def test_in_seln_alora_she_fills_in_her_ki(owner):
    vault = owner.campaign("selnalora").encounter()
    vault.play("add_character", name="Kira", side="party")
    ann = vault.player("kira")
    assert [adjust(ann, earth=ki).status_code for ki in ("2d6+1", "3d10+5")] == [200, 202]


def test_any_other_change_in_an_encounter_waits_for_the_storyteller_whoever_takes_a_turn_meanwhile(bare):
    ann, before = bare.player("kira"), bare.get()
    changes = [
        *({"defense": 9}, {"defense": None}, {"hardness": 20}, {"stealth_pool": 7, "defense": 9}, CHARMED),
        *({"attacks": [KNIFE | more]} for more in ({"damage": 30}, {"range": "long"}, {"name": "Sword"})),
        *({"attacks": attacks} for attacks in ([], [KNIFE, {"name": "Axe", "withering": 9}])),
    ]
    answers = [adjust(ann, **change) for change in changes]
    assert ([answer.status_code for answer in answers], bare.get()) == ([202] * len(changes), before)

    bare.play("join_battle", rolls=totals(kira_join_battle=5, guard_join_battle=1))
    bare.play("end_turn", actor="kira")
    event = bare.post(f"/proposals/{answers[4].json()['id']}/approve")["event"]
    assert (event["by_name"], event["approved_by"]) == ("Player", "storyteller")
    assert ann.get()["characters"]["kira"]["traits"]["charms"][0]["name"] == "Soft Step"


def test_in_an_encounter_she_can_ask_for_nothing_but_her_own_heros_traits(bare):
    ann = bare.player("kira", "guard")
    for more in ({"set": {"stealth": 9}}, {"set": {"secret": True}}, {"set": {"name": "Q"}}, {"add": {"defense": 1}}):
        assert ann.refused("POST", "/commands", {"type": "adjust", "actor": "kira", **more}) == (
            403,
            "storyteller_only",
        )
    assert adjust(ann, "guard", stealth_pool=1).json()["code"] == "storyteller_only"
    assert adjust(bare.player(), stealth_pool=1).json()["code"] == "not_your_character"
    assert bare.get("/proposals")["waiting"] == []


def test_the_log_says_who_changed_which_number_to_what(bare):
    ann = bare.player("kira")
    filled = adjust(ann, attacks=[KNIFE | {"withering": 40}]).json()["event"]
    assert filled["summary"] == "Kira's player fills a gap in the sheet. Kira now has Knife (withering 40)."
    waiting = adjust(ann, attacks=[], excellencies=["join_battle"], **CHARMED).json()
    bare.post(f"/proposals/{waiting['id']}/approve")
    said = ann.events()[-1]["summary"]
    assert said.startswith("Kira's player changes the sheet.")
    assert all(part in said for part in ("no attacks", "excellencies join battle", "Soft Step (motes 3, dice 2)"))
    bare.play("adjust", actor="kira", set={"health": [0, 1, 2]})
    assert ann.events()[-1]["summary"] == "The storyteller adjusts Kira. Kira now has health 0/1/2."
    bare.play("adjust", actor="guard", set={"attacks": [KNIFE]})
    assert "Knife" not in str(ann.events()[-1])
