"""A player's page on a laptop and on a phone, and the shared screen with a crowd on it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import fight, manor
from tests.browser.screen import PHONE
from tests.browser.tithe_house import SOLAR
from tests.support.client import totals

SMALL_PHONE, TV = (375, 667), (1920, 1080)
LOOK_AWAY = """() => {
  Object.defineProperty(document, "hidden", { value: true, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_NOTES = """() => {
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (...when) { window.notes += 1; start.apply(this, when); };
}"""
# Whatever a finger would land on instead of the corners and middle of each of these.
COVERING = """(things) => things.flatMap((thing) => {
  const { left, right, top, bottom } = thing.getBoundingClientRect();
  const points = [[left + 6, top + 6], [right - 6, top + 6], [left + 6, bottom - 6], [right - 6, bottom - 6]];
  return points.flatMap(([x, y]) => document.elementFromPoint(x, y)?.closest(".dock, .zoom, .calls")?.className ?? []);
})"""


def test_a_laptop_has_the_map_her_hero_her_actions_and_her_dice_in_view(campaign, open_screen):
    night = manor(campaign)
    night.play("adjust", actor="kira", set=SOLAR)
    laptop = open_screen(campaign.seat("kira")["link"])
    laptop.offer("Hide")
    laptop.roll()
    laptop.reads("Kira")
    for part in (".turn", ".map", ".hero", ".dock", ".entry:first-child .dice"):
        expect(laptop.page.locator(part).first).to_be_in_viewport(ratio=1)
    assert laptop.page.locator(".map").bounding_box()["width"] > 500
    assert laptop.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_the_title_and_a_chime_call_her_from_another_window(gate, open_screen):
    fight(gate, guard=9, kira=5, bram=1)
    link = gate.campaign.seat("kira")["link"]
    laptop = open_screen(link)
    page = laptop.page
    laptop.status("Guard's turn.")
    page.evaluate(COUNT_NOTES)
    page.evaluate(LOOK_AWAY)
    ask = gate.post("/commands", {"type": "attack", "actor": "guard", "target": "kira", "ask": True})
    expect(page).to_have_title(re.compile("^Your answer is needed · "))
    gate.ok("POST", f"/proposals/{ask['id']}/decline", {})
    expect(page).not_to_have_title(re.compile("^Your"))
    assert page.evaluate("notes") == 0

    laptop.tap("Chime on my turn")
    page.wait_for_function("() => notes > 0")
    chime = page.evaluate("notes")
    gate.play("end_turn", actor="guard")
    expect(page).to_have_title(re.compile("^Your turn · "))
    gate.note("Rain")
    laptop.reads("Rain")
    assert page.evaluate("notes") == 2 * chime

    # Only the player's tab that was looked at last goes on listening, and another takes over when it closes.
    other = open_screen(link, beside=laptop)
    other.reads("Rain")
    gate.play("end_turn", actor="kira")
    other.status("Bram's turn.")
    expect(page).to_have_title(re.compile("^Your turn · "))
    other.page.goto("about:blank")
    laptop.status("Bram's turn.")


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE])
def test_nothing_covers_the_places_and_her_turn_stays_in_view(campaign, open_screen, size):
    night = manor(campaign)
    for name, x, y in (("well", 0, 150), ("barn", 200, 150)):
        night.play("set_place", name=name, x=x, y=y)
        night.play("link", between=["lane", name])
    night.play("hide", actor="kira", rolls=totals(kira_stealth=20))
    night.play("join_battle", actors=["kira", "guard"], rolls=totals(kira_join_battle=9, guard_join_battle=0))
    phone = open_screen(campaign.seat("kira")["link"], size)
    phone.map.shows("lane", "Kira")
    expect(phone.page.locator(".map")).to_be_in_viewport(ratio=1)
    assert phone.page.locator(".map").evaluate_all(COVERING) == []
    phone.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(phone.page.get_by_role("heading", name="Your turn.")).to_be_in_viewport(ratio=1)


def test_her_dice_take_nothing_but_dice(gate, open_screen):
    fight(gate).play("adjust", actor="kira", set=SOLAR)
    seat = gate.campaign.seat("kira")
    rolls = {"kira.attack": {"total": 6}, "kira.damage": {"faces": []}}
    attack = {"type": "attack", "actor": "kira", "target": "guard", "kind": "withering", "end_turn": True}
    gate.but(token=seat["token"]).post("/commands", attack | {"rolls": rolls})
    phone = open_screen(seat["link"], PHONE)
    phone.open("Enter the dice")
    expect(phone.sheet.locator("input:not([type=hidden])")).to_have_count(2)
    expect(phone.sheet.get_by_label("Total")).to_be_visible()
    expect(phone.page.locator(".described small")).to_contain_text("Against Guard · withering")


def test_a_second_phone_is_not_told_of_old_declines(campaign, open_screen):
    gate, seat = campaign.gate(approval=True), campaign.seat("kira")
    player = gate.but(token=seat["token"])

    def decline(message):
        id = player.post("/commands", {"type": "hide", "actor": "kira"})["id"]
        gate.ok("POST", f"/proposals/{id}/decline", {"message": message})

    decline("Long ago.")
    phone = open_screen(seat["link"], PHONE)
    expect(phone.log).to_be_visible()
    decline("Just now.")
    for _ in range(2):
        expect(phone.page.locator(".verdict")).to_have_text([re.compile("Just now")])
        phone.page.reload()


def test_the_shop_closes_when_someone_else_has_spent_the_budget(heist, open_screen):
    gate = heist.gate()
    gate.play("hide", actor="kira", tactic="crates", rolls=totals(kira_earth=40))
    gate.play("ambush", actor="kira")
    phone = open_screen(heist.seat("kira")["link"], PHONE)
    phone.offer("Spend the budget")
    gate.play("spend_ambush")
    expect(phone.page.locator("dialog")).to_have_count(0)
    phone.says("has been spent")


@pytest.mark.parametrize(("foes", "mapped"), [(6, False), (10, False), (10, True)])
def test_a_crowd_fills_the_shared_screen_and_none_of_it_is_cut_off(campaign, open_screen, foes, mapped):
    night = campaign.encounter()
    for name in ("Shade", "Brand", "Wren", "Old Tamsin"):
        night.play("add_character", name=name, side="party", traits=SOLAR)
    night.play("add_character", name="Temple guard", side="foes", count=foes, traits={"join_battle_pool": 4})
    if mapped:
        night.play("link", between=["main", "yard"])
    night.play("join_battle")
    tv = open_screen(campaign.post("/screens", {})["link"], TV)
    stage = tv.page.locator(".stage")
    expect(stage.get_by_text(re.compile(f"^Seen by .* and {foes - 3} others"))).to_have_count(4)
    for part in stage.locator(".character, .who-sees").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    card = stage.locator(".character", has_text="Shade")
    assert card.locator(".reserve .brief").all_inner_texts() == ["Motes", "+", "Willpower"]
    if not mapped:
        assert stage.locator(".place").bounding_box()["width"] > 0.98 * stage.bounding_box()["width"]
