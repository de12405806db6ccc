"""A cache of answers that are already written as JSON."""

from collections import OrderedDict
from collections.abc import Hashable


class Latest:
    """One value for each key, good while its stamp is the same. The oldest go first when there is no room."""

    def __init__(self, room: int) -> None:
        self._kept: OrderedDict[Hashable, tuple[object, bytes]] = OrderedDict()
        self._size, self._room = 0, room  # In bytes.

    def get(self, key: Hashable, stamp: object) -> bytes | None:
        kept_stamp, kept = self._kept.get(key, (None, None))
        return kept if kept_stamp == stamp else None

    def keep(self, key: Hashable, stamp: object, made: bytes) -> bytes:
        _, kept = self._kept.get(key, (None, b""))
        self._kept[key] = stamp, made
        self._kept.move_to_end(key)
        self._size += len(made) - len(kept)
        while self._size > self._room and len(self._kept) > 1:
            self._size -= len(self._kept.popitem(last=False)[1][1])
        return made
