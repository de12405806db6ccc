"""Players' actions that wait for approval. They have a stream of their own, beside the encounter's."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from domain.campaign.aggregate import Entry
from domain.values import Json

Verdict = Literal["approved", "declined", "withdrawn"]
_VERDICTS_REMEMBERED = 50


@dataclass(frozen=True)
class Proposed:
    topic: ClassVar = "action_proposed"
    id: str
    at: str
    by: str
    by_name: str
    command: Json


@dataclass(frozen=True)
class Settled:
    topic: ClassVar = "proposal_settled"
    id: str
    verdict: Verdict
    message: str | None = None


@dataclass(frozen=True)
class Proposals:
    id: str
    version: int = 0
    waiting: dict[str, Proposed] = field(default_factory=dict)
    settled: tuple[tuple[Proposed, Settled], ...] = ()


def project(proposals: Proposals, entries: Iterable[Entry]) -> Proposals:
    version, waiting, settled = proposals.version, dict(proposals.waiting), proposals.settled
    for entry in entries:
        version = entry.originator_version
        if isinstance(entry.event, Proposed):
            waiting[entry.event.id] = entry.event
        elif isinstance(entry.event, Settled):
            settled = (*settled, (waiting.pop(entry.event.id), entry.event))[-_VERDICTS_REMEMBERED:]
    return Proposals(proposals.id, version, waiting, settled)
