import re

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import fight
from tests.browser.screen import PHONE, TABLET
from tests.support.casts import ESSENCE
from tests.support.client import totals


def test_from_the_printed_link_to_a_first_hide(node, open_screen):
    st = open_screen(node.link)
    st.new_campaign("First night", "Exalted")
    st.open("New encounter")
    st.type("Name", "The gate")
    st.confirm("Open it")
    for name in ("Kira", "Guard"):
        st.open("Add a character")
        st.type("Name", name)
        st.confirm("Add a character")
    st.act("Kira", "Hide")
    st.type("Stealth pool", 8, st.sheet.get_by_role("group", name="Missing from Kira"))
    st.tap("Keep for Kira")
    expect(st.sheet).to_contain_text("82% to go unseen")
    st.roll()
    expect(st.log.locator("li").first.locator(".die")).to_have_count(11)
    assert "token" not in st.page.url


def test_a_second_missing_trait_is_asked_for_on_the_sheet_and_not_left_to_adjust(gate, storytelling):
    fight(gate).play("adjust", actor="guard", set={"defense": None, "soak": None})
    st = storytelling(gate)
    st.offer("Attack")
    missing = st.sheet.get_by_role("group", name="Missing from Guard")
    st.type("Soak", 1, missing)
    st.tap("Attack")
    expect(missing).to_contain_text("Guard has no Defense yet")
    expect(missing).to_contain_text("Fill this in first.")
    expect(st.sheet).not_to_contain_text("Adjust")


def test_a_routine_attack_and_the_end_of_that_turn_take_three_taps(gate, storytelling):
    gate.play("add_character", name="Captain", traits=gate.get()["characters"]["guard"]["traits"])
    st = storytelling(fight(gate, kira=9, bram=6, guard=1, captain=0))
    expect(st.page.locator(".tray .primary")).to_have_text("Attack")
    st.offer("Attack")
    st.pick("Target", "Captain")
    expect(st.sheet.locator(".odds")).to_contain_text("Defense")
    st.confirm("Roll and end turn")
    st.reads("Captain")
    expect(st.page.get_by_role("group", name="Bram's actions")).to_be_visible()
    assert st.taps == 3


def test_it_all_works_by_keyboard_and_a_redraw_loses_nothing(gate, storytelling):
    st = storytelling(gate)
    keys = st.page.keyboard
    st.page.locator("button.character").first.press("Enter")
    st.page.get_by_role("button", name="Hide", exact=True).press("Enter")
    hers = st.pool("Kira · Stealth")
    hers.get_by_text("Real dice and bonuses").press("Enter")
    hers.get_by_label("Or type the faces").press_sequentially("0 7 7, ")
    gate.play("add_character", name="Cook", place="kitchen")
    st.reads("Enter Cook")
    keys.press("Enter")
    expect(hers.get_by_role("alert")).to_contain_text("Kira's Stealth is 8 dice")
    keys.type("2 2 2 2 1")
    expect(hers.get_by_label("Or type the faces")).to_have_value("0 7 7, 2 2 2 2 1")
    keys.press("Enter")
    st.reads("#5")
    assert gate.events()[-1]["rolls"][0]["faces"] == [10, 7, 7, 2, 2, 2, 2, 1]
    assert st.page.evaluate("() => Boolean(document.activeElement.closest('.tray'))")
    keys.press("Control+z")
    st.reads("Undone")


def test_the_track_stops_at_a_secret_assassin_and_warns_before_his_turn_is_lost(gate, storytelling):
    gate.play("add_character", name="Assassin", secret=True)
    st = storytelling(fight(gate, assassin=12, kira=9, bram=6, guard=1))
    expect(st.page.locator(".steps [aria-current]")).to_have_text("Assassin 15")
    expect(st.page.get_by_role("group", name="Assassin's actions")).to_be_visible()
    for actor in ("kira", "bram"):
        gate.play("end_turn", actor=actor)
    st.says("about to end without Assassin")
    st.act("Guard", "End turn")
    expect(st.sheet).to_contain_text("about to end without Assassin")


def test_an_override_offers_every_target(gate, storytelling):
    gate.play("add_character", name="Sentry", traits={"on_guard": True, "awareness_pool": 0})
    gate.play("hide", actor="kira", rolls=totals(kira_stealth=20))
    st = storytelling(fight(gate, kira=9, bram=6, guard=1, sentry=0))
    st.offer("Ambush")
    expect(st.sheet.get_by_role("group", name="Target")).to_have_text("TargetGuard")
    st.confirm("Cancel")
    st.tool("Override")
    st.tap("Ambush")
    expect(st.sheet.get_by_role("group", name="Target")).to_have_text("TargetGuardSentry")


def test_inputs_that_no_longer_apply_are_dropped(gate, heist, storytelling):
    gate.play("add_character", name="Bram", side="party", traits={"stealth_pool": 4})
    st = storytelling(gate)
    st.act("Kira", "Hide")
    st.pick("Who", "Bram")
    st.pool("Bram · Stealth").get_by_label("2", exact=True).click()
    st.pick("Who", "Bram")
    st.confirm("Roll")
    assert gate.events()[-1]["command"] == {"type": "hide", "actor": "kira"}

    gate.play("join_battle", rolls=totals(kira_join_battle=9, bram_join_battle=0, guard_join_battle=0))
    st.says("Kira's turn.")
    st.offer("Attack")
    st.enter({"Kira · Attack": 9, "Kira · Damage": 30})
    st.type("Total", "", st.pool("Kira · Attack"))
    st.confirm("Roll")
    assert "rolls" not in gate.events()[-1]["command"]

    vault = heist.gate()
    st = storytelling(vault)
    st.act("Kira", "Hide")
    st.type("A new tactic", "crates")
    st.enter({"Kira · Earth": 30})
    st.pick("Element", "Air")
    st.confirm("Roll")
    assert vault.events()[-1]["command"]["rolls"] == {"kira.air": {"total": 30}}


def test_the_timeline_replays_marks_and_offers_only_rewinds_that_work(gate, storytelling):
    for text in ("One", "Two", "Three"):
        gate.note(text)
    st = storytelling(gate)
    slider = st.page.get_by_role("slider")
    slider.fill("4")
    st.reads("One")
    st.tap("Rewind to here")
    st.reads("Undone (2 actions")
    expect(st.page.get_by_title("#5 to #6 were undone")).to_be_visible()
    slider.fill("5")
    st.tap("Rewind to here")
    st.reads("Redone: Two")
    gate.note("Played over")
    st.reads("Played over")
    slider.fill("6")
    st.says("Replaying #6")
    expect(st.page.get_by_role("button", name="Rewind to here")).to_have_count(0)


def test_a_review_that_someone_overtakes_is_made_afresh(gate, storytelling):
    hide = gate.play("hide", actor="kira")["version"]
    st = storytelling(gate)
    st.open(f"Amend #{hide}")
    st.confirm("Strike it out")
    gate.note("Meanwhile")
    st.tap("Amend")
    expect(st.sheet).to_contain_text("This is what would change now.")
    expect(st.sheet).to_contain_text("1 other action")
    st.confirm("Amend")
    assert [event["undone"] for event in gate.events() if event["version"] == hide] == [True]


def test_a_typed_total_follows_her_to_another_element_and_decay_has_no_difficulty(owner, storytelling):
    vault = owner.campaign("selnalora").gate()
    vault.play("adjust", actor="kira", set={"stealth": 30})
    vault.play("start_combat")
    st = storytelling(vault)
    st.act("Kira", "Challenge")
    st.pick("Element", "Air")
    st.enter({"Kira · Air": 12})
    st.pick("Element", "Earth")
    expect(st.pool("Kira · Earth").get_by_label("Total")).to_have_value("12")
    st.confirm("Roll and end turn")
    challenge, decay = (st.log.locator(".roll", has_text=name) for name in ("Kira · Earth", "Kira · Decay"))
    expect(challenge).to_contain_text(re.compile("= 12.*against Difficulty 10.*entered total"))
    expect(decay).not_to_contain_text("Difficulty")


def test_amending_shows_the_damage_drops_a_total_and_changes_a_name(gate, storytelling):
    fight(gate).play("attack", actor="kira", target="guard", rolls={"kira.attack": {"successes": 9}})
    st = storytelling(gate)

    def amend(version, change):
        st.open(f"Amend #{version}")
        change()
        st.confirm("See what changes")
        st.confirm("Amend")
        return gate.events()[-1]

    st.open("Amend #6")
    st.confirm("See what changes")
    st.says("Nothing would come out differently.")
    expect(st.sheet).not_to_contain_text("other action")
    st.tap("Cancel")
    amend(6, lambda: st.enter({"Kira · Damage": 1}))
    st.reads("Guard loses 1 Initiative")
    st.reads("amended from #6")
    expect(st.log.locator("li.undone")).to_contain_text("amended by Storyteller")
    rolled = amend(8, lambda: st.type("Total", "", st.pool("Kira · Damage")))
    assert rolled["rolls"][-1]["source"] == "server"
    amend(3, lambda: st.type("Name", "Sergeant"))
    assert gate.get()["characters"]["guard"]["name"] == "Sergeant"


def test_the_tables_view_survives_a_reload_and_dice_can_be_shown_to_it(gate, storytelling):
    gate.play("search", actor="guard")
    gate.play("add_character", name="Lurker", secret=True)
    st = storytelling(gate)
    st.tap("Undo")
    expect(st.page.locator(".toast")).to_contain_text("Lurker")
    st.tap("Table's view", role="switch")
    st.says("This is what the table sees.")
    assert "Lurker" not in st.page.content()
    gate.redo()
    st.page.reload()
    st.reads("Guard searches")
    expect(st.page.get_by_text("Lurker").or_(st.page.locator(".die"))).to_have_count(0)
    st.tap("Table's view", role="switch")
    st.tap("Show dice of #4 to the table")
    st.reads("The storyteller shows the dice.")
    assert len(gate.events(view="table")[-1]["rolls"]) == 1


def test_a_tablet_shows_board_and_result_together_and_keeps_its_scroll(gate, storytelling):
    gate.play("add_character", name="Brigand", count=11, traits={"awareness_pool": 1})
    for n in range(20):
        gate.note(f"Note {n}")
    st = storytelling(gate, TABLET)
    grid, log = st.page.get_by_role("group", name="Who sees whom"), st.page.get_by_role("group", name="Entries")
    st.choose("Kira")
    slider = st.page.get_by_role("slider").bounding_box()
    grid.evaluate("grid => grid.scrollTo(150, 0)")
    log.evaluate("log => log.scrollTo(0, 500)")
    st.offer("Hide")
    st.roll({"Kira · Stealth": 0})
    st.reads("Kira")
    for part in (st.log.locator("li p").first, grid, st.page.locator("button.character").last):
        expect(part).to_be_in_viewport()
    expect(grid.locator("td.seen")).to_have_count(12)
    assert (grid.evaluate("grid => grid.scrollLeft"), st.page.get_by_role("slider").bounding_box()) == (150, slider)


def test_nothing_is_redrawn_under_a_finger(gate, storytelling):
    st = storytelling(fight(gate))
    st.page.get_by_role("button", name="End turn").hover()
    st.page.mouse.down()
    gate.play("end_turn", actor="kira")
    st.page.wait_for_timeout(200)
    st.page.mouse.up()
    st.says("Bram's turn.")
    st.open("Note")
    assert gate.get()["acting"] == ["bram"]


def test_the_shop_keeps_and_caps_alertness(heist, storytelling):
    gate = heist.gate(alertness=5)
    gate.play("hide", actor="kira", tactic="crates", rolls=totals(kira_earth=26))
    gate.play("ambush", actor="kira", rolls=totals(guard_air=5))
    st = storytelling(gate)
    st.open("Spend the budget", within=st.page.get_by_role("region", name="The scene"))
    st.pick("Bonus Ki for Kira", "Fire")
    st.type("Paid in Alertness", 3)
    st.tick("Re-order")
    expect(st.sheet.locator(".till")).to_contain_text("4 Stealth left of 21 · Alertness 5 → 8")
    st.type("Paid in Alertness", 50)
    expect(st.sheet.get_by_label("Paid in Alertness")).to_have_value("20")
    st.confirm("Spend the budget")
    assert gate.get()["alertness"] == 25


def test_a_sneak_in_seln_alora_shows_its_cost_and_what_the_odds_are_of(heist, storytelling):
    gate = heist.gate()
    gate.play("hide", actor="kira", tactic="crates", rolls=totals(kira_earth=26))
    st = storytelling(gate)
    st.act("Kira", "Sneak")
    for label, value in (("Spaces", 2), ("Difficult Terrain", 1), ("Difficulty", 7)):
        st.type(label, value)
    for shown in ("to avoid a Disaster", "Difficulty 7", "6 movement", "speed of 5"):
        expect(st.sheet.locator(".odds")).to_contain_text(shown)


def test_foes_get_ids_that_say_nothing_and_mistakes_show_beside_their_fields(gate, storytelling):
    gate.campaign.post("/roster", {"name": "Assassin", "side": "foes"})
    st = storytelling(gate)
    st.add("Assassin", count=2, secret=True)
    st.open("Add a character")
    st.type("Name", "Ogre")
    st.unfold("More traits")
    st.type("Health", "-0/ouch")
    st.tap("Add a character")
    expect(st.sheet.locator("[data-field='traits.health']").get_by_role("alert")).to_be_visible()
    st.type("Health", "-0/-1x2/-2x2/-4/Incap")
    st.confirm("Add a character")
    *_, first, second, ogre = gate.get()["characters"].values()
    assert all(re.fullmatch("c[0-9a-f]{10}", foe["id"]) for foe in (first, second, ogre))
    assert (first["secret"], ogre["secret"]) == (True, False)
    assert ogre["traits"] == {"health": [0, 1, 1, 2, 2, 4]}


def test_a_slow_sheet_opens_once_for_a_double_tap(gate, storytelling):
    st = storytelling(gate, PHONE)
    st.double_tap("Add a character", 0)
    st.confirm("Cancel")
    expect(st.page.locator("dialog")).to_have_count(0)


@pytest.mark.drill
def test_every_command_of_each_game_opens_a_sheet(owner, storytelling):
    for ruleset, forms in owner.get("/rulesets").items():
        st = storytelling(owner.campaign(ruleset).gate())
        st.choose("Kira")
        for label in [form["label"] for form in forms["commands"].values() if form["sender"] == "character"]:
            st.page.get_by_role("button", name="More…").press("Enter")
            st.sheet.get_by_role("button", name="Override").press("Enter")
            st.sheet.get_by_role("button", name=label, exact=True).press("Enter")
            expect(st.sheet.get_by_role("heading")).to_have_text(f"Kira: {label}")
            st.page.keyboard.press("Escape")
        st.tool("Remove")
        st.confirm("Remove")
        st.reads("Kira leaves the scene.")
        st.open("More")
        st.confirm("End encounter")
        st.confirm("End encounter")
        st.reads("The encounter ends.")


def test_names_stay_text_on_every_page_and_nothing_overflows_a_phone(owner, open_screen, storytelling):
    name = "<img src=x onerror=alert(1)></svg>" + "W" * 100
    campaign = owner.campaign(name=name)
    campaign.post("/roster", {"name": name, "side": "party", "traits": {"stealth_pool": 5}})
    encounter = campaign.encounter(name)
    (id,) = encounter.play("add_character", from_roster=campaign.get("/roster")["characters"][0]["id"], place=name)[
        "actors"
    ]
    encounter.play("add_character", id="constructor", name=name, side=name, place=name, traits={"awareness_pool": 0})
    encounter.play("hide", actor=id, rolls={f"{id}.stealth": {"successes": 1, "label": name}})
    st, phone = (
        storytelling(encounter, PHONE),
        open_screen(campaign.seat(id, name=name)["link"], PHONE),
    )
    expect(phone.log).to_be_visible()
    tabs = [f"/#/campaign/{campaign.id}/{tab}" for tab in ("encounters", "roster", "players", "history", "analytics")]
    for screen, path in ((phone, None), (st, None), *((st, tab) for tab in tabs)):
        if path:
            screen.page.goto(campaign.url + path)
            expect(screen.page.locator("[aria-current]")).to_have_text(path.rpartition("/")[2].capitalize())
        expect(screen.page.locator("main")).to_contain_text("<img src=x")
        assert screen.page.locator("img[src=x]").count() == 0
        assert screen.page.evaluate("() => document.documentElement.scrollWidth") == 390, path
    phone.page.goto(f"{campaign.url}/play#token=stale")
    phone.says("Continue as <img")
    assert phone.page.evaluate("() => document.documentElement.scrollWidth") == 390


def test_history_can_be_searched_on_a_page(gate, open_screen):
    gate.play(
        "search",
        actor="kira",
        override="A hunch",
        rolls={"kira.awareness": {"faces": [7] * 4, "dice": -1, "label": "Rain"}},
    )
    gate.undo()
    gate.play("search", actor="guard")
    st = open_screen(f"{gate.url}/#token={gate.token}")
    st.tap("History", role="link")
    st.page.get_by_role("combobox", name="Character").select_option("kira")
    st.page.get_by_role("combobox", name="Type").select_option("searched")
    entries = st.page.locator("li.entry")
    expect(entries).to_have_count(1)
    for shown in ("Override: A hunch", "Rain", "real dice", "undone by Storyteller"):
        expect(entries).to_contain_text(shown)
    st.page.get_by_label("From").fill("2999-01-01")
    expect(st.page.get_by_text("Nothing matches.")).to_be_visible()


def test_an_amendment_shows_no_odds_as_it_keeps_its_dice(gate, storytelling):
    gate.play("adjust", actor="kira", set=ESSENCE)
    version = gate.play("hide", actor="kira", rolls={"kira.stealth": {"excellency": 2}})["version"]
    st = storytelling(gate)
    st.open(f"Amend #{version}")
    expect(st.pool("Kira · Stealth")).to_contain_text("10 dice")
    st.slide(1)
    expect(st.pool("Kira · Stealth")).to_contain_text("9 dice")
    expect(st.sheet).not_to_contain_text(re.compile("%|about"))


def test_publishing_says_first_that_it_keeps_a_rehearsal(campaign, storytelling):
    draft = campaign.gate(draft=True)
    st = storytelling(draft)
    st.open("Publish")
    expect(st.sheet).to_contain_text("If you have rehearsed, undo that first")
    assert draft.get()["draft"]
    st.confirm("Publish")
    st.reads("The encounter is published")
