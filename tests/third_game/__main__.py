"""The `footfall` command, with the third game's one line in the registry."""

from api.cli import main
from domain.games.registry import GAMES
from tests.third_game import CANDLE

GAMES[CANDLE.ruleset] = CANDLE
main()
