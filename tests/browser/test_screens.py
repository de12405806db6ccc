from playwright.sync_api import expect

from tests.support.client import Client, totals
from tests.support.processes import OWNER


def storytelling(open_screen, encounter, **options):
    screen = open_screen(f"{encounter.url}/#token={OWNER}", **options)
    expect(screen.page.get_by_role("heading", name="Campaigns")).to_be_visible()
    screen.page.goto(f"{encounter.url}/#/encounter/{encounter.id}")
    expect(screen.page.get_by_role("status")).to_contain_text("Connected")
    return screen


def test_from_the_printed_link_to_a_first_hide(node, open_screen):
    st = open_screen(node.link)
    st.new_campaign("First night", "Exalted")
    st.tap("New encounter")
    st.type("Name", "The gate")
    st.confirm("Open it")
    for name, trait, dice in (("Kira", "Stealth pool", 8), ("Guard", "Awareness pool", 4)):
        st.tap("Add a character")
        st.type("Name", name)
        st.type(trait, dice)
        st.confirm("Add a character")
    set_up = st.taps
    st.act("Kira", "Hide")
    expect(st.sheet).to_contain_text("74% to succeed")
    st.roll()
    expect(st.log.locator("li").first.locator(".die")).to_have_count(12)
    assert (set_up, st.taps - set_up, st.typed, "token" in st.page.url) == (7, 3, 6, False)


def test_real_dice_and_a_missing_pool_can_be_typed_by_keyboard(start, open_screen):
    gate = Client(start().url).campaign().gate()
    gate.play("adjust", actor="guard", set={"awareness_pool": None})
    st = storytelling(open_screen, gate)
    for name in ("Kira", "Hide"):
        st.page.get_by_role("button", name=name, exact=True).press("Enter")
    expect(st.sheet).to_contain_text("Guard has no awareness pool")
    st.type("Total", 2, st.sheet.get_by_role("group", name="Guard Awareness"))
    hers = st.sheet.get_by_role("group", name="Kira Stealth")
    st.unfold("Real dice and bonuses", hers)
    st.type("Real dice", "0 7 7", hers)
    expect(st.sheet).to_contain_text("enter 8 faces, not 3")
    st.type("Real dice", "0 7 7, 2 2 2 2 1", hers)
    st.page.keyboard.press("Enter")
    st.reads("Kira hides, unseen by Guard.")
    assert gate.get()["characters"]["kira"]["stealth"] == 4


def test_a_double_tap_acts_once(start, open_screen):
    gate = Client(start().url).campaign().gate()
    gate.play("add_character", name="Bram", side="party")
    gate.play("join_battle", rolls=totals(kira_join_battle=5, bram_join_battle=4, guard_join_battle=0))
    phone = open_screen(gate.campaign.seat("kira", "bram")["link"], phone=True)
    phone.page.get_by_role("button", name="End turn").dblclick(delay=60)
    phone.reads("Kira's turn ends.")
    phone.tap("Note")
    assert gate.get()["acting"] == ["bram"]


def test_the_timeline_replays_marks_rewinds_and_forks(start, open_screen):
    gate = Client(start().url).campaign().gate()
    for text in ("One", "Two", "Three"):
        gate.note(text)
    st = storytelling(open_screen, gate)
    slider = st.page.get_by_role("slider")
    slider.fill("4")
    st.reads("One")
    st.tap("Rewind to here")
    st.reads("Undone (2 actions")
    expect(st.page.get_by_title("#5 to #6 were undone")).to_be_visible()
    slider.fill("5")
    st.tap("Rewind to here")
    st.reads("Redone: Two")
    slider.fill("2")
    st.tap("What if…")
    expect(st.page.get_by_text("A what-if.")).to_be_visible()
    st.reads("Enter Kira")
    assert gate.get()["version"] == 8


def test_the_switch_shows_what_the_table_sees_and_dice_can_be_shown_to_it(start, open_screen):
    gate = Client(start().url).campaign().gate()
    gate.play("search", actor="guard")
    gate.play("add_character", name="Lurker", secret=True)
    st = storytelling(open_screen, gate)
    st.tap("Table's view", role="switch")
    st.reads("Guard searches")
    expect(st.page.get_by_text("Lurker").or_(st.page.locator(".die"))).to_have_count(0)
    st.tap("Table's view", role="switch")
    st.tap("Show the table the dice of #4")
    st.reads("The storyteller shows the dice.")
    assert len(gate.events(view="table")[-1]["rolls"]) == 1


def test_every_command_of_each_game_opens_a_sheet_or_plays(start, open_screen):
    owner = Client(start().url)
    for ruleset, forms in owner.get("/rulesets").items():
        st = storytelling(open_screen, owner.campaign(ruleset).gate())
        for label in [form["label"] for form in forms["commands"].values() if form["sender"] == "character"]:
            st.choose("Kira")
            st.tap("Override")
            st.confirm(label)
            expect(st.sheet.get_by_role("heading")).to_have_text(f"Kira: {label}")
            st.confirm("Cancel")
        st.tap("Adjust")
        st.type("Stealth", 6)
        st.confirm("Adjust")
        st.reads("Kira now has stealth 6.")
        st.tap("Remove")
        st.reads("Kira leaves the scene.")
        st.tap("More")
        st.confirm("End encounter")
        st.reads("The encounter ends.")


def test_names_stay_text_on_every_page_and_nothing_overflows_a_phone(start, open_screen):
    name = "<img src=x onerror=alert(1)></svg>" + "W" * 100
    campaign = Client(start().url).campaign(name=name)
    campaign.post("/roster", {"name": name, "side": "party", "traits": {"stealth_pool": 5}})
    encounter = campaign.encounter(name)
    (id,) = encounter.play("add_character", from_roster=campaign.get("/roster")["characters"][0]["id"], place=name)[
        "actors"
    ]
    encounter.play("add_character", id="constructor", name=name, side=name, place=name, traits={"awareness_pool": 0})
    encounter.play("hide", actor=id, rolls={f"{id}.stealth": {"successes": 1, "label": name}})
    st, phone = (
        storytelling(open_screen, encounter, phone=True),
        open_screen(campaign.seat(id, name=name)["link"], phone=True),
    )
    tabs = [f"/#/campaign/{campaign.id}/{tab}" for tab in ("encounters", "roster", "players", "history", "analytics")]
    for screen, path in ((phone, None), (st, None), *((st, tab) for tab in tabs)):
        if path:
            screen.page.goto(campaign.url + path)
            expect(screen.page.locator("[aria-current]")).to_have_text(path.rpartition("/")[2].capitalize())
        expect(screen.page.locator("main")).to_contain_text("<img src=x")
        assert screen.page.locator("img[src=x]").count() == 0
        assert screen.page.evaluate("() => document.documentElement.scrollWidth") == 390, path
    assert (
        st.page.locator(".report img").evaluate_all("charts => Promise.all(charts.map(chart => chart.decode()))") != []
    )


def test_history_can_be_searched_on_a_page(start, open_screen):
    gate = Client(start().url).campaign().gate()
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
