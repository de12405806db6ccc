"""A game's traits as columns, which a spreadsheet's cells and a form's fields both fill."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from domain.errors import Malformed
from domain.rulebook.game import Game
from domain.values import Json
from services.files.cells import kind_of, value_of

MOST_IN_A_LIST = 20


class Column(NamedTuple):
    title: str
    path: tuple[str | int, ...]  # This says where it goes in the traits, such as ("attacks", 0, "name").
    kind: str


NAME, SIDE, NOTES = (Column(title, (), "string") for title in ("name", "side", "notes"))


def columns_of(game: Game[Any], listed: int) -> list[Column]:
    """Gives columns to `listed` items of a repeated trait, such as attacks. A long list, such as Charms, gets none."""
    schema = game.traits.model_json_schema()
    columns = [NAME, SIDE]
    for name, trait in schema["properties"].items():
        item = _plain(trait).get("items", {}).get("$ref")
        if item is None:
            columns.append(Column(name, (name,), kind_of(_plain(trait))))
        elif _plain(trait)["maxItems"] <= MOST_IN_A_LIST:
            parts = schema["$defs"][item.rpartition("/")[2]]["properties"]
            for n in range(listed):
                title = f"{name.removesuffix('s')} {n + 1}"
                columns += [Column(f"{title} {p}", (name, n, p), kind_of(_plain(of))) for p, of in parts.items()]
    return [*columns, NOTES]


def _plain(schema: Json) -> Json:
    return dict(schema.get("anyOf", [schema])[0])


def why_refused(error: ValidationError) -> str:
    finding = error.errors()[0]
    why = "it is empty" if finding["type"] == "missing" else finding["msg"].removeprefix("Value error, ")
    return why[0].lower() + why[1:]


def value_in(column: Column, cell: str) -> object:
    return value_of(column.kind, cell) if cell else None


def read_traits(game: Game[Any], fields: Mapping[str, str]) -> Json:
    """Parses a form's fields in the same way as cells. An empty field gives None."""
    columns, traits = {column.title: column for column in columns_of(game, 0) if column.path}, Json()
    for trait, text in fields.items():
        if trait not in columns:
            raise Malformed(
                "invalid_request", f"{game.title} has no trait `{trait[:50]}` that is typed as text.", field=trait[:50]
            )
        try:
            value = value_in(columns[trait], text.strip())
            traits[trait] = game.traits.model_validate({trait: value}).written.get(trait)
        except ValueError as error:
            why = why_refused(error) if isinstance(error, ValidationError) else error
            raise Malformed("invalid_request", f"{trait.replace('_', ' ').capitalize()}: {why}.", field=trait) from None
    return traits
