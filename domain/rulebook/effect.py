"""An effect is one thing that followed from a command. The log, the table's version and analytics are made of them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, ClassVar, NamedTuple

from domain.rulebook.marks.seen import Refers, Seen, fields_of, marks_in
from domain.values import Json, Value


class Tally(NamedTuple):
    """What an effect adds to a report. Tallies of one `kind`, `who` and `label` add up, figure by figure."""

    kind: str
    who: str | None
    label: str
    figures: tuple[int, ...]


class Effect(Value):
    """Its `type` is its class's name in snake case, and means one thing across all games.

    `says` is its sentence in the log, or empty. `{actor}` is a field or a property, with ids spelt as names.
    `{levels:health level|health levels}` adds the right one of two forms, and `{actor:~goes|go}` gives only the form.
    `[A part in brackets]` is left out when a field in it is empty or hidden.
    """

    type: ClassVar[str]
    seen: ClassVar[Seen] = Seen.STORYTELLER
    says: ClassVar[str] = ""
    shares_sentence: ClassVar[bool] = False  # With those like it in all but `actor`.
    is_news: ClassVar[bool] = True  # False if the table is told only when something else shows it the event.
    is_a_discovery: ClassVar[bool] = False  # A guard finds something out, which may take no roll.
    is_of_the_roll: ClassVar[bool] = False  # The table is never told it of a secret roll.

    def __init_subclass__(cls, *, base: bool = False, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not base:
            cls.type = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
            if EFFECTS.setdefault(cls.type, cls) is not cls:
                raise TypeError(f"{EFFECTS[cls.type].__module__} already has an effect called {cls.__name__}")

    def wording(self) -> str:
        """For a sentence that depends on the fields. One that the reader may not see is None here."""
        return self.says

    def gives_away(self) -> str | None:
        """The hider whom it shows to her enemies, if any. That is the moment for which a `spotted` cue waits."""
        return None

    def counts(self) -> Iterable[Tally]:
        return ()

    def as_json(self) -> Json:
        return {"type": self.type, **self.model_dump(mode="json")}


EFFECTS: dict[str, type[Effect]] = {}
_WHO = (Refers.CHARACTER, Refers.ACQUAINTANCE)


@cache
def character_fields(kind: type[Effect]) -> tuple[str, ...]:
    return tuple(name for name, hint in fields_of(kind).items() if any(mark in _WHO for mark in marks_in(hint)))


def characters_in(stored: Json) -> Iterator[str]:
    for name in character_fields(EFFECTS[stored["type"]]):
        if named := stored.get(name):
            yield from (named,) if isinstance(named, str) else named


def read_effect(stored: Json) -> Effect:
    """Reads either audience's version of a stored effect, with None for each field that was cut."""
    kind = EFFECTS[stored["type"]]
    return kind.model_construct(**{name: stored.get(name) for name in kind.__pydantic_fields__})
