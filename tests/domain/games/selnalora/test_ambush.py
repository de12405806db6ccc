import pytest

from tests.support.casts import THIEF, under_stealth, vault
from tests.support.table import roll, seat

PARTY = ("Kira", "Bram")


def with_budget(budget, **options):
    table = under_stealth(vault(party=PARTY, **options), kira=40, bram=budget + 4)
    table.play("ambush", "kira", warden_air=4)
    return table


def test_everyone_there_must_be_under_stealth_or_covered():
    table = vault(party=PARTY)
    table.refuses("not_hidden", "ambush", "kira")
    assert "Bram" in under_stealth(table, kira=15).refuses("ally_exposed", "ambush", "kira")
    assert table.play("ambush", "kira", covered={"bram": "kira"}, warden_air=4)["outcome"]["budget"] == 11


def test_only_the_party_ambushes_and_only_outside_combat():
    table = under_stealth(vault(), kira=15, warden=15)
    table.refuses("party_only", "ambush", "warden")
    table.play("start_combat")
    table.refuses("already_in_combat", "ambush", "kira")


def test_the_lowest_stealth_less_the_foes_air_is_the_budget():
    state = with_budget(12).state
    assert (state["status"], state["budget"], state["round"]) == ("ambush", 12, 0)


@pytest.mark.parametrize(
    ("air", "challenger"), [("1d12+9", "warden"), ("2d8", "seer"), ("2d6+3", "seer"), ("2d6+2", "warden")]
)
def test_the_challenger_has_the_best_average_then_attribute_then_arrived_first(air, challenger):
    table = under_stealth(vault(), kira=15)
    table.add("Seer", air=air)
    table.add("Brute", earth="9d12")
    table.add("Oracle", place="tower", air="9d12")
    assert table.play("ambush", "kira")["rolls"][0]["key"] == f"{challenger}.air"


def test_at_zero_it_fails_and_standard_combat_starts_without_stealth():
    table = with_budget(0)
    assert [table.state[name] for name in ("status", "budget", "phases")] == [
        "combat",
        None,
        ["boss", "player", "monster", "environment"],
    ]
    assert (table["kira"]["stealth"], table["bram"]["stealth"]) == (0, 0)


def test_until_the_budget_is_spent_no_one_there_acts():
    with_budget(12).refuses("ambush_pending", "search", "warden")


def test_bonus_ki_costs_five_each_and_what_is_left_is_lost():
    table = with_budget(14)
    table.refuses("over_budget", "spend_ambush", reorder=True)
    event = table.play("spend_ambush", by=seat("bram"), bonus_ki={"kira": "earth", "bram": "fire"})
    assert (event["outcome"]["lost"], table.state["budget"], table["kira"]["stealth"]) == (4, None, 0)
    assert (table["kira"]["bonus_ki"], table["bram"]["bonus_ki"]) == (["earth"], ["fire"])


def test_a_bonus_ki_is_one_more_die_of_its_element_once():
    (table := with_budget(5)).play("spend_ambush", bonus_ki={"kira": "earth"})
    table.refuses("no_bonus_ki", "hide", "kira", tactic="wind", element="air", kira_air={"bonus_ki": True})
    assert roll(table.play("hide", "kira", tactic="dust", kira_earth={"bonus_ki": True}), "kira.earth")["pool"] == 3
    assert table["kira"]["bonus_ki"] == []


@pytest.mark.parametrize(
    ("alertness", "first_round"),
    [(None, ["player", "boss", "monster", "environment"]), (0, ["player", "boss", "player", "monster", "environment"])],
)
def test_the_reorder_changes_the_first_round_only(alertness, first_round):
    table = with_budget(15, alertness=alertness)
    table.add("Baron", rank="boss")
    table.play("spend_ambush", reorder=True)
    played = []
    while table.state["round"] == 1:
        played.append(table.state["phase"])
        assert table.state["acting"] == {"player": ["kira", "bram"], "boss": ["baron"], "monster": ["warden"]}.get(
            played[-1], []
        )
        table.play("next_phase")
    assert (played, table.state["phases"]) == (first_round, ["boss", "player", "monster", "environment"])


def test_alertness_pays_in_any_mix_but_only_under_the_system():
    with_budget(8).refuses("no_alertness", "spend_ambush", reorder=True, alertness=7)
    table = with_budget(8, alertness=10)
    table.refuses("over_budget", "spend_ambush", reorder=True, alertness=6)
    table.refuses("overpaid", "spend_ambush", reorder=True, alertness=16)
    table.play("spend_ambush", reorder=True, alertness=7)
    assert table.state["alertness"] == 17


def test_a_lookout_elsewhere_is_not_counted_keeps_stealth_and_gets_nothing():
    table = under_stealth(vault(), kira=15)
    table.add("Wren", "party", place="street", **THIEF)
    under_stealth(table, wren=2).play("ambush", "kira", warden_air=4)
    table.refuses("not_there", "spend_ambush", bonus_ki={"wren": "air"})
    table.play("spend_ambush")
    assert (table["wren"]["stealth"], table.state["acting"]) == (2, ["kira"])
