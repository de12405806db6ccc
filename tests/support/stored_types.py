"""Every stored type in a compact form. No class's name or description is in it, as neither is stored."""

import json

from pydantic import TypeAdapter

from domain.encounter.aggregate import Standing
from domain.encounter.log.events import Event
from domain.games.registry import GAMES
from domain.rulebook.command import type_of
from domain.values import ID_PATTERN
from services.store.mapper import ENTRY_TYPES

_BOUNDS = {"minimum": ">=", "maximum": "<=", "pattern": "~", "minLength": ">=", "maxLength": "<="}
_BOUNDS |= {"minItems": ">=", "maxItems": "<=", "maxProperties": "<="}


def _adapters():
    yield "event", TypeAdapter(Event)
    yield "snapshot", TypeAdapter(Standing)
    yield from sorted((f"entry {kind.topic}", TypeAdapter(kind)) for kind in ENTRY_TYPES)
    for ruleset, game in GAMES.items():
        yield f"{ruleset} character", game.character_type
        yield f"{ruleset} scene", TypeAdapter(game.scene)
        yield from sorted((f"{ruleset} command {type_of(kind)}", TypeAdapter(kind)) for kind in game.commands)
        yield from sorted((f"{ruleset} outcome {type}", adapter) for type, adapter in game.outcomes.items())
        yield from sorted((f"{ruleset} effect {type}", TypeAdapter(kind)) for type, kind in game.effects.items())


class _Speller:
    """A type inside another is listed once, under the path at which it is first met."""

    def __init__(self):
        self.types, self._paths, self._definitions, self._open = {}, {}, {}, {}

    def add(self, path, schema):
        self._definitions = schema.get("$defs", {})
        if (spelt := self._spell(path, schema)) != f"<{path}>":
            self.types[path] = {"same as": spelt}

    def _spell(self, path, schema):
        if "$ref" in schema:
            return self._follow(path, schema["$ref"].rpartition("/")[2])
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return "|".join(self._spell(path, choice) for choice in choices)
        if "const" in schema or "enum" in schema:
            return "|".join(map(str, schema.get("enum") or [schema["const"]]))
        if "properties" in schema:
            return self._fields(path, schema)
        if schema.get("pattern") == ID_PATTERN:
            return "id"
        bounds = "".join(f" {sign}{schema[name]}" for name, sign in _BOUNDS.items() if name in schema)
        if "prefixItems" in schema:
            return f"({', '.join(self._spell(path, item) for item in schema['prefixItems'])})"
        if schema.get("type") == "array":
            return f"[{self._spell(path, schema['items'])}]{bounds}"
        if schema.get("type") == "object":
            values = next(iter(schema.get("patternProperties", {}).values()), schema.get("additionalProperties"))
            return f"{{{self._spell(path, values if isinstance(values, dict) else {})}}}{bounds}"
        return schema.get("type", "any") + bounds

    def _follow(self, path, name):
        if name in self._open:
            return f"<{self._open[name]}>"
        self._open[name] = path
        spelt = self._spell(path, self._definitions[name])
        del self._open[name]
        return spelt

    def _fields(self, path, schema):
        fields = {}
        for name, field in schema["properties"].items():
            optional = "" if name in schema.get("required", ()) else "?"
            default = f" = {json.dumps(field['default'])}" if field.get("default") is not None else ""
            fields[name + optional] = self._spell(f"{path}.{name}", field) + default
        shape = json.dumps(fields, sort_keys=True)
        if shape not in self._paths:
            while path in self.types:
                path += "'"
            self._paths[shape], self.types[path] = path, fields
        return f"<{self._paths[shape]}>"


def stored_types():
    speller = _Speller()
    for path, adapter in _adapters():
        speller.add(path, adapter.json_schema())
    return speller.types


def samples(schema, definitions=None):
    """Values of a JSON Schema, with each choice and bound, and each field given and left out."""
    definitions = schema.get("$defs", definitions)
    if "$ref" in schema:
        return samples(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return [value for choice in schema["anyOf"] for value in samples(choice | _examples(schema), definitions)]
    if "const" in schema or "enum" in schema:
        return schema.get("enum") or [schema["const"]]
    if "properties" in schema:
        each = {name: samples(field, definitions) for name, field in schema["properties"].items()}
        full = {name: values[0] for name, values in each.items()}
        varied = [full | {name: value} for name, values in each.items() for value in values[1:]]
        return [full, *varied, {name: full[name] for name in schema.get("required", ())}]
    match schema.get("type"):
        case "array" if "prefixItems" in schema:
            return [[samples(item, definitions)[0] for item in schema["prefixItems"]]]
        case "array":
            return [[item] for item in samples(schema["items"], definitions)]
        case "object" if isinstance(values := schema.get("additionalProperties"), dict):
            return [{"x": value} for value in samples(values, definitions)]
        case "object":
            return [{}]
        case "integer" | "number":
            return [schema.get("minimum", 1), schema.get("maximum", 7)]
        case "boolean":
            return [True, False]
        case "null":
            return [None]
    return schema.get("examples", ["x"])


def _examples(schema):
    return {"examples": schema["examples"]} if "examples" in schema else {}
