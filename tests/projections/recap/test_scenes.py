"""Where the whole story begins a section or a paragraph."""

import pytest

from tests.projections.recap.test_recap import manor, recap_of, sections


def test_heroes_who_walk_back_one_after_the_other_share_a_section():
    table = manor()
    table.play("remove_character", "guard")
    for places in (("garden", "roof"), ("garden", "lane")):
        for hero in ("kira", "bram"):
            for place in places:
                table.play("sneak", hero, to=place, **{f"{hero}_stealth": 4})
    story = sections(table)
    assert list(story)[1:-2] == ["The lane", "The garden", "The roof", "On to the lane"]
    assert story["On to the lane"].endswith("Bram sneaks to the lane.")


def test_two_walks_that_end_in_one_place_have_different_headings():
    table = manor()
    table.play("remove_character", "guard")
    for place in ("garden", "roof", *("garden", "lane", "search", "garden", "roof", "search") * 2):
        if place == "search":
            table.play("search", "kira")
        else:
            table.play("sneak", "kira", to=place, kira_stealth=4)
    assert {"On to the lane", "On to the lane again"} <= set(sections(table))


@pytest.mark.parametrize("follows", [True, False])
def test_a_paragraph_that_opens_with_a_place_tells_nothing_that_happens_elsewhere(follows):
    table = manor()
    table.play("sneak", "kira", to="garden", kira_stealth=4, guard_awareness=0)
    table.play("reveal", "bram")
    if follows:
        table.play("move", "bram", to="garden")
    table.play("search", "guard", guard_awareness=0)
    recap = recap_of(zip(table.records, table.versions, strict=True))
    *_, aside, last = next(each["paragraphs"] for each in recap["sections"] if each["heading"] == "The garden")
    assert aside == "Meanwhile, in the lane: Bram steps into view."
    assert last.startswith("Bram goes to the garden" if follows else "In the garden: Guard searches")


def test_a_scene_in_which_she_is_caught_on_the_way_back_keeps_its_heading():
    table = manor()
    for place in ("garden", "roof", "garden"):
        table.play("sneak", "kira", to=place, kira_stealth=9)
    table.play("search", "guard", guard_awareness=20)
    table.play("move", "kira", to="lane")
    recap = recap_of(zip(table.records, table.versions, strict=True))
    assert [each["heading"] for each in recap["sections"] if "finds Kira" in str(each)] == ["The garden again"]


def test_a_hero_who_is_not_in_a_fight_is_told_of_apart():
    table = manor()
    table.play("link", between=["lane", "ditch"])
    table.play("sneak", "kira", to="garden", kira_stealth=0, guard_awareness=4)
    table.play("join_battle", kira_join_battle=3, guard_join_battle=1)
    table.play("sneak", "bram", to="ditch", bram_stealth=4)
    table.play("join_battle", actors=["bram"], bram_join_battle=2)
    table.play("end_combat")
    recap = recap_of(zip(table.records, table.versions, strict=True))
    fight = next(each["paragraphs"] for each in recap["sections"] if each["heading"] == "The fight in the garden")
    aside = "Meanwhile, Bram sneaks to the ditch. Bram joins the fight."
    assert fight == ["Kira joins battle against Guard.", aside, "The fight is over."]
    assert "joins battle against Guard" in " ".join(recap["lead"])


def test_her_own_words_in_an_aside_say_again_where_she_is():
    table = manor()
    table.play("sneak", "kira", to="garden", kira_stealth=4, guard_awareness=0)
    table.play("reveal", "bram")
    table.play("other_action", "bram", text="Whistles")
    assert "Still in the lane: Bram: “Whistles.”" in sections(table)["The garden"]


@pytest.mark.parametrize(
    ("places", "way"),
    [
        ("garden roof garden lane", "from the lane to the garden and the roof, and back"),
        ("garden roof lane", "from the lane, by way of the garden and the roof, back to the lane"),
        ("garden roof " * 6, "from the lane to the roof, visiting the garden on the way"),
    ],
)
def test_a_route_can_be_walked_unless_it_is_too_long_to_tell(places, way):
    table = manor()
    for place in places.split():
        table.play("move", "kira", to=place, free=True)
    assert sections(table)["The way taken"] == f"Kira goes {way}."


def test_what_she_does_after_leaving_an_asides_place_is_not_told_under_it():
    table = manor()
    table.play("sneak", "kira", to="garden", kira_stealth=0, guard_awareness=4)
    table.play("join_battle", kira_join_battle=3, guard_join_battle=1)
    table.play("reveal", "bram")
    table.play("move", "bram", to="roof", free=True)
    table.play("search", "bram")
    recap = recap_of(zip(table.records, table.versions, strict=True))
    fight = next(each["paragraphs"] for each in recap["sections"] if each["heading"] == "The fight in the garden")
    assert fight[1:] == [
        "Meanwhile, in the lane: Bram steps into view.",
        "Bram goes to the roof. Bram searches, and finds no one.",
    ]
