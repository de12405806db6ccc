import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screen import Screen
from tests.support.processes import Missing

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        raise Missing("Chromium (Debian: apt install chromium), or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_screen(browser):
    """Opens a link in a browser of its own. A script error or a breach of the page's policy fails the test."""
    screens = []

    def open(link, phone=False):
        size = {"width": 390, "height": 844} if phone else {"width": 1280, "height": 800}
        screens.append(Screen(browser.new_context(viewport=size, has_touch=phone).new_page(), link))
        return screens[-1]

    yield open
    for screen in screens:
        screen.page.context.close()
    assert [error for screen in screens for error in screen.errors] == []


@pytest.fixture
def node(start):
    """An empty server that made its own token."""
    node = start(owner_token=None)
    node.link = node.output.split()[-1]
    return node
