"""The difference between two JSON documents, which `core/connection/patches.js` applies in a page.

JSON Patch (RFC 6902) would not do, as it does not keep the order of an object's keys, and the pages show that order.
"""

from typing import Any

from pydantic_core import from_json, to_json


def patch_between(old: bytes, new: bytes) -> bytes:
    return to_json(_patch(from_json(old), from_json(new)))


def _patch(old: Any, new: Any) -> object:
    """Returns `[new]`, or if it is shorter, the members that changed and any new list of `keys` or new `length`."""
    patch: dict[str, object]
    if isinstance(old, dict) and isinstance(new, dict):
        patch = {"in": _changed(old, new)} | ({} if list(old) == list(new) else {"keys": list(new)})
    elif isinstance(old, list) and isinstance(new, list):
        patch = {"in": _changed(dict(enumerate(old)), dict(enumerate(new))), "length": len(new)}
    else:
        return [new]
    return min([new], patch, key=lambda either: len(to_json(either)))


def _changed(old: dict[Any, Any], new: dict[Any, Any]) -> dict[str, object]:
    # Values are compared as JSON, because Python's == overlooks the order of keys, and takes True for 1.
    return {
        str(key): _patch(old.get(key), value)
        for key, value in new.items()
        if key not in old or to_json(old[key]) != to_json(value)
    }
