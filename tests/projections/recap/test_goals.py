"""The recap and the search tell what became of things."""

from domain.campaign.aggregate import Listing
from projections.history.terms import involved_in, words_of
from projections.recap.story import Story
from tests.support.casts import KIRA
from tests.support.guards import guarded
from tests.support.manor import last_told, put
from tests.support.table import NOON, audience


def sections(table, of_the_table):
    story = Story(audience(of_the_table))
    for record, after in zip(table.records, table.versions, strict=True):
        story.add(record, after)
    return {each["heading"]: " ".join(each["paragraphs"]) for each in story.recap(Listing("Test", NOON))["sections"]}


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
    ours, hers = sections(table, True), sections(table, False)
    ledger = "Kira takes Ledger. Bram has it."
    assert ours["What they came for"] == f"{ledger} Seal lies on the road, as far as the party knows."
    assert hers["What they came for"] == f"{ledger} Guard takes Seal. Guard has it. Idol lies in the study."
    assert "Kira gives Ledger to Bram." in str(ours)
    assert "map changes" not in str(ours)


def test_a_taking_is_found_by_the_things_name_and_by_the_body_that_is_carried():
    table = guarded("exalted3", guard="road")
    table.play("set_thing", name="Keys", carrier="guard")
    table.set("guard", down=True)
    table.play("take", "kira", thing="keys")
    assert ("keys" in words_of(last_told(table)), involved_in(last_told(table))) == (True, ["kira", "guard"])
    table.play("take", "kira", body="guard")
    assert involved_in(last_told(table)) == ["kira", "guard"]
