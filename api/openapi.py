"""The OpenAPI document, with every command and event of each game typed."""

from collections.abc import Iterator
from typing import Any, get_type_hints

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from api import problems
from api.bodies import Body
from domain.audience import Audience
from domain.encounter.events import OPENED, PUBLISHED, REWINDS
from domain.encounter.redaction import always_shown
from domain.games.common.cues import PlayCue
from domain.games.registry import GAMES
from domain.rulebook.game import Game, type_of
from domain.rulebook.seen import Seen
from domain.values import Json
from projections.events import StorytellerEvent, TableEvent, event_view
from projections.state import Header
from services.files.scenarios import rehearse, scenarios

_SCHEMAS = "#/components/schemas/"
_VIEW = {
    "name": "view",
    "in": "query",
    "description": "Answer with what the table sees, in the table's version numbers.",
    "schema": {"type": "string", "enum": ["table"]},
}
_WRITE_HEADERS = [
    {
        "name": "Idempotency-Key",
        "in": "header",
        "description": "Makes a retry safe: a repeat is answered as before, and does nothing.",
        "schema": {"type": "string", "minLength": 1, "maxLength": 255},
    },
    {
        "name": "If-Match",
        "in": "header",
        "description": 'Refuse with 412 unless the viewer\'s version is this one, such as "12".',
        "schema": {"type": "string", "pattern": r'^"\d{1,10}"$'},
    },
]


def ref(name: str) -> Json:
    return {"$ref": _SCHEMAS + name}


def documented(
    answers: Any = None,
    *,
    status: int = 200,
    takes: type[Body] | str | None = None,
    uploads: str | None = None,
    downloads: tuple[str, ...] = (),
    writes: bool = False,
    also: dict[int, Any] | None = None,
) -> Json:
    """A route's arguments. Routes read their own bodies, as what is valid depends on the campaign's game."""
    responses: dict[int, Json] = {
        code: {"model": model} for code, model in ({status: answers} | (also or {})).items() if model
    }
    if downloads:
        responses[status] = {"content": {media_type: {} for media_type in downloads}}
    extra: Json = {"parameters": _WRITE_HEADERS} if writes else {}
    if takes:
        schema = ref(takes if isinstance(takes, str) else takes.__name__)
        extra["requestBody"] = {"required": True, "content": {"application/json": {"schema": schema}}}
    if uploads:
        extra["requestBody"] = {
            "required": True,
            "content": {uploads: {"schema": {"type": "string", "format": "binary"}}},
        }
    return {"status_code": status, "responses": responses, "openapi_extra": extra}


def build(app: FastAPI) -> Json:
    document = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
    schemas = document["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):
        schemas.pop(name, None)
    shared = [*Body.__subclasses__(), Header, TableEvent, StorytellerEvent, problems.ProblemDetails]
    schemas |= _link(_definitions({kind.__name__: TypeAdapter(kind) for kind in shared}, "")[1])
    by_game = [_add_game(schemas, game) for game in GAMES.values()]
    for name in ("Command", "Event", "State", "Options", "Traits"):
        schemas[name] = {"anyOf": [parts[name] for parts in by_game]}
    schemas["Effect"] = {"anyOf": [parts["Effect"] for parts in by_game]}
    for name in ("TableEvent", "StorytellerEvent", "FeedEntry"):
        schemas[name]["properties"]["effects"] = {"type": "array", "items": ref("Effect")}
    schemas["Event"]["anyOf"].append(ref("TableEvent"))
    schemas["Ruleset"] = {"type": "string", "enum": list(GAMES)}

    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    problem = {"description": "Turned down", "content": {problems.MEDIA_TYPE: {"schema": ref("ProblemDetails")}}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= {"4XX": problem, "503": {**problem, "description": "Try again shortly"}}
            if path.startswith("/v1") or path == "/metrics":
                operation["security"] = [{"token": []}]
            if path.startswith("/v1"):
                operation["parameters"] = [*operation.get("parameters", ()), _VIEW]
    return document


def _definitions(types: dict[str, TypeAdapter[Any]], prefix: str) -> tuple[dict[str, Json], Json]:
    keyed, top = TypeAdapter.json_schemas(
        [(name, "validation", adapter) for name, adapter in types.items()], ref_template=f"{_SCHEMAS}{prefix}{{model}}"
    )
    return {name: schema for (name, _), schema in keyed.items()}, {prefix + n: s for n, s in top["$defs"].items()}


def _link(schema: Any) -> Any:
    """Point the fields that api/bodies.py marks at the games' own schemas."""
    if isinstance(schema, list):
        return [_link(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return ref(schema["x-schema"]) if "x-schema" in schema else {name: _link(value) for name, value in schema.items()}


def _add_game(schemas: Json, game: Game[Any]) -> dict[str, Json]:
    prefix = game.ruleset.capitalize()
    types: dict[str, TypeAdapter[Any]] = {
        "Command": game.command_type,
        "Options": TypeAdapter(game.options),
        "Traits": TypeAdapter(game.traits),
        "View": TypeAdapter(get_type_hints(game.view)["return"]),
        **game.outcomes,
    }
    refs, definitions = _definitions(types, prefix)
    schemas |= definitions
    commands = {type_of(command): command for command in game.commands}
    mapping = refs["Command"]["discriminator"]["mapping"]
    for name, command in commands.items():
        schemas[mapping[name].removeprefix(_SCHEMAS)]["examples"] = [{"type": name, **command.example}]
    events = dict(_events(game, refs, mapping))
    for record in (r for scenario in scenarios() if scenario.ruleset == game.ruleset for r in rehearse(scenario)):
        events[record.event.type].setdefault(
            "examples", [to_jsonable_python(event_view(record, audience=Audience.STORYTELLER))]
        )
    schemas |= {f"{prefix}_{name}": schema for name, schema in events.items()}
    schemas |= _effects(game, prefix)
    schemas[f"{prefix}Command"] = refs["Command"]
    schemas[f"{prefix}Event"] = {"oneOf": [ref(f"{prefix}_{name}") for name in events]}
    schemas[f"{prefix}State"] = {"allOf": [ref("Header"), refs["View"]]}
    return {name: refs[name] for name in ("Options", "Traits")} | {
        n: ref(prefix + n) for n in ("Command", "Event", "State", "Effect")
    }


def _effects(game: Game[Any], prefix: str) -> Json:
    """Only the fields that every audience gets are required."""
    schemas = {}
    for name, effect in game.effects.items():
        schema = effect.model_json_schema()
        properties = {"type": {"type": "string", "const": name}, **schema["properties"]}
        required = ["type", *(schema["properties"] if effect.seen is Seen.STORYTELLER else always_shown(effect))]
        schemas[f"{prefix}_{name}_effect"] = schema | {"properties": properties, "required": required}
    mapping = {name: f"{_SCHEMAS}{prefix}_{name}_effect" for name in game.effects}
    one_of = {"oneOf": [ref(name) for name in schemas], "discriminator": {"propertyName": "type", "mapping": mapping}}
    return schemas | {f"{prefix}Effect": one_of}


def _events(game: Game[Any], refs: dict[str, Json], mapping: dict[str, str]) -> Iterator[tuple[str, Json]]:
    def event(name: str, **properties: Json) -> tuple[str, Json]:
        return name, {"allOf": [ref("StorytellerEvent")], "properties": {"type": {"const": name}, **properties}}

    yield event(OPENED, outcome={"properties": {"name": {"type": "string"}, "ruleset": {"const": game.ruleset}}})
    yield event(PUBLISHED)
    for name in REWINDS:
        yield event(name, outcome={"properties": {"versions": {"type": "array", "items": {"type": "integer"}}}})
    for name in game.outcomes:
        writers = [c for c in game.commands if name in (c.records, *c.also_records) or issubclass(c, PlayCue)]
        yield event(name, command={"anyOf": [{"$ref": mapping[type_of(c)]} for c in writers]}, outcome=refs[name])
