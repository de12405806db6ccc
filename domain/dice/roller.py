"""Turns pools into rolls, from real dice, from the dice that an amended action had, or from the server's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count
from typing import Literal, cast

from domain import limits
from domain.dice.pools import Contest, Pool, Roll, finish
from domain.errors import Malformed, Refusal
from domain.values import counted


def server_faces(seed: bytes, draw: str, number: int, sides: int, dice: int) -> list[int]:
    """The same draw always gives the same faces, and a larger pool starts with a smaller one's."""
    faces: list[int] = []
    unbiased = 256 - 256 % sides
    blocks = count()
    while len(faces) < dice:
        block = blake2b(f"{draw}/{number}/{next(blocks)}".encode(), key=seed, digest_size=8).digest()
        faces += [byte % sides + 1 for byte in block if byte < unbiased]
    return faces[:dice]


@dataclass(frozen=True)
class Kept:
    """What a roll was before its action was amended."""

    faces: tuple[int, ...] | None
    total: int | None
    source: Literal["server", "entered"]
    sides: int | None = None
    number: int = 0


@dataclass
class Roller:
    """Rolls one command's dice.

    A draw is named `actor/roller.purpose`. `drawn` counts the standing rolls of each, and undo rewinds that count,
    so that doing an action again meets the same dice.
    """

    seed: bytes
    drawn: Mapping[str, int]
    kept: Mapping[str, Kept] = field(default_factory=dict)
    spent: Mapping[str, int] = field(default_factory=dict)  # Draws that other kept rolls may still be holding.
    draws: dict[str, int] = field(default_factory=dict)

    def roll(self, pools: Sequence[Pool], contest: Contest | None) -> list[Roll]:
        return [self._roll(pool) for pool in pools]

    def entered_total(self, pool: Pool) -> int | None:
        if pool.given.total is None and pool.given.faces is None and pool.key in self.kept:
            return self.kept[pool.key].total
        return pool.given.total

    def check(self, pool: Pool) -> int:
        """The number of dice to roll, or a refusal."""
        if self.entered_total(pool) is not None:
            return 0
        name, private, size = pool.roller.name, not pool.roller.in_party, pool.size
        if size is None:
            detail = f"{name} has no `{pool.trait}`. Set it with `adjust`, or enter a `total` for `{pool.key}`."
            raise Refusal("missing_trait", detail, private=private, roll=pool.key)
        if size > limits.DICE:
            detail = f"`{pool.key}` would be {size} dice, and the limit is {limits.DICE} a roll."
            raise Malformed("too_many_dice", detail, private=private, roll=pool.key)
        return size

    def _roll(self, pool: Pool) -> Roll:
        size, total, kept = self.check(pool), self.entered_total(pool), self.kept.get(pool.key)
        if kept and kept.source == "server" and kept.sides != pool.die.sides:
            kept = None
        draw = f"{pool.actor.id}/{pool.key}"
        number = max(self.drawn.get(draw, 0), kept.number if kept else self.spent.get(draw, 0))
        self.draws[draw] = number + 1

        source: Literal["server", "entered"] = "entered"
        topped_up = 0
        if total is not None:
            faces = []
        elif pool.given.faces is not None:
            faces = self._checked(pool, pool.given.faces, size)
        else:
            faces, source = server_faces(self.seed, draw, number, pool.die.sides, size), "server"
            if kept and kept.faces is not None:
                had = min(size, len(kept.faces))
                faces, source = self._checked(pool, [*kept.faces[:had], *faces[had:]], size), kept.source
                topped_up = size - had if source == "entered" else 0
        entered_total = total is not None
        result = finish(
            pool.die.score(faces) if total is None else total, pool.steps(entered_total=entered_total), pool.floored
        )
        roll = cast(
            Roll, {**pool.planned(entered_total=entered_total), "faces": faces, "total": result, "source": source}
        )
        if pool.can_botch and roll["total"] == 0 and 1 in faces:
            roll["botch"] = True
        if pool.stunt:
            roll["stunt"] = pool.stunt
        if topped_up:
            roll["topped_up"] = topped_up
        return roll

    @staticmethod
    def _checked(pool: Pool, faces: Sequence[int], size: int) -> list[int]:
        if len(faces) != size:
            detail = f"`{pool.key}` is {counted(size, 'die', 'dice')}, so enter {size} faces, not {len(faces)}."
        elif max(faces, default=1) > pool.die.sides:
            detail = f"`{pool.key}` is rolled on d{pool.die.sides}s, which cannot show {max(faces)}."
        else:
            return list(faces)
        raise Malformed("wrong_faces", detail, private=not pool.roller.in_party, roll=pool.key)
