"""The one redactor: it cuts a value down to what the table may see, by the marks of domain/rulebook/marks/seen.py."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, NotRequired, Union, get_args, get_origin

from domain.rulebook.effect import EFFECTS
from domain.rulebook.marks.seen import Refers, Seen, SumsUp, declares_fields, fields_of, marks_in
from domain.values import Json, squashed


class Knowledge(NamedTuple):
    """What the table knows. Places and things are squashed, as a command may spell one in its own way."""

    characters: set[str]  # In view, before the event or after it.
    acquainted: Container[str]
    party: set[str]
    watched: set[str]
    in_view: set[str]
    named_places: Mapping[str, str]
    known_places: Container[str]
    links: Container[str]
    things: Container[str]
    carried: Container[str]
    places_in_sight: Container[str]
    remembers_places: bool


class About(NamedTuple):
    """Whom a value is about."""

    actors: Sequence[str] = ()
    target: str | None = None


_HIDDEN: Any = object()
_Cut = Callable[[Any, Knowledge, About], Any]
_Test = Callable[[Knowledge, About, Mapping[str, Any]], bool]

# When the table sees a field of a value, or an effect. None is always.
_ONLY_IF: dict[Seen, _Test | None] = {
    Seen.STORYTELLER: lambda knowledge, about, value: False,
    Seen.TABLE: None,
    Seen.EVEN_OUT_OF_SIGHT: None,
    Seen.PARTY: lambda knowledge, about, value: knowledge.party.issuperset(about.actors),
    Seen.PARTY_ACTOR: lambda knowledge, about, value: not knowledge.party.isdisjoint(about.actors),
    Seen.PARTY_TARGET: lambda knowledge, about, value: about.target in knowledge.party,
    Seen.UNLESS_HIDDEN: lambda knowledge, about, value: (
        knowledge.party.issuperset(about.actors) and not value.get("hidden")
    ),
    Seen.WATCHED: lambda knowledge, about, value: knowledge.watched.issuperset(about.actors),
    Seen.IN_VIEW: lambda knowledge, about, value: knowledge.in_view >= knowledge.characters.intersection(about.actors),
    Seen.PLACE_IN_SIGHT: lambda knowledge, about, value: squashed(value["place"]) in knowledge.places_in_sight,
    Seen.UNLESS_REMEMBERED: lambda knowledge, about, value: (
        not knowledge.remembers_places or squashed(value["place"]) in knowledge.places_in_sight
    ),
}


class _Field(NamedTuple):
    seen: Seen
    only_if: _Test | None
    cut: _Cut | None
    if_known: bool
    sums_up: SumsUp | None


def redact(kind: type, value: Mapping[str, Any], knowledge: Knowledge, about: About) -> Json | None:
    """The fields that the table may see, or None if it may not know of the thing at all."""
    actor, target = value.get("actor"), value.get("target")
    if actor or target:
        about = About((actor,) if actor else about.actors, target or about.target)
    fields, shown = _fields_shown(kind), {}
    for name, held in value.items():
        if name not in fields:
            continue
        _, only_if, cut, if_known, _ = fields[name]
        if only_if and not only_if(knowledge, about, value):
            continue
        if cut and held and (held := cut(held, knowledge, about)) is _HIDDEN:
            if not if_known:
                return None
            held = None
        shown[name] = held
    for name, sums_up in _sums(kind):
        shown[name] = sums_up.work_out(shown)
    return shown


def redact_effect(effect: Json, knowledge: Knowledge) -> Json | None:
    kind, actor = EFFECTS[effect["type"]], effect.get("actor") or effect.get("by")
    about = About((actor,) if actor else (), effect.get("target"))
    if (only_if := _ONLY_IF[kind.seen]) and not only_if(knowledge, about, effect):
        return None
    shown = redact(kind, effect, knowledge, about)
    return None if shown is None else {"type": effect["type"], **shown}


def always_shown(kind: type) -> list[str]:
    """The fields that are in every version of a value."""
    return [name for name, field in _fields_shown(kind).items() if field.seen is Seen.TABLE]


@cache
def shown_out_of_sight(kind: type) -> list[str]:
    return [name for name, field in _fields_shown(kind).items() if field.seen is Seen.EVEN_OUT_OF_SIGHT]


@cache
def _fields_shown(kind: type) -> dict[str, _Field]:
    shown = {}
    for name, hint in fields_of(kind).items():
        marks = list(marks_in(hint))
        if seen := next((mark for mark in marks if isinstance(mark, Seen)), None):
            sums_up = next((mark for mark in marks if isinstance(mark, SumsUp)), None)
            shown[name] = _Field(seen, _ONLY_IF[seen], _cut_for(hint), Refers.IF_KNOWN in marks, sums_up)
    return shown


@cache
def _sums(kind: type) -> list[tuple[str, SumsUp]]:
    return [(name, field.sums_up) for name, field in _fields_shown(kind).items() if field.sums_up]


def _cut_for(hint: Any) -> _Cut | None:
    """Returns a function that redacts a value of this type, or None if the type has no marks inside it."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        references = [mark for mark in hint.__metadata__ if isinstance(mark, Refers) and mark in _REFERENCES]
        return _REFERENCES[references[0]] if references else _cut_for(arguments[0])
    if origin in (Union, UnionType, NotRequired):
        return next(filter(None, map(_cut_for, arguments)), None)
    if origin in (list, tuple, Sequence):
        return _each_item(cut) if (cut := _cut_for(arguments[0])) else None
    if origin in (dict, Mapping):
        cut_key, cut_value = map(_cut_for, arguments)
        return _each_entry(cut_key, cut_value) if cut_key or cut_value else None
    if not declares_fields(hint):
        return None
    return _each_field(hint) if _fields_shown(hint) else _lists_of_characters(hint)


def _lists_of_characters(kind: type) -> _Cut | None:
    """Part of a command that is shown whole still leaves out those whom the table does not know."""
    lists = [name for name, hint in fields_of(kind).items() if Refers.CHARACTER in marks_in(hint)]

    def cut_lists(value: Json, knowledge: Knowledge, about: About) -> Json:
        return value | {
            name: [id for id in value[name] if id in knowledge.characters] for name in lists if value.get(name)
        }

    return cut_lists if lists else None


_REFERENCES: dict[object, _Cut] = {
    Refers.CHARACTER: lambda id, knowledge, _: id if id in knowledge.characters else _HIDDEN,
    Refers.ACQUAINTANCE: lambda id, knowledge, _: id if id in knowledge.acquainted else _HIDDEN,
    Refers.LINK: lambda key, knowledge, _: key if key in knowledge.links else _HIDDEN,
    Refers.THING: lambda name, knowledge, _: name if squashed(name) in knowledge.things else _HIDDEN,
    Refers.CARRIED: lambda name, knowledge, _: name if squashed(name) in knowledge.carried else _HIDDEN,
    Refers.PLACE: lambda name, knowledge, _: name if squashed(name) in knowledge.named_places else _HIDDEN,
    Refers.KNOWN_PLACE: lambda name, knowledge, _: name if squashed(name) in knowledge.known_places else _HIDDEN,
}


def _each_item(cut: _Cut) -> _Cut:
    def cut_items(items: Any, knowledge: Knowledge, about: About) -> Any:
        return type(items)([shown for item in items if (shown := cut(item, knowledge, about)) is not _HIDDEN])

    return cut_items


def _each_entry(cut_key: _Cut | None, cut_value: _Cut | None) -> _Cut:
    by_character = cut_key in (_REFERENCES[Refers.CHARACTER], _REFERENCES[Refers.ACQUAINTANCE])

    def cut_entries(entries: Mapping[str, Any], knowledge: Knowledge, about: About) -> Json:
        shown = {}
        for key, value in entries.items():
            if cut_key and cut_key(key, knowledge, about) is _HIDDEN:
                continue
            whose = About((key,), about.target) if by_character else about
            if (kept := cut_value(value, knowledge, whose) if cut_value else value) is not _HIDDEN:
                shown[key] = kept
        return shown

    return cut_entries


def _each_field(kind: type) -> _Cut:
    def cut_fields(value: Any, knowledge: Knowledge, about: About) -> Any:
        as_json = isinstance(value, dict)
        shown = redact(kind, value if as_json else vars(value), knowledge, about)
        return _HIDDEN if shown is None else shown if as_json else kind(**shown)

    return cut_fields
