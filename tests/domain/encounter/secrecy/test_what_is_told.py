"""Details that only the storyteller is told. Twins that play alike would share these, and so miss a leak."""

import json
import re

import pytest

from domain.audience import Audience
from domain.encounter.playing.resolve import Declaration
from domain.encounter.secrecy.telling import telling
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from domain.rulebook.scene import CharacterSheet
from projections.analytics.counting import facts_of
from tests.support.casts import GUARD, fight, gate, hide_from_all, under_stealth, vault


def last_event(table, audience):
    record = table.records[-1]
    event = table.history(table=audience is Audience.TABLE)[-1]
    facts = facts_of(record.event, telling(record, audience=audience), audience=audience)
    return json.dumps([event | {"id": None, "hash": None}, facts])


def kept_from_the_table(table, detail):
    """The table is told of the last event, but only the storyteller of this."""
    assert table.records[-1].event.table
    return detail in last_event(table, Audience.STORYTELLER) and detail not in last_event(table, Audience.TABLE)


@pytest.mark.parametrize(("make", "traits"), [(gate, {"soak": 77}), (vault, {"speed": 77})])
def test_the_traits_of_a_foe_who_is_added_in_plain_view(make, traits):
    table = make()
    table.add("Cook", **traits)
    assert kept_from_the_table(table, "77")


def test_the_hardness_that_stopped_a_blow():
    table = fight()
    table.set("guard", hardness=77)
    table.play("attack", "kira", target="guard", kind="decisive", kira_attack=9)
    assert kept_from_the_table(table, "77")


def test_a_foes_botch():
    table = gate()
    table.play("hide", "guard", guard_stealth=[1, 2, 2, 2], kira_awareness=1)
    assert kept_from_the_table(table, "a botch")


def test_the_name_of_a_foes_weapon():
    table = fight(guard=8, kira=5)
    table.set("guard", attacks=[GUARD["attacks"][0] | {"name": "Poisoned pin"}])
    table.play("attack", "guard", target="kira", weapon="Poisoned pin")
    assert kept_from_the_table(table, "Poisoned")


def test_why_alertness_changed():
    table = vault(alertness=0)
    table.play("change_alertness", amount=5, reason="The spy talked")
    assert kept_from_the_table(table, "spy")


def test_where_a_foe_came_from_before_he_was_met():
    table = gate()
    table.add("Cook", place="attic")
    table.play("move", "cook", to="main")
    assert kept_from_the_table(table, "attic")


def test_which_foe_has_the_best_air():
    table = under_stealth(vault(), kira=20)
    table.play("ambush", "kira")
    assert kept_from_the_table(table, "warden")


def test_the_difficulty_of_a_foes_sneak():
    table = under_stealth(vault(), warden=20)
    table.play("sneak", "warden", difficulty=77)
    assert kept_from_the_table(table, "77")


def test_what_a_foes_repeated_tactic_cost_him():
    table = vault()
    for _ in range(4):
        table.play("hide", "warden", tactic="rafters", warden_earth=99)
    assert kept_from_the_table(table, "15")


def test_a_roll_that_a_party_member_makes_only_because_of_someone_secret():
    table = gate()
    table.add("Lurker", secret=True, **GUARD)
    table.play("hide", ["lurker", "kira"], lurker_stealth=9, kira_stealth=9, kira_awareness=1, guard_awareness=0)
    assert kept_from_the_table(table, "kira.awareness")


def test_a_secret_characters_dice_among_those_that_are_disclosed():
    table = gate()
    table.add("Lurker", secret=True, **GUARD)
    table.play("disclose", event=table.play("search", ["guard", "lurker"])["version"])
    assert kept_from_the_table(table, "lurker")
    assert "guard.awareness" in last_event(table, Audience.TABLE)


def test_what_made_up_a_foes_pool_when_its_dice_are_disclosed():
    table = gate()
    charm = {"name": "Grave Sight", "purposes": ["awareness"], "dice": 2, "successes": 1, "double": 9, "reroll": [1]}
    table.set("guard", charms=[charm])
    table.play("add_condition", "guard", label="Drunk", purpose="awareness", amount=-1)
    search = table.play("search", "guard", rolls={"guard.awareness": {"charms": ["Grave Sight"]}})
    table.play("disclose", event=search["version"])
    (rolled,), (shown,) = search["rolls"], table.history(table=True)[-1]["rolls"]
    assert "Grave Sight" in str(rolled)
    assert not re.search("Grave Sight|Drunk", last_event(table, Audience.TABLE))
    assert (shown["faces"], shown["total"], shown["base"]) == (rolled["faces"], rolled["total"], 5)
    assert shown["modifiers"] == [{"label": "Modifiers", "amount": 1, "to": "total"}]


def test_which_of_the_roster_a_disguised_foe_is(monkeypatch):
    table, context = gate(), Context({"assassin": CharacterSheet("Assassin", "foes", GUARD)})
    with monkeypatch.context() as patch:
        parse = Declaration.parse
        patch.setattr(table, "declaration", lambda sent, _: parse(table.game, json.dumps(sent), STORYTELLER, context))
        table.play("add_character", from_roster="assassin", name="Beggar")
    assert kept_from_the_table(table, "assassin")
    hide_from_all(table, "beggar")
    assert kept_from_the_table(table, "assassin")


def test_the_dice_that_were_tried_in_a_draft_do_not_return():
    table = gate()
    tried = table.play("search", "kira", kira_awareness={"dice": 30})
    table.undo()
    table.publish()
    assert table.send(tried["command"])["rolls"] != tried["rolls"]
