"""The golden files of each schema: see tests/golden/README.md."""

import json
import shutil
from pathlib import Path

from eventsourcing.persistence import StoredEvent

from domain.encounter.log.records import NO_HASH, chain, pack, topic_of
from services.files.archive import Header, line_of
from tests.support.client import Client

ROOT = Path(__file__).parents[1] / "golden"
RELEASED = (1, 2)


def read_lines(path):
    return dict(map(json.loads, path.read_bytes().splitlines()))


def write_lines(path, entries):
    """One a line, so that two people's changes merge."""
    lines = (json.dumps(entry, separators=(",", ":"), ensure_ascii=False) + "\n" for entry in entries.items())
    path.write_bytes("".join(lines).encode())


def as_far_as(now, then):
    """`now`, without the fields, kinds of action and places that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        for name in ("actions", "places"):
            if isinstance(now.get(name), list) and name in then:
                now = now | {name: [item for item in now[name] if item in then[name]]}
        return {name: as_far_as(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_far_as(*pair) for pair in zip(now, then, strict=True)]
    return now


def exported(records):
    return b"".join(
        line_of(StoredEvent("", r.originator_version, r.topic, pack(r.hash, r.body)), Header()) for r in records
    )


def hashed_again(export):
    """An edited export, with a chain that matches it."""
    previous, lines = NO_HASH, []
    for line in map(json.loads, export.splitlines()):
        body = {name: value for name, value in line.items() if name not in ("version", "schema", "hash", "listing")}
        stored = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()
        previous = chain(previous, topic_of(line["type"], line["schema"]), line["version"], stored)
        lines.append(json.dumps(line | {"hash": previous}) + "\n")
    return "".join(lines).encode()


class Golden:
    def __init__(self, schema):
        self.schema, self.folder = schema, ROOT / f"v{schema}"
        self.types = ROOT / "types" / f"v{schema}.jsonl"

    @property
    def answers(self):
        return read_lines(self.folder / "answers.jsonl")

    @property
    def seats(self):
        return json.loads((self.folder / "seats.json").read_bytes())

    def export(self, ruleset):
        return (self.folder / f"{ruleset}.jsonl").read_bytes()

    def install(self, folder):
        """Put a copy of the store where a node started in `folder` finds it."""
        (folder / "data").mkdir(exist_ok=True)
        return shutil.copyfile(self.folder / "footfall.sqlite", folder / "data" / "footfall.sqlite")

    def answers_of(self, node):
        asked = {path: Client(node.url, path=path).request("GET").json() for path in self.answers}
        return {path: as_far_as(asked[path], then) for path, then in self.answers.items()}
