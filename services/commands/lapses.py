"""Checking a command against the stored events that have followed its making."""

from dataclasses import replace
from itertools import islice

from domain import limits
from domain.audience import Audience
from domain.encounter.aggregate import Encounter
from domain.encounter.log.events import REWINDS
from domain.encounter.playing.lapsing import Pending, place_gone, steps
from domain.encounter.playing.proposals import Proposed
from domain.encounter.playing.resolve import Declaration
from domain.encounter.secrecy.telling import telling
from domain.errors import Refusal
from projections.live.state import version_for
from services.errors import Stale
from services.runtime.workers import LONG_TIMEOUT, Workers
from services.store.past import StoredPast

_TOO_FAR_BEHIND = "Play has moved on."
_TURNED_BACK = "Play changed, and there has since been an undo or a redo."


class Lateness:
    """Whether a command has come too late, given the version that its sender had seen.

    Its `declaration` follows any place that has been renamed since.
    """

    def __init__(self, workers: Workers, past: StoredPast, declaration: Declaration, seen: int | None) -> None:
        self._workers, self._past, self.declaration, self._seen = workers, past, declaration, seen
        self._reached: Encounter | None = None
        self._pending: Pending | None = None
        self._why: str | None = None

    async def catch_up(self, now: Encounter) -> None:
        """Call it before taking the encounter's lock, so that `check` has little left to read under it."""
        if self._seen is None or self._why:
            return
        if self._reached is None:
            behind = version_for(now, audience=self.declaration.authority.audience) - self._seen
            if not 0 <= behind <= limits.EVENTS_BEHIND + limits.AMEND_DEPTH:
                self._why = _TOO_FAR_BEHIND
                return
            self._reached = None if behind else now
        if self._reached is None or self._reached.version < now.version:
            self._why = await self._workers.reader.run(lambda: self._why_lapsed(now), LONG_TIMEOUT)
            self._reached = now

    async def check(self, now: Encounter) -> None:
        await self.catch_up(now)
        if self._why:
            private = not self.declaration.authority.is_player
            raise Stale("lapsed", f"That came too late, and was not played. {self._why}", private=private)

    def _why_lapsed(self, now: Encounter) -> str | None:
        if not (version := self._reached.version if self._reached else self._stored_version(now)):
            return _TOO_FAR_BEHIND
        start = self._reached or self._past.at(version)
        self._pending = self._pending or Pending.made_in(start, self.declaration)
        since = steps(start, self._past.forwards(start.version + 1, now.version))
        for step in since:
            if why := self._pending.why_lapsed(step):
                # After an undo, the reason might contradict her screen.
                later = (telling(each.records[0], audience=self._pending.audience) for each in since)
                return _TURNED_BACK if any(told and told.type in REWINDS for told in later) else why
            if named := step.new_name(self._pending.audience):
                self.declaration = replace(self.declaration, command=named.in_command(self.declaration.command))
                self._pending = self._pending.following(named)
        return None

    def _stored_version(self, now: Encounter) -> int | None:
        """Converts `seen` from the sender's numbering. It searches the log, as play must not wait for the history.

        It is None if she has missed too much. What an amendment plays again does not count.
        """
        assert self._seen
        audience, missed = self.declaration.authority.audience, 0
        first = now.begins if audience is Audience.TABLE else 1
        for record in self._past.backwards(now.version, first):
            if told := telling(record, audience=audience):
                if told.version <= self._seen:
                    return record.originator_version
                missed += not record.event.replaces
                if missed > limits.EVENTS_BEHIND:
                    return None
        return first


def overlooked_lapse(proposed: Proposed, now: Encounter, past: StoredPast) -> Refusal | None:
    """Why a waiting action cannot be played, although no write has lapsed it. It blocks.

    Another node may have stored the next few events before it heard of the action. And a player is not told when a
    place that the table does not know is renamed or removed.
    """
    assert proposed.made_at
    then, pending = past.at(proposed.made_at), proposed.pending(now.game)
    since = islice(steps(then, past.forwards(then.version + 1, now.version)), limits.EVENTS_BEHIND)
    why = next(filter(None, map(pending.why_lapsed, since)), None) or place_gone(
        now.game, pending.sent, then.scene, now.scene
    )
    return Refusal("lapsed", f"{why} Change this action, or decline it.", private=True) if why else None
