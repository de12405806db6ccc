"""What the screens are offered."""

import pytest

from tests.support.casts import GUARD, KIRA, KNIFE, THIEF, TRAITS, fight, gate, hide_from_all, join_battle, vault
from tests.support.table import Table


def guided(table, player=False):
    return table.view(table=player, offers=True)


def labels(table, id, player=False):
    return [offer["label"] + "!" * offer["likely"] for offer in guided(table, player)["characters"][id]["offers"]]


def offered(table, id, label, player=False):
    return next(offer for offer in guided(table, player)["characters"][id]["offers"] if offer["label"] == label)


def test_the_likeliest_step_follows_the_fight():
    table = gate()
    assert labels(table, "kira")[0] == "Hide!"
    hide_from_all(table, "kira")
    assert (labels(table, "kira")[0], labels(table, "guard")[0]) == ("Sneak!", "Search!")
    join_battle(table, kira=9, guard=4)
    assert labels(table, "kira")[0] == "Ambush!"
    table.play("hold_at_bay", "kira", target="guard")
    assert labels(table, "guard")[:3] == ["Cooperate!", "Struggle", "Surrender"]
    assert guided(table)["next"] == {"text": "Guard must answer Kira.", "actor": "guard"}
    table.play("hold_round", "guard", response="struggle")
    assert labels(table, "kira")[0] == "Attack!"


def test_one_who_is_going_to_ground_is_offered_her_roll_and_then_the_end_of_her_turn():
    table = gate()
    hide_from_all(table, "kira")
    join_battle(table, kira=9, guard=4)
    table.play("go_to_ground", "kira")
    assert labels(table, "kira")[0] == "Ground roll!"
    table.play("ground_roll", "kira", kira_stealth=9, guard_awareness=0)
    assert labels(table, "kira")[0] == "End turn!"


def test_sight_follows_the_map_and_the_table_is_told_of_no_secret_watcher():
    table = gate()
    table.add("Lookout", place="roof", **GUARD)
    table.add("Lurker", secret=True, **GUARD)
    assert guided(table)["characters"]["kira"]["sight"] == {"guard": True, "lurker": True}
    table.play("link", between=["main", "roof"], sight=True)
    assert guided(table, player=True)["characters"]["kira"]["sight"] == {"guard": True, "lookout": True}


def test_a_lasting_charm_is_offered_while_she_can_pay_and_then_its_end_and_a_rest():
    table = gate()
    charms = [{"name": name, "motes": motes, "lasts": "scene"} for name, motes in (("Cheap", 3), ("Dear", 9))]
    table.play("adjust", "kira", set={"personal_motes": 5, "charms": [*charms, {"name": "Instant"}]})
    assert [label for label in labels(table, "kira") if "Begin" in label] == ["Begin Cheap"]
    table.play(**offered(table, "kira", "Begin Cheap")["command"])
    assert [label for label in labels(table, "kira") if "Cheap" in label] == ["End Cheap"]
    assert "Rest" not in [offer["label"] for offer in guided(table)["offers"]]
    table.play("deactivate", "kira", charm="Cheap")
    assert {"type": "rest", "actors": ["kira"]} in [offer["command"] for offer in guided(table)["offers"]]


def test_only_the_storyteller_is_offered_a_clash_and_only_on_the_same_initiative():
    table = gate()
    join_battle(table, kira=5, guard=5)
    assert offered(table, "kira", "Attack")["choices"]["clash"] == [{"value": "guard", "label": "Guard"}]
    assert offered(table, "kira", "Attack", player=True)["choices"]["clash"] == []
    table.play("adjust", "guard", add={"initiative": -1})
    assert offered(table, "kira", "Attack")["choices"]["clash"] == []


def test_no_clash_is_offered_with_one_whose_weapon_cannot_reach():
    table = Table("exalted3")
    table.add("Kira", "party", **KIRA | {"attacks": [KNIFE | {"name": "Bow", "range": "long", "ranged": "archery"}]})
    table.add("Guard", place="wall", **GUARD)
    table.play("link", between=["main", "wall"], sight=True)
    join_battle(table, kira=5, guard=5)
    table.refuses("cannot_clash", "attack", "kira", target="guard", clash={})
    assert offered(table, "kira", "Attack")["choices"]["clash"] == []


def test_a_clash_is_offered_with_one_who_was_tied_and_has_since_been_withered():
    table = fight(kira=9, bram=9, guard=9)
    table.play("attack", "kira", target="guard", kira_attack=5, kira_damage=2, end_turn=True)
    assert (table["bram"]["initiative"], table["guard"]["initiative"]) == (9, 7)
    assert offered(table, "bram", "Attack")["choices"]["clash"] == [{"value": "guard", "label": "Guard"}]
    assert "clash_winner" in table.play("attack", "bram", target="guard", clash={})["outcome"]


def test_activate_is_among_her_actions_only_while_she_can_pay_for_a_charm():
    table = gate()
    table.set("kira", personal_motes=3, charms=[{"name": "Cloak", "motes": 3, "lasts": "scene"}])
    assert "activate" in table["kira"]["actions"]
    table.set("kira", motes={"personal": 0})
    assert table.refuses("cannot_pay", "activate", "kira", charm="Cloak") == "Kira has 0 motes, and that takes 3."
    assert "activate" not in table["kira"]["actions"]


def test_a_player_is_offered_to_cover_an_ally_only_with_an_art():
    table = Table("selnalora")
    table.add("Kira", "party", earth="2d6")
    table.add("Guard", air="2d6")
    table.add("Bram", side="party")
    table.play("hide", "kira", tactic="crates", kira_earth=20)
    covering = "Ambush, covering allies"
    assert (covering in labels(table, "kira"), covering in labels(table, "kira", player=True)) == (True, False)
    table.play("adjust", "kira", set={"arts": [{"name": "Veil", "covers": True}]})
    assert offered(table, "kira", covering, player=True)["command"]["covered"] == {"bram": "kira"}


@pytest.fixture
def across_a_gap():
    """Seln Alora: Kira hides by a guard, and Bram stands on a roof that overlooks them."""
    table = Table("selnalora")
    table.add("Kira", "party", **THIEF)
    table.add("Guard", air="2d6")
    table.add("Bram", "party", "roof", **THIEF)
    table.play("link", between=["main", "roof"], sight=True)
    table.play("hide", "kira", tactic="crates", kira_earth=20)
    return table


def test_an_ambush_is_offered_with_cover_and_bonus_ki_for_an_ally_in_sight(across_a_gap):
    table = across_a_gap
    table.play(**offered(table, "kira", "Ambush, covering allies")["command"], guard_air=1)
    assert list(guided(table)["offers"][0]["choices"]) == ["bonus_ki.kira", "bonus_ki.bram"]


def test_one_who_fights_from_a_place_in_sight_is_offered_what_a_fighter_is(across_a_gap):
    table = across_a_gap
    table.play("start_combat", place="main")
    assert [each["value"] for each in offered(table, "bram", "Hide")["choices"]["element"]] == ["earth", "air"]
    assert labels(table, "bram")[:2] == labels(table, "kira")[:2] == ["Other action!", "End turn"]


def handy(table, id, player=False):
    return [offer["label"] for offer in guided(table, player)["characters"][id]["offers"] if offer.get("handy")]


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
def test_a_noise_is_kept_at_hand_only_while_the_table_knows_of_someone_to_hear_it(ruleset):
    table = Table(ruleset)
    table.add("Kira", "party", **TRAITS[ruleset][0])
    table.play("link", between=["main", "yard"])
    table.add("Guard", place="yard", **TRAITS[ruleset][1])
    assert "Make a noise" in labels(table, "kira", player=True)
    assert "Make a noise" not in handy(table, "kira", player=True)
    table.play("link", between=["main", "yard"], sight=True)
    assert "Make a noise" in handy(table, "kira", player=True)[:4]
    assert "Make a noise" not in handy(table, "guard")
    table.set("guard", down=True)
    assert "Make a noise" not in handy(table, "kira", player=True)


def test_moving_the_fight_on_says_who_would_lose_a_turn():
    def moving_on(table, type):
        offer = next(offer for offer in guided(table)["offers"] if offer["command"]["type"] == type)
        return offer["instant"], offer.get("note")

    table = fight(kira=9, guard=4)
    assert moving_on(table, "next_round") == (False, "Kira and Guard have yet to act, and will lose this turn.")
    table.play("end_turn", "kira")
    assert moving_on(table, "next_round") == (False, "Guard has yet to act, and will lose this turn.")
    table.play("full_defense", "guard")
    assert moving_on(table, "next_round") == (True, None)
    assert moving_on(table, "end_combat") == (False, "More than one side is still in the fight.")
    table.set("guard", down=True)
    assert moving_on(table, "end_combat") == (True, None)

    table = vault()
    table.play("start_combat")
    while not (acting := guided(table)["acting"]):
        table.play("next_phase")
    assert moving_on(table, "next_phase")[0] is False
    table.play("other_action", acting[0], text="Waits")
    assert moving_on(table, "next_phase") == (True, None)


def test_a_flurry_or_a_decisive_attack_is_offered_only_where_it_can_be_chosen():
    def hidden(label, field):
        return offered(table, "kira", label).get("choices", {}).get(field) == []

    table = fight(kira=9, guard=4)
    assert (hidden("Attack", "flurry"), hidden("Aim", "flurry"), hidden("Attack", "kind")) == (False, True, False)
    table.play("full_defense", "kira", flurry=True)
    table.set("kira", initiative=-1)
    assert all(hidden(label, "flurry") for label in ("Attack", "Roll", "Disengage", "Other action"))
    assert hidden("Attack", "kind")


def test_nothing_stands_out_while_it_is_not_her_turn():
    assert labels(fight(guard=9, kira=4), "kira", player=True) == ["Reflexive roll"]


def test_an_ambush_is_not_first_against_a_foe_behind_a_window():
    table = vault()
    table.play("link", between=["main", "roof"], sight=True)
    table.play("move", "kira", to="roof")
    table.play("hide", "kira", tactic="crates", kira_earth=20)
    assert labels(table, "kira")[0] == "Ambush!"
    table.play("link", between=["main", "roof"], sight=True, walk=False)
    for player in (False, True):
        assert "Ambush" in labels(table, "kira", player)[1:]
