"""Things, bodies, doors, disguises and traps, on a player's phone and the storyteller's screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import check  # noqa: F401
from tests.support.client import Client


def counting_house(campaign):
    """Kira and Bram are in the hall, with a purse and a guard who is down and has the vault's key.
    A cook is in the kitchen, the ledger is in the vault, the study is locked, and a window shows the garden."""
    night = campaign.gate()
    night.play("set_place", name="main", rename="hall", x=0, y=0)
    ways = {
        "vault": (220, 0, {"walk": False, "lock": 9, "key": "Brass key"}),
        "kitchen": (-220, 0, {}),
        "study": (0, 170, {"walk": False, "lock": 1}),
        "garden": (220, 170, {"walk": False, "sight": True}),
    }
    for place, (x, y, way) in ways.items():
        night.play("set_place", name=place, x=x, y=y)
        night.play("link", between=["hall", place], **way)
    if campaign.ruleset == "exalted3":
        night.play("adjust", actor="kira", set={"pools": {"Larceny": 8}})
    cast = night.get()["characters"]
    night.play("adjust", actor="guard", set={"down": True})
    night.play("add_character", name="Bram", side="party", place="hall", traits=cast["kira"]["traits"])
    night.play("add_character", name="Cook", place="kitchen", traits=cast["guard"]["traits"])
    night.play("set_thing", name="Brass key", carrier="guard")
    night.play("set_thing", name="Purse", place="hall", description="Heavy with obols.")
    night.play("set_thing", name="Ledger", place="vault", goal=True)
    return night


@pytest.fixture(params=["exalted3", "selnalora"])
def house(request, shared_node):
    return counting_house(Client(shared_node.url).campaign(request.param))


def link_to(night, place):
    return next(link for link in night.get()["map"]["links"] if place in link["between"])


def entered(night, actor, total, exalted="roll"):
    return {f"{actor}.{exalted if night.campaign.ruleset == 'exalted3' else 'air'}": {"total": total}}


def test_a_player_taps_the_thing_the_body_and_the_door(house, phone_for, check):  # noqa: F811
    phone = phone_for(house, "kira")
    carrying = phone.page.get_by_role("group", name="Carrying")
    for x in range(1, 8):
        house.play("set_place", name="hall", x=x)
    house.play("set_place", name="hall", description="Draughty.")
    phone.says("Draughty.")
    phone.reads("Enter Bram")
    expect(phone.map.token("hall to garden · a window or a view")).to_be_visible()
    phone.tap("Take Purse", within=phone.map.window)
    phone.tap("Purse", within=carrying)
    expect(phone.sheet).to_contain_text("Heavy with obols.")
    phone.tap("Give Purse to Bram")
    phone.map.shows("hall", "Bram · carrying Purse")

    phone.map.tap_token("Guard")
    phone.tap("Take Brass key from Guard")
    expect(carrying).to_contain_text("Brass key")
    phone.map.tap_token("Guard")
    expect(carrying).to_contain_text("Guard")
    check(phone)
    phone.tap("Guard", within=carrying)
    phone.tap("Put Guard out of sight")
    phone.map.shows("hall", "Guard · knocked out · put out of sight")

    expect(phone.page.get_by_role("button", name="Peek into")).to_have_count(0)
    phone.tap("Peek", within=phone.page.get_by_role("region", name="Where things are"))
    phone.tap("Peek into vault")
    expect(phone.map.room("vault")).to_contain_text("Ledger")
    phone.tap("Use the key to vault")
    expect(phone.map.token("hall to vault · unlocked")).to_be_visible()
    assert phone.taps == 11

    phone.tap("Pick the lock to study")
    expect(phone.sheet.get_by_role("button", name="Roll", exact=True)).to_be_visible()
    check(phone)
    phone.roll()
    phone.reads("the lock on the way to study")
    phone.reads("Kira · Larceny" if house.get()["ruleset"] == "exalted3" else "Kira · Air")


def test_a_disguise_shows_its_chances_and_whom_it_has_fooled(house, storytelling, phone_for):
    house.play("disguise", actor="kira", guise="a maid", rolls=entered(house, "kira", 30))
    st, phone = storytelling(house), phone_for(house, "kira")
    st.map.tap_token("Kira")
    st.press(st.map.window.get_by_role("button", name=re.compile(r"to kitchen: .*% unchallenged")))
    st.roll()
    phone.sight("Disguised as a maid (30). It has fooled Cook.")
    phone.map.shows("kitchen", "Kira · disguised as a maid", "Cook · fooled by Kira")


def test_a_disguises_dice_show_before_it_is_named(house, phone_for):
    phone = phone_for(house, "kira")
    phone.offer("Disguise")
    expect(phone.sheet.locator(".pools")).to_contain_text("Kira · ")


def test_the_storyteller_lays_out_a_lock_its_key_and_a_trap(house, storytelling, check):  # noqa: F811
    st = storytelling(house)
    st.map.tap_link("hall to kitchen")
    st.tap("Locked")
    st.map.tap_link("hall to kitchen · locked")
    st.press(st.page.get_by_role("button", name=re.compile(r"^Lock \d+ · no key")))
    st.type("Lock's difficulty", 4)
    st.type("A key that you will add", "Iron key")
    check(st)
    st.confirm("Save")
    assert link_to(house, "kitchen").items() >= {"walk": False, "lock": 4, "key": "Iron key"}.items()

    st.map.tap_place("hall")
    check(st)
    st.open("Add a thing")
    st.pick("Name", "Iron key")
    check(st)
    st.confirm("Add")
    st.open("Cues")
    st.type("Name", "Needle")
    st.pick("It comes due when", "They take a thing")
    st.pick("Which thing", "Iron key")
    st.tap("Choose what happens…")
    st.tap("A trap goes off")
    st.tap("Add a condition")
    expect(st.sheet).to_contain_text("Whoever sets it off: Add a condition")
    expect(st.sheet).not_to_contain_text("Where the party is")
    st.type("Label", "Poisoned")
    st.sheet.get_by_label("Changes").select_option(label="Every roll")
    st.type("Amount", -1)
    st.confirm("Put it in the cue")
    expect(st.sheet).to_contain_text("Whoever sets it off")
    st.confirm("Save the cue")

    st.map.tap_token("Bram")
    st.map.tap_place("hall")
    st.tap("Bram: Take Iron key")
    st.tap("Play Needle")
    st.says("Poisoned: Every roll \N{MINUS SIGN}1")
    st.map.tap_link("hall to kitchen")
    st.tap("Bram: Use the key to kitchen")
    st.reads("Bram unlocks the way to kitchen with Iron key.")


def test_a_trap_is_rolled_by_whoever_walks_in(house, storytelling):
    st, exalted = storytelling(house), house.campaign.ruleset == "exalted3"
    st.open("Cues")
    st.type("Name", "Pit")
    st.pick("It comes due when", "They enter a place")
    st.sheet.get_by_label("Which place").select_option("kitchen")
    st.tap("Choose what happens…")
    st.tap("A trap goes off")
    st.tap("Roll" if exalted else "Challenge")
    if exalted:
        st.pick("Pool", "Athletics")
    else:
        st.type("Difficulty", 12)
        st.tap("Put it in the cue")
        expect(st.sheet.locator("[data-field=element]").get_by_role("alert")).to_contain_text("missing")
        st.pick("Element", "Air")
    st.confirm("Put it in the cue")
    st.confirm("Save the cue")
    house.play("move", actor="bram", to="kitchen")
    expect(st.page.get_by_role("list", name="Cues that are due")).to_contain_text("Bram: ")
    st.tap("Play Pit")
    st.reads("A trap goes off.")
    st.reads("Bram · ")


def test_a_concealment_can_be_typed_as_soon_as_its_sheet_opens(house, storytelling):
    house.play("link", between=["hall", "kitchen"], secret=True)
    st = storytelling(house)
    st.map.tap_link("hall to kitchen")
    st.open("No concealment")
    st.page.keyboard.type("2\n")
    st.reads("secret, concealment 2")


def test_a_foe_gives_up_the_fight_from_his_menu(gate, storytelling):
    st = storytelling(gate)
    st.choose("Guard")
    st.tap("More…")
    st.tap("Gives up the fight")
    st.reads("Guard surrenders.")


def test_a_trapdoor_needs_no_way_to_where_it_drops_her(house, storytelling):
    st = storytelling(house)
    st.open("Cues")
    st.type("Name", "Trapdoor")
    st.tap("Choose what happens…")
    st.tap("A trap goes off")
    st.tap("Move")
    expect(st.sheet.get_by_label("Anywhere, at no cost")).to_be_checked()


def test_a_foe_is_given_a_thing_and_rolls_in_secret(house, storytelling):
    st = storytelling(house)
    st.map.tap_token("Cook")
    st.tool("Things")
    st.type("Name", "Ladle")
    st.confirm("Add")
    st.map.shows("kitchen", "Cook · carrying Ladle")
    st.tool("Things")
    st.tap("Change Ladle")
    expect(st.sheet).to_contain_text("Remove")  # Until then, the sheet in front is the list of things.
    st.confirm("Remove")
    assert "Ladle" not in house.get()["things"]
    st.confirm("Close")
    st.offer("Roll" if house.campaign.ruleset == "exalted3" else "Challenge")
    expect(st.sheet.get_by_role("checkbox", name="in secret")).to_be_checked()


def test_a_way_with_no_lock_waits_for_the_storytellers_difficulty(house, storytelling, phone_for):
    st, phone = storytelling(house), phone_for(house, "kira")
    phone.map.tap_place("garden")
    phone.tap("Try to open the way to garden")
    if house.campaign.ruleset == "exalted3":
        phone.pick("Pool, if not Larceny", "Stealth")
    phone.confirm("Ask the storyteller")
    st.open("Give a difficulty")
    st.type("Difficulty", 2)
    st.confirm("Approve")
    phone.reads("the lock on the way to garden")
    assert house.events()[-1]["command"].get("pool") == {"exalted3": "stealth"}.get(house.campaign.ruleset)
