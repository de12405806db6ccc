"""Those who are down, and what guards see."""

import pytest

from tests.support.guards import both_games, errands, guarded, hidden_at, moods, post, walk
from tests.support.manor import PLAYER, last_told, put
from tests.support.table import effects


@both_games
def test_someone_who_is_down_does_not_act_watch_or_walk(ruleset):
    table = guarded(ruleset, guard="gate")
    table.play("set_patrol", ["guard"], route=["gate", "hall"])
    assert table.set("guard", down=True)["summary"] == "Guard is knocked out."
    table.refuses("down", "search", "guard")
    table.set("kira", stealth=1)
    event = table.play("move", "kira", to="gate")
    assert (event["rolls"], table.seen["characters"]["guard"]["down"]) == ([], True)
    assert walk(table, "guard", 1) == ["gate"]
    table.set("kira", down=True)
    table.refuses("down", "move", "kira", by=PLAYER, to="road")
    assert table.seen["characters"]["kira"]["actions"] == []


def test_in_seln_alora_he_opposes_no_ambush_and_gets_no_turn():
    table = guarded("selnalora", guard="gate")
    table.set("guard", down=True)
    hidden_at(table, "kira", "gate")
    table.refuses("no_foe", "ambush", "kira")
    post(table, "Other", "gate")
    table.play("start_combat")
    table.play("next_phase")
    assert table.state["acting"] == ["other"]


def test_in_exalted_the_fallen_and_those_who_surrender_are_down():
    table = guarded("exalted3", fallen="gate", meek="gate")
    table.set("fallen", damage=99)
    table.set("meek", surrendered=True)
    assert (table["fallen"]["down"], table["meek"]["down"], table["kira"]["down"]) == (True, True, False)


def test_join_battle_at_a_place_draws_in_no_one_from_another_room():
    table = guarded("exalted3", guard="road", cook="study")
    table.add("Bram", "party", "study", join_battle_pool=3)
    table.play("join_battle", place="road")
    assert set(table.state["order"]) == {"kira", "guard"}


@both_games
def test_a_body_is_found_once_and_its_finder_is_likeliest_to_raise_the_alarm(ruleset):
    table = guarded(ruleset, victim="hall", rounder="study", late="study")
    table.play("set_patrol", ["rounder"], route=["study", "hall"])
    table.play("set_cue", name="Shout", when={"found": True})
    table.set("victim", down=True)
    event = table.play("pass_time")
    assert effects(event, "found") == [{"by": "rounder", "place": "hall", "body": "victim", "thing": None}]
    assert (errands(table), table.state["cues"]["Shout"]["due"]) == ({"rounder": ("hall", "body")}, True)
    assert last_told(table)["summary"] == "Time passes."
    state = table.view(False, offers=True)
    first = state["characters"]["rounder"]["offers"][0]
    assert (state["next"]["actor"], first["command"]["type"], first["likely"]) == ("rounder", "raise_alarm", True)
    assert effects(table.play("move", "late", to="hall"), "found") == []
    table.play("raise_alarm", "rounder")
    assert table.view(False, offers=True)["next"]["actor"] is None


def test_one_who_keeps_his_post_finds_a_body_and_a_bystander_does_not():
    table = guarded("exalted3", victim="gate")
    post(table, "Innkeeper", "gate", bystander=True)
    assert effects(table.set("victim", down=True), "found") == []
    assert effects(post(table, "Sentry", "yard", stays=True), "found")[0]["by"] == "sentry"
    assert errands(table) == {}


def test_the_table_is_not_told_what_a_guard_finds_as_he_walks_out_of_its_view():
    table = guarded("exalted3", victim="hall", rounder="yard")
    hidden_at(table, "kira", "roof")
    put(table, "kira", "gate", rounder_awareness=0)
    table.set("victim", down=True)
    table.play("set_patrol", ["rounder"], route=["yard", "hall"])
    table.play("pass_time")
    assert last_told(table)["summary"] == "Time passes. Rounder leaves towards hall."
    assert (table["rounder"]["mood"], table.seen["characters"]["rounder"]["mood"]) == ("suspicious", "calm")


@both_games
def test_walking_into_a_guards_view_is_being_seen_but_being_put_there_is_not(ruleset):
    table = guarded(ruleset, guard="yard")
    post(table, "Innkeeper", "gate", bystander=True)
    table.play("set_cue", name="Shout", when={"spotted": True})
    assert effects(put(table, "kira", "gate"), "seen_in_the_open") == []
    put(table, "kira", "road")
    event = table.play("move", "kira", by=PLAYER, to="gate")
    assert effects(event, "seen_in_the_open") == [{"actor": "kira", "by": "guard"}]
    assert (effects(event, "cover_blown"), table.state["cues"]["Shout"]["due"]) == ([], True)
    assert last_told(table)["summary"] == "Kira moves to gate. Guard sees Kira. Guard looks suspicious."
    assert table.seen["characters"]["guard"]["mood"] == "suspicious"
    assert "errand" not in table.seen["characters"]["guard"]


def test_one_who_walks_into_a_fight_is_seen_as_she_joins_it():
    table = guarded("selnalora", guard="gate")
    table.add("Bram", "party", "gate")
    table.play("start_combat", place="gate")
    event = table.play("move", "kira", to="gate", override="She runs in")
    assert effects(event, "seen_in_the_open") == [{"actor": "kira", "by": "guard"}]


@both_games
def test_a_patrol_or_an_opened_link_brings_her_into_view_too(ruleset):
    table = guarded(ruleset, guard="gate", rounder="gate")
    table.play("set_patrol", ["rounder"], route=["gate", "road"])
    assert effects(table.play("pass_time"), "seen_in_the_open") == [{"actor": "kira", "by": "rounder"}]
    event = table.play("link", between=["road", "gate"], sight=True)
    assert effects(event, "seen_in_the_open") == [{"actor": "kira", "by": "guard"}]


@both_games
def test_he_follows_an_intruder_to_where_he_saw_her_go_and_gives_up_once_he_has_lost_her(ruleset):
    table = guarded(ruleset, guard="gate")
    table.play("move", "kira", to="gate")
    table.play("move", "kira", to="yard")
    table.play("make_noise", at="road")
    assert errands(table) == {"guard": ("yard", "intruder")}
    table.play("move", "kira", to="hall")
    table.play("move", "kira", to="study")
    assert errands(table) == {"guard": ("hall", "intruder")}
    assert walk(table, "guard", 5) == ["yard", "hall", "hall", "yard", "gate"]
    assert moods(table) == {}


@both_games
@pytest.mark.parametrize(("way", "told"), [({}, "leaves towards crypt"), ({"secret": True}, "moves out of sight")])
def test_the_table_sees_by_which_exit_a_guard_leaves_if_it_knows_that_exit(ruleset, way, told):
    table = guarded(ruleset, rounder="road")
    hidden_at(table, "kira", "road")
    table.play("link", between=["road", "crypt"], **way)
    table.play("set_patrol", ["rounder"], route=["road", "crypt"])
    table.play("pass_time")
    assert last_told(table)["summary"] == f"Time passes. Rounder {told}."
    assert ("crypt" in str(last_told(table))) == (not way)


def start_a_fight(table):
    table.play("join_battle" if table.game.ruleset == "exalted3" else "start_combat")


@both_games
def test_a_guard_whom_a_fight_leaves_standing_goes_after_her(ruleset):
    table = guarded(ruleset, guard="road", far="study")
    start_a_fight(table)
    table.play("end_combat")
    assert (errands(table), moods(table)) == ({"guard": ("road", "intruder")}, {"guard": "suspicious"})
    assert "keeps Kira in sight" in table.play("pass_time")["summary"]


@both_games
def test_if_he_has_lost_her_by_then_he_searches_where_they_fought(ruleset):
    table = guarded(ruleset, guard="road")
    start_a_fight(table)
    hidden_at(table, "kira", "road", stealth=50)
    table.play("end_combat")
    assert "Guard searches" in table.play("pass_time")["summary"]


@both_games
def test_he_follows_one_whom_he_saw_leave_the_fight(ruleset):
    table = guarded(ruleset, guard="hall")
    table.set("kira", place="hall")
    start_a_fight(table)
    table.play("move", "kira", to="study", override="She runs")
    table.play("end_combat")
    assert errands(table) == {"guard": ("study", "intruder")}


@both_games
def test_he_who_has_lost_one_intruder_follows_the_next_whom_he_sees_leave(ruleset):
    table = guarded(ruleset, guard="hall")
    table.add("Bram", "party", "study")
    put(table, "kira", "study")
    table.play("move", "kira", to="hall")
    hidden_at(table, "kira", "hall", stealth=50)
    for place in ("hall", "study"):
        table.play("move", "bram", to=place)
    assert errands(table) == {"guard": ("study", "intruder")}


@both_games
def test_an_alarm_is_not_ended_by_standing_down_one_who_never_heard_it(ruleset):
    table = guarded(ruleset, guard="road", cook="study")
    table.play("raise_alarm", "guard")
    table.set("guard", down=True)
    table.play("stand_down", actors=["cook"])
    assert table.seen["alarm_heard"]
    table.play("stand_down")
    assert not table.seen["alarm_heard"]


@both_games
def test_a_guard_minds_a_hero_who_steps_out_in_front_of_him(ruleset):
    table = guarded(ruleset, guard="hall")
    hidden_at(table, "kira", "hall", stealth=50)
    assert errands(table) == {}
    table.play("reveal", "kira")
    assert errands(table) == {"guard": ("hall", "intruder")}


def test_one_who_fought_from_another_place_goes_to_where_the_party_was():
    table = guarded("selnalora", guard="yard")
    hidden_at(table, "kira", "gate", stealth=50)
    table.play("start_combat", place="gate")
    table.play("end_combat")
    assert errands(table) == {"guard": ("gate", "intruder")}


def test_one_who_finds_her_after_she_has_left_the_fight_goes_after_her_when_it_ends():
    table = guarded("selnalora", guard="hall", cook="hall")
    put(table, "kira", "hall")
    table.play("start_combat", place="hall")
    put(table, "kira", "study")
    while table.state["round"] == 1:
        table.play("next_phase")
    table.play("move", "guard", to="study", override="He runs")
    table.play("end_combat")
    assert errands(table) == dict.fromkeys(("guard", "cook"), ("study", "intruder"))


def test_a_foe_who_comes_upon_a_fight_that_the_party_has_fled_takes_no_turn_until_she_is_back():
    table = guarded("selnalora", guard="hall", cook="road")
    put(table, "kira", "hall")
    table.play("start_combat", place="hall")
    put(table, "kira", "study")
    put(table, "cook", "hall")
    table.set("guard", down=True)
    table.play("next_phase")
    assert (table.seen["phase"], table.seen["acting"]) == ("environment", [])
    put(table, "kira", "hall")
    table.play("next_phase")
    table.play("next_phase")
    assert table.seen["acting"] == ["cook"]


@both_games
def test_a_guard_who_loses_one_intruder_turns_to_another_in_plain_view(ruleset):
    table = guarded(ruleset, guard="hall")
    table.add("Bram", "party", "study")
    put(table, "kira", "study")
    for hero in ("kira", "bram"):
        table.play("move", hero, to="hall")
    hidden_at(table, "kira", "hall", stealth=50)
    assert "gives up" not in table.play("pass_time")["summary"]
    assert "keeps Bram in sight" in table.play("pass_time")["summary"]
