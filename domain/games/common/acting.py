"""An action that both games have. Each game says when a character can take one, and what that spends."""

from typing import Any

from domain.dice.pools import Adjustments
from domain.rulebook.command import Deed


class SharedAction(Deed):
    """A game's version of the command also inherits from that game's `TakesTheAction`, which fills this in."""

    def spend_action(self, scene: Any, actor: Any) -> Adjustments:
        """Gives any penalty to her roll, such as a flurry's."""
        raise NotImplementedError
