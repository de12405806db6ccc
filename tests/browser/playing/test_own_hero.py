"""A player keeps her own hero, from her own page."""

import pytest
from playwright.sync_api import expect

from tests.support.processes import eventually


@pytest.fixture
def yard(campaign):
    traits = {"defense": 3, "join_battle_pool": 5, "attacks": [{"name": "Knife", "damage": 8}]}
    campaign.post("/roster", {"name": "Kira", "side": "party", "traits": traits, "notes": "The heir"})
    encounter = campaign.encounter()
    encounter.play("add_character", from_roster="kira")
    encounter.play("add_character", name="Guard", traits={"defense": 2, "soak": 3, "join_battle_pool": 3})
    return encounter


def in_roster(encounter):
    return encounter.campaign.get("/roster")["characters"][0]["traits"]


def test_her_edit_is_in_the_roster_at_once_and_in_play_once_the_storyteller_agrees(yard, phone_for, storytelling):
    yard.play("adjust", actor="kira", set={"defense": 5})
    ann, st = phone_for(yard, "kira"), storytelling(yard)
    ann.open("Edit my hero")
    expect(ann.sheet).not_to_contain_text("Notes")
    ann.type("Join battle pool", 7)
    ann.unfold("Charms")
    ann.tap("Add a Charm")
    ann.sheet.locator("[data-field='traits.charms.0.name'] input").fill("Soft Step")
    ann.confirm("Save")
    ann.says("Waiting for the storyteller")
    assert (in_roster(yard)["join_battle_pool"], in_roster(yard)["charms"][0]["name"]) == (7, "Soft Step")

    st.says("Join battle pool: 5 → 7")
    st.says("Charms: adds Soft Step (Free, on no roll yet)")
    st.tap("Approve")
    ann.reads("join battle pool 7")
    traits = yard.get()["characters"]["kira"]["traits"]
    assert (traits["defense"], traits["charms"][0]["name"]) == (5, "Soft Step")


def test_she_is_asked_in_plain_words_for_what_is_missing_and_only_once(yard, phone_for):
    ann = phone_for(yard, "kira")
    ann.offer("Hide")
    ann.says("Kira has no Stealth pool yet. What is it?")
    ann.type("Stealth pool", 8)
    ann.roll()
    assert yard.events()[-1]["rolls"][0]["base"] == 8
    yard.undo()
    assert in_roster(yard)["stealth_pool"] == 8

    yard.play("join_battle", rolls={"kira.join_battle": {"total": 5}, "guard.join_battle": {"total": 0}})
    ann.reads("Battle is joined")
    ann.offer("Attack")
    ann.says("Kira has no Withering for this attack yet. What is it?")
    ann.tap("Roll")
    expect(ann.sheet.get_by_role("alert")).to_have_text("Fill this in first.")
    expect(ann.sheet).not_to_contain_text("Adjust")
    ann.type("Withering", 9, ann.sheet.get_by_role("group", name="Knife"))
    ann.tap("Keep for Kira")
    eventually(lambda: in_roster(yard)["attacks"] == [{"name": "Knife", "withering": 9, "damage": 8}])
    ann.roll()
    assert yard.events()[-1]["rolls"][0]["base"] == 9


def test_a_declined_edit_stays_in_the_roster_and_she_can_ask_again(yard, phone_for, storytelling):
    ann, st = phone_for(yard, "kira"), storytelling(yard)
    ann.open("Edit my hero")
    ann.type("Join battle pool", 7)
    ann.confirm("Save")
    st.open("Decline")
    st.says("The roster already has this change")
    st.confirm("Decline")
    expect(ann.page.locator(".verdict")).to_contain_text("Join battle pool: 5 → 7")
    ann.open("Edit my hero")
    expect(ann.sheet).to_contain_text("Join battle pool: 5 → 7")
    ann.sheet.get_by_label("Ask for the roster's in this encounter").check()
    ann.confirm("Save")
    st.tap("Approve")
    ann.reads("join battle pool 7")


def test_the_storyteller_asks_her_for_a_number_that_she_lacks(yard, phone_for, storytelling):
    yard.play("adjust", actor="kira", set={"join_battle_pool": None})
    ann, st = phone_for(yard, "kira"), storytelling(yard)
    st.open("Join Battle")
    st.sheet.get_by_label("Ask Kira first").check()
    st.confirm("Ask")
    ann.type("Join battle pool", 6)
    ann.tap("Keep for Kira")
    ann.says("Kira's Join battle (6 dice)")


def test_she_is_not_offered_an_edit_of_a_hero_who_is_nowhere_to_be_edited(yard, phone_for):
    ann = phone_for(yard, "ember")
    edit = ann.page.get_by_role("button", name="Edit my hero")
    expect(ann.log).to_be_visible()
    expect(edit).to_have_count(0)
    yard.campaign.post("/roster", {"name": "Ember", "side": "party"})
    expect(edit).to_be_visible()
