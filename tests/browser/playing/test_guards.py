"""Guards who react, as the storyteller, a player and the shared screen see them."""

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import watched_house
from tests.support.client import Client


@pytest.fixture(params=["exalted3", "selnalora"])
def house(request, shared_node):
    return watched_house(Client(shared_node.url).campaign(request.param))


def test_a_stone_draws_a_guard_and_the_storyteller_sees_his_step_and_can_change_it(house, storytelling, phone_for):
    st, phone = storytelling(house), phone_for(house, "kira")
    phone.tap("Make a noise", within=phone.page.get_by_role("region", name="Where things are"))
    phone.map.tap_place("yard")
    phone.map.shows("gate", "Guard · suspicious")
    phone.map.shows("yard", "A noise came from here")
    assert (phone.taps, house.get()["characters"]["kira"]["place"]) == (2, "lane")
    expect(phone.page.locator("body")).not_to_contain_text("walks to")
    expect(phone.page.get_by_role("button", name="Sneak to gate")).to_be_visible()

    st.says("Next: Guard walks to yard (heard a noise).")
    st.map.tap_token("Guard")
    st.map.tap_place("hall")
    st.tap("Send Guard here")
    st.says("Guard walks to yard, making for hall (was sent).")
    st.tap("Time passes")
    st.map.shows("yard", "Guard · suspicious")
    expect(phone.map.token("A noise came from here")).to_have_count(0)
    st.tap("Stand down Guard")
    st.says("Guard walks to gate (going back).")

    st.tap("List")
    expect(st.page.get_by_role("region", name="yard")).to_contain_text("Next: Guard walks to gate (going back).")
    st.open("Guards")
    expect(st.page.get_by_role("list", name="When time passes").locator("small")).to_have_text(
        ["At yard · walks to gate (going back)", "At hall · stays put"]
    )
    st.tap("Send Cook…")
    st.map.tap_place("hall")
    st.map.shows("hall", "About to be searched")
    assert house.get()["characters"]["cook"]["errand"] == {"to": "hall", "why": "sent"}


def test_the_odds_of_time_passing_show_when_only_an_errand_puts_a_hider_at_risk(house, storytelling):
    house.play("send", actors=["guard"], to="lane")
    house.play("pass_time")
    house.play("adjust", actor="kira", set={"stealth": 4})
    forecast = house.post("/preview", {"type": "pass_time"})
    st = storytelling(house)
    st.open("Guards")
    expect(st.sheet).to_contain_text("searches lane (was sent)")
    expect(st.sheet).to_contain_text(f"{round(100 * forecast['chance'])}% {forecast['chance_of']}")


def test_the_storyteller_sees_a_certain_discovery_and_an_alarm_that_the_party_has_not_heard(house, storytelling):
    house.play("adjust", actor="guard", set={"place": "yard"})
    house.play("adjust", actor="cook", set={"down": True})
    house.play("raise_alarm", actor="guard")
    house.play("send", actors=["guard"], to="hall")
    assert not house.get()["alarm_heard"]
    st = storytelling(house)
    expect(st.page.locator("header .alarm-sign")).to_have_text("Alarm!")
    st.says("For certain: Guard finds Cook down at hall.")
    st.open("Guards")
    expect(st.sheet).to_contain_text("For certain: Guard finds Cook down at hall.")


FARTHEST_FROM_A_LINK = """() => {
  const points = (selector) => [...document.querySelectorAll(selector)].flatMap((path) =>
    Array.from({ length: 201 }, (_, n) => path.getPointAtLength((path.getTotalLength() * n) / 200)));
  const links = points(".link .walls");
  const away = (point) => Math.min(...links.map(({ x, y }) => Math.hypot(x - point.x, y - point.y)));
  return Math.max(...points(".patrol path.trail").map(away));
}"""


def test_arrows_follow_the_links_and_the_bar_shows_all_who_could_go_along(house, storytelling):
    house.play("set_place", name="shed", x=400, y=0)
    house.play("link", between=["lane", "shed"])
    house.play("add_character", name="Innkeeper", place="shed", count=2)
    house.play("adjust", actor="guard", set={"place": "shed"})
    house.play("raise_alarm", actor="guard")
    house.play("set_patrol", actors=["guard"], route=["shed", "lane", "yard"])
    st = storytelling(house)
    st.page.set_viewport_size({"width": 1024, "height": 768})
    st.map.tap_token("Guard")
    expect(st.page.get_by_role("button", name="With Innkeeper 2")).to_be_attached()
    clipped = st.page.locator(".map-bar .context").evaluate("(bar) => bar.scrollWidth > bar.clientWidth")
    assert (st.page.evaluate(FARTHEST_FROM_A_LINK) < 16, clipped) == (True, False)


def test_an_alarm_that_no_guard_keeps_up_prompts_the_storyteller(house, storytelling):
    house.play("raise_alarm", actor="guard", everywhere=True)
    st = storytelling(house)
    expect(st.page.locator("header .alarm-sign")).to_be_visible()
    expect(st.page.get_by_role("button", name="Stand everyone down")).to_have_count(0)
    for id, character in house.get()["characters"].items():
        if character.get("mood") == "alarmed":
            house.play("adjust", actor=id, set={"down": True})
    st.tap("Stand everyone down")
    expect(st.page.locator(".alarm-sign")).to_have_count(0)


def test_every_screen_shows_the_gong_until_the_guards_stand_down(house, storytelling, phone_for, open_screen):
    st, phone = storytelling(house), phone_for(house, "kira")
    screens = st, phone, open_screen(house.campaign.post("/screens", {})["link"])
    st.open("Guards")
    st.tap("Sound the gong")
    st.tap("Cook, at hall")
    expect(st.sheet.get_by_role("checkbox", name="Heard everywhere")).to_be_checked()
    st.confirm("Raise the alarm")
    for screen in screens:
        expect(screen.page.locator("header .alarm-sign")).to_have_text("Alarm!")
    phone.map.shows("gate", "Guard · alarmed")
    phone.says("An alarm, from somewhere.")
    phone.page.locator("footer").scroll_into_view_if_needed()
    expect(phone.page.get_by_role("alert")).to_be_in_viewport()
    st.tap("Stand everyone down")
    for screen in screens:
        expect(screen.page.locator(".alarm-sign")).to_have_count(0)
    expect(phone.page.locator(".heard")).to_have_count(0)


def test_a_body_is_found_and_its_cue_and_the_alarm_come_next(house, storytelling):
    house.play("adjust", actor="guard", set={"place": "yard"})
    st = storytelling(house)
    st.map.tap_token("Cook")
    st.tap("Knock out")
    st.map.shows("hall", "Cook · knocked out")
    expect(st.page.get_by_role("group", name="Cook's actions").get_by_text("Knocked out")).to_have_count(1)
    st.open("Cues")
    st.type("Name", "Dogs")
    st.pick("It comes due when", "A guard finds something")
    st.type("Remind me", "They bark.")
    st.confirm("Save the cue")
    st.map.tap_place("hall")
    st.tap("A noise here")
    st.says("Guard walks to hall (heard a noise).")
    st.tap("Time passes")
    st.says("Guard has found a body, and may raise the alarm.")
    expect(st.page.get_by_role("list", name="Cues that are due")).to_contain_text("When a guard finds a body")
    expect(st.page.get_by_role("group", name="Guard's actions").locator(".primary")).to_have_text("Raise the alarm")


def test_a_fight_starts_where_the_chosen_character_is(house, storytelling):
    house.play(
        "add_character", name="Bram", side="party", place="hall", traits=house.get()["characters"]["kira"]["traits"]
    )
    exalted = house.get()["ruleset"] == "exalted3"
    st = storytelling(house)
    st.map.tap_token("Bram")
    st.open("Join Battle" if exalted else "Start combat", within=st.page.get_by_role("region", name="The scene"))
    st.confirm("Roll" if exalted else "Start combat")
    assert house.events()[-1]["command"]["place"] == "hall"


def test_join_battle_takes_in_another_room_when_all_in_the_chosen_one_are_fighting(campaign, storytelling):
    night = watched_house(campaign)
    night.play(
        "add_character", name="Bram", side="party", place="hall", traits=night.get()["characters"]["kira"]["traits"]
    )
    night.play("join_battle", place="hall")
    night.play("adjust", actor="kira", set={"place": "gate", "hidden_from": []})
    st = storytelling(night)
    st.map.tap_token("Bram")
    st.open("Join Battle", within=st.page.get_by_role("region", name="The scene"))
    st.confirm("Roll")
    assert "kira" in night.events()[-1]["outcome"]["initiative"]


def test_a_players_join_battle_draws_in_no_one_from_another_room(campaign, phone_for):
    night = watched_house(campaign)
    night.play(
        "add_character", name="Bram", side="party", place="hall", traits=night.get()["characters"]["kira"]["traits"]
    )
    phone = phone_for(night, "bram")
    phone.offer("Join Battle")
    phone.confirm("Ask the storyteller")
    assert night.get("/proposals")["waiting"][0]["command"]["place"] == "hall"


def test_a_patrol_with_no_way_between_its_stops_says_so_as_it_is_drawn(campaign, storytelling):
    night = watched_house(campaign)
    night.play("unlink", between=["yard", "hall"])
    st = storytelling(night)
    st.map.tap_token("Guard")
    st.tap("Patrol")
    st.map.tap_place("gate")
    st.map.tap_place("hall")
    st.says("There is no way from gate to hall")
    st.tap("Take back")
    st.says("Tap the stops of Guard")


def test_guards_react_is_a_switch_and_keeping_a_post_is_a_trait(house, storytelling):
    st = storytelling(house)
    st.map.tap_token("Guard")
    st.open("Adjust")
    st.unfold("More traits")
    expect(st.sheet.get_by_role("checkbox", name="Bystander")).to_be_visible()
    st.tick("Keeps his post")
    st.confirm("Adjust")
    assert house.get()["characters"]["guard"]["traits"]["stays"] is True
    st.open("More")
    st.tap("Stop guards reacting")
    st.reads("Guards no longer react")
    st.map.tap_place("yard")
    expect(st.page.get_by_role("button", name="Put Guard here")).to_be_visible()
    expect(st.page.get_by_role("button", name="Send Guard here")).to_have_count(0)

    st.page.goto(f"{house.url}/#/campaign/{house.campaign.id}")
    st.open("New encounter")
    st.type("Name", "By hand")
    st.tick("Guards react")
    st.confirm("Open it")
    st.open("More")
    expect(st.sheet.get_by_role("button", name="Let guards react")).to_be_visible()
