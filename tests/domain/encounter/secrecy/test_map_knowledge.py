"""What the table knows of the map, and of those who are on it."""

from tests.support.casts import GUARD, KIRA, hide_from_all, join_battle
from tests.support.manor import PLAYER, last_told, manor, put
from tests.support.table import Table, effects


def test_the_table_knows_places_in_sight_or_on_the_plans_and_only_the_names_beyond_them():
    table = manor()
    for name in ("yard", "hall", "study"):
        table.play("set_place", name=name, description=f"The {name}.", notes="Psst", x=1, y=1)
    assert {name: place["known"] for name, place in table.seen["map"]["places"].items()} == {
        "road": True,
        "gate": False,
    }
    table.play("move", "kira", to="gate")
    places = table.seen["map"]["places"]
    assert (places["yard"]["description"], places["hall"]["description"], places["hall"]["x"]) == (
        "The yard.",
        None,
        None,
    )
    assert ("study" in places, "Psst" in str(table.seen)) == (False, False)
    table.play("set_place", name="study", known=True)
    assert (table.seen["map"]["places"]["study"]["x"], last_told(table)["summary"]) == (1, "The map changes.")


def test_a_secret_link_gives_no_sight_and_no_way_until_the_storyteller_takes_someone_through():
    table = manor()
    before = table.seen
    table.play("link", between=["road", "study"], secret=True, sight=True)
    assert table.seen == before
    assert table.refuses("no_way", "move", "kira", to="study", by=PLAYER) == table.refuses(
        "no_way", "move", "kira", to="attic", by=PLAYER
    )
    table.play("move", "kira", to="study")
    assert [link["secret"] for link in table.seen["map"]["links"] if set(link["between"]) == {"road", "study"}] == [
        False
    ]


def test_a_player_cannot_walk_through_a_secret_link_even_if_she_knows_of_no_link_at_all():
    table = Table("exalted3")
    table.add("Kira", "party", "road", **KIRA)
    table.play("link", between=["road", "study"], secret=True)
    assert table.play("move", "kira", to="study", by=PLAYER).waits_for == "storyteller"


def test_the_table_keeps_a_foe_as_it_last_saw_him():
    table = manor()
    table.add("Guard", place="gate", **GUARD)
    table.play("move", "kira", to="gate")
    table.play("move", "kira", to="road")
    remembered, version = table.seen["characters"]["guard"], table.seen["version"]
    assert (remembered["place"], remembered["in_sight"]) == ("gate", False)
    table.set("guard", name="Captain", damage=7)
    put(table, "guard", "study")
    assert (table.seen["characters"]["guard"], table.seen["version"]) == (remembered, version)
    table.play("move", "kira", to="gate")
    assert table.seen["characters"]["guard"] == remembered | {"place": None}
    put(table, "kira", "study")
    assert [table.seen["characters"]["guard"][name] for name in ("name", "incapacitated", "in_sight")] == [
        "Captain",
        True,
        True,
    ]


def test_the_table_sees_a_foe_leave_but_not_where_to_and_arrive_but_not_from_where():
    table = manor()
    table.add("Guard", place="road", **GUARD)
    put(table, "guard", "study")
    assert (last_told(table)["summary"], "study" in str(last_told(table))) == ("Guard moves out of sight.", False)
    put(table, "guard", "road")
    assert effects(last_told(table), "moved") == [{"actor": "guard", "now": "road", "how": "move"}]


def test_a_foe_who_is_hidden_from_them_all_is_out_of_sight_but_for_his_turn_and_initiative():
    table = manor()
    table.add("Guard", place="road", **GUARD)
    join_battle(table, guard=8, kira=5)
    hide_from_all(table, "guard")
    table.set("guard", name="Ghost", initiative=12)
    seen = table.seen["characters"]["guard"]
    assert (seen["in_sight"], seen["place"], seen["initiative"], table.seen["acting"]) == (False, None, 12, ["guard"])
    table.play("sneak", "guard", to="gate", guard_stealth=9, kira_awareness=0, end_turn=True)
    told = last_told(table)
    assert (told["type"], told["summary"], told["rolls"]) == ("out_of_sight", "Guard's turn ends.", [])
    assert "Ghost" not in str(table.history(table=True))
