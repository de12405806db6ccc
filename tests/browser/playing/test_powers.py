"""Charms and Arts, from the form on which they are written to the roll that they fit."""

import re

from playwright.sync_api import expect

from tests.browser.scenes import fight
from tests.browser.screen import PHONE
from tests.browser.tithe_house import OWLS_EAR, SOLAR


def test_a_charm_is_written_in_an_encounter_and_is_then_one_tap(gate, storytelling):
    st = storytelling(gate)
    st.open("Adjust")
    st.unfold("More traits")
    st.tap("Add a pool")
    st.type("Name of pool 1", "Sleight of hand")
    st.type("Sleight of hand", 6, st.sheet.locator(".named-number"))
    st.unfold("Motes and Willpower")
    st.type("Peripheral motes", 20)
    st.pick("Has an Excellency for", "All")
    st.press(st.sheet.locator("summary", has_text="Charms"))
    st.tap("Add a Charm")
    charm = st.sheet.locator(".power")
    st.type("Name", "Light Fingers", charm)
    st.pick("Used on", "Sleight of hand")
    st.type(re.compile("^Motes$"), 3, charm)
    st.type("Adds dice", 2, charm)
    st.pick("Rerolls", "1")
    expect(charm.locator("summary")).to_contain_text("3m · +2 dice, rerolls 1s · on Sleight of hand")
    st.confirm("Adjust")

    st.offer("Roll")
    st.slide(6)
    st.bargain(re.compile("^6 from peripheral: .+, and Kira glows"))
    st.use("Light Fingers")
    st.bargain(re.compile("^7 from peripheral"))  # The Charm's dice leave the Excellency four.
    st.confirm("Flare and roll")
    st.reads("Kira's anima is glowing")
    st.open("Rest")
    st.confirm("Rest")
    st.reads("Kira rests")
    assert gate.get()["characters"]["kira"]["motes"]["peripheral"] == 20


def test_she_is_shown_the_price_and_the_flare_before_she_approves(gate, storytelling):
    gate.play("adjust", actor="kira", set=SOLAR)
    gate.play("set_approval", approval=True)
    magic = {"kira.stealth": {"excellency": 5, "pay_from": "peripheral"}}
    gate.player("kira").post("/commands", {"type": "hide", "actor": "kira", "rolls": magic})
    card = storytelling(gate).page.locator(".waiting")
    expect(card).to_contain_text("Kira spends 5")
    expect(card.locator(".warning")).to_contain_text("Kira's anima")


def test_a_lasting_charm_and_conditions_show_on_her_card_until_they_end(gate, open_screen, storytelling):
    gate.play("adjust", actor="kira", set=SOLAR | {"charms": [OWLS_EAR]})
    fight(gate).play("full_defense", actor="kira")
    st, phone = storytelling(gate), open_screen(gate.campaign.seat("kira")["link"], PHONE)
    tags = phone.page.locator(".hero .tag")
    phone.tap("More…")
    phone.press(phone.sheet.get_by_role("button", name="Begin Owl's Ear"))
    phone.confirm("Begin Owl's Ear")
    st.tool("Conditions")
    st.tap("End Full defense now")
    st.type("Label", "Dazzled")
    st.sheet.get_by_label("Changes").select_option("Awareness")
    st.type("Amount", -2)
    st.pick("Lasts", "This round")
    st.confirm("Set conditions")
    expect(tags).to_have_text(["Owl's Ear", "3m committed", re.compile("Dazzled: Awareness .2, this round")])
    gate.play("next_round")
    gate.play("deactivate", actor="kira", charm="Owl's Ear")
    expect(tags).to_have_count(0)


def test_an_asked_hero_clashes_and_is_not_told_who_sneaks(gate, open_screen):
    phone = open_screen(gate.campaign.seat("kira")["link"], PHONE)
    gate.play("add_character", name="Lurker", secret=True, traits={"stealth_pool": 5})
    fight(gate, kira=5, guard=5, bram=0, lurker=0)
    gate.play("attack", actor="guard", target="kira", ask=True, override="He is the quicker.")
    phone.open("Add to it…")
    phone.tick("Clash")
    expect(phone.pool("Kira · Attack")).to_be_visible()
    phone.pick("Stunt", "1")
    phone.confirm("Answer")
    phone.reads("Guard and Kira clash")

    gate.play("end_combat")
    gate.play("hide", actor="lurker", ask=True)
    phone.says("The storyteller asks for Kira's Awareness")
    expect(phone.page.get_by_text("Lurker")).to_have_count(0)
    version = gate.get()["version"]
    phone.tap("Just roll")
    expect(phone.page.locator(".question")).to_have_count(0)
    assert gate.get()["version"] == version + 1


def test_an_art_is_written_in_the_roster_and_used_on_a_challenge(heist, open_screen):
    heist.post("/roster", {"name": "Moth", "side": "party", "traits": {"air": "2d6+1"}})
    st = open_screen(f"{heist.url}/#token={heist.token}")
    st.tap("Roster", role="link")
    st.open("Edit Moth")
    st.press(st.sheet.locator("summary", has_text="Arts"))
    st.tap("Add an Art")
    st.type("Name", "Keyhole Breeze", st.sheet.locator(".power"))
    st.pick("Used on", "Air")
    st.type("Adds to the Result", 7)
    st.confirm("Save")

    night = heist.encounter()
    night.play("add_character", from_roster="moth")
    phone = open_screen(heist.seat("moth")["link"], PHONE)
    phone.offer("Challenge")
    expect(phone.sheet.locator(".chance")).to_contain_text("28%")
    phone.use("Keyhole Breeze")
    expect(phone.sheet.locator(".chance")).to_contain_text("100%")
    phone.confirm("Roll")
    phone.reads("Moth makes a Challenge of Air at Difficulty 10")


def test_a_damage_charm_is_chosen_with_the_attack_and_an_amendment_keeps_it(gate, open_screen, storytelling):
    cut = {"name": "Deep Cut", "purposes": ["damage"], "motes": 3, "dice": 2}
    fight(gate).play("adjust", actor="kira", set=SOLAR | {"charms": [cut]})
    st, phone = storytelling(gate), open_screen(gate.campaign.seat("kira")["link"], PHONE)
    phone.offer("Attack")
    phone.slide(2)
    phone.unfold("Magic for the rolls that may follow")
    phone.use("Deep Cut")
    phone.enter({"Kira · Attack": 9})
    expect(phone.sheet.locator(".price")).to_have_text("Kira spends 5 motes")
    phone.confirm("Roll")
    phone.reserve("Personal", 8)

    st.open(f"Amend #{gate.get()['version']}")
    st.slide(4)
    expect(st.sheet.locator(".price")).to_have_text("Kira spends 7 motes")
    st.tap("See what changes")
    st.says("What would change")
    st.confirm("Amend")
    phone.reserve("Personal", 6)
