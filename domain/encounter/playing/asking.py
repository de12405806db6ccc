"""Asking the players: a storyteller's command waits, unrolled, for the seats whose characters would roll or defend."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace

from pydantic_core import to_json

from domain.audience import Audience
from domain.dice.pools import PlannedRoll, roller_of, split_key
from domain.encounter.aggregate import Encounter
from domain.encounter.playing.preview import AskedPreview, Preview, may_be_asked, preview
from domain.encounter.playing.resolve import Declaration, as_json, command_played
from domain.encounter.secrecy.knowledge import knowledge_of
from domain.encounter.secrecy.redaction import About, redact
from domain.errors import Forbidden, Malformed, Missing, MissingTrait, Problem, Refusal
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.command import Command
from domain.rulebook.marks.references import PLACES, names_in
from domain.rulebook.play import Context, RollOptions
from domain.values import Json, squashed


@dataclass(frozen=True)
class Question:
    """All that the seat of some characters is told of the command."""

    characters: tuple[str, ...]
    command: Json
    rolls: tuple[PlannedRoll, ...]
    statics: Mapping[str, int]
    options: Mapping[str, RollOptions]
    may: tuple[str, ...]  # The fields that it may fill in, besides its rolls.
    answered: bool = False
    missing: Missing | None = None  # She is asked only to fill this in. The other questions follow once she has.


def questions(encounter: Encounter, declaration: Declaration, seated: Container[str]) -> dict[str, Question]:
    """By character, so that each is put to whichever seats play her at the time. The first answer serves."""
    seeing_all = replace(declaration, authority=replace(declaration.authority, audience=Audience.STORYTELLER))
    try:
        preview(encounter, seeing_all)  # This refuses a mistake in a foe's dice, which the next preview passes over.
        ahead = _preview(encounter, seeing_all)
    except MissingTrait as gap:
        if not can_ask_for(gap, encounter, declaration.command, seated):
            raise
        return {gap.actor: Question((gap.actor,), {}, (), {}, {}, (), missing=Missing(gap.actor, gap.trait))}
    return {id: _question(encounter, declaration.command, ahead, id) for id in ahead.would_ask if id in seated}


def as_things_stand(
    encounter: Encounter, command: Json, asked: Mapping[str, Question], context: Context, seated: Iterable[str]
) -> tuple[Json, Mapping[str, Question]]:
    """Returns a waiting command and its questions afresh, as pools change, and those who would roll come and go."""
    unanswered = Declaration(encounter.game.parse(to_json(_without_rolls_of(command, asked))), STORYTELLER, context)
    try:
        now = questions(encounter, unanswered, {*seated, *asked})
    except Problem:
        return command, asked  # Playing it meets the same problem, and hands that to the storyteller.
    if any(question.missing for question in (*asked.values(), *now.values())):
        return command, asked
    answered = {id: replace(now[id], answered=True) for id in now if id in asked and asked[id].answered}
    return _without_rolls_of(command, asked.keys() - now.keys()), now | answered


def _without_rolls_of(command: Json, characters: Container[str]) -> Json:
    kept = {key: given for key, given in command.get("rolls", {}).items() if split_key(key)[0] not in characters}
    return {**command, "rolls": kept} if "rolls" in command else command


def can_ask_for(gap: MissingTrait, encounter: Encounter, sent: Command, seated: Container[str]) -> bool:
    command = command_played(encounter.game, encounter.scene, sent)
    known = gap.actor in encounter.known.characters
    return known and gap.actor in seated and gap.actor in may_be_asked(encounter.scene, command)


def _preview(encounter: Encounter, declaration: Declaration, answered: Container[str] = ()) -> Preview:
    party = frozenset(member.id for member in encounter.scene.party())
    return preview(encounter, declaration, AskedPreview(b"", {}, party=party, answered=answered))


def _question(encounter: Encounter, sent: Command, ahead: Preview, character: str) -> Question:
    scene, command, own = encounter.scene, ahead.command, ahead.kept_to([character])
    assert command
    knowledge = knowledge_of(scene)
    # Nothing has happened yet, so only a hero's destination is told, and only if the table has heard of it.
    places = names_in(type(command), command, PLACES, encounter.game.by_type)
    heard_of = all(squashed(place) in knowledge.named_places for place in places)
    knowledge = knowledge._replace(in_view=set(knowledge.party if heard_of else ()))
    in_view = [id for id in command.actor_ids() if id in knowledge.characters]
    unseen = any(scene.characters[id].hiding and id not in knowledge.party for id in in_view)
    told = None
    if (in_view or not command.actor_ids()) and not unseen:
        told = redact(type(command), as_json(command), knowledge, About(command.actor_ids(), command.target_id()))
    may = command.answers_open_to(scene, scene.characters[character]) if told else ()
    return Question(
        characters=(character,),
        command={"type": command.type, **told} if told is not None else {},
        rolls=tuple(pool.planned(entered_total=False) for pool in own.pools),
        statics=own.statics,
        options=own.options,
        may=tuple(name for name in may if name in type(sent).model_fields and getattr(command, name) is None),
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


def preview_answer(
    encounter: Encounter, command: Json, question: Question, answer: Json, context: Context, *, fit: bool = False
) -> Preview:
    """Her own pools and prices. She is refused only for her own inputs, as anything else might be a secret."""
    answered = encounter.game.parse(to_json(with_answer(command, question, answer)))
    her_rolls = {key: answered.rolls[key] for key in answer.get("rolls", {})}
    answered.model_copy(update={"rolls": her_rolls}).check_from_player()
    try:
        declaration = Declaration(answered, STORYTELLER, context, tentative=her_rolls if fit else ())
        ahead = _preview(encounter, declaration, her_rolls)
    except Problem as problem:
        of_her_field = problem.code in answered.answer_refusals and answer.keys() - {"rolls"}
        if _is_her_own(problem, question) or of_her_field:
            raise
        ahead = Preview(b"", {})
    return replace(ahead.kept_to(question.characters), contest=None, notes=[], chance_of="", would_ask=())


def _is_her_own(problem: Problem, question: Question) -> bool:
    return problem.roll is not None and split_key(problem.roll)[0] in question.characters


def stunt_to_approve(encounter: Encounter, command: Json, asked: Container[str]) -> Problem | None:
    """Rating a stunt is the storyteller's call, so one in an answer waits for her if players' actions do."""
    stunts = (split_key(key)[0] for key, given in command.get("rolls", {}).items() if given.get("stunt"))
    if encounter.scene.options.approval and any(id in asked for id in stunts):
        return Refusal("stunt_to_approve", "There is a stunt to approve.")
    return None


def still_awaited(asked: Mapping[str, Question]) -> list[str]:
    """The characters for whom no seat has answered."""
    answered = {id for question in asked.values() if question.answered for id in question.characters}
    return list(dict.fromkeys(id for question in asked.values() for id in question.characters if id not in answered))


def question_for(asked: Mapping[str, Question], plays: Container[str]) -> Question | None:
    """One question for all of a seat's characters who are still awaited or, if none is, for those who were asked."""
    # Schema v2 stored a question for each seat, so one may hold several characters.
    own = {id: question for question in asked.values() for id in question.characters if id in plays}
    awaited = {id: own[id] for id in still_awaited(asked) if id in own}
    if not (shown := awaited or own):
        return None
    return Question(
        characters=tuple(shown),
        command=next(iter(shown.values())).command,
        rolls=tuple(roll for id, each in shown.items() for roll in each.rolls if roller_of(roll) == id),
        statics={key: n for id, each in shown.items() for key, n in each.statics.items() if split_key(key)[0] == id},
        options={key: o for id, each in shown.items() for key, o in each.options.items() if split_key(key)[0] == id},
        may=tuple(name for each in shown.values() for name in each.may),
        answered=not awaited,
        missing=next(iter(shown.values())).missing,
    )


def answered_by(asked: Mapping[str, Question], characters: Container[str]) -> dict[str, Question]:
    awaited = still_awaited(asked)
    return {
        id: replace(question, characters=(id,), answered=id in characters or id not in awaited)
        for question in asked.values()
        for id in question.characters
    }
