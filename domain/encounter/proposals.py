"""Actions that wait. They have a stream of their own, beside the encounter's."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from pydantic_core import to_json

from domain import limits
from domain.campaign.aggregate import Entry
from domain.dice.pools import PlannedRoll
from domain.encounter.asking import Question
from domain.encounter.decide import Wait, WaitsFor
from domain.encounter.events import Stamp
from domain.errors import MissingTrait, NotFound, Refusal
from domain.values import Json

Verdict = Literal["approved", "declined", "withdrawn"]
_VERDICTS_A_SEAT = 20  # Counted for each seat, or one player's list would change with what another does.


@dataclass(frozen=True)
class Missing:
    actor: str
    trait: str
    roll: str | None = None


@dataclass(frozen=True)
class Proposed:
    """An action begins to wait or, under an `id` that is waiting, now waits for something else."""

    topic: ClassVar = "action_proposed"
    id: str
    at: str
    by: str
    by_name: str
    command: Json
    waits_for: WaitsFor = "approval"
    reason: str | None = None
    missing: Missing | None = None
    rolls: tuple[PlannedRoll, ...] = ()
    approved_by: str | None = None
    binding: bool = False  # She has learnt how it goes, so she cannot withdraw it.
    asked: Mapping[str, Question] = field(default_factory=dict)  # By seat, if it is the storyteller's.

    @classmethod
    def of(cls, stamp: Stamp, command: Json, asked: Mapping[str, Question] | None = None) -> "Proposed":
        waits_for: WaitsFor = "answers" if asked else "approval"
        return cls(stamp.id, stamp.at, stamp.by, stamp.by_name, command, waits_for, asked=asked or {})

    def as_played(self, now: Stamp) -> Stamp:
        """Its event is its sender's, whoever finally plays it."""
        return now._replace(by=self.by, by_name=self.by_name, approved_by=self.approved_by)

    def waiting(self, wait: Wait) -> "Proposed":
        problem = wait.problem
        return replace(
            self,
            waits_for=wait.waits_for,
            reason=problem.detail if problem else None,
            missing=Missing(problem.actor, problem.trait, problem.roll) if isinstance(problem, MissingTrait) else None,
            rolls=wait.rolls,
            binding=self.binding or wait.waits_for == "dice",
        )


@dataclass(frozen=True)
class Settled:
    topic: ClassVar = "proposal_settled"
    id: str
    verdict: Verdict
    message: str | None = None
    played_as: Json | None = None  # What the table sees of the command, if the storyteller changed it.


@dataclass(frozen=True)
class Queue:
    """All that is remembered of the stream so far. As a snapshot, it saves reading the rest."""

    topic: ClassVar = "proposals"
    waiting: Mapping[str, Proposed] = field(default_factory=dict)
    settled: tuple[tuple[Proposed, Settled], ...] = ()
    sent: Mapping[str, int] = field(default_factory=dict)  # By each seat, ever.


@dataclass(frozen=True)
class Proposals:
    id: str
    version: int = 0
    queue: Queue = Queue()

    @property
    def waiting(self) -> Mapping[str, Proposed]:
        return self.queue.waiting

    def entry(self, event: Proposed | Settled) -> Entry:
        return Entry(self.id, self.version + 1, event)

    def find(self, id: str) -> Proposed:
        if id in self.waiting:
            return self.waiting[id]
        for proposed, settled in self.queue.settled:
            if proposed.id == id:
                raise Refusal("already_settled", f"That action was already {settled.verdict}.")
        raise NotFound("not_found", "No such action is waiting.")

    def check_room(self, proposed: Proposed) -> None:
        if sum(waiting.by == proposed.by for waiting in self.waiting.values()) >= limits.PROPOSALS_A_SEAT:
            detail = f"A seat may have {limits.PROPOSALS_A_SEAT} actions waiting. Withdraw one first."
        elif self.queue.sent.get(proposed.by, 0) >= limits.PROPOSALS_EVER:
            detail = f"A seat may send {limits.PROPOSALS_EVER:,} actions to wait in one encounter."
        else:
            return check_size(proposed.command)
        raise Refusal("too_many_proposals", detail)


def check_size(command: Json) -> None:
    if len(to_json(command)) > limits.PROPOSAL_BYTES:
        raise Refusal("too_many_proposals", f"An action that waits is at most {limits.PROPOSAL_BYTES >> 10} KiB.")


def project(proposals: Proposals | None, entries: Iterable[Entry]) -> Proposals | None:
    for entry in entries:
        event, queue = entry.event, proposals.queue if proposals else Queue()
        if isinstance(event, Proposed):
            sent = Counter(queue.sent) + Counter({event.by: int(event.id not in queue.waiting)})
            queue = Queue({**queue.waiting, event.id: _trimmed(event)}, queue.settled, dict(sent))
        elif isinstance(event, Settled):
            queue = _with_verdict(queue, event)
        elif isinstance(event, Queue):
            queue = event
        proposals = Proposals(entry.originator_id, entry.originator_version, queue)
    return proposals


def _with_verdict(queue: Queue, verdict: Settled) -> Queue:
    waiting = dict(queue.waiting)
    proposed = waiting.pop(verdict.id)
    settled = [*queue.settled, (proposed, verdict)]
    if len(own := [pair for pair in settled if pair[0].by == proposed.by]) > _VERDICTS_A_SEAT:
        settled.remove(own[0])
    return Queue(waiting, tuple(settled), queue.sent)


def _trimmed(proposed: Proposed) -> Proposed:
    """Schema v1 stored a command with its padding, of which there could be a megabyte."""
    command = {name: value.strip() if isinstance(value, str) else value for name, value in proposed.command.items()}
    return replace(proposed, command=command)
