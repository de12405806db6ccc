"""What the log, a refusal and a preview say of names and numbers."""

from tests.support.casts import GUARD, gate, join_battle


def test_a_name_that_ends_in_s_takes_only_an_apostrophe():
    table = gate()
    table.add("Soldiers", **GUARD)
    join_battle(table, soldiers=9, kira=5, guard=3)
    assert table.view(table=True, offers=True)["next"]["text"] == "Soldiers' turn."
    assert table.play("end_turn", "soldiers")["summary"].startswith("Soldiers' turn ends.")
    assert table.refuses("not_your_turn", "end_turn", "soldiers") == "It is not Soldiers' turn."
    assert table.play("end_turn", "kira")["summary"].startswith("Kira's turn ends.")
