import pytest

from domain import limits
from domain.errors import Refusal
from tests.support.casts import GUARD, fight, gate, hide_from_all
from tests.support.table import seat


def faces(event):
    return event["rolls"][0]["faces"]


def search(dice=0, **given):
    return {"type": "search", "actor": "kira", "rolls": {"kira.awareness": {"dice": dice, **given}}}


def test_it_writes_an_undo_the_replacement_and_the_later_commands_with_their_first_sender():
    table = gate()
    wrong, later = table.send(search()), table.play("hide", "kira", by=seat("kira"))
    undone, replacement, again = table.amend(wrong["version"], search(2))
    assert undone["outcome"]["versions"] == [wrong["version"], later["version"]]
    assert (replacement["replaces"], again["replaces"], again["by"]) == (wrong["version"], later["version"], "seat")
    assert again["rolls"] == later["rolls"]
    assert undone["summary"] == f"Amended. It was: {wrong['summary']}"


def test_a_larger_pool_rolls_the_extra_a_smaller_drops_the_last_and_amending_again_reverses_it():
    table = gate()
    first = table.send(search())
    larger = table.amend(first["version"], search(2))[1]
    smaller = table.amend(larger["version"], search(-2))[1]
    back = table.amend(smaller["version"], search())[1]
    assert (faces(larger)[:5], len(faces(larger)), faces(smaller), faces(back)) == (
        faces(first),
        7,
        faces(first)[:3],
        faces(first),
    )


@pytest.mark.parametrize("repeated", [{}, {"faces": [10, 9, 8, 2, 1]}])
def test_real_dice_are_kept_and_topped_up(repeated):
    table = gate()
    first = table.send(search(faces=[10, 9, 8, 2, 1]))
    roll = table.amend(first["version"], search(2, **repeated))[1]["rolls"][0]
    assert (roll["faces"][:5], roll["pool"], roll["source"], roll["topped_up"]) == ([10, 9, 8, 2, 1], 7, "entered", 2)


def test_an_entered_total_is_kept_through_two_amendments_unless_replaced():
    table = gate()
    once = table.amend(table.send(search(total=4))["version"], search(1))[1]
    twice = table.amend(once["version"], search(2))[1]
    assert twice["rolls"][0]["total"] == 4
    assert table.amend(twice["version"], search(total=6))[1]["rolls"][0]["total"] == 6


def test_a_later_entered_roll_fits_its_new_pool():
    table = gate()
    light = table.play("set_conditions", "kira", conditions=[])
    table.send(search(faces=[10, 9, 8, 7, 7]))
    dark = light["command"] | {"conditions": [{"label": "Dark", "purpose": "awareness", "amount": -2}]}
    assert faces(table.amend(light["version"], dark)[2]) == [10, 9, 8]


def test_the_next_roll_does_not_repeat_kept_faces_and_undo_is_still_no_reroll():
    table = gate()
    first, second = table.send(search(20)), table.send(search(20))
    again = table.amend(first["version"], None)[1]
    assert faces(again) == faces(second)
    assert faces(table.send(search(20))) not in (faces(first), faces(second))
    table.undo(again["version"])
    assert faces(table.send(search(20))) == faces(second)


def test_a_roll_that_is_newly_needed_does_not_repeat_a_kept_one():
    table = fight(kira=30, guard=20)
    attack = {"type": "attack", "actor": "kira", "target": "guard", "override": "Again"}
    miss = table.send(attack | {"rolls": {"kira.attack": {"total": 0}}})
    hit = table.send(attack | {"rolls": {"kira.attack": {"total": 9}}})
    _, now_a_hit, same_hit = table.amend(miss["version"], attack | {"rolls": {"kira.attack": {"total": 10}}})
    assert same_hit["rolls"][1] == hit["rolls"][1]
    assert now_a_hit["rolls"][1]["faces"] != hit["rolls"][1]["faces"]


def test_if_a_later_command_is_no_longer_legal_the_refusal_names_it():
    table = gate()
    hide = hide_from_all(table, "kira")
    sneak = table.play("sneak", "kira")
    with pytest.raises(Refusal, match=rf"event {sneak['version']} \(Kira sneaks.*not hiding"):
        table.amend(hide["version"], None)


def test_a_players_move_must_still_be_one_that_a_player_could_make():
    table = gate()
    note = table.play("note", text="Dusk")
    table.play("move", "kira", to="hall", by=seat("kira"))
    with pytest.raises(Refusal, match="is hiding"):
        table.amend(note["version"], {"type": "adjust", "actor": "kira", "set": {"stealth": 3}})


def test_a_disclosure_follows_the_roll_that_it_showed():
    table = gate()
    note = table.play("note", text="Dusk")
    table.play("disclose", event=table.play("search", "guard")["version"])
    _, roll, disclosure = table.amend(note["version"], None)
    assert (disclosure["command"]["event"], disclosure["rolls"]) == (roll["version"], roll["rolls"])


def test_the_table_is_not_told_of_an_amendment_that_changes_nothing_that_it_saw():
    table = gate()
    secret = table.add("Lurker", secret=True, **GUARD)
    first = table.send(search())
    before = table.history(table=True), table.seen
    table.amend(secret["version"], None)
    assert (table.history(table=True), table.seen) == before
    table.undo()
    assert table.history(table=True)[-1]["outcome"]["versions"] == [first["table_version"]]


def test_if_it_changes_what_the_table_saw_that_is_replayed_with_nothing_of_the_secret():
    table = gate()
    secret = table.set("guard", awareness_pool=0)
    table.play("hide", "kira", kira_stealth=1)
    table.amend(secret["version"], secret["command"] | {"set": {"awareness_pool": 77}})
    first, undone, again = table.history(table=True)[-3:]
    assert (undone["outcome"]["versions"], again["replaces"]) == ([first["version"]], first["version"])
    assert (first["outcome"]["success"], again["outcome"]["success"]) == (True, False)
    assert undone["summary"] == f"Played again: {first['summary']}"
    assert "77" not in str(table.history(table=True))


def test_a_note_that_is_taken_back_is_not_repeated_to_the_table():
    table, note = gate(), {"type": "note", "text": "The cook is a spy"}
    table.amend(table.send(note)["version"], None)
    table.amend(table.send(note)["version"], note | {"secret": True})
    table.send(note)
    table.undo()
    taken_back = [event["summary"] for event in table.history(table=True) if event["type"] == "undone"]
    assert taken_back == ["Taken back: A note.", "Taken back: A note.", "Undone: A note."]


def test_the_table_cannot_tell_an_action_that_is_struck_out_from_one_that_is_made_secret():
    def told(instead):
        table = gate()
        spy = table.add("Spy", **GUARD)
        table.play("search", "kira", kira_awareness=0)
        table.amend(spy["version"], instead and spy["command"] | instead)
        return [
            (event["summary"], event["command"], event["outcome"]) for event in table.history(table=True)
        ], table.seen

    assert told(None) == told({"secret": True})


def test_real_dice_that_a_smaller_pool_left_off_come_back():
    table, real = gate(), [1, 2, 3, 7, 10]
    fewer = table.amend(table.send(search(faces=real))["version"], search(-2))[1]
    back = table.amend(fewer["version"], search())[1]
    assert (faces(fewer), faces(back), "topped_up" in back["rolls"][0]) == (real[:3], real, False)


def test_real_dice_for_a_roll_that_was_not_made_come_back():
    table, attack = fight(), {"type": "attack", "actor": "kira", "target": "guard"}
    hit = table.play("attack", "kira", target="guard", kira_attack=3, kira_damage=[7, 8, 9])
    miss = table.amend(hit["version"], attack | {"rolls": {"kira.attack": {"total": 0}}})[1]
    assert table.amend(miss["version"], attack | {"rolls": {"kira.attack": {"total": 3}}})[1]["rolls"] == hit["rolls"]


def test_each_die_keeps_its_source_when_something_earlier_is_amended():
    table = gate()
    note = table.play("note", text="Dusk")
    larger = table.amend(table.send(search(faces=[1, 2, 3, 7, 10]))["version"], search(2))[1]
    assert table.amend(note["version"], None)[1]["rolls"] == larger["rolls"]
    assert larger["rolls"][0]["topped_up"] == 2


def test_emptying_a_total_lets_the_server_roll():
    table = gate()
    rolled = table.amend(table.send(search(total=4))["version"], search(total=None))[1]["rolls"][0]
    assert (rolled["source"], len(rolled["faces"])) == ("server", 5)


def test_a_players_action_stays_hers_and_reads_as_amended():
    table = gate()
    undone, again = table.amend(table.send(search(), seat("kira"))["version"], search(1))
    assert (again["by"], again["amended_by"]) == ("seat", "storyteller")
    assert undone["summary"] == "Amended. It was: Kira searches, and finds no one."
    assert table.history(table=True)[-2]["summary"] == "Taken back: Kira searches, and finds no one."


def test_an_amended_name_keeps_its_id():
    table = gate()
    cook = table.add("Cok", **GUARD)
    table.play("search", "cok")
    assert table.amend(cook["version"], cook["command"] | {"name": "Cook"})[2]["summary"].startswith("Cook searches")


def test_an_amendment_is_bounded_in_bytes(monkeypatch):
    table = gate()
    first = table.play("note", text="x" * 5_000)
    monkeypatch.setattr(limits, "AMEND_BYTES", 10_000)
    with pytest.raises(Refusal, match="reaches back"):
        table.amend(first["version"], None)
