"""A page, driven by what a person sees on it. It counts the taps, and the boxes typed in."""

import re

from playwright.sync_api import expect

from tests.browser.map import Map

DESK, TABLET, PHONE = (1280, 800), (820, 1180), (390, 844)
AT_ONCE = ("End turn", "Cooperate", "Struggle", "Reveal", "Go to ground", "Release")
# Waiting out the guards against double taps would be most of the tests' time, so only a double tap meets them in full.
HURRY = """{
  const wait = setTimeout;
  window.setTimeout = (action, delay) => wait(action, delay <= 500 && !window.unhurried ? delay / 8 : delay);
}"""


def hurry(context):
    context.add_init_script(HURRY)


class Screen:
    def __init__(self, page, link, touch):
        self.touch = touch
        self.page, self.errors, self.taps, self.typed = page, [], 0, 0
        self.map = Map(self)
        page.set_default_timeout(20_000)
        self._listeners = {
            "pageerror": lambda error: self.errors.append(error.stack),
            "console": lambda message: "Policy" in message.text and self.errors.append(message.text),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        page.goto(link)

    def leave(self):
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    @property
    def sheet(self):
        return self.page.locator("dialog[open]").last

    @property
    def log(self):
        return self.page.get_by_role("list", name="Log")

    def _front(self):
        return self.sheet if self.page.locator("dialog[open]").count() else self.page

    def tap(self, name, role="button", within=None):
        self.taps += 1
        self._press((within or self._front()).get_by_role(role, name=name, exact=True))

    def press(self, control):
        self.taps += 1
        self._press(control)

    def _press(self, control):
        control.tap() if self.touch else control.click()

    def double_tap(self, name, apart):
        """Twice on one spot, whatever is there the second time."""
        control = self._front().get_by_role("button", name=name, exact=True).first
        control.click(trial=True)
        self.page.evaluate("() => { window.unhurried = true }")
        box = control.bounding_box()
        press = self.page.touchscreen.tap if self.touch else self.page.mouse.click
        for pause in (apart, 0):
            press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            self.page.wait_for_timeout(pause)

    def offer(self, action):
        """An action of the character in the tray, which may be under More."""
        tray = self.page.get_by_role("group", name=re.compile("actions$", re.IGNORECASE))
        expect(tray.get_by_role("button", name=re.compile(f"^({action}|More…)$")).first).to_be_visible()
        if tray.get_by_role("button", name=action, exact=True).count():
            self.tap(action, within=tray)
        else:
            self.tap("More…", within=tray)
            self.tap(action, within=self.sheet)
        if action not in AT_ONCE:
            expect(self.sheet.get_by_role("heading", level=2)).to_contain_text(action, ignore_case=True)

    def tool(self, name):
        """One of the storyteller's own that is under the tray's More."""
        self.tap("More…")
        self.open(name)

    def open(self, name, within=None):
        """A button that opens a sheet."""
        self.tap(name, within=within)
        expect(self.sheet).to_be_visible()

    def says(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def pool(self, roll):
        return self.sheet.get_by_role("group", name=roll, exact=True)

    def pick(self, legend, *options):
        group = self._front().get_by_role("group", name=legend).last
        for option in options:
            self.taps += 1
            self._press(group.get_by_label(option, exact=True))

    def tick(self, label):
        self.taps += 1
        self._press(self._front().get_by_role("checkbox", name=label))

    def type(self, label, text, within=None):
        self.typed += 1
        (within or self._front()).get_by_label(label).first.fill(str(text))

    def unfold(self, summary, within=None):
        self.taps += 1
        self._press((within or self.sheet).get_by_text(summary))

    def confirm(self, verb):
        sheet = self.sheet.element_handle()
        self.tap(verb)
        sheet.wait_for_element_state("hidden")

    def enter(self, totals):
        """Type totals, such as {"Kira · Stealth": 5}, where the story needs a certain result."""
        for roll, total in totals.items():
            pool = self.pool(roll)
            if pool.locator("details").get_attribute("open") is None:
                self.unfold("Real dice and bonuses", pool)
            self.type("Total", total, pool)

    def slide(self, motes, roll=None):
        """One drag of a roll's Excellency, or of the first on the sheet."""
        self.taps += 1
        (self.pool(roll) if roll else self.sheet).get_by_role("slider", name="Excellency").first.fill(str(motes))

    def use(self, power):
        self.press(self.sheet.get_by_role("checkbox", name=power))

    def bargain(self, text):
        expect(self.sheet.locator(".magic:not(.stale) .bargain").first).to_have_text(text)

    def reserve(self, name, value):
        expect(self.page.locator(".hero .reserve").filter(has_text=name).locator("b")).to_have_text(str(value))

    def roll(self, totals=None):
        self.enter(totals or {})
        self.confirm("Roll")

    def choose(self, character):
        card = self.page.locator("button.character").filter(has=self.page.get_by_text(character, exact=True))
        if card.get_attribute("aria-pressed") != "true":
            self.taps += 1
            self._press(card)

    def act(self, character, action):
        self.choose(character)
        self.offer(action)

    def reads(self, text):
        expect(self.log.locator("li").first).to_contain_text(text)

    def status(self, text):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(text)

    def vital(self, name, value):
        expect(self.page.locator(".vitals > div").filter(has_text=name).locator("dd")).to_have_text(str(value))

    def sight(self, *lines):
        expect(self.page.locator(".who-sees p")).to_have_text(list(lines))

    def new_campaign(self, name, game):
        self.open("New campaign")
        self.type("Name", name)
        if game != "Exalted":
            self.pick("Game", game)
        self.confirm("Create campaign")

    def import_roster(self, path):
        self.tap("Roster", role="link")
        self.taps += 2  # The button, and the file.
        self.page.get_by_label("Import CSV").set_input_files(path)
        expect(self.sheet).to_contain_text("new")
        self.confirm("Import")
        expect(self.page.locator("li.listed").first).to_be_visible()
        self.tap("Encounters", role="link")

    def add(self, *names, place=None, count=None, secret=False):
        self.open("Add a character")
        if names == ("The whole party",):
            self.tap("The whole party")
        else:
            self.pick("From the roster", *names)
        if place:
            self.type("Another place", place)
        if count:
            self.type("Count", count)
        if secret:
            self.tick("Secret")
        self.confirm("Add a character")

    def invite(self, name, *characters):
        self.open("More")
        self.tap("Invite a player")
        expect(self.sheet).to_contain_text("Plays")
        self.type("Player's name", name)
        self.pick("Plays", *characters)
        self.confirm("Make the link")
        expect(self.sheet.get_by_alt_text("A QR code of the link")).to_be_visible()
        link = self.sheet.get_by_role("textbox").input_value()
        self.confirm("Close")
        return link
