"""Actions that wait. They have a stream of their own, beside the encounter's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, ClassVar, Literal

from pydantic_core import to_json

from domain import limits
from domain.audience import Audience
from domain.campaign.aggregate import Campaign, Entry
from domain.campaign.seats import Seat
from domain.dice.pools import PlannedRoll
from domain.encounter.aggregate import Encounter
from domain.encounter.log.events import Stamp
from domain.encounter.playing.asking import Question, as_things_stand, still_awaited
from domain.encounter.playing.decide import OUT_OF_REACH, Wait, WaitsFor, decide_for_player
from domain.encounter.playing.lapsing import Gist, Pending, Step
from domain.encounter.playing.resolve import Declaration, command_played
from domain.errors import Missing, MissingTrait, NotFound, Problem, Refusal
from domain.rulebook.admission import Authority
from domain.rulebook.game import Game
from domain.rulebook.play import Context
from domain.values import Json

Verdict = Literal["approved", "declined", "withdrawn", "lapsed"]
_VERDICTS_A_SEAT = 20  # Counted for each seat, or one player's list would change with what another does.
_NO_DICE_OWED = "As things now stand, it rolls no damage. Approve it to play it so."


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
    told_why: bool = False  # The reason is only about her own dice, so its sender may read it too.
    missing: Missing | None = None
    rolls: tuple[PlannedRoll, ...] = ()
    approved_by: str | None = None
    binding: bool = False  # She has learnt how it goes, so she cannot withdraw it.
    asked: Mapping[str, Question] = field(default_factory=dict)  # By character, if it is the storyteller's.
    made_at: int | None = None  # The encounter's version then. Schemas v1 and v2 lack it, so theirs do not lapse.

    @classmethod
    def of(cls, stamp: Stamp, command: Json, made_at: int, asked: Mapping[str, Question] | None = None) -> "Proposed":
        waits_for: WaitsFor = "answers" if asked else "approval"
        return cls(stamp.id, stamp.at, stamp.by, stamp.by_name, command, waits_for, asked=asked or {}, made_at=made_at)

    def pending(self, game: Game[Any]) -> Pending:
        without_rolls = {name: value for name, value in self.command.items() if name != "rolls"}
        sent = game.parse(to_json(without_rolls))
        # A change to her sheet is as good in one turn as in another.
        return Pending(sent, from_player=not self.asked, timely=bool(self.asked) or not sent.players_may_ask)

    @property
    def actors(self) -> frozenset[str]:
        return frozenset([*filter(None, [self.command.get("actor")]), *(self.command.get("actors") or ())])

    def seats(self, seats: Mapping[str, Seat]) -> list[str]:
        """Those who may finish a player's action: its sender or, for a hit that she has left, whoever takes over."""
        playing = [id for id, seat in seats.items() if self.actors.issubset(seat.characters)]
        return [self.by] if self.by in playing else playing if self.binding else []

    def as_played(self, now: Stamp) -> Stamp:
        """Its event is its sender's, whoever finally plays it."""
        return now._replace(by=self.by, by_name=self.by_name, approved_by=self.approved_by)

    def following(self, step: Step) -> "Proposed":
        """If the step renamed a place that it names, it is as if it had been made afterwards."""
        named = step.new_name(Audience.STORYTELLER if self.asked else Audience.TABLE)
        if named and (command := named.in_json(self.command)) != self.command:
            return replace(self, command=command, made_at=step.after.version)
        return self

    def asking_afresh(self, encounter: Encounter, campaign: Campaign) -> "Proposed":
        if not self.asked:
            return self
        context = Context(campaign.roster)
        command, asked = as_things_stand(encounter, self.command, self.asked, context, campaign.seated)
        if asked == self.asked:
            return self
        waits_for: WaitsFor = "answers" if still_awaited(asked) else "storyteller"
        return replace(self, command=command, asked=asked, waits_for=waits_for)

    def as_sent(self, encounter: Encounter, campaign: Campaign) -> Declaration:
        """A player's action, with her authority. A hit can be finished even if its sender has lost her seat."""
        seat = campaign.seats.get(self.by)
        foes = self.actors | campaign.foes_of(self.by, encounter.id)
        authority = Authority(self.actors.union(seat.characters if seat else ()), Audience.TABLE, foes=foes)
        return Declaration.parse(encounter.game, to_json(self.command), authority, Context(campaign.roster))

    def owing_afresh(self, encounter: Encounter, campaign: Campaign, seed: bytes) -> "Proposed":
        """The pool of the dice that she owes follows the scene, so that she rolls the right number."""
        if self.waits_for == "dice" or self.reason == _NO_DICE_OWED:
            stamp = Stamp(self.id, self.at, self.by, self.by_name, self.approved_by)
            with suppress(Problem):  # Her answer meets the same problem, and hands that to the storyteller.
                result = decide_for_player(encounter, self.as_sent(encounter, campaign), seed, stamp)
                if not isinstance(result, Wait):
                    return replace(self, waits_for="storyteller", reason=_NO_DICE_OWED, rolls=())
                if result.rolls:
                    return replace(self, waits_for="dice", reason=None, rolls=result.rolls)
        return self

    def waiting(self, wait: Wait) -> "Proposed":
        problem = wait.problem
        return replace(
            self,
            waits_for=wait.waits_for,
            reason=problem.detail if problem else None,
            told_why=problem is not None and problem.code == OUT_OF_REACH and not self.asked,
            missing=Missing(problem.actor, problem.trait, problem.roll) if isinstance(problem, MissingTrait) else None,
            rolls=wait.rolls,
            binding=self.binding or wait.binding,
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
            if proposed.id != id:
                continue
            if proposed.asked and settled.verdict != "approved":
                raise Refusal("already_settled", "That is no longer asked.")
            what = "has lapsed" if settled.verdict == "lapsed" else f"was already {settled.verdict}"
            raise Refusal("already_settled", f"That action {what}.")
        raise NotFound("not_found", "No such action is waiting.")

    def lapses(self, seats: Mapping[str, Seat], step: Step | None = None) -> Iterator[Settled]:
        """Of the actions whose sender no longer plays their character, and of those that a step has left behind."""
        for id, proposed in self.waiting.items():
            why = None
            if not (proposed.asked or proposed.binding or proposed.seats(seats)):
                why = f"{proposed.by_name} no longer plays that character."
            elif step and proposed.made_at is not None:
                why = proposed.pending(step.after.game).why_lapsed(step)
            if why:
                yield Settled(id, "lapsed", why)

    def after(self, step: Step, campaign: Campaign, seed: bytes) -> Iterator[Proposed | Settled]:
        """What a step makes of the waiting actions: some lapse, and the rest keep up with the scene."""
        lapsed = {lapse.id: lapse for lapse in self.lapses(campaign.seats, step)}
        yield from lapsed.values()
        for id, proposed in self.waiting.items():
            if proposed.made_at is not None and id not in lapsed:
                now = (
                    proposed.following(step)
                    .asking_afresh(step.after, campaign)
                    .owing_afresh(step.after, campaign, seed)
                )
                if proposed.asked and not now.asked:
                    yield Settled(id, "lapsed", "No one who was asked would roll or defend now.")
                elif now != proposed:
                    yield now

    def as_seated(self, seats: Mapping[str, Seat]) -> "Proposals":
        """A change of seats is the campaign's event, so its lapses are stored only with the encounter's next one."""
        return replace(self, queue=reduce(_with_verdict, self.lapses(seats), self.queue))

    def check_not_asked(self, encounter: Encounter, proposed: Proposed) -> None:
        def gist(ask: Proposed) -> Gist:
            return Gist.of(command_played(encounter.game, encounter.scene, ask.pending(encounter.game).sent))

        for earlier in self.waiting.values():
            try:
                repeated = bool(earlier.asked) and gist(earlier).repeats(gist(proposed))
            except Problem:
                continue  # Its cue has been played or removed.
            if repeated:
                raise Refusal("already_asked", "That has been asked already. Go on with it, or call it off.")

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
