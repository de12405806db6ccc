"""Follows docs/playing/first-night.md. `python -m tests.browser.first_night` takes its pictures, and the README's."""

from base64 import b64decode
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import launch
from tests.browser.screen import DESK, PHONE, Screen
from tests.support.client import Client, totals
from tests.support.examples import ROOT
from tests.support.processes import OWNER, Node

WIDE = (1400, 860)
PICTURES = ROOT / "docs" / "pictures"


def add(st, name, place, trait, dice):
    st.open("Add a character")
    st.type("Another place", place)
    st.type("Name", name)
    st.type(trait, dice)
    st.confirm("Add a character")


def first_night(open_screen, url, picture):
    st = open_screen(f"{url}/#token={OWNER}", DESK)
    st.new_campaign("The Jade Ledger", "Exalted")
    st.open("New encounter")
    st.type("Name", "The manor")
    st.confirm("Open it")

    add(st, "Kira", "lane", "Stealth pool", 8)
    add(st, "Guard", "hall", "Awareness pool", 5)

    st.tap("Draw a map")
    st.map.drag("lane", (0.8, 0.5))
    st.map.name("garden")
    st.map.drag("garden", "hall")
    st.reads("joins garden and hall")
    st.map.tap_token("Guard")
    st.tap("Patrol")
    st.map.tap_place("hall")
    st.map.tap_place("garden")
    st.tap("Set the patrol")
    st.tap("Done")
    st.says("Next: Guard walks to garden (on patrol).")
    picture(st, "map")

    phone = open_screen(st.invite("Sam", "Kira"), PHONE)
    st.map.tap_token("Kira")
    st.offer("Hide")
    st.roll({"Kira · Stealth": 4})
    st.reads("Kira hides.")

    st.press(st.page.get_by_role("button", name="Sneak to garden"))
    st.type("Describe it", "Over the wall, and down the plum tree")
    picture(st, "sneak")
    st.roll({"Kira · Stealth": 2})
    st.reads("Kira sneaks to garden.")
    expect(phone.page.get_by_text("Guard")).to_have_count(0)
    picture(phone, "phone")

    chance = st.page.get_by_title("Tap to enter real dice")
    expect(chance).to_contain_text("27%")
    st.press(chance)
    st.roll({"Guard · Awareness": 3})
    st.reads("Kira is spotted by Guard")
    phone.says("Guard")
    picture(st, "spotted")

    st.tap("Undo")
    st.map.shows("hall", "Guard")
    st.tap("Redo")
    st.map.shows("garden", "Guard")

    st.open("Recap")
    expect(st.sheet).to_contain_text("Guard spots Kira in the garden.")
    picture(st, "recap")


def show_a_heist(open_screen, url):
    campaign = Client(url).campaign(name="Thursdays")
    heist = {"name": "The Magistrate's Nightingale", "heist": "nightingale", "with_heroes": True}
    night = campaign.enter(campaign.post("/encounters", heist))
    for hero, way in (("shrike", ["Gate"]), ("jackdaw", ["Gate", "Garden"]), ("linnet", ["Gate", "Courtyard"])):
        quiet = totals(**{f"{hero}_stealth": 5})
        night.play("hide", actor=hero, rolls=quiet)
        for place in way:
            forecast = night.post("/preview", {"type": "sneak", "actor": hero, "to": place})
            rolls = {pool["key"]: {"total": 2} for pool in forecast["rolls"]} | quiet
            night.play("sneak", actor=hero, to=place, rolls=rolls)
    night.play(
        "pass_time",
        rolls={pool["key"]: {"total": 2} for pool in night.post("/preview", {"type": "pass_time"})["rolls"]},
    )
    st = open_screen(f"{url}/#token={campaign.token}", WIDE)
    expect(st.page.get_by_role("link", name="Roster")).to_be_visible()
    st.page.goto(f"{url}/#/encounter/{night.id}")
    st.map.tap_token("Jackdaw")
    expect(st.page.get_by_role("button", name="Sneak to Gate")).to_contain_text("%")
    save(st, "heist")


def save(screen, name):
    """Playwright writes no WebP, which is smaller."""
    screen.page.mouse.move(0, 0)
    expect(screen.page.locator(".toast > *")).to_have_count(0)
    screen.page.wait_for_timeout(800)
    screen.page.wait_for_function("() => [...document.querySelectorAll('.piece')].every((p) => !p.getAnimations()[0])")
    shot = screen.page.context.new_cdp_session(screen.page).send("Page.captureScreenshot", {"format": "webp"})
    (PICTURES / f"{name}.webp").write_bytes(b64decode(shot["data"]))


def main():
    with TemporaryDirectory() as folder, Node(folder) as node, sync_playwright() as playwright:
        browser = launch(playwright)

        def open_screen(link, size):
            return Screen(browser.new_page(viewport={"width": size[0], "height": size[1]}), link, touch=False)

        PICTURES.mkdir(exist_ok=True)
        show_a_heist(open_screen, node.url)
        first_night(open_screen, node.url, save)


if __name__ == "__main__":
    main()
