"""The ways in which the service, rather than a game, turns a request down."""

from domain.errors import Problem


class Unauthorized(Problem):
    def __init__(self) -> None:
        super().__init__(
            "unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`, or open your link again."
        )


class Stale(Problem):
    """`If-Match` named another version."""


class TooLarge(Problem):
    pass


class TooMany(Problem):
    def __init__(self, code: str, detail: str, *, seconds: int = 5) -> None:
        super().__init__(code, detail)
        self.seconds = seconds  # The client should wait this long before it retries.


class Unavailable(Problem):
    def __init__(self, code: str = "store_unavailable", cause: str = "The store cannot be reached or written") -> None:
        super().__init__(code, f"{cause}. Try again shortly. With the same `Idempotency-Key`, a write counts once.")


class CannotRun(Exception):
    """One line that tells whoever ran a `footfall` command what to fix."""
