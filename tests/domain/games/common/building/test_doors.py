"""Locks, keys, keyholes and secret ways."""

import json

import pytest

from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from domain.rulebook.admission import Authority
from tests.support.casts import ESSENCE, gate
from tests.support.guards import both_games, errands, hidden_at, looks, post, walk
from tests.support.heist import burglar, offer, rolled
from tests.support.manor import PLAYER, last_told, put
from tests.support.table import Table, effects, roll

STUDY = ["hall", "study"]


def at_the_lock(ruleset, lock=7, **posts):
    table = burglar(ruleset, "hall", **posts)
    table.play("link", between=STUDY, walk=False, lock=lock, key="Iron key")
    return table


def door(state, between=STUDY):
    return next((link for link in state["map"]["links"] if link["between"] == between), None)


def doors_offered(table, type):
    return (shown := offer(table, type)) and [choice["value"] for choice in shown["choices"]["to"]]


@both_games
def test_a_lock_is_picked_by_reaching_its_difficulty_which_the_table_never_learns(ruleset):
    table = at_the_lock(ruleset)
    assert (door(table.state)["lock"], json.dumps(door(table.seen)["lock"])) == (7, "true")
    table.refuses("no_way", "move", "kira", by=PLAYER, to="study")
    event = table.play("unlock", "kira", by=PLAYER, to="Study", **rolled(table, 7))
    assert event["summary"] == "Kira picks the lock on the way to study, at difficulty 7."
    assert last_told(table)["summary"] == "Kira picks the lock on the way to study."
    assert door(table.seen)["walk"]
    table.refuses("not_locked", "unlock", "kira", to="study")
    table.undo()
    assert not door(table.seen)["walk"]


@both_games
def test_a_player_can_tell_no_lock_from_another(ruleset):
    def known_of(table):
        ahead = table.preview("unlock", "kira", by=PLAYER, to="study")
        table.play("unlock", "kira", by=PLAYER, to="study", **rolled(table, 5))
        return ahead, last_told(table), table.view(table=True, offers=True)

    assert known_of(at_the_lock(ruleset, 6)) == known_of(at_the_lock(ruleset, 9))
    easy, hard = (at_the_lock(ruleset, lock).preview("unlock", "kira", to="study")["chance"] for lock in (6, 9))
    assert easy > hard > 0
    assert at_the_lock(ruleset).play("link", between=STUDY, walk=False, lock=2, key="Pin")["table_version"] is None


@both_games
def test_after_a_failure_she_waits_for_time_to_pass_or_for_the_key(ruleset):
    table = at_the_lock(ruleset)
    assert not table.play("unlock", "kira", to="study", **rolled(table, 6))["outcome"]["success"]
    table.refuses("already_tried", "unlock", "kira", by=PLAYER, to="study")
    assert offer(table, "unlock") is None
    table.play("set_place", name="study", rename="den")
    table.refuses("already_tried", "unlock", "kira", to="den")
    table.play("pass_time")
    table.play("unlock", "kira", to="den", **rolled(table, 6))
    table.play("set_thing", name="iron KEY", carrier="kira")
    event = table.play("unlock", "kira", by=PLAYER, to="den")
    assert (event["rolls"], event["summary"]) == ([], "Kira unlocks the way to den with iron KEY.")


@both_games
def test_the_table_knows_a_key_for_what_it_is_once_the_party_carries_it(ruleset):
    table = at_the_lock(ruleset)
    table.play("set_thing", name="Iron key", place="hall")
    assert "key" not in door(table.seen)
    table.play("take", "kira", thing="Iron key")
    assert door(table.seen)["key"] == "Iron key"
    assert offer(table, "unlock")["choices"]["to"] == [{"value": "study", "label": "Study", "cost": "Key"}]
    table.add("Bram", "party", "hall")
    table.play("give", "kira", thing="Iron key", target="bram")
    assert table.preview("unlock", "kira", to="study")["rolls"]


@pytest.mark.parametrize(
    ("ruleset", "dice", "loud"),
    [
        ("exalted3", [1, 2, 2, 2, 2, 2], True),
        ("exalted3", [2] * 6, False),
        ("selnalora", 2, True),
        ("selnalora", 3, False),
    ],
)
def test_a_botch_or_a_disaster_is_a_noise(ruleset, dice, loud):
    table = at_the_lock(ruleset, guard="yard")
    table.play("unlock", "kira", to="study", **rolled(table, dice))
    assert errands(table) == ({"guard": ("hall", "noise")} if loud else {})


def test_it_takes_all_that_a_plain_roll_or_a_challenge_does():
    table = at_the_lock("exalted3")
    table.set("kira", **ESSENCE)
    table.play("add_condition", "kira", label="Cold hands", purpose="larceny", amount=-1)
    event = table.play("unlock", "kira", to="study", kira_roll={"stunt": 1, "excellency": 3})
    assert (roll(event, "kira.roll")["pool"], table["kira"]["motes"]["personal"]) == (6 - 1 + 2 + 3, 10)

    table = Table("selnalora", alertness=0)
    table.add("Kira", "party", "hall", earth="2d6")
    table.play("link", between=STUDY, walk=False, lock=9)
    noisy = {"to": "study", "element": "earth", "alertness": {"failure": 3}, "kira_earth": 8}
    table.refuses("storyteller_only", "unlock", "kira", by=PLAYER, **noisy)
    assert table.play("unlock", "kira", **noisy)
    assert table.state["alertness"] == 3


@both_games
def test_a_door_with_no_lock_waits_for_the_storyteller_to_give_a_difficulty(ruleset):
    table = burglar(ruleset, "hall")
    table.play("link", between=STUDY, walk=False)
    assert offer(table, "unlock") is None
    for dice in ({}, rolled(table, 5)):
        wait = table.play("unlock", "kira", by=PLAYER, to="study", **dice)
        assert (wait.waits_for, wait.problem.code) == ("storyteller", "difficulty_needed")
    table.refuses("storyteller_only", "unlock", "kira", by=PLAYER, to="study", difficulty=1)
    table.refuses("difficulty_needed", "unlock", "kira", to="study")
    table.play("unlock", "kira", by=Authority(on_behalf=True), to="study", difficulty=4, **rolled(table, 5))
    assert door(table.seen)["walk"]
    assert "difficulty" not in json.dumps(last_told(table))


@both_games
def test_only_the_doors_that_she_could_try_are_offered(ruleset):
    table = at_the_lock(ruleset)
    table.play("link", between=["hall", "crypt"], walk=False, lock=2, secret=True)
    table.play("link", between=["hall", "vault"], walk=False, lock=2, sound=False)
    table.play("link", between=["hall", "gallery"], walk=False, sight=True)
    assert (doors_offered(table, "unlock"), doors_offered(table, "peek")) == (["study", "vault"], ["study", "yard"])
    for type in ("unlock", "peek"):
        assert len({table.refuses("no_door", type, "kira", by=PLAYER, to=to) for to in ("crypt", "road", "moon")}) == 1
    table.refuses("no_keyhole", "peek", "kira", to="vault")
    put(table, "kira", "roof")
    assert (offer(table, "unlock"), offer(table, "peek")) == (None, None)


@both_games
def test_a_link_can_be_sent_back_as_it_is_shown_and_a_key_needs_a_lock(ruleset):
    table = at_the_lock(ruleset)
    table.play("link", between=["hall", "crypt"], secret=True, concealment=3)
    links = table.state["map"]["links"]
    for link in links:
        table.play("link", **link)
    assert table.state["map"]["links"] == links
    assert "`key` needs a `lock`" in table.refuses("invalid_request", "link", between=STUDY, key="Pin")


@both_games
def test_guards_have_the_keys_and_leave_the_door_locked(ruleset):
    table = at_the_lock(ruleset, guard="gate")
    put(table, "kira", "road")
    table.play("send", ["guard"], to="study")
    assert walk(table, "guard", 3) == ["yard", "hall", "study"]
    assert not door(table.state)["walk"]
    event = table.play("unlock", "guard", to="hall")
    assert (event["rolls"], door(table.state)["walk"]) == ([], True)
    assert event["table_version"] is None


@both_games
def test_a_door_is_remembered_as_last_seen_and_is_locked_again_in_a_reused_location(ruleset):
    table = at_the_lock(ruleset)
    table.play("unlock", "kira", to="study", **rolled(table, 7))
    again = Table(ruleset, origins=Origins(location=location_of(table.encounter, table)))
    assert door(again.state) == door(table.state) | {"walk": False}

    put(table, "kira", "road")
    assert table.play("link", **door(table.state) | {"walk": False})["table_version"] is None
    assert door(table.seen)["walk"]
    put(table, "kira", "hall")
    assert not door(table.seen)["walk"]


@both_games
def test_a_peek_shows_the_place_as_it_is_now_and_no_one_sees_her(ruleset):
    table = at_the_lock(ruleset, clerk="study", lurker="study")
    hidden_at(table, "lurker", "study")
    table.add("Ghost", place="study", secret=True)
    table.play("set_place", name="study", description="Dusty.")
    table.play("set_thing", name="Ledger", place="study")
    event = table.play("peek", "kira", by=PLAYER, to="study")
    assert (event["rolls"], errands(table)) == ([], {})
    assert last_told(table)["summary"] == "Kira peeks into study, and sees Clerk, with Ledger."
    seen = table.seen
    assert (seen["map"]["places"]["study"]["description"], list(seen["things"])) == ("Dusty.", ["Ledger"])
    assert {id: (c["place"], c["in_sight"]) for id, c in seen["characters"].items() if id != "kira"} == {
        "clerk": ("study", False)
    }
    put(table, "clerk", "roof")
    table.play("remove_thing", name="Ledger")
    assert table.seen == seen
    table.play("peek", "kira", to="study")
    assert last_told(table)["summary"] == "Kira peeks into study, and sees no one."
    assert (table.seen["characters"]["clerk"]["place"], table.seen["things"]) == (None, {})
    table.refuses("party_only", "peek", "lurker", to="hall")


def beside_a_secret_way(ruleset, **link):
    table = burglar(ruleset, "hall")
    table.play("link", between=["hall", "crypt"], secret=True, **link)
    return table


@both_games
def test_a_search_finds_a_secret_way_but_not_at_the_second_try(ruleset):
    table = beside_a_secret_way(ruleset, concealment=6)
    assert table.preview("search", "kira")["notes"] == ["Kira finds the secret way to crypt with a total of 6."]
    for total in (5, 9):
        assert not table.play("search", "kira", **looks(table, "kira", total))["outcome"]["success"]
    post(table, "Guard", "hall")
    table.play("search", "guard", **looks(table, "guard", 9))
    table.play("pass_time")
    assert door(table.seen, ["hall", "crypt"]) is None
    table.play("search", "kira", by=PLAYER, **looks(table, "kira", 6))
    told = last_told(table)
    assert told["summary"] == "Kira finds a secret way between hall and crypt."
    assert told["outcome"]["actors"]["kira"] == {"success": True, "found": [], "ways": ["crypt"]}
    assert "concealment" not in door(table.seen, ["hall", "crypt"])
    table.play("move", "kira", by=PLAYER, to="crypt")


@both_games
@pytest.mark.parametrize("link", [{"concealment": 9}, {}])
def test_a_search_that_misses_reads_like_one_with_nothing_to_find(ruleset, link):
    def known_of(table):
        ahead = table.preview("search", "kira", by=PLAYER)
        table.play("search", "kira", by=PLAYER, **looks(table, "kira", 8))
        told = last_told(table) | {"id": None}
        return json.dumps([ahead, told, table.view(True, offers=True), table.preview("search", "kira", by=PLAYER)])

    table = beside_a_secret_way(ruleset, **link)
    assert known_of(table) == known_of(burglar(ruleset, "hall"))
    reminders = effects(table.history(table=False)[-1], "secret_way_missed")
    assert reminders == ([] if link else [{"actor": "kira", "to": "crypt"}])


@both_games
def test_a_miss_is_told_to_the_storyteller_and_a_spent_try_to_the_hero_with_or_without_a_door(ruleset):
    table, bare = beside_a_secret_way(ruleset, concealment=6), burglar(ruleset, "hall")
    first, second = (table.play("search", "kira", **looks(table, "kira", total))["summary"] for total in (5, 9))
    assert first.endswith("Kira misses the secret way to crypt (concealment 6), and that was the one try for now.")
    assert second.endswith("The secret way to crypt (concealment 6) stays hidden.")
    for total in (5, 9):
        bare.play("search", "kira", **looks(bare, "kira", total))
    assert last_told(table) | {"id": None} == last_told(bare) | {"id": None}
    assert last_told(table)["summary"] == (
        "Kira searches, and finds no one. "
        "Kira has searched here already, and will turn up no hidden way until time has passed."
    )


@both_games
def test_a_peek_at_an_empty_room_names_what_lies_there(ruleset):
    table = at_the_lock(ruleset)
    table.play("set_thing", name="Ledger", place="study")
    table.play("peek", "kira", to="study")
    assert last_told(table)["summary"] == "Kira peeks into study, and sees Ledger, but no one."


@both_games
def test_only_the_storytellers_log_has_a_links_lock_key_and_concealment(ruleset):
    table = burglar(ruleset, "hall")
    event = table.play("link", between=STUDY, walk=False, lock=7, key="Pin")
    assert event["summary"].endswith("hall and study: locked, difficulty 7, opened by Pin (no thing called Pin yet).")
    assert last_told(table)["summary"] == "The map changes."
    assert table.play("link", between=STUDY, secret=True, concealment=3)["summary"].endswith("secret, concealment 3.")


@both_games
@pytest.mark.parametrize(("worn", "deed"), [(True, "reaching for Pin"), (False, "trying to steal")])
def test_a_thief_at_the_keys_is_told_that_she_was_caught_even_if_she_never_saw_them(ruleset, worn, deed):
    table = burglar(ruleset, "hall", guard="hall")
    table.play("set_thing", name="Pin", carrier="guard", worn=worn)
    his = {"guard_awareness" if ruleset == "exalted3" else "guard_air": 5}
    table.play("take", "kira", thing="Pin", **rolled(table, 0), **his)
    assert f"Guard catches Kira {deed}." in last_told(table)["summary"]
    assert ("Pin" in json.dumps(last_told(table))) == worn


def test_a_second_search_does_not_give_away_a_secret_way_that_is_the_only_link():
    table, bare = gate(), gate()
    table.play("link", between=["main", "crypt"], secret=True, concealment=99)
    for each in (table, bare, table, bare):
        each.play("search", "kira")
    assert last_told(table)["summary"] == last_told(bare)["summary"]


@both_games
def test_a_door_drawn_between_two_searches_does_not_show_that_the_only_link_was_secret(ruleset):
    table, bare = Table(ruleset), Table(ruleset)
    table.play("link", between=["main", "crypt"], secret=True, concealment=99)
    for each in (table, bare):
        each.add("Kira", "party", **({"awareness_pool": 3} if ruleset == "exalted3" else {"air": "1d6"}))
        each.play("search", "kira")
        each.play("link", between=["main", "hall"])
        each.play("search", "kira")
    assert last_told(table)["summary"] == last_told(bare)["summary"]


@both_games
def test_she_is_warned_before_she_rolls_a_second_search(ruleset):
    for table in (beside_a_secret_way(ruleset, concealment=99), burglar(ruleset, "hall")):
        assert "searched here" not in str(table.preview("search", "kira", by=PLAYER))
        table.play("search", "kira")
        assert "Kira has searched here already" in str(table.preview("search", "kira", by=PLAYER))
        table.play("pass_time")
        assert "searched here" not in str(table.preview("search", "kira", by=PLAYER))


@both_games
@pytest.mark.parametrize("searched", [True, False])
def test_a_secret_way_that_is_shown_after_her_search_is_told_as_found(ruleset, searched):
    table = burglar(ruleset, "hall")
    table.play("link", between=STUDY, secret=True)
    if searched:
        table.play("search", "kira", **looks(table, "kira", 9))
    table.play("link", between=STUDY)
    who = "Kira finds" if searched else "There is"
    assert f"{who} a secret way between hall and study." in last_told(table)["summary"]


@both_games
def test_with_no_open_way_out_only_the_storyteller_is_offered_a_move(ruleset):
    table = Table(ruleset)
    table.add("Kira", "party", "cell")
    table.play("link", between=["cell", "hall"], lock=7)
    assert ("move" in table["kira"]["actions"], "move" in table.seen["characters"]["kira"]["actions"]) == (True, False)
