"""Approval: a player's action waits, unrolled, for the storyteller's ruling."""

from pydantic_core import to_json

from domain import limits
from domain.campaign.aggregate import Entry
from domain.encounter import proposals
from domain.encounter.aggregate import Encounter
from domain.encounter.decide import Declaration
from domain.encounter.preview import preview
from domain.encounter.proposals import Proposals, Proposed, Settled, Verdict
from domain.errors import Forbidden, NotFound, Refusal
from domain.rulebook.admission import Authority
from services.commands.encounters import Encounters, Write, Written, one
from services.runtime.access import AtEncounter
from services.runtime.aggregates import Aggregates


def stream_of(encounter_id: str) -> str:
    return f"proposals:{encounter_id}"


class Approvals:
    def __init__(self, aggregates: Aggregates, encounters: Encounters) -> None:
        self._aggregates, self._encounters = aggregates, encounters

    async def get(self, encounter_id: str) -> Proposals:
        id = stream_of(encounter_id)
        return await self._aggregates.get(id, proposals.project, Proposals(id))

    async def submit(self, write: Write, declaration: Declaration) -> Written:
        """Play a command, or queue it if it has to wait."""
        caller = write.at.caller
        if caller.characters is None or not declaration.command.waits_for_approval:
            return await self._encounters.command(write, declaration)
        known = await self.get(write.at.id)

        def play(encounter: Encounter) -> Written:
            stamp = caller.stamp()
            if not encounter.scene.options.approval:
                return one(encounter, self._encounters.play(encounter, declaration, stamp))
            preview(encounter, declaration)  # What the rules refuse already need not wait to be refused.
            queue = self._latest(known)
            if sum(waiting.by == caller.seat for waiting in queue.waiting.values()) >= limits.PROPOSALS_A_SEAT:
                detail = f"A seat may have {limits.PROPOSALS_A_SEAT} actions waiting. Withdraw one first."
                raise Refusal("too_many_proposals", detail)
            proposed = Proposed(stamp.id, stamp.at, stamp.by, stamp.by_name, declaration.sent)
            return Written((), encounter, proposed.id, [Entry(queue.id, queue.version + 1, proposed)])

        return await self._encounters.write(write, declaration.sent, play)

    async def approve(self, write: Write, id: str, changed: Declaration | None) -> Written:
        at, known = write.at, await self.get(write.at.id)

        def play(encounter: Encounter) -> Written:
            queue = self._latest(known)
            proposed = _waiting(queue, id)
            stamp = at.caller.stamp()._replace(by=proposed.by, by_name=proposed.by_name, approved_by=at.caller.seat)
            record = self._encounters.play(encounter, changed or self._as_sent(at, proposed), stamp)
            return one(encounter, record, [Entry(queue.id, queue.version + 1, Settled(id, "approved"))])

        return await self._encounters.write(write, {"approve": id, "command": changed.sent if changed else None}, play)

    async def drop(self, write: Write, id: str, verdict: Verdict, message: str | None = None) -> None:
        caller, known = write.at.caller, await self.get(write.at.id)

        def play(encounter: Encounter) -> Written:
            queue = self._latest(known)
            if _waiting(queue, id).by != caller.seat and verdict == "withdrawn":
                raise Forbidden("not_your_action", "Only the seat that sent an action may withdraw it.")
            return Written((), encounter, id, [Entry(queue.id, queue.version + 1, Settled(id, verdict, message))])

        await self._encounters.write(write, {verdict: id, "message": message}, play)

    def _latest(self, known: Proposals) -> Proposals:
        return self._aggregates.load(known.id, proposals.project, known)

    def _as_sent(self, at: AtEncounter, proposed: Proposed) -> Declaration:
        seat = at.campaign.seats.get(proposed.by)
        if seat is None:
            raise Refusal("seat_removed", f"{proposed.by_name} no longer has a seat. Decline this action.")
        return self._encounters.declaration(
            at, to_json(proposed.command), Authority(frozenset(seat.characters), table=True)
        )


def _waiting(queue: Proposals, id: str) -> Proposed:
    if id in queue.waiting:
        return queue.waiting[id]
    for proposed, settled in queue.settled:
        if proposed.id == id:
            raise Refusal("already_settled", f"That action was already {settled.verdict}.")
    raise NotFound("not_found", "No such action is waiting.")
