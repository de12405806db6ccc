from playwright.sync_api import expect

from tests.support.processes import OWNER


def test_each_tab_stays_who_it_is_and_anyone_can_sign_out(campaign, open_screen):
    owner = open_screen(f"{campaign.url}/#token={OWNER}")
    owner.status("Campaigns")
    tabs = {"Campaigns": owner}
    links = {f"Welcome, {name}": campaign.seat(name=name)["link"] for name in ("Ann", "Bo")}
    for heading, link in {"Campaign": f"{campaign.url}/#token={campaign.token}", **links}.items():
        tabs[heading] = open_screen(link, beside=owner)
        tabs[heading].status(heading)
    for heading, tab in tabs.items():
        tab.page.reload()
        tab.status(heading)
    open_screen(campaign.url, beside=owner).status("Campaigns")
    assert owner.page.context.cookies() == []

    ann = tabs["Welcome, Ann"]
    ann.open("Signed in as Ann")
    ann.tap("Sign out")
    ann.status("Sign in")
    ann.page.reload()
    ann.status("Sign in")
    expect(ann.page.get_by_text("Continue as Ann")).to_have_count(0)
    tabs["Welcome, Bo"].status("Welcome, Bo")


def test_a_wrong_token_a_bookmark_and_a_mistyped_address(gate, open_screen):
    st = open_screen(f"{gate.url}/#/encounter/{gate.id}")
    for wrong in ("not-a-token", "жетон"):
        st.type("Token or link", wrong)
        st.tap("Sign in")
        expect(st.page.get_by_role("alert")).to_contain_text("does not work")
    st.type("Token or link", f"{gate.url}/#token={gate.token}")
    st.tap("Sign in")
    st.reads("Enter Guard")
    st.page.goto(f"{gate.url}/paly")
    st.status("No such page")
    st.page.goto(f"{gate.url}/#token=stale")
    expect(st.page.get_by_role("alert")).to_contain_text("does not work")
    st.tap("Continue as Storyteller")
    st.status("Campaign")


def test_seats_know_the_whole_party_by_name(gate, open_screen):
    campaign = gate.campaign
    campaign.seat("kira", name="Ann")
    campaign.encounter("Foes only", draft=True).play("add_character", name="Ogre")
    st = open_screen(f"{gate.url}/#token={gate.token}")
    st.tap("Players", role="link")
    expect(st.page.locator("li.listed small")).to_have_text("Kira")
    st.open("Invite a player")
    st.pick("Plays", "Kira")
    expect(st.sheet).to_contain_text("Kira is also played by Ann.")
