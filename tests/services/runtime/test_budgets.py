import pytest

from services import limits
from services.commands.budgets import Budgets
from services.errors import TooMany


def test_even_empty_writes_use_a_budget_up_and_it_comes_back_but_is_not_saved_up():
    now = 0
    budgets = Budgets(clock=lambda: now)

    def writes_allowed():
        for count in range(100_000):
            try:
                budgets.check("campaign", "seat")
            except TooMany:
                return count
            budgets.spend("campaign", "seat", 0)

    a_day = limits.STORED_BYTES_A_DAY / limits.BYTES_A_WRITE
    assert writes_allowed() == pytest.approx(a_day, abs=1)
    budgets.check("another campaign", "seat")
    now += 3_600
    assert writes_allowed() == pytest.approx(a_day / 24, abs=1)
    now += 30 * 24 * 3_600
    assert writes_allowed() == pytest.approx(a_day, abs=1)
