"""The parts of an Exalted fight that the tithe house's night leaves out."""

from playwright.sync_api import expect

from tests.browser.scenes import fight
from tests.browser.screen import PHONE
from tests.browser.tithe_house import SOLAR, tithe_house
from tests.support.client import totals

IS_CUT = "tag => tag.scrollWidth > tag.clientWidth || tag.clientHeight > 2 * parseFloat(getComputedStyle(tag).fontSize)"


def test_delay_withdraw_cover_an_opposed_roll_and_an_attack_on_two(campaign, open_screen, storytelling):
    night = tithe_house(campaign)
    night.play("move", actors=["shade", "brand"], to="yard")
    night.play("add_character", from_roster="levy", place="yard")
    order = {"shade": 9, "wren": 8, "brand": 7, "levy": 3, "porter": 0}
    night.play("join_battle", rolls=totals(**{f"{id}_join_battle": total for id, total in order.items()}))
    night.play("adjust", actor="porter", set={"damage": 7})
    st, phone = storytelling(night), open_screen(campaign.seat("shade", "wren")["link"], PHONE)
    assert not phone.page.locator(".character .tag", has_text="Incapacitated").evaluate(IS_CUT)

    phone.offer("Delay")
    expect(phone.sheet).to_contain_text("It costs 2 Initiative")
    expect(phone.sheet.get_by_role("button")).to_have_text(["Cancel", "Delay"])
    phone.press(phone.sheet.get_by_role("radio", name="6 Levy"))
    phone.confirm("Delay")
    phone.reads("Shade delays until Initiative 6.")

    phone.offer("Withdraw")
    expect(phone.sheet).to_contain_text("costs 10 Initiative")
    phone.enter({"Wren · Athletics": 4})
    phone.confirm("Roll and end turn")
    st.reads("4 of the 10 successes needed")

    st.offer("Take cover")
    st.pick("Cover", "Heavy")
    st.pick("Difficulty", "2")
    st.enter({"Brand · Disengage": 2})
    st.confirm("Roll and end turn")
    st.reads("Brand takes heavy cover.")

    phone.offer("Roll")
    phone.sheet.get_by_label("Against").select_option(label="Levy")
    phone.pick("Levy answers with", "Awareness")
    phone.enter({"Shade · Larceny": 12})
    phone.confirm("Roll and end turn")
    st.reads("Shade rolls larceny against Levy's awareness")

    st.offer("Attack")
    st.pick("And also", "Brand")
    expect(st.sheet.locator(".chance")).to_contain_text("to hit Shade")
    expect(st.sheet.locator(".odds .note")).to_contain_text(
        ["on Shade, against Defense 4", "on Brand, against Defense 6"]
    )
    st.roll({"Levy · Attack": 6, "Levy · Damage": 1, "Levy · Damage 2": 2})
    st.reads("Shade loses 1 Initiative")
    st.reads("Brand loses 2 Initiative")


def test_a_phone_puts_magic_on_damage_and_on_a_shift(gate, open_screen):
    fight(gate, guard=9, kira=5, bram=0)
    gate.play("attack", actor="guard", target="kira", rolls=totals(guard_attack=9, guard_damage=8), end_turn=True)
    gate.play("end_turn", actor="bram")
    gate.play("adjust", actor="guard", set={"initiative": 1})
    gate.play("adjust", actor="kira", set=SOLAR | {"excellencies": ["all", "damage"]})
    phone = open_screen(gate.campaign.seat("kira")["link"], PHONE)
    phone.offer("Attack")
    phone.unfold("Magic for the rolls that may follow")
    phone.slide(4, "Kira · Damage")
    phone.slide(3, "Kira · Join battle")
    phone.enter({"Kira · Attack": 9})
    phone.tick("I will roll real damage dice")
    expect(phone.sheet.locator(".price")).to_have_text("Kira spends 7 motes")
    phone.confirm("Roll")
    phone.open("Enter the dice")
    phone.roll({"Kira · Damage": 5})
    phone.reads("Kira has a fresh turn")
    phone.reserve("Personal", 6)
    phone.offer("Attack")
    expect(phone.sheet.get_by_label("I will roll real damage dice")).to_be_checked()
