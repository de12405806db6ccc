"""Every game that Footfall knows."""

from typing import Any

from domain.games.exalted3 import EXALTED3
from domain.games.selnalora import SELNALORA
from domain.rulebook.game import Game

GAMES: dict[str, Game[Any]] = {game.ruleset: game for game in (EXALTED3, SELNALORA)}
