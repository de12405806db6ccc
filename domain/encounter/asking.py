"""Asking the players: a storyteller's command waits, unrolled, for the seats whose characters would roll or defend."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from domain.audience import Audience
from domain.dice.pools import PlannedRoll, split_key
from domain.encounter.aggregate import Encounter
from domain.encounter.knowledge import knowledge_of
from domain.encounter.preview import Preview, preview
from domain.encounter.redaction import About, redact
from domain.encounter.resolve import Declaration, as_json
from domain.errors import Forbidden, Malformed, Problem
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context, RollOptions
from domain.values import Json


@dataclass(frozen=True)
class Question:
    """All that one seat is told of the command."""

    characters: tuple[str, ...]
    command: Json
    rolls: tuple[PlannedRoll, ...]
    statics: Mapping[str, int]
    options: Mapping[str, RollOptions]
    may: tuple[str, ...]  # The fields that it may fill in, besides its rolls.
    answered: bool = False


def questions(
    encounter: Encounter, declaration: Declaration, seats: Mapping[str, Sequence[str]]
) -> dict[str, Question]:
    """By seat. A character who has two seats is asked at both, and the first answer serves."""
    seeing_all = replace(declaration.authority, audience=Audience.STORYTELLER)
    ahead = preview(encounter, replace(declaration, authority=seeing_all))
    asked = {seat: tuple(id for id in ahead.would_ask if id in own) for seat, own in seats.items()}
    return {seat: _question(encounter, ahead, characters) for seat, characters in asked.items() if characters}


def _question(encounter: Encounter, ahead: Preview, characters: tuple[str, ...]) -> Question:
    scene, command, own = encounter.scene, ahead.command, ahead.kept_to(characters)
    assert command
    # Nothing has happened yet, so where anyone is going stays untold.
    knowledge = knowledge_of(scene)._replace(in_view=set())
    in_view = [id for id in command.actor_ids() if id in knowledge.characters]
    unseen = any(scene.characters[id].hiding and id not in knowledge.party for id in in_view)
    told = None
    if (in_view or not command.actor_ids()) and not unseen:
        told = redact(type(command), as_json(command), knowledge, About(command.actor_ids(), command.target_id()))
    may = [name for id in characters if told for name in command.answers_open_to(scene, scene.characters[id])]
    return Question(
        characters=characters,
        command={"type": command.type, **told} if told is not None else {},
        rolls=tuple(pool.planned(entered_total=False) for pool in own.pools),
        statics=own.statics,
        options=own.options,
        may=tuple(name for name in may if getattr(command, name) is None),
    )


def with_answer(command: Json, question: Question, answer: Json) -> Json:
    """The seat's inputs, on top of any that the storyteller gave for the same rolls."""
    rolls: Mapping[str, Json] = answer.get("rolls", {})
    for key in rolls:
        if split_key(key)[0] not in question.characters:
            raise Forbidden("not_your_character", "Answer only for those of your characters who were asked.", roll=key)
    check_fields(answer, question.may)
    given = command.get("rolls", {})
    return {**command, **answer, "rolls": given | {key: given.get(key, {}) | own for key, own in rolls.items()}}


def check_fields(answer: Json, may: Container[str] = ()) -> None:
    for name in answer:
        if name != "rolls" and name not in may:
            raise Malformed("invalid_request", f"`{name}` cannot be part of this answer.", field=name)


def preview_answer(encounter: Encounter, command: Json, question: Question, answer: Json, context: Context) -> Preview:
    """Her own pools and prices. She is refused only for her own inputs, as anything else might be a secret."""
    answered = encounter.game.parse(to_json(with_answer(command, question, answer)))
    her_rolls = {key: answered.rolls[key] for key in answer.get("rolls", {})}
    answered.model_copy(update={"rolls": her_rolls}).check_from_player()
    try:
        ahead = preview(encounter, Declaration(answered, STORYTELLER, context))
    except Problem as problem:
        of_her_field = problem.code in answered.answer_refusals and answer.keys() - {"rolls"}
        if _is_her_own(problem, question) or of_her_field:
            raise
        ahead = Preview(b"", {})
    return replace(ahead.kept_to(question.characters), contest=None, notes=[], chance_of="", would_ask=())


def _is_her_own(problem: Problem, question: Question) -> bool:
    return problem.roll is not None and split_key(problem.roll)[0] in question.characters


def still_awaited(asked: Iterable[Question]) -> list[str]:
    """The characters for whom no seat has answered."""
    every = list(asked)
    answered = {id for question in every if question.answered for id in question.characters}
    return list(dict.fromkeys(id for question in every for id in question.characters if id not in answered))
