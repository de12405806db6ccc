"""The Discord channel that a campaign posts to. Its webhook's address is a secret, and is kept outside the log."""

from dataclasses import dataclass, replace
from typing import ClassVar

_QUEUE_LENGTH = 100


@dataclass(frozen=True)
class Channel:
    id: str  # This is Footfall's own, and is new each time that an address is pasted.
    name: str
    after: int  # Posting begins after this cursor of the table's feed.
    problem: str | None = None
    stopped: bool = False
    queued: int = 0  # This counts every message ever queued, and `latest` holds the last of them.
    latest: tuple[str, ...] = ()

    def next_queued(self, posted: int) -> tuple[int, str] | None:
        """Returns the number and text of the message that follows the `posted` first ones, if there is one."""
        waiting = min(self.queued - posted, len(self.latest))
        return (self.queued - waiting + 1, self.latest[-waiting]) if waiting > 0 else None


@dataclass(frozen=True)
class ChannelSet:
    topic: ClassVar = "channel_set"
    channel: Channel | None


@dataclass(frozen=True)
class ChannelTroubled:
    """Posting has met a problem or, with None, works again."""

    topic: ClassVar = "channel_troubled"
    id: str
    problem: str | None
    stopped: bool = False


@dataclass(frozen=True)
class MessagesQueued:
    """The storyteller posts something besides the log, such as a recap."""

    topic: ClassVar = "messages_queued"
    messages: tuple[str, ...]


def channel_after(channel: Channel | None, event: ChannelSet | ChannelTroubled | MessagesQueued) -> Channel | None:
    match event:
        case ChannelSet():
            return event.channel
        case ChannelTroubled(id, problem, stopped) if channel and channel.id == id:
            return replace(channel, problem=problem, stopped=stopped)
        case MessagesQueued(messages) if channel:
            latest = (*channel.latest, *messages)[-_QUEUE_LENGTH:]
            return replace(channel, queued=channel.queued + len(messages), latest=latest)
    return channel
