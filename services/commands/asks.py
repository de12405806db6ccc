"""The seats' answers to a storyteller's `ask`."""

from dataclasses import replace
from functools import partial

from pydantic_core import to_json

from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter
from domain.encounter.log.records import Record
from domain.encounter.playing.asking import (
    Question,
    answered_by,
    check_fields,
    preview_answer,
    question_for,
    questions,
    still_awaited,
    stunt_to_approve,
    with_answer,
)
from domain.encounter.playing.decide import Wait, beyond_reach
from domain.encounter.playing.preview import Preview
from domain.encounter.playing.proposals import Proposed, check_size
from domain.encounter.playing.recording import record
from domain.encounter.playing.resolve import command_played, resolve
from domain.errors import Missing, MissingTrait, NotFound, Problem, Refusal
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from domain.values import Json
from services.commands.encounters import Encounters
from services.runtime.access import AtEncounter


class Asks:
    def __init__(self, encounters: Encounters) -> None:
        self._encounters = encounters

    async def preview(
        self, at: AtEncounter, encounter: Encounter, proposed: Proposed, answer: Json, *, fit: bool = False
    ) -> Preview:
        question, context = _open_question(at, proposed), Context(at.campaign.roster)
        return await self._encounters.run(
            encounter, partial(preview_answer, encounter, proposed.command, question, answer, context, fit=fit)
        )

    async def answer(
        self, at: AtEncounter, encounter: Encounter, proposed: Proposed, answer: Json
    ) -> tuple[Proposed, Record | Wait]:
        """The last answer plays the command."""
        question = _open_question(at, proposed)
        if question.missing:
            check_fields(answer)
            return await self._ask_again(at, encounter, proposed, question.missing)
        await self.preview(at, encounter, proposed, answer)
        merged = to_json(with_answer(proposed.command, question, answer))
        command = self._encounters.declaration(at, merged, STORYTELLER).sent
        check_size(command)
        asked = answered_by(proposed.asked, question.characters)
        proposed = replace(proposed, command=command, asked=asked)
        if still_awaited(asked):
            return proposed, Wait("answers")
        if stunt := stunt_to_approve(encounter, command, asked):
            return proposed, Wait("storyteller", stunt)
        return proposed, await self.play(at, encounter, proposed, approved=False)

    async def _ask_again(
        self, at: AtEncounter, encounter: Encounter, proposed: Proposed, filled: Missing
    ) -> tuple[Proposed, Record | Wait]:
        """Once a seat has filled in what was missing, the command puts the questions that it could not before."""
        declaration = self._encounters.declaration(at, to_json(proposed.command), STORYTELLER)
        seated = at.campaign.seated
        answered = replace(proposed, asked=answered_by(proposed.asked, [filled.actor]))
        try:
            asked = await self._encounters.run(encounter, partial(questions, encounter, declaration, seated))
        except Problem as problem:
            return answered, Wait("storyteller", problem)
        if any(question.missing == filled for question in asked.values()):
            raise MissingTrait(filled.actor, encounter.known.characters[filled.actor].name, filled.trait)
        if asked:
            return replace(proposed, asked=asked), Wait("answers")
        return answered, await self.play(at, encounter, answered, approved=False)

    async def play(self, at: AtEncounter, encounter: Encounter, proposed: Proposed, *, approved: bool) -> Record | Wait:
        """Plays the command with its answers, which can change any pool. Real dice are cut or topped up to fit."""
        declaration = self._encounters.declaration(at, to_json(proposed.command), STORYTELLER)
        seed, stamp = self._encounters.seed(encounter), proposed.as_played(at.caller.stamp())

        def decide() -> Record | Wait:
            game, scene = encounter.game, encounter.scene
            roller = Roller(seed, encounter.drawn, fitted=command_played(game, scene, declaration.command).rolls)
            resolution = resolve(game, scene, declaration, roller)
            answered = [pool for pool in resolution.play.pools if pool.roller.id in proposed.asked]
            if not approved and (too_high := beyond_reach(answered)):
                return Wait("storyteller", too_high)
            return record(encounter, resolution, stamp)

        try:
            result = await self._encounters.run(encounter, decide)
        except Problem as problem:
            return Wait("storyteller", problem)
        return await self._encounters.unless_lapsed(encounter, proposed, result)


def question_put_to(at: AtEncounter, proposed: Proposed) -> Question | None:
    seat = at.campaign.seats.get(at.caller.seat)
    return question_for(proposed.asked, seat.characters) if seat else None


def _open_question(at: AtEncounter, proposed: Proposed) -> Question:
    if (question := question_put_to(at, proposed)) is None:
        raise NotFound("not_found", "No such action is waiting for your answer.")
    if question.answered:
        raise Refusal("already_answered", "That has been answered.")
    return question
