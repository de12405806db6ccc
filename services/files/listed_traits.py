"""How a spreadsheet's row changes a repeated trait, such as a character's attacks."""

from collections.abc import Collection, Mapping, Sequence

from domain.values import Json, squashed


def merged(old: Sequence[Json], slots: Mapping[int, Json], parts: Collection[str]) -> list[tuple[int, Json]]:
    """Applies a row's cells to the old list. Returns each item with its slot, which an error message can name.

    `slots` holds the row's cells by position and part, with None for an empty cell. An item is found by its name or,
    with no column for that, by its position. It keeps the parts that have no column.
    """
    positions = {squashed(item["name"]): position for position, item in enumerate(old)}
    changed, added, order = dict[int, tuple[int, Json]](), list[tuple[int, Json]](), list[tuple[int, Json]]()
    for slot, cells in sorted(slots.items()):
        by_position = slot if slot < len(old) else None
        position = positions.get(squashed(cells["name"] or "")) if "name" in cells else by_position
        if position in changed:
            position = None  # The name is there twice. It is added as a second item, so that the game refuses it.
        before = {} if position is None else old[position]
        if not (item := {part: value for part, value in (before | cells).items() if value is not None}):
            continue
        order.append((slot, item))
        if position is None:
            added.append((slot, item))
        else:
            changed[position] = (slot, item)
    # A file with columns for every part of every item, as an export has, replaces the whole list.
    if all(slots.get(position, {}).keys() >= set(parts) for position in range(len(old))):
        return order
    emptied = {slot for slot, cells in slots.items() if "name" in cells and cells["name"] is None}
    kept = [
        changed.get(position, (position, item))
        for position, item in enumerate(old)
        if position in changed or position not in emptied
    ]
    return kept + added
