"""Laying a picture under the map, and outlining its rooms."""

from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser import inn
from tests.browser.scenes import types
from tests.browser.screen import TABLET
from tests.support.pictures import box

DROP = """(stage, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "inn.png"));
  stage.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def outline(night, name):
    return night.get()["map"]["places"][name].get("outline")


def traced_inn(campaign):
    night = campaign.encounter()
    night.play("set_plan", picture=campaign.post("/pictures", content=inn.painted())["id"], width=inn.WIDTH)
    for name in ("yard", "taproom"):
        night.play("set_place", name=name, outline=box(*inn.ROOMS[name][0]))
    return night


def drawing(storytelling, night, *size):
    st = storytelling(night, *size)
    expect(st.map.window.locator("canvas")).to_be_visible()
    st.tap("Draw")
    return st


def test_a_dropped_picture_is_traced_and_a_phone_gets_only_the_known_room(campaign, storytelling, phone_for, proxy):
    night = campaign.encounter()
    night.play("add_character", name="Kira", side="party", place="yard")
    st, version = storytelling(night, url=proxy.url), night.get()["version"]
    proxy.fates = ["lose"]
    st.page.locator(".stage").evaluate(DROP, list(inn.painted()))
    st.says("The table sees all that is painted inside")
    st.says("Drag a box over each room")
    inn.drag_box(st, "yard")
    st.tap("yard", within=st.page.get_by_role("dialog"))
    st.reads("changes yard")
    inn.drag_box(st, "taproom")
    st.map.name("taproom")
    st.tap("Join")
    inn.join(st, "yard", "taproom")
    assert types(night, version) == ["plan_set", "place_set", "place_set", "linked"]
    wall, drawn = outline(night, "yard")[1][0], night.get()["map"]
    assert outline(night, "taproom")[0][0] == wall
    door = [wall, drawn["plan"]["y"] + 110 * drawn["plan"]["width"] / inn.WIDTH]
    assert drawn["links"][0]["at"] == pytest.approx(door, abs=3)

    phone = phone_for(night, "kira")
    piece = phone.map.window.locator("canvas")
    expect(piece).to_have_attribute("data-piece", "yard")
    colours = piece.evaluate("""(canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2 + 10, canvas.width, 1);
        return [0.2, 0.5, 0.8].map((part) => [...data.slice(4 * Math.round(part * canvas.width))].slice(0, 3));
    }""")
    assert colours == [pytest.approx(inn.ROOMS["yard"][1], abs=25)] * 3


def test_a_finger_taps_round_a_room_and_moves_a_corner_and_a_door_but_never_the_room(campaign, storytelling):
    night = traced_inn(campaign)
    night.play("link", between=["yard", "taproom"], at=[240, 110], sight=True)
    st, version = drawing(storytelling, night, TABLET), night.get()["version"]
    st.tap("Outline")
    st.map.pinch(0.9)
    for corner in ((565, 45), (780, 42), (563, 240), (565, 45)):
        st.map.tap_ground(inn.on_picture(st, *corner))
    st.map.name("kitchen")
    first, second, third = outline(night, "kitchen")
    assert (first, second[1], third[0]) == ([560, 40], 40, 560)

    st.tap("Join")
    st.map.drag(st.page.get_by_role("button", name="yard to taproom"), inn.on_picture(st, 255, 250))
    st.reads("moves the door between yard and taproom")
    st.map.drag("taproom", inn.on_picture(st, 400, 480))
    st.tap("Close")
    st.map.tap_place("taproom")
    st.tap("Reshape")
    st.map.drag(st.page.get_by_role("button", name="Corner 3"), inn.on_picture(st, 557, 400))
    st.reads("changes taproom")
    assert outline(night, "taproom") == box(240, 40, 560, pytest.approx(400, abs=4))
    assert night.get()["map"]["links"][0]["at"] == [240, pytest.approx(250, abs=4)]
    assert types(night, version) == ["place_set", "linked", "place_set"]


def test_the_keyboard_outlines_a_secret_which_is_not_uncovered_unasked(campaign, storytelling):
    night = traced_inn(campaign)
    night.play("set_place", name="taproom", known=True, outline=box(240, 40, 960, 560))
    st = drawing(storytelling, night)
    st.page.get_by_role("button", name="Outline").press("Enter")
    for key in ("Shift+ArrowUp", "Enter", "Shift+ArrowRight", "Shift+ArrowDown", "Enter", "Enter"):
        st.page.keyboard.press(key)
    st.page.keyboard.type("safe\n")
    st.reads("draws safe")
    st.tap("Join")
    st.map.room("safe").get_by_role("button").press("Enter")
    st.open("Remove the outline")
    expect(st.sheet).to_contain_text("It lies within taproom")
    assert len(outline(night, "safe")) == 4
    st.confirm("Uncover it")
    assert outline(night, "safe") is None


def test_a_secret_in_a_corner_leaves_no_gap_in_the_painted_wall(campaign, phone_for):
    night = traced_inn(campaign)
    night.play("set_place", name="priest hole", outline=box(460, 40, 560, 140))
    night.play("add_character", name="Kira", side="party", place="taproom")
    piece = phone_for(night, "kira").map.window.locator("canvas")
    expect(piece).to_have_attribute("data-piece", "taproom")
    whole, patched = piece.evaluate("""(canvas) => [0.3, 0.85].map((part) => {
        const { data } = canvas.getContext("2d").getImageData(part * canvas.width, 0, 1, canvas.height / 20);
        return [...data].filter((red, n) => n % 4 === 0 && red < 60 && data[n + 3] === 255).length;
    })""")
    assert whole > 1
    assert patched == pytest.approx(whole, abs=1)


def test_a_drag_that_clips_a_corner_puts_the_door_in_the_wall_that_the_rooms_share(campaign, storytelling):
    night = traced_inn(campaign)
    night.play("set_place", name="kitchen", outline=box(*inn.ROOMS["kitchen"][0]))
    night.play("set_place", name="nook", outline=box(460, 40, 560, 140))
    st = drawing(storytelling, night)
    st.tap("Join")
    st.map.drag(inn.on_picture(st, 500, 120), inn.on_picture(st, 700, 220))
    st.reads("joins nook and kitchen")
    assert night.get()["map"]["links"][0]["at"] == [560, pytest.approx(90, abs=50)]


def test_a_missing_picture_is_asked_for_and_other_files_are_told_apart(campaign, owner, storytelling):
    night = owner.campaign().imported(traced_inn(campaign).export())
    st = storytelling(night)
    st.says("picture did not come with the import")
    for content, told, leave in (
        (inn.painted()[:900], "was not added", "Close"),
        (inn.painted(ground=(0, 0, 0)), "is not the file that these rooms were drawn on", "Cancel"),
    ):
        inn.choose(st, content)
        expect(st.sheet).to_contain_text(told)
        st.confirm(leave)
    inn.choose(st, inn.painted())
    expect(st.map.window.locator("canvas")).to_be_visible()
    picture = sha256(inn.painted()).hexdigest()
    assert night.get()["map"]["plan"] == {"picture": picture, "x": 0, "y": 0, "width": inn.WIDTH}
