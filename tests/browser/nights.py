"""What the two ready-made heists' nights share."""

from playwright.sync_api import expect

from tests.browser.screen import PHONE, TABLET
from tests.support.client import Client

# What a group that had to work round Footfall would send.
WORKAROUNDS = {"adjust", "note", "other_action", "add_character", "remove_character", "set_cue", "send"}
MAP_EDITS = {"set_place", "remove_place", "link", "unlink", "set_thing", "remove_thing", "set_patrol"}


def start_heist(node, open_screen, ruleset, title):
    """Returns the encounter, the storyteller's tablet, and a phone for each hero, with her name as its `hero`."""
    campaign = Client(node.url).campaign(ruleset)
    st = open_screen(f"{node.url}/#token={campaign.token}", TABLET)
    st.open("New encounter")
    st.pick("A ready-made heist", title)
    st.confirm("Open it")
    heroes = campaign.get("/roster")["characters"]
    phones = [open_screen(campaign.seat(hero["id"], name=hero["name"])["link"], PHONE) for hero in heroes]
    for phone, hero in zip(phones, heroes, strict=True):
        phone.hero = hero["name"]
    return campaign.enter({"id": campaign.get()["current"]}), st, phones


def go(phone, verb, place):
    """She taps the way out on her map, and its sheet opens."""
    phone.open(f"{verb} to {place}", within=phone.map.window)


def walk(phone, place):
    go(phone, "Move", place)
    phone.confirm("Move")
    phone.map.shows(place, phone.hero)


def time_passes(st, time):
    st.tap("Time passes")
    expect(st.page.locator(".next-steps .tag")).to_have_text(f"Time {time}")


def workarounds(night):
    """Each command of the night that changed things by hand, as its type, its actor and what it set."""
    commands = [event["command"] for event in night.events()]
    by_hand = [c for c in commands if c["type"] in WORKAROUNDS | MAP_EDITS or c.get("override") or c.get("free")]
    return [(c["type"], c.get("actor"), c.get("set")) for c in by_hand]
