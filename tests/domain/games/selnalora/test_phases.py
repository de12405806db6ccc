from tests.support.casts import THIEF, finish_round, under_stealth, vault


def in_combat(**options):
    (table := vault(party=("Kira", "Bram"), **options)).play("start_combat")
    return table


def test_empty_phases_are_skipped_but_the_environment_waits():
    table = in_combat()
    assert (table.state["phase"], table.state["phase_index"]) == ("player", 1)
    for id in ("bram", "kira", "warden"):
        table.play("end_turn", id)
    assert (table.state["phase"], table.state["acting"], table.state["round"]) == ("environment", [], 1)


def test_a_turn_is_one_action_in_ones_own_phase():
    table = in_combat()
    table.refuses("not_your_turn", "search", "warden")
    table.play("other_action", "kira", text="Strikes.")
    table.refuses("action_spent", "search", "kira")
    table.play("end_turn", "kira")
    table.refuses("not_your_turn", "end_turn", "kira")


def test_starting_combat_leaves_stealth_and_a_split_party_needs_the_place():
    table = under_stealth(vault(), kira=9)
    table.add("Wren", "party", place="street", **THIEF)
    table.refuses("place_needed", "start_combat")
    table.play("start_combat", place="main")
    assert (table["kira"]["stealth"], table.state["acting"]) == (9, ["kira"])
    table.play("move", "wren", to="main")
    assert table.state["acting"] == ["kira", "wren"]


def test_alertness_rises_by_five_a_round_and_the_alarm_sounds_from_its_limit():
    finish_round(table := in_combat(alertness=2, alertness_limit=12))
    assert (table.state["alertness"], table.state["alarm"]) == (7, False)
    finish_round(table)
    assert (table.state["alertness"], table.state["alarm"]) == (12, True)
    table.undo()
    assert (table.state["alertness"], table.state["alarm"]) == (7, False)


def test_the_storyteller_moves_alertness_and_it_stops_at_zero():
    (table := vault(alertness=3)).play("change_alertness", amount=-9, reason="A quiet hour")
    assert table.state["alertness"] == 0
    vault().refuses("no_alertness", "change_alertness", amount=1)
    finish_round(table := in_combat())
    assert table.state["alertness"] is None


def test_an_edit_fires_no_decay_or_alertness():
    (table := in_combat(alertness=0)).set("kira", stealth=9)
    event = table.set("warden", rank="boss")
    assert (event["rolls"], table["kira"]["stealth"], table.state["alertness"], table.state["phase"]) == (
        [],
        9,
        0,
        "player",
    )
