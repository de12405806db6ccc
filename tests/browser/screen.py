"""A page, driven by what a person sees on it. It counts the taps, and the boxes typed in."""

from playwright.sync_api import expect


class Screen:
    def __init__(self, page, link):
        self.page, self.errors, self.taps, self.typed = page, [], 0, 0
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda message: "Policy" in message.text and self.errors.append(message.text))
        page.goto(link)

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
        (within or self._front()).get_by_role(role, name=name, exact=True).click()

    def pick(self, legend, *options):
        group = self._front().get_by_role("group", name=legend).last
        for option in options:
            self.taps += 1
            group.get_by_label(option, exact=True).click()

    def tick(self, label):
        self.taps += 1
        self._front().get_by_role("checkbox", name=label).click()

    def type(self, label, text, within=None):
        self.typed += 1
        (within or self._front()).get_by_label(label).first.fill(str(text))

    def unfold(self, summary, within=None):
        self.taps += 1
        (within or self.sheet).get_by_text(summary).click()

    def confirm(self, verb):
        sheet = self.sheet.element_handle()
        self.tap(verb)
        sheet.wait_for_element_state("hidden")

    def enter(self, totals):
        """Type totals, such as {"Kira Stealth": 5}, where the story needs a certain result."""
        for roll, total in totals.items():
            pool = self.sheet.get_by_role("group", name=roll, exact=True)
            self.unfold("Real dice and bonuses", pool)
            self.type("Total", total, pool)

    def roll(self, totals=None):
        self.enter(totals or {})
        self.confirm("Roll")

    def choose(self, character):
        card = self.page.locator("button.character").and_(self.page.get_by_label(character, exact=True))
        if card.get_attribute("aria-pressed") != "true":
            self.tap(character)

    def act(self, character, action):
        self.choose(character)
        self.tap(action, within=self.page.get_by_role("group", name=f"{character}'s actions"))

    def reads(self, text):
        expect(self.log.locator("li").first).to_contain_text(text)

    def status(self, text):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(text)

    def new_campaign(self, name, game):
        self.type("Name", name)
        if game != "Exalted":
            self.pick("Game", game)
        self.tap("Create campaign")

    def import_roster(self, path):
        self.tap("Roster", role="link")
        self.taps += 2  # The button, and the file.
        self.page.get_by_label("Import CSV").set_input_files(path)
        expect(self.page.locator("li.listed").first).to_be_visible()
        self.tap("Encounters", role="link")

    def add(self, *names, place=None, count=None, secret=False):
        self.tap("Add a character")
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
        self.tap("Invite a player")
        self.type("Player's name", name)
        self.pick("Plays", *characters)
        self.confirm("Make the link")
        expect(self.sheet.get_by_alt_text("A QR code of the link")).to_be_visible()
        link = self.sheet.get_by_role("textbox").input_value()
        self.confirm("Close")
        return link
