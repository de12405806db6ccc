"""Plain rolls, Challenges, Arts, conditions that end by themselves, and `add`."""

from itertools import product

import pytest

from tests.support.casts import ARTS, fight, finish_round, gate, under_stealth, vault
from tests.support.table import roll, seat


def labels(table, id):
    return [condition["label"] for condition in table[id]["conditions"]]


def test_a_roll_uses_a_named_pool_with_its_conditions_and_gives_its_threshold():
    table = gate()
    table.set("kira", pools={"Larceny": 7})
    table.play("add_condition", "kira", label="Fine picks", purpose="larceny", amount=1)
    event = table.play("roll", "kira", pool="larceny", difficulty=2, kira_roll=[7, 8, 10, 1, 2, 3, 4, 5])
    assert (event["outcome"]["success"], event["outcome"]["threshold"]) == (True, 2)
    assert "pools.sail" in table.refuses("missing_trait", "roll", "kira", pool="sail")


def test_a_roll_can_go_against_resolve_or_his_own_pool():
    table = gate()
    assert table.play("roll", "kira", pool=5, target="guard", against="resolve", kira_roll=3)["outcome"]["success"]
    tie = table.play("roll", "kira", pool=5, target="guard", against="awareness", kira_roll=2, guard_roll=2)
    assert not tie["outcome"]["success"]


@pytest.mark.parametrize("opposition", [{"difficulty": 4, "hidden": True}, {"target": "guard", "against": "guile"}])
def test_the_table_cannot_work_out_a_hidden_difficulty_or_a_foes_number(opposition):
    table = gate()
    table.play("roll", "kira", pool=5, kira_roll=9, **opposition)
    told = table.history(table=True)[-1]
    assert (told["outcome"], told["summary"].endswith("and succeeds.")) == ({"success": True}, True)
    assert [word for word in ("needed", "threshold", "difficulty") if word in str(told)] == []


def test_in_the_fight_a_roll_takes_the_action_unless_it_is_reflexive():
    table = fight()
    table.play("roll", "guard", pool=3, reflexive=True)
    table.play("roll", "kira", pool=3)
    table.refuses("action_spent", "attack", "kira", target="guard")


def test_the_odds_of_a_roll_and_of_a_challenge_are_those_of_counting_every_throw():
    throws = list(product(range(1, 11), repeat=3))
    wins = sum(sum((face >= 7) + (face == 10) for face in throw) >= 2 for throw in throws)
    assert gate().preview("roll", "kira", pool=3, difficulty=2)["chance"] == pytest.approx(wins / 1000)
    wins = sum(a + b + 2 >= c + d + 2 for a, b, c, d in product(range(1, 9), range(1, 9), range(1, 7), range(1, 7)))
    ahead = vault().preview("challenge", "kira", element="earth", target="warden", against="air")
    assert ahead["chance"] == pytest.approx(wins / (64 * 36))


@pytest.mark.parametrize(
    ("result", "grade", "alertness"), [(15, "flourish", 0), (10, "success", 0), (9, "failure", 5), (5, "disaster", 10)]
)
def test_a_challenge_is_graded_and_raises_alertness_by_its_grade(result, grade, alertness):
    table, noise = vault(alertness=0), {"failure": 5, "disaster": 10}
    event = table.play("challenge", "kira", element="air", difficulty=10, alertness=noise, kira_air=result)
    assert (event["outcome"]["grade"], table.state["alertness"]) == (grade, alertness)
    table.refuses(
        "storyteller_only", "challenge", "kira", by=seat("kira"), element="air", difficulty=1, alertness=noise
    )


def test_a_sneak_raises_alertness_by_its_grade():
    table = under_stealth(vault(alertness=0), kira=12)
    table.play("sneak", "kira", difficulty=10, alertness={"failure": 5}, kira_earth=8)
    assert (table.state["alertness"], table["kira"]["hiding"]) == (5, True)


def test_a_challenge_spends_a_bonus_ki_of_any_element():
    table = vault()
    table.set("kira", bonus_ki=["fire"])
    event = table.play("challenge", "kira", element="fire", difficulty=3, kira_fire={"bonus_ki": True})
    assert (roll(event, "kira.fire")["pool"], table["kira"]["bonus_ki"]) == (2, [])


def test_an_art_adds_its_ki_and_bonus_to_the_challenges_that_it_fits():
    table, art = vault(), {"arts": ["Mole's Patience"]}
    table.set("kira", arts=ARTS)
    assert table.preview("hide", "kira", tactic="crates")["options"] == {"kira.earth": art}
    event = table.play("hide", "kira", tactic="crates", kira_earth=art | {"faces": [1, 2, 3]})
    assert roll(event, "kira.earth")["total"] == 6 + 2 + 2
    table.refuses("wrong_purpose", "challenge", "kira", element="air", difficulty=1, kira_air=art)


def test_conditions_end_with_the_turn_the_round_and_the_fight():
    table = fight(kira=8, guard=5, bram=3)
    for until in ("turn", "round", "fight", None):
        table.play("add_condition", "guard", label=str(until), purpose="defense", amount=1, until=until)
    assert table["guard"]["defense"] == 7
    table.play("end_turn", "kira")
    assert labels(table, "guard") == ["round", "fight", "None"]
    finish_round(table)
    assert labels(table, "guard") == ["fight", "None"]
    table.play("end_combat")
    table.play("remove_condition", "guard", label="none")
    assert labels(table, "guard") == []


def test_a_condition_is_put_back_if_the_turn_that_ended_it_is_taken_away():
    table = fight(kira=8, guard=5, bram=3)
    table.play("add_condition", "guard", label="Reeling", until="turn")
    table.play("end_turn", "kira")
    table.set("bram", initiative=7)
    assert (table.state["acting"], labels(table, "guard")) == (["bram"], ["Reeling"])


def test_conditions_end_by_themselves_in_seln_alora():
    table = vault()
    table.play("start_combat")
    table.play("add_condition", "warden", label="Dazzled", until="turn")
    table.play("add_condition", place="main", label="Smoke", purpose="air", amount=-2, until="round")
    table.play("next_phase")
    assert (labels(table, "warden"), list(table.state["conditions"])) == ([], ["main"])
    table.play("next_phase")
    table.play("next_phase")
    assert table.state["conditions"] == {}


def test_a_misspelt_purpose_is_refused():
    assert "stelth" in gate().refuses("invalid_request", "add_condition", "kira", label="Dusk", purpose="stelth")


def test_adjust_adds_to_any_number():
    table = fight()
    table.set("kira", personal_motes=10, pools={"larceny": 5})
    table.play("adjust", "kira", add={"initiative": -2, "soak": 1, "motes": {"personal": -3}, "pools": {"larceny": 1}})
    kira = table["kira"]
    assert (kira["initiative"], kira["soak"], kira["motes"]["personal"], kira["traits"]["pools"]) == (
        6,
        4,
        7,
        {"larceny": 6},
    )


def test_adjust_says_whom_she_is_hidden_from_without_naming_a_secret_to_the_table():
    table = gate("Guard", "Cook")
    table.add("Lurker", secret=True)
    table.set("kira", hidden_from=["guard", "lurker"], stealth=3)
    assert table["kira"]["hidden_from"] == ["guard", "lurker"]
    assert "lurker" not in str(table.history(table=True)).lower()
