"""Chromium, made to lack what older browsers lack. None of these runs Safari itself."""

import re

import pytest
from playwright.sync_api import expect

from api.serving.pages import STATIC
from tests.browser.scenes import manor
from tests.browser.screen import PHONE, Screen, hurry

SAFARI_15 = """
  delete AbortSignal.timeout;
  delete AbortSignal.any;
  delete Navigator.prototype.clipboard;
  const execute = document.execCommand.bind(document);
  document.execCommand = (name) => !getSelection().isCollapsed && execute(name);
  addEventListener("copy", (event) => { window.copied = event.clipboardData.getData("text/plain") });
"""
NEWER_STYLES = r'color-mix\(|(?<=overflow: )clip|(?<=") / (?=")'


@pytest.fixture
def open_without(browser):
    """Opens a link in a phone on which whatever matches `unknown`, in the document or its styles, means nothing."""
    context = browser.new_context(viewport=dict(zip(("width", "height"), PHONE, strict=True)), has_touch=True)
    hurry(context)
    context.add_init_script(SAFARI_15)

    def open(link, unknown=NEWER_STYLES):
        def spoil(route):
            response = route.fetch()
            headers = {"Content-Type": "text/html"}  # The policy would refuse what is spoilt.
            route.fulfill(headers=headers, body=re.sub(unknown, r"unknown-\g<0>", response.text()))

        context.route("**/play", spoil)
        return Screen(context.new_page(), link, touch=True)

    yield open
    context.close()


def test_on_ios_15_she_plays_reads_the_map_and_copies_the_recap(campaign, open_without):
    night = manor(campaign)
    phone = open_without(campaign.seat("kira")["link"])
    expect(phone.page.locator(".map")).to_have_css("overflow", "hidden")
    phone.offer("Hide")
    phone.confirm("Roll")
    phone.open("Recap")
    phone.tap("Copy for a chat")
    phone.says("Copied.")
    assert phone.page.evaluate("window.copied").startswith(f"Previously: {night.get()['name']}")
    assert (phone.page.evaluate("getSelection().isCollapsed"), phone.errors) == (True, [])


def test_what_safari_15_lacks_is_used_only_behind_a_test_for_it():
    for path in (*STATIC.rglob("*.css"), *STATIC.rglob("*.js")):
        unguarded = re.sub(r"^@supports.*?^}", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)
        newer = rf"{NEWER_STYLES}|@container" if path.suffix == ".css" else r"AbortSignal\.\w+\(|\(\?<[=!]"
        assert re.findall(newer, unguarded) == [], path


def test_an_older_browser_is_told_so_and_keeps_her_link(gate, open_without):
    link = gate.campaign.seat("kira")["link"]
    phone = open_without(link, unknown=r"(?<=:)has\(")
    phone.page.wait_for_load_state("networkidle")
    phone.status("This browser is too old")
    phone.says("Safari 15.4")
    assert phone.page.url == link


def test_she_can_keep_her_link_for_when_safari_has_forgotten_her(gate, open_without):
    link = gate.campaign.seat("kira", name="Ann")["link"]
    phone = open_without(link)
    phone.open("Signed in as Ann")
    phone.tap("Copy my link")
    phone.says("Copied.")
    assert phone.page.evaluate("window.copied") == link
    phone.page.evaluate("() => { localStorage.clear(); sessionStorage.clear() }")
    phone.page.reload()
    phone.says("Safari forgets")
    phone.type("Token or link", link)
    phone.tap("Sign in")
    expect(phone.log).to_be_visible()
