"""The storyteller's tray and sheets, on a small screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import fight, hold
from tests.browser.tithe_house import SOLAR, tithe_house
from tests.support.client import totals

SMALL = (1024, 768)
IRON_SKIN = {"name": "Iron Skin", "purposes": ["soak"], "motes": 3, "raises": 3}


@pytest.fixture
def melee(campaign):
    """It is Shade's turn, and she has the Officer and the Porter before her."""
    night = tithe_house(campaign)
    night.play("add_character", from_roster="officer", place="yard")
    night.play("adjust", actor="officer", set={"charms": [IRON_SKIN]})
    night.play("move", actors=["shade", "brand"], to="yard")
    order = {"shade": 9, "wren": 8, "brand": 7, "officer": 3, "porter": 0}
    night.play("join_battle", rolls=totals(**{f"{id}_join_battle": total for id, total in order.items()}))
    return night


def test_the_tray_shows_motes_and_willpower_and_knocks_out_in_one_tap(melee, storytelling):
    st = storytelling(melee, SMALL)
    tray = st.page.locator(".tray")
    height = tray.bounding_box()["height"]
    for figure in ("Motes 13 + 33", "Willpower 5"):
        expect(tray.get_by_text(figure)).to_be_in_viewport(ratio=1)
    assert tray.locator(".tools").bounding_box()["width"] < tray.bounding_box()["width"] / 3

    st.map.tap_token("Porter")
    st.tap("Knock out")
    st.reads("Porter is knocked out.")
    expect(tray).to_contain_text("Knocked out")
    assert tray.bounding_box()["height"] == height < 130
    st.tap("Bring round")
    st.reads("Porter comes round.")
    melee.play("adjust", actor="porter", set={"damage": 7})
    expect(tray).to_contain_text("Incapacitated")
    expect(tray.get_by_role("button", name="Bring round")).to_have_count(0)


def test_a_solars_attack_has_the_stunt_real_dice_and_excellency_in_view(melee, storytelling):
    st = storytelling(melee, SMALL)
    st.offer("Attack")
    st.pick("Target", "Officer")
    expect(st.pool("Officer · Defense")).to_contain_text("+3 soak")
    hers = st.pool("Shade · Attack")
    controls = [hers.get_by_role("group", name="Stunt"), hers.locator("summary"), hers.get_by_role("slider")]
    for control in (st.sheet.get_by_label("Describe it"), *controls):
        expect(control).to_be_in_viewport(ratio=1)
    tops = [control.bounding_box()["y"] for control in controls]
    assert tops == sorted(tops)
    expect(st.sheet.get_by_role("checkbox", name="Flurry")).to_be_hidden()

    st.enter({"Shade · Attack": 7})
    expect(st.sheet).to_contain_text("Shade · Damage")
    expect(hers).not_to_contain_text("about")


def test_a_refusal_below_the_fold_is_seen_even_if_it_comes_before_the_finger_has_lifted(melee, storytelling):
    st = storytelling(melee, SMALL)
    st.open("Adjust")
    st.unfold("More traits")
    st.type("Health", "lots")
    st.sheet.locator(".sheet-body").evaluate("body => body.scrollTo(0, 0)")
    st.sheet.dispatch_event("pointerdown")
    st.sheet.locator("form").evaluate("form => form.requestSubmit()")
    expect(st.sheet.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_next_round_asks_before_it_takes_turns_away(melee, storytelling):
    st = storytelling(melee)
    st.open("Next round")
    expect(st.sheet).to_contain_text("Shade, Wren, Brand, Officer and Porter have yet to act")
    st.confirm("Next round")
    st.reads("Round 2 begins.")


def test_a_surprise_attacks_note_and_card_agree_on_defense(gate, storytelling):
    fight(gate, guard=9, kira=5, bram=1).play("end_turn", actor="guard")
    gate.play("adjust", actor="guard", set={"defense": 3})
    gate.play("adjust", actor="kira", set={"stealth": 5, "hidden_from": ["guard"]})
    st = storytelling(gate)
    st.offer("Attack")
    expect(st.sheet.locator(".odds .note")).to_contain_text("A surprise attack on Guard, against Defense 1")
    expect(st.pool("Guard · Defense").locator(".row b").first).to_have_text("1")


def test_the_tray_goes_to_the_captor_when_her_hostage_struggles(gate, storytelling):
    hold(gate, rounds=3).play("hold_round", actor="kira", response="cooperate")
    st = storytelling(gate)
    st.act("Kira", "Struggle")
    expect(st.page.get_by_role("group", name="Guard's actions")).to_be_visible()


def test_remembered_magic_stays_in_its_encounter(campaign, storytelling):
    first, second = campaign.gate(), campaign.gate()
    for night in (first, second):
        night.play("adjust", actor="kira", set=SOLAR)
    st = storytelling(first)
    st.offer("Hide")
    st.slide(3)
    st.roll()
    st.page.goto(f"{second.url}/#/encounter/{second.id}")
    expect(st.log).not_to_contain_text("hide")
    st.offer("Hide")
    expect(st.sheet.locator(".magic:not(.stale) .bargain")).to_contain_text("No motes")
