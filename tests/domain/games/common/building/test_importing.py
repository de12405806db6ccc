"""A whole map as one command."""

import pytest

from tests.support.table import Table

PLACES = [{"name": "hall", "notes": "A trap."}, {"name": "vault", "outline": [[0, 0], [9, 0], [9, 9]]}]

pytestmark = pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])


def test_it_makes_what_drawing_by_hand_would(ruleset):
    link, plan = {"between": ["Hall", "vault"], "walk": False, "lock": 3}, {"picture": "a" * 64, "width": 90}
    at_once, by_hand = Table(ruleset), Table(ruleset)
    event = at_once.play("import_map", places=PLACES, links=[link], plan=plan, left_out=[PLACES[1]["outline"]])
    for place in PLACES:
        by_hand.play("set_place", **place)
    by_hand.play("link", **link)
    by_hand.play("set_plan", **plan, left_out=[PLACES[1]["outline"]])
    assert at_once.state["map"] == by_hand.state["map"]
    assert event["summary"] == "The storyteller imports a map of 2 places and 1 link."


def test_it_only_adds(ruleset):
    table = Table(ruleset)
    table.play("set_place", name="Yard")
    table.refuses("duplicate_place", "import_map", places=[*PLACES, {"name": "yard"}])
    table.refuses("duplicate_place", "import_map", places=PLACES * 2)
    table.refuses("invalid_request", "import_map", places=PLACES, links=[{"between": ["hall", "Yard"]}])
    table.refuses("too_many_places", "import_map", places=[{"name": str(n)} for n in range(200)])


def test_the_table_is_told_nothing_of_its_size(ruleset):
    small, large = Table(ruleset), Table(ruleset)
    for table, places in ((small, PLACES[:1]), (large, PLACES)):
        table.add("Kira", "party", "lane")
        table.play("import_map", places=places, plan={"picture": "a" * 64, "width": 90 * len(places)})
    assert (small.seen, small.history(table=True)) == (large.seen, large.history(table=True))
