"""The recap and the search tell what became of things."""

from projections.history.terms import involved_in, words_of
from tests.projections.recap.test_recap import lead, told
from tests.support.casts import KIRA
from tests.support.guards import guarded, hidden_at
from tests.support.heist import burglar, rolled
from tests.support.manor import last_told, put
from tests.support.table import effects


def test_it_says_who_took_each_goal_and_who_has_it_as_far_as_its_reader_knows():
    table = guarded("exalted3", guard="study")
    table.add("Bram", "party", "road", **KIRA)
    for name, place in (("Ledger", "road"), ("Seal", "road"), ("Idol", "study")):
        table.play("set_thing", name=name, place=place, goal=True)
    table.play("set_thing", name="Rope", place="road")
    for name in ("Rope", "Ledger"):
        table.play("take", "kira", thing=name)
    table.play("give", "kira", thing="Ledger", target="bram")
    table.play("move", ["kira", "bram"], to="hall", free=True)
    put(table, "guard", "road")
    table.play("take", "guard", thing="Seal")
    ours, hers = " ".join(lead(table)), " ".join(lead(table, table=False))
    assert ours.startswith("Kira and Bram are after the Ledger and the Seal.")
    assert "Kira takes the Rope and the Ledger. Kira gives the Ledger to Bram." in ours
    assert "Bram has the Ledger. The party does not have the Seal, last seen on the road." in ours
    assert ("Idol" in ours, "Guard" in ours) == (False, False)
    assert "Unknown to the table: Guard takes the Seal." in hers
    assert "not have the Idol, left in the study. The party does not have the Seal, left with Guard." in hers
    assert "map changes" not in told(table)


def test_a_taking_is_found_by_the_things_name_and_by_the_body_that_is_carried():
    table = guarded("exalted3", guard="road")
    table.play("set_thing", name="Keys", carrier="guard")
    table.set("guard", down=True)
    table.play("take", "kira", thing="keys")
    assert ("keys" in words_of(last_told(table), []), involved_in(last_told(table))) == (True, ["kira", "guard"])
    table.play("take", "kira", body="guard")
    assert involved_in(last_told(table)) == ["kira", "guard"]


def test_the_party_is_not_after_what_it_has_from_the_start():
    table = guarded("exalted3", guard="study")
    table.play("set_thing", name="Letter", carrier="kira", goal=True)
    table.play("set_thing", name="Seal", place="road", goal=True)
    table.play("take", "kira", thing="Seal")
    assert lead(table)[0].startswith("Kira is after the Seal.")


def test_the_goals_last_change_of_hands_is_told_however_many_came_before():
    table = guarded("exalted3", guard="road")
    table.play("set_thing", name="Seal", place="road", goal=True)
    for n in range(8):
        table.add(f"Hero {n}", "party", "road", **KIRA)
        table.play("take", f"hero-{n}", thing="Seal")
        table.play("drop", f"hero-{n}", thing="Seal")
    table.play("take", "kira", thing="Seal")
    table.play("give", "kira", thing="Seal", target="guard")
    for n in range(8):
        table.play("note", text=f"Rumour {n}")
    story = " ".join(lead(table))
    assert "Hero 0 takes the Seal" in story
    assert "gives the Seal to Guard" in story


def test_seeing_a_theft_and_seeing_the_thief_are_not_run_into_one_object():
    table = guarded("exalted3", guard="study")
    table.play("set_thing", name="Seal", place="road", missed=True)
    table.play("take", "kira", thing="Seal")
    table.play("move", "guard", to="road", override="He runs")
    assert "Guard sees that the Seal has gone, and then sees Kira." in " ".join(lead(table))


def test_the_goals_last_change_of_hands_is_told_although_it_happened_before():
    table = guarded("exalted3", guard="study")
    table.add("Bram", "party", "road", **KIRA)
    table.play("set_thing", name="Seal", place="road", goal=True)
    table.play("take", "kira", thing="Seal")
    for giver, taker in (("kira", "bram"), ("bram", "kira"), ("kira", "bram")):
        table.play("give", giver, thing="Seal", target=taker)
    assert lead(table)[-2] == "Kira takes the Seal, and then gives the Seal to Bram."


def test_a_thief_who_is_caught_is_not_then_spotted_by_the_same_guard():
    table = burglar("selnalora", "hall", guard="hall")
    hidden_at(table, "kira", "hall", stealth=50)
    table.play("set_thing", name="Pin", carrier="guard", worn=True)
    event = table.play("take", "kira", thing="Pin", **rolled(table, 0), guard_air=5)
    assert effects(event, "spotted") == [{"actor": "kira", "by": "guard"}]
    assert "Guard catches Kira reaching for the Pin." in " ".join(lead(table))
    assert "spots" not in " ".join(lead(table))


def test_getting_a_key_is_told_if_it_opens_a_lock():
    table = burglar("exalted3", "hall")
    table.play("link", between=["hall", "study"], lock=7, key="Iron key")
    for name in ("Rope", "Lamp", "Iron key"):
        table.play("set_thing", name=name, place="hall")
        table.play("note", text=f"There is a {name}")
        table.play("take", "kira", thing=name)
    table.play("unlock", "kira", to="study")
    assert "takes the Iron key" in " ".join(lead(table))
