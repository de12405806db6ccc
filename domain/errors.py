"""The ways in which a request is turned down. None of them stores anything."""

from typing import NamedTuple


class Problem(Exception):
    """`code` is for programs and never changes. `detail` tells a person what to do instead.

    A `private` detail tells something that the table may not know. `roll` is the key of the roll at fault.
    """

    def __init__(self, code: str, detail: str, *, private: bool = False, roll: str | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.private = private
        self.roll = roll


class Refusal(Problem):
    """The rules do not allow it now."""


class Malformed(Problem):
    """The request makes no sense, whatever the state of play."""


class Forbidden(Problem):
    """Someone else may do this, but not the sender."""


class NotFound(Problem):
    """There is no such thing, as far as the sender may know."""


class Unreadable(Problem):
    """Stored data that this release cannot make sense of."""


class Objection(NamedTuple):
    """A reason why a character cannot act. `text` may name the {actor} and the {target}."""

    code: str
    text: str
    liftable: bool = True
