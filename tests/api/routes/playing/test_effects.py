"""Every effect, for either audience, is what the OpenAPI document says."""

import pytest
from jsonschema import Draft202012Validator

from domain.encounter.playing.narration import narrate
from domain.encounter.secrecy.knowledge import knowledge_of
from domain.encounter.secrecy.redaction import redact_effect
from domain.games.registry import GAMES
from domain.rulebook.effect import read_effect
from tests.support.client import Client
from tests.support.stored_types import samples
from tests.support.table import Table


def ways_of_knowing(ruleset):
    """A sample names the character and the place `x`. She is in the party, a foe, one just met, and unknown."""
    for side in ("party", "foes", "secret"):
        table = Table(ruleset)
        table.add("Kira", "party", place="x")
        table.add("X", side, place="x", secret=side == "secret")
        yield from (knowledge_of(table.encounter.scene, before.scene) for before in table.versions[-2:])


@pytest.mark.parametrize("ruleset", GAMES)
def test_every_effect_fits_its_schema_and_makes_a_sentence_for_both_audiences(shared_node, ruleset):
    document, knowledges = Client(shared_node.url, path="/openapi.json").get(), list(ways_of_knowing(ruleset))
    mapping = document["components"]["schemas"][f"{ruleset.capitalize()}Effect"]["discriminator"]["mapping"]
    assert {"moved", "spotted", "turn_began"} <= mapping.keys() == GAMES[ruleset].effects.keys()
    for type, kind in GAMES[ruleset].effects.items():
        validator = Draft202012Validator({"components": document["components"], "$ref": mapping[type]})
        for sample in samples(kind.model_json_schema()):
            whole = kind.model_validate(sample).as_json()
            for effect in filter(None, [whole, *(redact_effect(whole, knowledge) for knowledge in knowledges)]):
                validator.validate(effect)
                # Not every mix of empty fields is one that a rule gives.
                if not any(value in (None, [{}]) for value in whole.values()):
                    assert "None" not in narrate([read_effect(effect)], {"x": "X"}), effect


@pytest.mark.parametrize("ruleset", ["exalted3", "selnalora"])
@pytest.mark.parametrize("view", [{}, {"view": "table"}])
def test_an_event_names_its_game_wherever_it_is_sent(owner, ruleset, view):
    gate = owner.campaign(ruleset).gate()
    note = {"type": "note", "text": "Rain."}
    with gate.stream(**view) as stream, gate.but(path=gate.campaign.path).stream(**view) as feed:
        streamed = [next(stream)[1] for _ in range(3)]
        played = gate.post("/commands", note, **view)["event"]
        streamed += [next(stream)[1], next(feed)[1]]
    amended = gate.post("/amend", {"event": 4, "command": note | {"text": "Snow."}}, **view)["events"]
    read = [*gate.events(**view), *gate.campaign.feed(**view), gate.get(f"/events/{played['id']}", **view)]
    assert {(e["ruleset"], e["typed"]) for e in (played, *streamed, *amended, *read)} == {(ruleset, not view)}
