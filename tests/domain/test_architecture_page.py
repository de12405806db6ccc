"""The examples in docs/architecture.md are true."""

import json
import re
import sys
from dataclasses import replace
from types import ModuleType

from domain.encounter.integrity import Integrity
from domain.games.registry import GAMES
from domain.rulebook.effect import EFFECTS
from tests.support.casts import gate
from tests.support.examples import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_annotated_event_is_what_is_stored():
    table, (annotated,) = gate(), blocks("jsonc")
    shown = json.loads(re.sub(r"//.*", "", annotated))
    table.send(shown["command"])
    assert json.loads(table.records[-1].body) == shown


def test_the_worked_example_adds_a_command_with_a_new_effect(monkeypatch, request):
    rule, its_test = blocks("python")
    monkeypatch.setitem(sys.modules, "whistle", module := ModuleType("whistle"))
    request.addfinalizer(lambda: EFFECTS.pop("whistled", None))
    exec(rule + its_test, vars(module))
    game = GAMES["exalted3"]
    monkeypatch.setitem(GAMES, "exalted3", replace(game, commands=(*game.commands, module.Whistle)))
    module.test_a_whistle_costs_stealth_and_the_table_learns_only_the_partys()

    table, integrity = gate(), Integrity()
    table.set("kira", stealth=2)
    table.play("whistle", "kira", text="Like an owl.", end_turn=True)
    assert [integrity.admit(record) for record in table.records][-1].scene.characters["kira"].stealth == 1


def test_every_file_that_it_names_exists():
    paths = set(re.findall(r"`((?:api|services|projections|domain)/[a-z_0-9/]*(?:\.py)?)`", PAGE))
    assert [path for path in paths if not (ROOT / path).exists()] == ["domain/games/exalted3/whistle.py"]
