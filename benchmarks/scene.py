"""The measured command: a sneak against four observers, among eight characters, with server dice."""

import json
import secrets
from pathlib import Path

from domain.dice.roller import Roller
from domain.encounter.aggregate import evolve
from domain.encounter.log.events import Stamp
from domain.encounter.opening import open_encounter
from domain.encounter.playing.decide import decide
from domain.encounter.playing.resolve import Declaration
from domain.games.registry import GAMES
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from domain.values import Json
from services.files import archive
from services.runtime.access import timestamp
from services.store.mapper import FootfallMapper
from tests.support.casts import GUARD, KIRA
from tests.support.client import Campaign

GAME = GAMES["exalted3"]
# The extra successes keep her hidden, so that every sneak is legal and meets all four observers.
_UNSEEN = {"thief-1.stealth": {"successes": 20}}
SET_UP: list[Json] = [
    {"type": "add_character", "name": "Thief", "side": "party", "count": 4, "traits": KIRA},
    {"type": "add_character", "name": "Guard", "count": 4, "traits": GUARD},
    {"type": "hide", "actor": "thief-1", "rolls": _UNSEEN},
]
SNEAK = json.dumps({"type": "sneak", "actor": "thief-1", "rolls": _UNSEEN}).encode()


def stamp() -> Stamp:
    return Stamp(secrets.token_hex(16), timestamp(), "storyteller", "Storyteller")


def write_export(path: Path, events: int) -> Path:
    """The set-up, then sneaks, played through the rules."""
    declarations = [
        Declaration.parse(GAME, body, STORYTELLER, Context())
        for body in (*(json.dumps(c).encode() for c in SET_UP), SNEAK)
    ]
    record, encounter, mapper = (
        open_encounter("e", "Benchmark", GAME, GAME.options(), None, stamp()),
        None,
        FootfallMapper(),
    )
    with path.open("wb") as file:
        for played in range(events):
            file.write(archive.line_of(mapper.to_stored_event(record), archive.Header()))
            encounter = evolve(encounter, record)
            if played + 1 < events:
                record = decide(
                    encounter, declarations[min(played, len(SET_UP))], Roller(b"seed", encounter.drawn), stamp()
                )
    return path


def copies(campaign: Campaign, export: Path, count: int) -> list[str]:
    return [campaign.imported(export.read_bytes()).path for _ in range(count)]
