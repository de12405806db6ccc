"""Cues that are played for whoever sets them off."""

from domain.encounter.locations import location_of
from domain.encounter.opening import Origins
from tests.support.guards import both_games, guarded, hidden_at
from tests.support.manor import last_told, put
from tests.support.table import Table, effects

POISON = {"type": "add_condition", "label": "Poisoned", "purpose": "all", "amount": -1}


def trapped(ruleset, command=POISON, **cue):
    table = guarded(ruleset, guard="hall")
    table.add("Bram", "party", "road")
    table.play("set_cue", name="Darts", command=command, **{"when": {"enters": "gate"}} | cue)
    return table


def poisoned(table):
    return [id for id, character in table.state["characters"].items() if character["conditions"]]


@both_games
def test_it_is_played_for_the_one_who_set_it_off_wherever_she_is_by_then(ruleset):
    table = trapped(ruleset)
    table.refuses("no_actor", "play_cue", name="Darts")
    table.play("move", "bram", to="gate")
    table.play("move", "kira", to="gate")
    table.play("move", "bram", to="road")
    table.play("set_cue", name="Darts", when={"enters": "gate"}, command=POISON, text="From the arch.")
    cue = table.state["cues"]["Darts"]
    assert (cue["set_off_by"], cue["command"]) == ("bram", POISON)
    table.play("play_cue", name="Darts")
    assert poisoned(table) == ["bram"]
    again = Table(ruleset, origins=Origins(location=location_of(table.encounter, table)))
    assert "set_off_by" not in again.state["cues"]["Darts"]


@both_games
def test_one_that_repeats_is_for_each_in_turn(ruleset):
    table = trapped(ruleset, repeat=True)
    for id in ("bram", "kira"):
        table.play("move", id, to="gate")
        assert table.play("play_cue", name="Darts")["actors"] == [id]
    table.refuses("no_actor", "play_cue", name="Darts")


@both_games
def test_a_command_that_names_someone_or_needs_no_one_is_left_alone(ruleset):
    for command, expected in ((POISON | {"actor": "guard"}, ["guard"]), (POISON | {"place": "gate"}, [])):
        table = trapped(ruleset, command)
        table.play("move", "bram", to="gate")
        table.play("play_cue", name="Darts")
        assert poisoned(table) == expected


@both_games
def test_it_can_be_a_secret_roll_for_whoever_takes_the_prize(ruleset):
    notice = {"type": "roll", "pool": 3} if ruleset == "exalted3" else {"type": "challenge", "element": "air"}
    table = trapped(ruleset, notice | {"difficulty": 2, "secret": True}, when={"taken": "Idol"})
    table.play("set_thing", name="Idol", place="road")
    table.play("take", "kira", thing="Idol")
    event = table.play("play_cue", name="Darts")
    assert (event["actors"], event["table_version"]) == (["kira"], None)


@both_games
def test_any_other_mistake_in_it_is_refused_and_so_is_playing_it_for_one_who_has_gone(ruleset):
    table = trapped(ruleset)
    detail = table.refuses("invalid_request", "set_cue", name="Pit", when={"time": 1}, command=POISON | {"amount": "x"})
    assert "amount" in detail
    put(table, "bram", "gate")
    table.play("remove_character", "bram")
    table.refuses("no_actor", "play_cue", name="Darts")


def test_one_hero_who_takes_from_another_sets_off_no_cue():
    table = guarded("exalted3", guard="study")
    table.add("Bram", "party", "road")
    table.play("set_thing", name="Seal", carrier="kira")
    table.play("set_cue", name="Bell", when={"taken": "Seal"})
    assert "cue is due" not in table.play("take", "bram", thing="Seal", holder="kira")["summary"]


@both_games
def test_a_trap_that_reveals_her_blows_her_cover(ruleset):
    table = trapped(ruleset, {"type": "reveal"})
    put(table, "kira", "gate")
    hidden_at(table, "kira", "gate")
    table.play("play_cue", name="Darts")
    assert "Kira is brought into view." in last_told(table)["summary"]
    assert [slip["how"] for slip in effects(last_told(table), "cover_blown")] == ["a trap"]
