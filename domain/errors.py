"""The ways in which a request is turned down. None of them stores anything."""

from dataclasses import dataclass


class Problem(Exception):
    """`code` is for programs and never changes. `detail` tells a person what to do instead.

    A `private` detail tells something that the table may not know. `roll` is the key of the roll at fault, and `field`
    the dotted path of the field.
    """

    def __init__(
        self, code: str, detail: str, *, private: bool = False, roll: str | None = None, field: str | None = None
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.private = private
        self.roll = roll
        self.field = field


class Refusal(Problem):
    """The rules do not allow it now."""


class MissingTrait(Refusal):
    """A rule needs a number that is not on a character's sheet."""

    def __init__(self, actor: str, name: str, trait: str, roll: str | None = None) -> None:
        instead = f", or enter a `total` for `{roll}`" if roll else ""
        super().__init__("missing_trait", f"{name} has no `{trait}`. Set it with `adjust`{instead}.", roll=roll)
        self.actor = actor
        self.trait = trait
        self.asks: list[str] = []  # In the storyteller's preview, its actor, if her player could be asked for it.


@dataclass(frozen=True)
class Missing:
    actor: str
    trait: str
    roll: str | None = None


class Malformed(Problem):
    """The request makes no sense, whatever the state of play."""


class Forbidden(Problem):
    """Someone else may do this, but not the sender."""


class NotFound(Problem):
    """There is no such thing, as far as the sender may know."""


class Unreadable(Problem):
    """Stored data that this release cannot make sense of."""
