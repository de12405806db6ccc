"""Every game that Footfall knows."""

from typing import Any

from domain.exalted3 import EXALTED3
from domain.game import Game
from domain.selnalora import SELNALORA

GAMES: dict[str, Game[Any]] = {game.ruleset: game for game in (EXALTED3, SELNALORA)}
