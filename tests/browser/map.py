"""The map on a screen, driven by mouse or by finger. A drag counts as one tap."""

import re

from playwright.sync_api import expect

STEPS = 6


class Map:
    def __init__(self, screen):
        self.screen, self.page = screen, screen.page
        self.window = screen.page.get_by_role("group", name="The map")

    def room(self, name):
        return self.window.locator(f'[data-place="{name}"]')

    def token(self, name, within=None):
        return (within or self.window).get_by_label(re.compile(f"^{re.escape(name)}( ·|$)"))

    def shows(self, place, *tokens):
        for words in tokens:
            expect(self.token(words, self.room(place))).to_be_visible()

    def tap_place(self, name):
        self.screen.press(self.room(name).locator(".room-name"))

    def tap_token(self, name):
        self.screen.press(self.token(name))

    def tap_link(self, ends):
        self.screen.press(self.window.get_by_role("button", name=ends))

    def tap_ground(self, where):
        self.screen.taps += 1
        (self.page.touchscreen.tap if self.screen.touch else self.page.mouse.click)(*self._point(where))

    def name(self, name):
        self.screen.type("Name", name, self.window)
        self.page.keyboard.press("Enter")
        expect(self.room(name)).to_be_visible()

    def _point(self, where):
        """Of a place's name, a locator, or a pair of fractions of the window."""
        if isinstance(where, str):
            where = self.room(where).locator(".room-name")
        across, down = where if isinstance(where, tuple) else (0.5, 0.5)
        box = (self.window if isinstance(where, tuple) else where).bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def _path(self, start, end):
        (x, y), (to_x, to_y) = self._point(start), self._point(end)
        return [{"x": x + (to_x - x) * n / STEPS, "y": y + (to_y - y) * n / STEPS} for n in range(STEPS + 1)]

    def _touch(self, *paths):
        device = self.page.context.new_cdp_session(self.page)
        for n, points in enumerate(zip(*paths, strict=True)):
            device.send("Input.dispatchTouchEvent", {"type": "touchMove" if n else "touchStart", "touchPoints": points})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag(self, start, end):
        self.screen.taps += 1
        path = self._path(start, end)
        if self.screen.touch:
            return self._touch(path)
        self.page.mouse.move(**path[0])
        self.page.mouse.down()
        self.page.mouse.move(**path[-1], steps=STEPS)
        return self.page.mouse.up()

    def drag_token(self, name, place):
        self.token(name).hover()
        self.drag(self.token(name), place)

    def pinch(self, factor):
        self._touch(*(self._path((0.5 + side, 0.8), (0.5 + side * factor, 0.8)) for side in (-0.3, 0.3)))
