"""Both sides are told when an action's moment has passed, and an asked player's sheet keeps her choices."""

from playwright.sync_api import expect

from tests.browser.scenes import fight
from tests.browser.screen import PHONE
from tests.support.casts import CHARMS, ESSENCE

ATTACK = {"type": "attack", "actor": "guard", "target": "kira"}


def test_an_end_turn_tapped_offline_does_not_end_her_next_turn(gate, proxy, open_screen):
    phone = open_screen(proxy.link(fight(gate).campaign.seat("kira")["link"]), PHONE)
    phone.status("Your turn.")
    proxy.go_down()
    phone.offer("End turn")
    phone.says("No answer yet")
    for id in ("kira", "bram", "guard"):
        gate.play("end_turn", actor=id)
    proxy.down = False
    phone.says("That came too late, and was not played. Kira's turn has passed.")
    assert (gate.get()["round"], gate.get()["acting"]) == (2, ["kira"])


def test_both_sides_are_told_of_an_action_and_an_ask_that_lapse(gate, open_screen, storytelling):
    fight(gate, kira=9, guard=6, bram=1).play("set_approval", approval=True)
    st, phone = storytelling(gate), open_screen(gate.campaign.seat("kira")["link"], PHONE)
    phone.offer("Search")
    phone.confirm("Ask the storyteller")
    st.says("Waiting for you")
    phone.offer("End turn")
    for screen in (st, phone):
        expect(screen.page.locator(".waiting")).to_contain_text("Lapsed")
        screen.says("Kira's turn has passed.")
    phone.tap("Got it")

    gate.play(**ATTACK, ask=True)
    phone.says("The storyteller asks for Kira's Defense")
    gate.play(**ATTACK)
    phone.says("No answer is needed now")
    st.says("The same thing has been done since.")
    for screen in (st, phone):
        screen.tap("Got it")
        expect(screen.page.locator(".waiting")).to_have_count(0)


def test_her_charm_and_stunt_count_against_the_storytellers_real_dice(gate, open_screen):
    gate.play("adjust", actor="kira", set=ESSENCE | {"charms": [CHARMS[3] | {"lasts": "instant"}]})
    phone = open_screen(fight(gate, guard=9, kira=6, bram=1).campaign.seat("kira")["link"], PHONE)
    real = {"guard.attack": {"faces": [7] * 6 + [1] * 3}, "guard.damage": {"faces": [7] * 7}}
    gate.play(**ATTACK, rolls=real, ask=True)
    phone.open("Add to it…")
    phone.use("Iron Skin")
    phone.pick("Stunt", "1")
    expect(phone.pool("Kira · Defense").locator(".row > b").first).to_have_text("5")
    phone.confirm("Answer")
    assert gate.events()[-1]["outcome"]["damage"] == 4


def test_she_can_answer_while_a_foes_missing_trait_leaves_nothing_to_preview(gate, open_screen):
    phone = open_screen(fight(gate, guard=9, kira=6, bram=1).campaign.seat("kira")["link"], PHONE)
    gate.play(**ATTACK, ask=True)
    gate.play("adjust", actor="guard", set={"attacks": [{"name": "Fist"}]})
    with phone.page.expect_response("**/preview*"):
        phone.open("Add to it…")
    phone.pick("Stunt", "1")
    phone.confirm("Answer")
    assert gate.get("/proposals")["waiting"][0]["command"]["rolls"] == {"kira.defense": {"stunt": 1}}


def test_a_cue_can_be_made_to_ask_and_still_does_once_its_command_is_changed(gate, storytelling):
    gate.play("set_cue", name="Pounce", when={"time": 1}, command={"type": "hide", "actor": "guard"})
    gate.play("pass_time")
    gate.player("kira")
    st = storytelling(gate)
    st.open("Change Pounce")
    st.tick("Ask the players first")
    st.tap("Change")
    expect(st.sheet).to_contain_text("Put it in the cue")
    st.confirm("Put it in the cue")
    st.confirm("Save the cue")
    st.tap("Play Pounce")
    st.says("Yet to answer: Kira")
