"""The fields of a stat block: how each is written, and what it says.

The text has single spaces, and a line may break wherever there is one. Every repeat has a bound, so no text is slow.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.games.exalted3.traits import purpose_named
from domain.rulebook.health_track import wound_penalties
from domain.values import Json

BRACKET = r"\((?:[^()]|\([^()]{0,200}\)){0,300}+\)"
_ASIDES = rf"(?:\s?{BRACKET}){{0,4}}"
_IS = r"(?:\s?[:=]\s?|\s-\s|\s)"
_NUMBER = r"(?P<number>\d{1,4}+)"
_DICE = r"(?:\s?(?:dice|die|d10s?|d)\b)"
_BAND = r"(?P<band>close|short|medium|long|extreme)\srange"
_LEVEL = r"[-+]?\d{1,2}+(?:\ ?[x*]\ ?-?\d{1,2}+)?"
_INCAPACITATED = r"(?:incapacitated|incap|inc|i)\b(?:\.?\ ?x\ ?1\b)?"
_WORD = r"[^\W\d_][^\W\d_]{0,30}+(?:['\u2019/-]\n?[^\W\d_]{1,30}+){0,3}"
_NO_ACTIONS = {
    "attack",
    "damage",
    "size",
    "might",
    "magnitude",
    "drill",
    "initiative",
    "motes",
    "anima",
    "cost",
    "health",
}
_ARMOUR = re.compile(r"\D{1,60}")


def _pattern(written: str) -> re.Pattern[str]:
    return re.compile(written, re.IGNORECASE | re.VERBOSE)


_BRACKET = _pattern(BRACKET)
_EXCELLENCY = _pattern(r"\+\s?(\d{1,2})(?:\s?dice|\s?die)?\sfor\s\d{1,2}\s?(?:m|motes?)")
_DETAIL = _pattern(rf"(?:{BRACKET}|[^,;])+")
_DAMAGE = _pattern(rf"(?:damage|dmg)\.?{_IS}(\d{{1,3}})\s?[lba]?(?:\s?/\s?(\d{{1,2}}))?")
_MINIMUM = _pattern(rf"(?:min(?:imum)?\.?(?:\sdamage)?|overwhelming){_IS}(\d{{1,2}})")
_RANGE = _pattern(rf"(?:at\s)?{_BAND}")


@dataclass
class Field:
    """What one field says. Two with the same `key` cannot be about one character."""

    key: str
    label: str
    traits: Json = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    excellency: dict[str, int] = field(default_factory=dict)  # The most that it adds, by purpose.

    def with_asides(self, written: str, *purposes: str) -> "Field":
        for bracket in _BRACKET.findall(written):
            self.aside(_DETAIL.findall(bracket[1:-1]), *purposes)
        return self

    def aside(self, details: Iterable[str], *purposes: str) -> None:
        rest = []
        for text in filter(None, (" ".join(detail.split()) for detail in details)):
            if purposes and (excellency := _EXCELLENCY.fullmatch(text)):
                self.excellency |= dict.fromkeys(purposes, int(excellency[1]))
                self.notes.append(f"{self.label}: {text}")
            else:
                rest.append(text)
        if self.key == "soak" and _ARMOUR.fullmatch(", ".join(rest)):
            self.notes.append(f"{self.label}: {', '.join(rest)}")
        elif rest:
            self.unread.append(f"{self.label}: ({', '.join(rest)})")


class Form(NamedTuple):
    pattern: re.Pattern[str]
    read: Callable[[re.Match[str]], Field]  # It may raise ValueError.


def _one_number(label: str, spellings: str, traits: tuple[str, ...], *purposes: str) -> Form:
    unit = f"{_DICE}?" if traits[0].endswith("_pool") else ""

    def read(found: re.Match[str]) -> Field:
        return Field(traits[0], label, dict.fromkeys(traits, int(found["number"]))).with_asides(found[0], *purposes)

    return Form(_pattern(rf"(?:{spellings}){_IS}{_NUMBER}{unit}{_ASIDES}"), read)


def _for_the_notes(label: str) -> Form:
    def read(found: re.Match[str]) -> Field:
        return Field(label.lower(), label, notes=[f"{label} {found['number']}"]).with_asides(found[0])

    return Form(_pattern(rf"(?:permanent\s)?{label}{_IS}{_NUMBER}{_ASIDES}"), read)


def _spendable(label: str, spellings: str, trait: str) -> Form:
    def read(found: re.Match[str]) -> Field:
        numbers = sorted({int(found["number"]), int(found["other"] or found["number"])})
        said = Field(trait, label, {trait: numbers[-1]}).with_asides(found[0])
        if len(numbers) > 1:
            said.remarks.append(f"{label} is given as both {numbers[0]} and {numbers[1]}. It starts at {numbers[1]}.")
        return said

    return Form(_pattern(rf"(?:{spellings}){_IS}{_NUMBER}(?:\s?/\s?(?P<other>\d{{1,4}}+))?(?:\s?m\b)?{_ASIDES}"), read)


def _pair(label: str, spellings: str, first: str, second: str, *purposes: str) -> Form:
    def read(found: re.Match[str]) -> Field:
        traits = {first: int(found["number"]), second: int(found["other"])}
        return Field(first, label, traits).with_asides(found[0], *purposes)

    return Form(_pattern(rf"(?:{spellings}){_IS}{_NUMBER}{_ASIDES}\s?[/+]\s?(?P<other>\d{{1,4}}+){_ASIDES}"), read)


def _health(found: re.Match[str]) -> Field:
    if found["track"].isdigit():
        raise ValueError("a number of levels, with no penalties")
    return Field("health", "Health Levels", {"health": wound_penalties(found["track"])}).with_asides(found[0])


def _attack(found: re.Match[str]) -> Field:
    name, dice = " ".join((found["name"] or "(Attack)")[1:-1].split()), int(found["number"])
    weapon: Json = {"name": name, "withering": dice, "decisive": dice}
    said, band = Field(f"attack {name.casefold()}", f"Attack ({name})", {"attacks": [weapon]}), found["band"]
    brackets, rest = _BRACKET.findall(found["before"] + found["after"]), []
    for written in _DETAIL.findall(";".join([*(bracket[1:-1] for bracket in brackets), found["bare"]])):
        detail = " ".join(_BRACKET.sub("", written).split())
        if (damage := _DAMAGE.fullmatch(detail)) and "damage" not in weapon:
            weapon |= {"damage": int(damage[1])} | ({"overwhelming": int(damage[2])} if damage[2] else {})
            said.with_asides(written, "damage")
        elif (minimum := _MINIMUM.fullmatch(detail)) and "overwhelming" not in weapon:
            weapon["overwhelming"] = int(minimum[1])
            said.with_asides(written)
        elif (reach := _RANGE.fullmatch(written.strip())) and not band:
            band = reach["band"]
        else:
            rest.append(written)
    said.aside(rest, "attack")
    if band and band.lower() != "close":
        weapon |= {"ranged": "archery", "range": "extreme" if band.lower() == "extreme" else "long"}
        said.remarks.append(f"{name} has a range, so it is taken for archery, out to {weapon['range']} range.")
        if band.lower() != "short":
            said.remarks.append(f"{name}'s {dice} dice are for {band} range, but will be rolled at short range.")
    return said


def _action(found: re.Match[str]) -> Field:
    unbroken = re.sub(r"-\n(?=[a-z])|(?<=[/-])\n", "", found["name"])
    name = " ".join(unbroken.split())
    purpose, dice = purpose_named(name), int(found["number"])
    if purpose.split("_")[0] in _NO_ACTIONS:
        raise ValueError("a number, but no action's pool")
    return Field(f"pool {purpose}", name, {"pools": {name.lower(): dice}}).with_asides(found["after"], purpose)


def _action_form(between: str, colon: str, dice: str) -> Form:
    name = rf"(?P<name>{_WORD}(?:{between}(?:{_WORD}|&)){{0,7}}(?:\ \([^()\n]{{1,40}}\))?)"
    return Form(_pattern(rf"{name}{colon}{_NUMBER}{dice}(?P<after>{_ASIDES})"), _action)


NAMED = (
    _for_the_notes("Essence"),
    _for_the_notes("Appearance"),
    _spendable("Willpower", r"(?:permanent\s)?willpower|wp", "permanent_willpower"),
    _pair(
        "Motes",
        r"personal(?:\smotes)?\s?[+/]\s?peripheral(?:\s(?:motes|essence))?",
        "personal_motes",
        "peripheral_motes",
    ),
    _spendable("Personal Motes", r"personal(?:\s(?:motes|essence))?", "personal_motes"),
    _spendable("Peripheral Motes", r"peripheral(?:\s(?:motes|essence))?", "peripheral_motes"),
    _one_number("Join Battle", r"join\sbattle", ("join_battle_pool",), "join_battle"),
    _one_number("Senses", "senses|awareness", ("awareness_pool",), "awareness"),
    _one_number("Stealth", "stealth", ("stealth_pool",), "stealth"),
    _one_number("Combat Movement", r"combat\smovement", ("athletics_pool", "disengage_pool"), "athletics", "disengage"),
    _one_number("Athletics", "athletics", ("athletics_pool",), "athletics"),
    _one_number("Disengage", "disengage", ("disengage_pool",), "disengage"),
    _one_number("Resolve", "resolve", ("resolve",), "resolve"),
    _one_number("Guile", "guile", ("guile",), "guile"),
    _one_number("Evasion", "evasion", ("evasion",), "defense"),
    _one_number("Parry", "parry", ("parry",), "defense"),
    _one_number("Defense", "defen[sc]e", ("defense",), "defense"),
    _pair("Soak", r"soak\s?/\s?hardness", "soak", "hardness", "soak"),
    _one_number("Soak", "soak", ("soak",), "soak"),
    _one_number("Hardness", "hardness", ("hardness",), "hardness"),
    Form(
        _pattern(
            rf"""health(?:\s(?:levels|track))?{_IS}
            (?P<track>{_LEVEL}(?:(?:\s?[/,;]\s?|\ ){_LEVEL}){{0,99}}+(?:(?:\s?[/,;]\s?|\ ){_INCAPACITATED})?+)
            (?!\ ?/)\.?{_ASIDES}"""
        ),
        _health,
    ),
    Form(
        _pattern(
            rf"""attack\s?(?P<name>{BRACKET})?\s?[:=]?\s?{_NUMBER}{_DICE}?(?P<before>{_ASIDES})
            (?:,?\sat\s{_BAND})?(?P<after>{_ASIDES})
            (?P<bare>(?:[,;]?\s(?:{_DAMAGE.pattern}|{_MINIMUM.pattern}){_ASIDES}){{0,2}})"""
        ),
        _attack,
    ),
)
# Any other action. Its name can be wrapped only if it does not begin the line, where a character's name stands.
ACTION, WRAPPED_ACTION = (_action_form(between, r"\s?:\s?", _DICE) for between in (r"\ ", r"\s"))
LISTED_ACTION = _action_form(r"\ ", _IS, f"{_DICE}?")  # Among other actions, it needs no colon and no `dice`.
