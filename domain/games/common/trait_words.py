"""A changed value in the log's words, so that each number on a sheet can be checked from there."""

from collections.abc import Iterator
from typing import Any

from domain.values import Json, Value


def spell(name: str, value: object) -> str:
    name = name.replace("_", " ")
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    if isinstance(value, dict):
        return " and ".join(f"{part} {name} {number}" for part, number in value.items()) or f"no {name}"
    if isinstance(value, list):
        return f"new {name}"
    return f"no {name}" if value is None else f"{name} {value}"


def spell_changes(before: Value, after: Value) -> dict[str, str]:
    """For each trait that is a list or a mapping and has changed, its new parts."""
    was, now = (sheet.model_dump(mode="json", exclude_defaults=True) for sheet in (before, after))
    return {
        name: ", ".join(_parts(name, was.get(name), now[name])) if name in now else f"no {name.replace('_', ' ')}"
        for name in was | now
        if was.get(name) != now.get(name) and isinstance(now.get(name, was.get(name)), list | dict)
    }


def _parts(name: str, was: Any, now: Any) -> Iterator[str]:
    if isinstance(now, dict):
        yield from (
            _flat(f"{part} {name.removesuffix('s')}", value) for part, value in _changed(was or {}, now).items()
        )
    elif now and isinstance(now[0], dict):
        old_rows = {row["name"]: row for row in was or ()}
        for row in now:
            if (old := old_rows.pop(row["name"], {})) != row:
                changed = {part: value for part, value in _changed(old, row).items() if part not in ("name", "note")}
                details = ", ".join(_flat(part, value) for part, value in changed.items())
                yield f"{row['name']} ({details})" if details else row["name"]
        yield from (f"no {dropped}" for dropped in old_rows)
    else:
        yield _flat(name, now)


def _changed(was: Json, now: Json) -> Json:
    return {part: now.get(part) for part in now | was if was.get(part) != now.get(part)}


def _flat(name: str, value: object) -> str:
    if isinstance(value, list):
        between = "/" if value and isinstance(value[0], int) else " and "
        value = between.join(map(str, value)).replace("_", " ") or None
    return spell(name, value)
