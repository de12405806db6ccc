"""How the guards' reactions meet the rest of the rules."""

from tests.support.casts import join_battle
from tests.support.guards import both_games, errands, guarded, hidden_at, walk
from tests.support.manor import last_told, put
from tests.support.table import effects


@both_games
def test_the_table_cannot_tell_whether_anyone_made_the_noise_that_it_hears(ruleset):
    table, told = guarded(ruleset, guard="yard"), []
    for actor in (None, "guard"):
        table.play("make_noise", actor, at="gate")
        told.append(last_told(table) | {"id": None, "version": None})
    assert told[0] == told[1]


@both_games
def test_putting_a_guard_where_he_has_walked_to_makes_that_his_post(ruleset):
    table = guarded(ruleset, put="study", adjusted="study")
    table.play("send", ["put", "adjusted"], to="hall")
    table.play("pass_time")
    put(table, "put", "hall")
    table.set("adjusted", place="hall")
    assert (table["put"]["post"], table["adjusted"]["post"], walk(table, "put", 2)) == ("hall", "hall", ["hall"] * 2)


def test_whoever_arrives_alarmed_in_seln_alora_searches_as_he_arrives():
    table = guarded("selnalora", raiser="study")
    hidden_at(table, "kira", "road", stealth=30)
    watch = {"type": "add_character", "name": "Watch", "place": "road", "traits": {"air": "1d6"}}
    table.play("set_cue", name="Watch", when={"alarm": True}, command=watch)
    table.play("raise_alarm", "raiser")
    assert effects(table.play("play_cue", name="Watch"), "searched") == [
        {"actor": "watch", "found": [], "found_a_way": False}
    ]


def test_turning_the_option_off_takes_back_what_the_alarm_gave():
    table = guarded("exalted3", raiser="study")
    table.play("raise_alarm", "raiser")
    table.play("set_guards_react", guards_react=False)
    assert "on_guard" not in table["raiser"]["traits"]


def test_the_table_sees_that_a_fallen_foe_is_down():
    table = guarded("exalted3", guard="road")
    table.set("guard", damage=99)
    assert table.seen["characters"]["guard"]["down"] is True


def test_whoever_is_knocked_out_on_his_turn_loses_it():
    table = guarded("exalted3", guard="road")
    join_battle(table, guard=9, kira=3)
    table.set("guard", down=True)
    assert table.state["acting"] == ["kira"]


def test_a_split_partys_two_fights_are_each_heard_once():
    table = guarded("exalted3", guard="road", porter="gate", clerk="study", cook="hall")
    table.add("Bram", "party", "study", **table["kira"]["traits"])
    join_battle(table, kira=9, bram=7, guard=5, clerk=4)
    table.play("next_round")
    table.play("attack", "kira", target="guard", kind="withering", kira_attack=0, end_turn=True)
    assert errands(table) == {"porter": ("road", "fight")}
    table.play("attack", "bram", target="clerk", kind="withering", bram_attack=0)
    assert errands(table) == {"porter": ("road", "fight"), "cook": ("study", "fight")}


def test_a_fight_is_not_heard_afresh_when_its_place_is_renamed():
    table = guarded("exalted3", guard="road", porter="gate")
    join_battle(table, kira=9, guard=5)
    miss = {"target": "guard", "kind": "withering", "kira_attack": 0}
    table.play("next_round")
    table.play("attack", "kira", **miss)
    table.play("stand_down")
    table.play("set_place", name="road", rename="lane")
    table.play("next_round")
    assert effects(table.play("attack", "kira", **miss), "fight_grew_loud") == []
