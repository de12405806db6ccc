"""Conditions that end by themselves, and those that a rule puts on a character."""

from collections.abc import Iterable
from typing import Any

from domain.rulebook.effect import Effect
from domain.rulebook.marks.seen import CharacterId, KnownPlace, Public, Seen
from domain.rulebook.play import Play
from domain.rulebook.scene import Character, Condition, Until


class ConditionEnded(Effect):
    actor: Public[CharacterId]
    label: Public[str]

    seen = Seen.PARTY
    says = "{label} ends for {actor}."


class RuledConditionEnded(Effect):
    actor: Public[CharacterId]
    label: Public[str]

    seen = Seen.TABLE
    says = "{label} ends for {actor}."


class PlaceConditionEnded(Effect):
    place: Public[KnownPlace]
    label: Public[str]

    seen = Seen.UNLESS_REMEMBERED
    says = "{label} ends at {place}."


def impose(
    character: Character, label: str, purpose: str | None = None, amount: int = 0, until: Until | None = None
) -> None:
    """Puts a rule's condition on a character, in place of any of the same label."""
    condition = Condition(label=label, purpose=purpose, amount=amount, until=until, by_rule=True)
    character.ruled = (*(held for held in character.ruled[-19:] if held.label != label), condition)


def end_conditions(play: Play[Any], character: Character, ending: list[Condition]) -> None:
    if ending:
        character.conditions = tuple(held for held in character.conditions if held not in ending)
        character.ruled = tuple(held for held in character.ruled if held not in ending)
        play.tell(
            *((RuledConditionEnded if c.by_rule else ConditionEnded)(actor=character.id, label=c.label) for c in ending)
        )


def end_place_conditions(play: Play[Any], place: str, ending: list[Condition]) -> None:
    if ending:
        left = tuple(held for held in play.scene.conditions[place] if held not in ending)
        play.scene.conditions = {at: held for at, held in {**play.scene.conditions, place: left}.items() if held}
        play.tell(*(PlaceConditionEnded(place=place, label=condition.label) for condition in ending))


def turn_begins(play: Play[Any], character: Character) -> list[Condition]:
    """Ends the conditions that last until her turn, and returns them."""
    ending = [held for held in (*character.conditions, *character.ruled) if held.until == "turn"]
    end_conditions(play, character, ending)
    return ending


def put_back(character: Character, ended: Iterable[Condition]) -> None:
    for condition in ended:
        if condition.by_rule and condition not in character.ruled:
            character.ruled += (condition,)
        elif not condition.by_rule and condition not in character.conditions:
            character.conditions += (condition,)


def round_ends(play: Play[Any]) -> None:
    _end_everywhere(play, ("round",))


def fight_ends(play: Play[Any]) -> None:
    _end_everywhere(play, ("turn", "round", "fight"))


def _end_everywhere(play: Play[Any], untils: tuple[Until, ...]) -> None:
    for character in play.scene.characters.values():
        end_conditions(play, character, [c for c in (*character.conditions, *character.ruled) if c.until in untils])
    for place, held in play.scene.conditions.items():
        end_place_conditions(play, place, [condition for condition in held if condition.until in untils])
