"""The kinds of text and number that users type."""

import re
from collections.abc import Container, Iterable
from itertools import count
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from domain import limits
from domain.errors import Malformed

M = TypeVar("M", bound=BaseModel)

Json = dict[str, Any]

# Dots, slashes and bars separate ids in roll keys, dice draws and stored lists.
ID_PATTERN = r"^[^ ./|_\x00-\x1f\x7f][^ ./|\x00-\x1f\x7f]*$"

Id = Annotated[str, StringConstraints(max_length=limits.NAME_LETTERS, pattern=ID_PATTERN)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_LETTERS),
    AfterValidator(lambda name: normalize("NFC", name)),  # A Mac may write ë as two letters.
]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NOTE_LETTERS)]
Ids = Annotated[tuple[Id, ...], Field(min_length=1, max_length=limits.CHARACTERS)]
Amount = Annotated[int, Field(ge=-10_000, le=10_000)]
Count = Annotated[int, Field(ge=0, le=10_000)]
DiceCount = Annotated[int, Field(ge=0, le=limits.DICE)]
Version = Annotated[int, Field(ge=1, le=2**31 - 1)]


class Value(BaseModel):
    """Frozen, and strict about misspelt fields."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def id_from(name: str, taken: Container[str]) -> str:
    """`Gate Guard` is `gate-guard`, or `gate-guard-2` if that is taken."""
    return unused("-".join(re.findall(r"[^\W_]+", name.casefold()))[:60] or "character", taken)


def unused(stem: str, taken: Container[str]) -> str:
    if stem not in taken:
        return stem
    return next(numbered for n in count(2) if (numbered := f"{stem[:190]}-{n}") not in taken)


def squashed(label: str) -> str:
    return "".join(label.casefold().split())


def same_as(label: str, in_use: Iterable[str]) -> str:
    """The spelling already in use, so that letter case and spacing never make a second place, side or tactic."""
    wanted = squashed(label)
    return next((other for other in in_use if squashed(other) == wanted), label)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {plural or noun + 's'}"


def explain(kind: str, where: Iterable[object], message: str) -> str:
    """One of pydantic's findings, as a sentence."""
    path = ".".join(str(step) for step in where)[:300]
    if kind == "json_invalid":
        return f"The body is not valid JSON ({message.removeprefix('Invalid JSON: ')})."
    if kind == "extra_forbidden":
        return f"There is no field `{path}`: check its spelling, or leave it out."
    if kind == "missing":
        return f"`{path or 'body'}` is missing."
    if kind == "string_pattern_mismatch" and ID_PATTERN in message:
        return f"`{path}` must be an id, such as gate-guard: no spaces, dots, slashes or bars."
    message = message.removeprefix("Value error, ")[:800]
    return f"`{path}`: {message}." if path else f"{message}."


def malformed(error: ValidationError, *, skip: int = 0) -> Malformed:
    """`skip` drops leading steps of each path, such as a union's tag."""
    findings = error.errors(include_url=False, include_input=False)[:5]
    return Malformed("invalid_request", " ".join(explain(f["type"], f["loc"][skip:], f["msg"]) for f in findings))


def parsed(kind: type[M], json: bytes) -> M:
    try:
        return kind.model_validate_json(json, strict=True)
    except ValidationError as error:
        raise malformed(error) from error
