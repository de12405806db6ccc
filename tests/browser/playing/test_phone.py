from playwright.sync_api import expect

from tests.browser.scenes import fight
from tests.browser.screen import PHONE
from tests.support.client import totals


def on_the_first_screen(phone, *locators):
    dock = phone.page.locator(".dock").bounding_box()
    assert dock["y"] + dock["height"] == PHONE[1]
    for locator in locators:
        box = locator.bounding_box()
        assert box["y"] + box["height"] <= dock["y"], locator


def test_the_first_screen_says_how_i_stand(gate, open_screen):
    for n in range(8):
        gate.play("add_character", name=f"Brigand {n}", traits={"awareness_pool": 0})
    fight(gate, kira=9, bram=6, guard=1, **{f"brigand-{n}": 0 for n in range(8)})
    gate.play("adjust", actor="kira", set={"damage": 2})
    phone = open_screen(gate.campaign.seat("kira", "bram")["link"], PHONE)
    phone.status("Your turn.")
    phone.vital("Initiative", 12)
    phone.sight("Seen by Guard, Brigand 0, Brigand 1 and 6 others.")
    health = phone.page.locator(".hero").get_by_role("img", name="2 of 7 levels lost, wound penalty")
    expect(health.locator(".hurt")).to_have_count(2)
    expect(phone.page.locator(".dock .primary")).to_have_text("Attack")
    on_the_first_screen(phone, health, phone.page.locator(".who-sees"), phone.page.get_by_text("Round 1").first)


def test_the_first_screen_has_the_phase_stealth_and_alertness(heist, open_screen):
    gate = heist.gate(alertness=5, alertness_limit=20)
    gate.play("hide", actor="kira", tactic="crates", rolls=totals(kira_earth=14))
    gate.play("start_combat")
    phone = open_screen(heist.seat("kira")["link"], PHONE)
    phone.vital("Stealth", 14)
    phone.says("phase")
    expect(phone.page.locator(".gauge")).to_have_text("Alertness 5 of 20")
    on_the_first_screen(phone, phone.page.locator(".gauge"), phone.page.locator(".turn"))


def test_she_reads_every_decline_and_change(campaign, open_screen, storytelling):
    gate, seat = fight(campaign.gate(approval=True)), campaign.seat("kira")
    player = gate.but(token=seat["token"])
    hide, search, _ = (
        player.post("/commands", {"actor": "kira", **command})["id"]
        for command in (
            {"type": "hide"},
            {"type": "search"},
            {"type": "attack", "target": "guard", "text": "Off the wall", "rolls": {"kira.attack": {"stunt": 3}}},
        )
    )
    phone, st = open_screen(seat["link"], PHONE), storytelling(gate)
    gate.ok("POST", f"/proposals/{hide}/decline", {"message": "No cover."})
    gate.ok("POST", f"/proposals/{search}/decline", {"message": "Too late."})
    phone.says("No cover.")
    st.says("Off the wall")
    st.open("Change", within=st.page.locator(".waiting li").last)
    st.pick("Stunt", "1")
    st.confirm("Approve")
    phone.says("Attack stunt: 3 → 1")
    player.play("end_turn", actor="kira")
    phone.says("Too late.")
    phone.tap("Got it", within=phone.page.locator(".verdict").filter(has_text="No cover."))
    phone.page.reload()
    expect(phone.page.locator(".verdict")).to_have_count(2)


def test_she_asks_to_join_battle_with_real_dice_on_the_keypad(gate, open_screen, storytelling):
    phone, st = open_screen(gate.campaign.seat("kira")["link"], PHONE), storytelling(gate)
    phone.offer("Join Battle")
    pool = phone.pool("Kira · Join battle")
    phone.pick("Stunt", "1")
    dice = gate.get()["characters"]["kira"]["traits"]["join_battle_pool"] + 2
    phone.unfold("Real dice and bonuses", pool)
    expect(pool.locator(".die.empty")).to_have_count(dice)
    for key in ["10", "3", "Take the last die back", *["7"] * (dice - 1)]:
        phone.tap(key, within=pool)
    expect(pool.locator(".dice")).to_be_in_viewport(ratio=1)
    phone.confirm("Ask the storyteller")
    phone.says("Waiting for the storyteller")
    st.tap("Approve")
    phone.vital("Initiative", 3 + 2 + dice - 1)


def test_what_a_foe_lacks_lands_on_the_storytellers_screen_and_she_rolls_real_damage(gate, open_screen, storytelling):
    fight(gate).play("adjust", actor="guard", set={"defense": None})
    phone, st = open_screen(gate.campaign.seat("kira")["link"], PHONE), storytelling(gate)
    phone.offer("Attack")
    phone.enter({"Kira · Attack": 4})
    phone.tick("I will roll real damage dice")
    phone.confirm("Roll")
    phone.says("Waiting for the storyteller")
    st.type("Defense", 1)
    st.tap("Keep for Guard")
    phone.open("Enter the dice")
    phone.enter({"Kira · Damage": 2})
    phone.confirm("Roll")
    st.reads("Guard loses 2 Initiative")
    assert gate.get()["characters"]["guard"]["traits"]["defense"] == 1


def test_she_is_told_of_a_private_note_and_of_a_renewed_link(campaign, open_screen):
    seat = campaign.seat(name="Sam")
    welcome = open_screen(seat["link"], PHONE)
    welcome.status("Welcome, Sam")
    renewed = campaign.post(f"/seats/{seat['id']}/token")
    welcome.says("Your link no longer works")

    welcome.page.goto(renewed["link"])
    welcome.status("Welcome, Sam")
    campaign.gate()
    welcome.offer("Note")
    welcome.type("Text", "I pocket the key.")
    welcome.tick("For the storyteller only")
    welcome.confirm("Note")
    welcome.says("Sent. Only the storyteller can read it.")


def test_a_shared_screen_follows_the_table_and_has_no_controls(gate, open_screen, storytelling):
    gate.play("add_character", name="Lurker", secret=True, traits={"join_battle_pool": 0})
    st = storytelling(gate)
    st.open("More")
    st.tap("Show on a shared screen")
    tv = open_screen(st.sheet.get_by_role("textbox").input_value())
    tv.reads("Enter Guard")
    fight(gate)
    tv.status("Kira's turn.")
    expect(tv.page.locator("button, a, input, select").or_(tv.page.get_by_text("Lurker"))).to_have_count(0)
    gate.campaign.encounter("The roof")
    tv.says("The roof")


def test_she_is_told_of_an_undo_without_scrolling_to_the_log(gate, open_screen):
    gate.play("move", actor="kira", to="yard")
    phone = open_screen(gate.campaign.seat("kira")["link"], PHONE)
    phone.reads("Kira moves to yard")
    gate.undo()
    expect(phone.page.get_by_role("region", name="Messages")).to_have_text("Undone: Kira moves to yard.")
