"""The stored format cannot drift."""

import io
import json
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import pytest
from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from domain.encounter.aggregate import evolve
from domain.encounter.log import records
from domain.encounter.log.events import SCHEMA
from domain.errors import Malformed
from domain.games.registry import GAMES
from domain.rulebook.marks.seen import fields_of
from services.files import archive
from tests.golden import __main__ as regenerate
from tests.support.golden import RELEASED, ROOT, Golden, as_far_as, hashed_again, read_lines
from tests.support.stored_types import samples, stored_types

V1 = Golden(1)
each_schema = pytest.mark.parametrize("schema", records.SCHEMAS)


def read(export):
    return list(archive.read(io.BytesIO(export)))


def refusal_of(export):
    with pytest.raises(Malformed) as caught:
        read(export)
    return caught.value.code, caught.value.detail


def edited(export, old, new):
    assert old in export
    return export.replace(old, new)


def test_the_stored_types_are_those_of_the_snapshot():
    def each_field(types):
        return {
            f"{type}: {name}: {spelt}" for type, fields in types.items() for name, spelt in {"": "", **fields}.items()
        }

    now, then = each_field(stored_types()), each_field(read_lines(Golden(SCHEMA).types))
    changes = sorted([f"{line} (new)" for line in now - then] + [f"{line} (gone)" for line in then - now])
    assert not changes, "\n".join(["Run `python -m tests.golden`: see tests/golden/README.md.", *changes])


def test_the_files_of_a_released_schema_are_not_regenerated(monkeypatch):
    monkeypatch.setattr(regenerate, "SCHEMA", RELEASED[-1])
    monkeypatch.setattr(regenerate, "Golden", None)
    with pytest.raises(SystemExit, match="is released"):
        regenerate.main(["--store"])


@each_schema
@pytest.mark.parametrize(
    "field",
    ["onslaught", "round", "stealth_pool", "overwhelming", "stealth_ties", "summary", "follows", "modifiers"],
)
def test_replay_refuses_a_name_that_it_does_not_know(schema, field):
    export = edited(Golden(schema).export("exalted3"), f'"{field}":'.encode(), b'"renamed":')
    assert refusal_of(hashed_again(export))[0] == "damaged_event"


@each_schema
@pytest.mark.parametrize("ruleset", GAMES)
def test_an_edited_export_of_any_known_schema_is_refused(schema, ruleset):
    export = Golden(schema).export(ruleset)
    assert len(read(hashed_again(export))) == len(export.splitlines())
    assert refusal_of(edited(export, b'"total":', b'"total":1'))[0] in ("broken_chain", "not_an_export")
    assert refusal_of(edited(export, b"The encounter opens.", b"The encounter shuts."))[0] == "broken_chain"
    other = next(other for other in records.SCHEMAS if other != schema)
    assert refusal_of(edited(export, b'"schema":%d' % schema, b'"schema":%d' % other))[0] == "broken_chain"


class Grown(TypedDict):
    never_stored_before: int


@pytest.mark.parametrize("ruleset", GAMES)
def test_an_old_export_imports_though_its_outcomes_have_gained_a_required_field(monkeypatch, ruleset):
    game = replace(GAMES[ruleset])
    game.outcomes["searched"] = TypeAdapter(Grown)
    monkeypatch.setitem(GAMES, ruleset, game)
    assert "searched" in [line.record.event.type for line in read(V1.export(ruleset))]
    assert refusal_of(Golden(SCHEMA).export(ruleset))[0] == "damaged_event"


@pytest.mark.parametrize("ruleset", GAMES)
def test_every_value_that_a_v1_scene_or_character_could_hold_still_replays(ruleset):
    schemas, opening = read_lines(ROOT / "types" / "v1-state.jsonl"), json.loads(V1.export(ruleset).splitlines()[0])
    body = {name: value for name, value in opening.items() if name not in ("version", "schema", "hash", "listing")}
    scenes, characters = samples(schemas[f"{ruleset} scene"]), samples(schemas[f"{ruleset} character"])
    for scene, character in [*((s, characters[0]) for s in scenes), *((scenes[0], c) for c in characters)]:
        stored = json.dumps(body | {"changes": {"scene": scene, "characters": {"x": character}}}).encode()
        record = records.unpack("e", 1, "encounter_opened.v1", records.pack(records.NO_HASH, stored))
        replayed = to_jsonable_python(evolve(None, record).scene)
        assert (as_far_as(replayed, scene), as_far_as(replayed["characters"]["x"], character)) == (scene, character)


def mutable_parts(hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return mutable_parts(arguments[0])
    if origin in (Union, UnionType, tuple, frozenset, Mapping):
        return [part for argument in arguments for part in mutable_parts(argument)]
    if origin is Literal or hint in (str, int, float, bool, NoneType, Ellipsis, Any):
        return []
    frozen = isinstance(hint, type) and (
        issubclass(hint, tuple)
        or (issubclass(hint, BaseModel) and hint.model_config.get("frozen"))
        or (is_dataclass(hint) and hint.__dataclass_params__.frozen)
    )
    return [part for field in fields_of(hint).values() for part in mutable_parts(field)] if frozen else [hint]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_nothing_that_a_scenes_copy_shares_can_be_edited_in_place(game):
    fields = [*fields_of(game.scene).items(), *fields_of(game.character).items()]
    assert [name for name, hint in fields if mutable_parts(hint)] == ["characters"]
