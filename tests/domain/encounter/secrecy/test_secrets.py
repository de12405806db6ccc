import pytest

from domain.errors import Malformed
from tests.support.casts import GUARD, THIEF, WARDEN, fight, gate, hide_from_all, join_battle, under_stealth, vault
from tests.support.table import seat

PLAYER = seat("kira")


def with_lurker(table=None, hiding=True):
    table = table or gate()
    table.add("Lurker", secret=True, **GUARD)
    if hiding:
        hide_from_all(table, "lurker")
    return table


def test_the_table_sees_no_foes_traits_rolls_or_reasons():
    table = fight()
    table.play("adjust", "guard", set={"soak": 77}, reason="Hidden plate")
    table.play("attack", "kira", target="guard", kira_attack=9, defense_bonus=1, override="Cursed blade")
    table.play("hide", "guard", guard_stealth=[7], kira_awareness=0, override="Smoke")
    attack, hide = table.history(table=True)[-2:]
    assert not {"traits", "defense", "stealth", "hardness", "resolve"} & table.seen["characters"]["guard"].keys()
    assert "defense" not in attack["outcome"]
    assert [each["key"] for each in hide["rolls"]] == ["kira.awareness"]
    told = str(table.history(table=True))
    assert not [word for word in ("77", "plate", "Cursed", "Smoke", "hash", "defense_bonus", "guard.") if word in told]


def test_neither_a_result_nor_a_preview_gives_away_a_pool():
    told = []
    for pool, total in ((2, 0), (9, 4)):
        table = gate()
        table.set("guard", awareness_pool=pool)
        preview = table.preview("hide", "kira", by=PLAYER)
        table.play("hide", "kira", kira_stealth=5, guard_awareness=total)
        told.append((preview, table.history(table=True), table.seen))
    assert told[0] == told[1]
    assert (preview["chance"], [each["key"] for each in preview["rolls"]]) == (None, ["kira.stealth"])


def test_a_preview_does_not_tell_whether_the_next_room_is_empty():
    table = gate()
    table.play("remove_character", "guard")
    hide_from_all(table, "kira")
    empty = table.preview("sneak", "kira", to="hall", by=PLAYER)
    table.add("Cook", place="hall")
    assert table.preview("sneak", "kira", to="hall", by=PLAYER) == empty


def test_a_foe_is_met_for_good_as_the_party_arrives():
    table = gate()
    table.add("Cook", place="hall", **GUARD)
    table.play("search", "cook")
    assert ("cook" in table.seen["characters"], table.seen["version"]) == (False, 3)
    hide_from_all(table, "kira")
    table.play("sneak", "kira", to="hall", kira_stealth=2, guard_awareness=0, cook_awareness=3)
    assert "spotted by Cook" in table.history(table=True)[-1]["summary"]
    table.play("move", "kira", to="main")
    assert "cook" in table.seen["characters"]


def test_naming_a_secret_character_is_like_naming_nobody():
    table, details = with_lurker(fight()), set()
    for id in ("lurker", "nobody"):
        for command in ({"target": id}, {"target": "guard", "rolls": {f"{id}.attack": {}}}):
            with pytest.raises(Malformed) as caught:
                table.send({"type": "attack", "actor": "kira", **command}, PLAYER)
            details.add((caught.value.code, caught.value.detail))
    assert len(details) == 1


def test_the_turn_marker_does_not_betray_a_lurker():
    plain, haunted = fight(kira=9, bram=5, guard=4), with_lurker(fight(kira=9, bram=5, guard=4))
    join_battle(haunted, lurker=7)
    for actor in ("kira", "bram", "guard", "kira"):
        for table in (plain, haunted):
            table.play("end_turn", actor)
        if actor == "bram":
            haunted.play("search", "lurker")
            haunted.play("end_turn", "lurker")
            haunted.refuses("not_your_turn", "search", "lurker")
        assert haunted.seen == plain.seen


def test_a_secret_foe_counts_for_nothing_in_the_partys_hiding_and_watches_by_searching():
    table = with_lurker(hiding=False)
    assert len(table.play("hide", "kira", kira_stealth=3, guard_awareness=0)["rolls"]) == 2
    before = table.seen
    table.play("search", "lurker", lurker_awareness=9)
    assert (table["kira"]["hidden_from"], table.seen) == (["guard"], before)
    table.refuses("already_hidden", "hide", "kira")


def test_it_must_hide_to_be_found():
    table = with_lurker(hiding=False)
    assert not table.play("search", "kira", kira_awareness=9)["outcome"]["success"]
    hide_from_all(table, "lurker")
    table.play("search", "kira", kira_awareness=9)
    assert table.history(table=True)[-1]["summary"] == "Kira searches, and finds Lurker."


@pytest.mark.parametrize(
    "command",
    [
        {"type": "reveal", "actor": "lurker"},
        {"type": "adjust", "actor": "lurker", "set": {"secret": False}},
        {"type": "ambush", "actor": "lurker", "target": "kira"},
        {"type": "hold_at_bay", "actor": "lurker", "target": "kira"},
        {"type": "sneak", "actor": "lurker", "rolls": {"lurker.stealth": {"total": 0}}},
    ],
)
def test_how_it_stops_being_secret(command):
    join_battle(table := with_lurker(fight()), lurker=12)
    assert "lurker" not in table.seen["characters"]
    table.send(command)
    assert "lurker" in table.seen["characters"]
    assert "Lurker" in table.history(table=True)[-1]["summary"]


def test_a_secret_foe_counts_as_an_enemy_for_join_battle_but_cannot_start_a_fight_alone():
    table = with_lurker()
    table.play("remove_character", "guard")
    table.refuses("no_one_to_fight", "join_battle", ["lurker"])
    table.play("join_battle")
    assert (sorted(table.state["order"]), table.seen["order"]) == (["kira", "lurker"], ["kira"])


def test_an_undo_shows_only_what_the_table_saw_in_its_own_numbers():
    table = gate()
    secret = table.play("note", text="Soon", secret=True)
    table.undo()
    assert table.seen["version"] == 3
    table.redo()
    table.play("move", "kira", to="yard")
    table.undo(secret["version"])
    undone = table.history(table=True)[-1]
    assert (undone["version"], undone["outcome"], undone["summary"]) == (
        5,
        {"versions": [4]},
        "Undone: Kira moves to yard.",
    )
    assert (table.seen["undo"], table.seen["redo"]) == (None, None)


def test_disclose_shows_the_rolls_but_not_a_secret_characters():
    table = with_lurker()
    table.refuses("still_secret", "disclose", event=table.state["version"])
    hide = table.play("hide", "kira")
    table.play("remove_character", "guard")
    table.play("disclose", event=hide["version"])
    shown = table.history(table=True)[-1]
    assert (shown["rolls"], shown["command"]["event"]) == (hide["rolls"], hide["table_version"])


def test_a_secret_foe_holds_up_no_phase_and_challenges_no_ambush():
    table = vault()
    table.add("Lurker", secret=True, rank="boss", **WARDEN | {"air": "9d12"})
    under_stealth(table, kira=30, lurker=9)
    assert table.play("ambush", "kira")["rolls"][0]["key"] == "warden.air"
    table.play("spend_ambush")
    assert table.state["phase"] == "player"
    for _ in range(2):
        table.play("next_phase")
    table.play("next_phase", lurker_decay=[4])
    assert (table["lurker"]["stealth"], table.history(table=True)[-1]["rolls"]) == (5, [])


def test_a_secret_searcher_who_reveals_the_party_is_revealed():
    table = under_stealth(vault(), kira=5)
    table.add("Lurker", secret=True, **THIEF)
    table.play("search", "lurker", lurker_air=4)
    assert table["lurker"]["secret"]
    table.play("search", "lurker", lurker_air=5)
    assert "lurker" in table.seen["characters"]


def test_the_order_of_a_commands_fields_does_not_show_that_something_was_cut():
    def told(**fields):
        table = gate()
        table.play("hide", "kira", kira_stealth=5, **fields)
        return list(table.history(table=True)[-1]["command"])

    assert told(override="The guard is in on it") == told()
