"""Magic on the rolls that only a hit brings."""

import pytest

from domain.rulebook.admission import STORYTELLER
from tests.support.casts import ESSENCE, fight
from tests.support.table import seat

DEEP_CUT = {"name": "Deep Cut", "purposes": ["damage"], "motes": 3, "dice": 2}
MAGIC = {"kira.damage": {"excellency": 4}, "kira.join_battle": {"excellency": 3}}


def crashed_solar():
    """It is Kira's turn. The guard has crashed her, and the cook has not."""
    table = fight(guard=9, kira=5, cook=3)
    table.play("attack", "guard", target="kira", guard_attack=9, guard_damage=14, end_turn=True)
    table.play("end_turn", "cook")
    table.set("kira", **ESSENCE | {"personal_motes": 2, "excellencies": ["all", "damage"], "charms": [DEEP_CUT]})
    return table


@pytest.mark.parametrize("by", [STORYTELLER, seat("kira")], ids=["storyteller", "player"])
def test_a_preview_offers_their_magic_and_prices_it_all_together(by):
    preview = crashed_solar().preview("attack", "kira", by, target="guard", rolls=MAGIC)
    assert [roll["key"] for roll in preview["rolls"]] == ["kira.attack"]
    assert preview["options"]["kira.damage"] == {"excellency": 8, "step": 1, "charms": ["Deep Cut"]}
    assert preview["options"]["kira.join_battle"]["excellency"] == 6
    assert preview["costs"]["kira"] == {"personal": 2, "peripheral": 5, "willpower": 0, "anima": "glowing"}


def test_no_join_battle_is_offered_where_there_can_be_no_shift():
    assert "kira.join_battle" not in crashed_solar().preview("attack", "kira", target="cook")["options"]


def test_what_she_could_not_pay_for_a_shift_is_refused_before_any_die_and_a_miss_costs_nothing():
    table = crashed_solar()
    missing = {"target": "guard", "rolls": MAGIC | {"kira.attack": {"total": 0}}}
    table.set("kira", peripheral_motes=4)
    table.refuses("cannot_pay", "attack", "kira", **missing)
    table.set("kira", peripheral_motes=5)
    table.play("attack", "kira", **missing)
    assert table["kira"]["motes"] == {"personal": 2, "peripheral": 5, "committed": 0}
