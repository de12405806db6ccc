"""The lead is read aloud or pasted into a chat: the goal, the turning points and how it ended."""

import re
from itertools import pairwise

import pytest

from projections.recap.story import as_markdown
from services.outgoing.discord.messages import recap_messages
from tests.projections.recap.test_recap import lead, manor, recap_of, sections, told
from tests.support.casts import GUARD, KIRA, fight, gate, under_stealth, vault
from tests.support.guards import both_games, guarded
from tests.support.table import Table
from tests.support.twins import Twins


def recap(game, table=True, name="Test"):
    return recap_of(zip(game.records, game.versions, strict=True), table, name)


def burglary():
    table = manor()
    table.play("set_thing", name="Ledger", place="roof", goal=True)
    table.play("sneak", "kira", to="garden", text="Over the wall", kira_stealth=6, guard_awareness=1)
    table.play("sneak", "bram", to="garden", bram_stealth=1, guard_awareness=3)
    table.play("sneak", "kira", to="roof", kira_stealth=7, guard_awareness=0)
    return table


def test_it_tells_the_goal_the_turning_points_and_how_it_ended():
    table = burglary()
    table.play("take", "kira", thing="Ledger")
    table.play("end_encounter")
    assert lead(table) == [
        "Kira and Bram are after the Ledger. It begins in the lane.",
        "Kira: “Over the wall.” Kira sneaks to the garden, unseen by Guard."
        " Bram sneaks to the garden, but is spotted by Guard.",
        "On the roof, Kira takes the Ledger.",
        "In the end, Kira has the Ledger. Kira is on the roof. Bram is in the garden.",
    ]
    assert as_markdown(recap(table)).startswith("\n\n".join(["# Previously: Test", *lead(table), "---", "## The way"]))


def test_a_failure_and_a_night_that_is_still_going():
    table = burglary()
    table.set("kira", down=True)
    assert lead(table)[-1] == (
        "As we left it, the party does not have the Ledger, left on the roof."
        " Kira is down on the roof. Bram is in the garden, in the open."
    )
    table.play("end_encounter")
    assert lead(table)[-1] == (
        "In the end, the party does not have the Ledger, left on the roof. Bram is in the garden. Kira is down."
    )
    assert lead(Table("selnalora")) == ["No one of the party is here."]


@both_games
def test_with_no_goal_what_the_party_took_is_its_prize(ruleset):
    table = guarded(ruleset)
    table.play("set_thing", name="Orrun's seal", place="road")
    table.play("take", "kira", thing="Orrun's seal")
    assert lead(table)[1:] == [
        "Kira takes Orrun's seal.",
        "As we left it, Kira has Orrun's seal. Kira is on the road, in the open.",
    ]


def test_a_thing_that_is_made_the_goal_afterwards_was_still_the_theft():
    table = guarded("exalted3")
    for name in ("Rope", "Lamp", "Cup", "Ring"):
        table.play("set_thing", name=name, place="road")
        table.play("take", "kira", thing=name)
    assert "Cup" not in " ".join(lead(table)[:-1])
    table.play("set_thing", name="Cup", goal=True)
    assert "Cup" in " ".join(lead(table)[1:-1])


@pytest.mark.parametrize("padding", ["", " *_😀_*" * 30], ids=["plain", "the longest names"])
def test_a_very_long_night_fits_one_message_and_keeps_the_theft(padding):
    table, place = Table("exalted3"), f"hall{padding}"
    for n in range(12):
        table.add(f"Hero {n}{padding}", "party", place, **KIRA)
        table.add(f"Guard {n}{padding}", place=place, **GUARD)
    ids = list(table.state["characters"])
    table.play("set_thing", name="Ledger", place=place, goal=True)
    table.add("Kira", "party", place, **KIRA)
    for n, id in enumerate(ids):
        table.play("note", text=f"Note {n}, " + "and *so* on, " * 700)
        table.set(id, down=True)
        if n == 11:
            table.play("take", "kira", thing="Ledger", text="Ever so slowly. " * 600)
    for for_table in (True, False):
        whole = recap(table, for_table, name=f"Night{padding}")
        (message,) = recap_messages(whole)
        assert "Kira takes the Ledger" in message
        assert "Kira has the Ledger" in message
        assert len(whole["lead"]) <= 12


def test_a_long_night_is_told_all_through():
    table = gate()
    for n in range(100):
        table.play("note", text=f"Bell {n}")
    bells = [int(n) for n in re.findall(r"\d+", " ".join(lead(table)))]
    assert (len(bells), bells[0], bells[-1], sorted(bells)) == (10, 0, 99, bells)
    assert max(later - earlier for earlier, later in pairwise(bells)) < 20


@both_games
def test_in_random_play_it_fits_and_each_goal_that_was_taken_is_told(ruleset):
    twins = Twins(ruleset, 1)
    for _ in range(150):
        twins.step()
    for for_table in (True, False):
        whole = recap(twins.haunted, for_table)
        assert len(recap_messages(whole)) == 1
        events = [event for event in twins.haunted.history(for_table) if not event.get("undone")]
        taken = {each["thing"] for event in events for each in event["effects"] if each.get("goal") and "actor" in each}
        assert [thing for thing in taken if thing not in " ".join(whole["lead"])] == []


@pytest.mark.parametrize("awareness", [0, 6])
def test_the_table_cannot_tell_a_near_miss_from_a_wide_one(awareness):
    table = manor()
    table.play("sneak", "kira", to="garden", kira_stealth=7, guard_awareness=awareness)
    assert lead(table)[1] == "Kira sneaks to the garden, unseen by Guard."
    assert ("with nothing to spare" in lead(table, table=False)[1]) == (awareness == 6)
    assert not re.search("close|near", str(recap(table)))


def test_a_withdrawal_says_whether_she_got_away():
    table = fight()
    table.play("adjust", "kira", set={"place": "far"})
    table.play("withdraw", "kira", kira_athletics=9)
    assert "Kira tries to flee, but is not yet clear." in told(table)
    table.undo()
    table.play("withdraw", "kira", kira_athletics=10)
    assert "Kira gets away from the fight." in told(table)


def test_a_roll_is_told_by_what_it_was_for_and_an_ambush_by_whom_it_was_on():
    table = under_stealth(vault(), kira=20)
    table.play("challenge", "warden", element="air", difficulty=9, warden_air=8)
    table.play("challenge", "kira", element="air", difficulty=9, text="Works the bolt", kira_air=9)
    table.play("challenge", "kira", element="air", difficulty=9, kira_air=8)
    table.play("ambush", "kira", warden_air=2)
    for for_table in (True, False):
        assert (
            "Kira: “Works the bolt.” Kira pulls it off. Kira fails at a feat of Air. Kira springs an ambush on Warden."
        ) in told(table, for_table)
        assert not re.search("Challenge|Warden fails", told(table, for_table))


def test_the_storytellers_own_notes_on_a_character_are_no_part_of_the_story():
    table = manor()
    expected = sections(table, table=False)
    table.play("set_notes", "guard", notes="Bribable")
    assert sections(table, table=False) == expected


@pytest.mark.parametrize(
    ("place", "said"),
    [("Garden", "in the Garden"), ("Wheel pit", "in the Wheel pit"), ("Nexus", "in Nexus"), ("Ann's room", "in Ann's")],
)
def test_a_common_place_has_an_article_even_with_a_capital(place, said):
    table = Table("exalted3")
    table.add("Kira", "party", place, **KIRA)
    assert said in lead(table)[0]


def test_a_search_that_just_misses_is_told_once_and_a_flourish_is_told():
    table = under_stealth(vault(), kira=12)
    for place in ("yard", "office", "vault"):
        for id in ("kira", "warden"):
            table.set(id, place=place)
        table.play("search", "warden", warden_air=11)
    table.play("challenge", "kira", element="earth", difficulty=2, kira_earth=18)
    for for_table in (True, False):
        text = " ".join(recap(table, for_table)["lead"])
        assert (text.count("Warden searches"), "in style" in text) == (1, True), text


def test_the_first_slip_is_told_however_much_follows_from_it():
    table = manor()
    table.play("sneak", "kira", to="garden", kira_stealth=0, guard_awareness=3)
    for n in range(12):
        table.add(f"Thug {n}", place="garden", **GUARD)
        table.play("set_thing", name=f"Gem {n}", place="garden", goal=n < 9)
        table.play("take", "kira", thing=f"Gem {n}")
        table.set(f"thug-{n}", down=True)
    assert "is spotted by Guard" in " ".join(lead(table))


def test_the_first_slip_with_the_goal_in_hand_is_told_too():
    table = burglary()
    table.play("take", "kira", thing="Ledger")
    for n in range(7):
        table.play("set_thing", name=f"Gem {n}", place="roof", goal=True)
        table.play("take", "kira", thing=f"Gem {n}")
    table.add("Captain", place="roof", **GUARD | {"awareness_pool": 0})
    table.play("search", "captain", captain_awareness=20)
    table.play("join_battle", actors=["bram", "guard"])
    assert "Captain searches, and finds Kira" in " ".join(lead(table))


@pytest.mark.parametrize(
    ("fate", "told"), [("down", "Bram is carrying Guard."), ("surrendered", "Guard has surrendered.")]
)
def test_the_ending_names_a_foe_whom_the_party_has(fate, told):
    table = burglary()
    table.set("guard", **{fate: True})
    table.play("take", "bram", body="guard")
    assert lead(table)[-1].endswith(told)
    assert ("Guard surrenders." in " ".join(lead(table))) == (fate == "surrendered")


def test_one_who_ends_in_disguise_is_not_in_the_open():
    table = burglary()
    table.play("reveal", "kira")
    table.play("disguise", "kira", guise="a maid", kira_roll=3)
    assert "Kira is on the roof, disguised as a maid." in lead(table)[-1]


def test_an_alarm_that_is_heard_is_told_even_if_it_takes_alertness_to_its_limit():
    table = Table("selnalora", alertness=0, alertness_limit=10)
    table.play("link", between=["hall", "study"])
    table.add("Kira", "party", "hall")
    table.add("Clerk", place="study")
    table.play("raise_alarm", "clerk", amount=15)
    assert "An alarm goes up in the study." in " ".join(lead(table))


@pytest.mark.parametrize(("drops", "told"), [(1, (2, 1)), (3, (2, 0))])
def test_a_goal_that_changes_hands_is_followed_all_the_way_or_only_at_its_ends(drops, told):
    table = burglary()
    table.play("take", "kira", thing="Ledger")
    for _ in range(drops):
        table.play("drop", "kira", thing="Ledger")
        table.play("take", "kira", thing="Ledger")
    story = " ".join(lead(table)[1:-1])
    assert (story.count("takes") + story.count("and the Ledger"), story.count("puts")) == told


def test_a_heros_fall_and_her_waking_are_told_however_many_foes_fall():
    table = burglary()
    for n in range(12):
        table.add(f"Thug {n}", place="garden", **GUARD)
        table.play("note", text=f"Bell {n} rings.")
        table.set(f"thug-{n}", down=True)
        if n in (5, 7):
            table.set("kira", down=n == 5)
    story = " ".join(lead(table))
    assert ("Kira is knocked out" in story, "Kira comes round" in story) == (True, True)


def test_the_party_has_a_goal_that_is_on_a_foe_whom_it_carries():
    table = burglary()
    table.set("guard", down=True)
    table.play("set_thing", name="Ledger", carrier="guard", goal=True, worn=True)
    table.play("take", "bram", body="guard")
    assert "Bram has the Ledger, still on Guard." in lead(table)[-1]


def test_one_whom_a_secret_foe_has_found_is_not_said_to_come_out_of_hiding():
    table = burglary()
    table.add("Ghost", place="roof", secret=True, **GUARD)
    table.play("search", "ghost", ghost_awareness=20)
    table.play("reveal", "ghost")
    told = as_markdown(recap(table))
    assert ("Ghost spots Kira" in told, "comes out of hiding" in told, "never caught" in told) == (True, False, False)


def test_no_one_is_told_as_acting_after_he_falls():
    table = burglary()
    table.add("Cook", place="garden", **GUARD)
    table.play("stand_down")
    for foe in ("guard", "cook"):
        table.set(foe, down=True)
    assert "Cook finds Guard down in the garden, and then is knocked out." in " ".join(lead(table))


def test_those_who_fall_one_after_another_share_a_sentence():
    table = manor()
    table.add("Captain", place="garden", **GUARD)
    table.play("sneak", "kira", to="garden", kira_stealth=4, guard_awareness=0, captain_awareness=0)
    table.play("set_guards_react", guards_react=False)
    for foe in ("captain", "guard"):
        table.set(foe, down=True)
    assert "Captain and Guard are knocked out." in " ".join(lead(table))


def test_the_blow_that_fells_a_foe_is_told_among_weightier_things():
    table = vault()
    table.play("challenge", "kira", element="fire", target="warden", against="earth", kira_fire=6, warden_earth=5)
    table.set("warden", down=True)
    for text in ("A bell", "A dog"):
        table.play("note", text=text)
    for element in ("earth", "air"):
        table.play("challenge", "kira", element=element, difficulty=1, **{f"kira_{element}": 20})
    assert "gets the better of Warden" in " ".join(lead(table))
