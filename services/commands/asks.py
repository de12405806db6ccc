"""The seats' answers to a storyteller's `ask`."""

from dataclasses import replace
from functools import partial

from pydantic_core import to_json

from domain.dice.pools import split_key
from domain.dice.roller import Roller
from domain.encounter.aggregate import Encounter
from domain.encounter.asking import Question, preview_answer, still_awaited, with_answer
from domain.encounter.decide import Wait, decide
from domain.encounter.preview import Preview
from domain.encounter.proposals import Proposed, check_size
from domain.encounter.records import Record
from domain.errors import NotFound, Problem, Refusal
from domain.rulebook.admission import STORYTELLER
from domain.rulebook.play import Context
from domain.values import Json
from services.commands.encounters import Encounters
from services.runtime.access import AtEncounter


class Asks:
    def __init__(self, encounters: Encounters) -> None:
        self._encounters = encounters

    async def preview(self, at: AtEncounter, encounter: Encounter, proposed: Proposed, answer: Json) -> Preview:
        question, context = _open_question(at, proposed), Context(at.campaign.roster)
        return await self._encounters.run(
            encounter, partial(preview_answer, encounter, proposed.command, question, answer, context)
        )

    async def answer(
        self, at: AtEncounter, encounter: Encounter, proposed: Proposed, answer: Json
    ) -> tuple[Proposed, Record | Wait]:
        """The last answer plays the command."""
        await self.preview(at, encounter, proposed, answer)
        question = _open_question(at, proposed)
        merged = to_json(with_answer(proposed.command, question, answer))
        command = self._encounters.declaration(at, merged, STORYTELLER).sent
        check_size(command)
        asked = {**proposed.asked, at.caller.seat: replace(question, answered=True)}
        proposed = replace(proposed, command=command, asked=asked)
        if still_awaited(asked.values()):
            return proposed, Wait("answers")
        return proposed, await self.play(at, encounter, proposed)

    async def play(self, at: AtEncounter, encounter: Encounter, proposed: Proposed) -> Record | Wait:
        """Real dice that no longer fit their pool are cut or topped up, as no one is left to ask."""
        declaration = self._encounters.declaration(at, to_json(proposed.command), STORYTELLER)
        answered = {id for question in proposed.asked.values() if question.answered for id in question.characters}
        fitted = [key for key in declaration.command.rolls if split_key(key)[0] in answered]
        roller = Roller(self._encounters.seed(encounter), encounter.drawn, fitted=fitted)
        stamp = proposed.as_played(at.caller.stamp())
        try:
            return await self._encounters.run(encounter, partial(decide, encounter, declaration, roller, stamp))
        except Problem as problem:
            return Wait("storyteller", problem)


def _open_question(at: AtEncounter, proposed: Proposed) -> Question:
    """For those of its characters whom the seat still plays, and for whom no one has answered."""
    question, seat = proposed.asked.get(at.caller.seat), at.campaign.seats.get(at.caller.seat)
    if question is None or seat is None:
        raise NotFound("not_found", "No such action is waiting for your answer.")
    awaited = still_awaited(proposed.asked.values())
    if not (characters := tuple(id for id in question.characters if id in awaited and id in seat.characters)):
        raise Refusal("already_answered", "That has been answered.")
    return replace(question, characters=characters)
