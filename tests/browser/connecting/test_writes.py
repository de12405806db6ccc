"""An action happens once, in the right place, and you can tell: by touch, over a bad connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import fight, hold, types
from tests.browser.screen import PHONE
from tests.support.processes import OWNER, eventually


def test_a_lost_reply_and_a_second_tap_make_one_hide(gate, proxy, phone_for):
    phone = phone_for(gate, "kira")
    phone.offer("Hide")
    proxy.fates = ["lose and go down"]
    phone.tap("Roll")
    expect(phone.sheet).to_contain_text("No answer yet")
    phone.tap("Roll")
    proxy.down = False
    phone.says("“Hide” went through.")
    expect(phone.sheet).to_be_hidden()
    phone.reads("Kira")
    assert (types(gate, 3), len(set(proxy.keys))) == (["hide_attempted"], 1)


def test_a_reply_that_never_comes_is_asked_for_again(gate, proxy, phone_for):
    phone = phone_for(gate, "kira")
    phone.offer("Hide")
    proxy.fates = ["hold"]
    phone.tap("Roll")
    expect(phone.sheet).to_contain_text("Sending “Hide”")
    phone.says("“Hide” went through.")
    assert types(gate, 3) == ["hide_attempted"]


def test_a_write_outlives_a_reload(gate, proxy, phone_for):
    phone = phone_for(gate, "kira")
    phone.offer("Hide")
    proxy.fates = ["hold"]
    phone.tap("Roll")
    phone.reads("Kira")
    phone.page.reload()
    phone.says("“Hide” went through.")
    assert (types(gate, 3), len(proxy.keys), len(set(proxy.keys))) == (["hide_attempted"], 2, 1)


def test_a_page_in_step_fetches_nothing_and_a_silent_stream_is_replaced(gate, proxy, phone_for, storytelling):
    fight(gate)
    st, phone = storytelling(gate, url=proxy.url), phone_for(gate, "kira")
    eventually(lambda: sum(gate.id in path for path in proxy.endless) >= 2)
    proxy.requests.clear()
    gate.note("Thunder")
    gate.undo()
    for screen in (st, phone):
        screen.reads("Undone")
        expect(screen.log.locator("li.undone")).to_contain_text("Thunder")
    assert proxy.requests == []
    proxy.streams_silent = True
    phone.offer("End turn")
    phone.status("Bram's turn.")


@pytest.mark.parametrize("apart", [200, 420])
def test_a_double_tap_ends_one_heros_turn(gate, phone_for, apart):
    phone = phone_for(fight(gate), "kira", "bram")
    phone.double_tap("End turn", apart)
    expect(phone.page.get_by_role("group", name="Bram's actions")).to_be_visible()
    phone.status("Your turn.")
    phone.offer("Note")
    assert gate.get()["acting"] == ["bram"]


def test_a_double_tap_on_cooperate_does_not_surrender_and_surrender_asks(gate, phone_for):
    phone = phone_for(hold(gate), "kira")
    version = gate.get()["version"]
    phone.double_tap("Cooperate", 300)
    phone.says("a showdown is due")
    expect(phone.sheet).to_be_hidden()
    phone.offer("Surrender")
    expect(phone.sheet).to_contain_text("out of the fight for good")
    assert gate.get()["version"] == version + 1


def test_a_double_tap_withdraws_one_action(campaign, open_screen):
    gate, seat = campaign.gate(approval=True), campaign.seat("kira")
    for type in ("hide", "search"):
        gate.but(token=seat["token"]).play(type, actor="kira")
    phone = open_screen(seat["link"], PHONE)
    phone.double_tap("Withdraw", 300)
    phone.offer("Note")
    assert [each["command"]["type"] for each in gate.get("/proposals")["waiting"]] == ["search"]


def test_a_double_tap_or_a_lost_reply_makes_one_campaign_and_one_what_if(owner, gate, proxy, open_screen):
    st = open_screen(f"{proxy.url}/#token={OWNER}")
    st.open("New campaign")
    st.type("Name", "Only one")
    proxy.fates = ["lose"]
    st.double_tap("Create campaign", 250)
    st.status("Only one")
    assert [campaign["name"] for campaign in owner.get("/campaigns")["campaigns"]].count("Only one") == 1

    st.page.goto(f"{proxy.url}/#/encounter/{gate.id}")
    st.page.get_by_role("slider").fill("2")
    proxy.fates = [0.2]
    st.double_tap("What if…", 300)
    st.says("A what-if.")
    assert len(gate.campaign.get("/encounters")["encounters"]) == 2


def test_an_import_shows_how_far_it_has_got_and_a_lost_reply_makes_one_copy(gate, proxy, open_screen):
    for _ in range(10):
        gate.note("So long. " * 200)
    st = open_screen(f"{proxy.url}/#token={gate.token}")
    network = st.page.context.new_cdp_session(st.page)

    def upload_at(speed):
        conditions = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": speed}
        network.send("Network.emulateNetworkConditions", conditions)

    network.send("Network.enable")
    upload_at(4000)
    proxy.fates = ["hold"]
    file = {"name": "old.jsonl", "mimeType": "text/plain", "buffer": gate.export()}
    st.page.get_by_label("Import an encounter").set_input_files(file)
    bar = st.page.get_by_role("progressbar")
    expect(bar).to_have_accessible_name(re.compile(r"^Sending old.jsonl: [1-9]\d?%$"))
    assert 0 < float(bar.get_attribute("value")) < 1
    upload_at(-1)
    expect(bar).to_have_accessible_name("Checking and storing every event of old.jsonl…")
    eventually(lambda: proxy.keys)
    proxy.mend()
    expect(st.sheet).to_contain_text("13 events")
    expect(bar).to_have_count(0)
    assert len(gate.campaign.get("/encounters")["encounters"]) == 2


def test_phones_follow_the_current_encounter_and_close_their_sheets(campaign, phone_for, storytelling):
    first, second = campaign.gate(name="First"), campaign.gate(name="Second")
    st, phone, stray = storytelling(first), phone_for(second, "kira"), phone_for(second)
    st.says("The phones show “Second”.")
    phone.offer("Hide")
    st.tap("Bring them here")
    phone.says("moved on from “Second”, so your sheet was closed")
    expect(phone.sheet).to_be_hidden()
    expect(phone.page).to_have_title("First · Footfall")
    phone.offer("Hide")
    phone.confirm("Roll")
    assert (types(first, 3), types(second, 3)) == (["hide_attempted"], [])

    stray.page.get_by_label("Encounter").select_option(label="Second")
    stray.says("The table is in another encounter.")
    campaign.encounter("Third")
    expect(stray.page).to_have_title("Third · Footfall")


def test_tabs_in_the_background_hold_no_connection(gate, storytelling):
    st = storytelling(gate)
    for _ in range(6):
        tab = st.page.context.new_page()
        # A browser without a screen calls every tab visible.
        tab.add_init_script("Object.defineProperty(document, 'hidden', { get: () => !window.looking })")
        tab.goto(st.page.url)
        expect(tab.get_by_text("Opening the encounter")).to_be_visible()
    st.act("Kira", "Hide")
    st.confirm("Roll")
    tab.evaluate("() => { window.looking = true; document.dispatchEvent(new Event('visibilitychange')) }")
    expect(tab.locator(".log .die").first).to_be_visible()
