"""The export format: JSON Lines, one event a line, each with its version, schema and hash."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from eventsourcing.persistence import StoredEvent
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from domain.encounter.aggregate import Encounter
from domain.encounter.integrity import Integrity
from domain.encounter.log import records
from domain.encounter.log.records import NO_HASH, Record
from domain.errors import Malformed, Problem
from domain.values import StoredName, Value
from projections.history.rows import index
from services.files.json_size import has_more_values
from services.limits import LINE_BYTES, LINE_VALUES

_PIECE = 1 << 16
_TOO_LONG = (
    f"A line is one event, of at most {LINE_BYTES >> 20} MiB and {LINE_VALUES:,} values. This is no Footfall export,"
    " or it has lost its line breaks."
)


class Header(Value):
    """What the campaign's list says of an encounter, where that differs from its first event. It is not hashed."""

    name: StoredName | None = None
    draft: bool = False
    fork: bool = False


class Line(NamedTuple):
    record: Record
    after: Encounter
    header: Header


def line_of(stored: StoredEvent, header: Header) -> bytes:
    hash, body = records.split(stored.state)
    head = {"version": stored.originator_version, "schema": int(stored.topic.rpartition(".v")[2]), "hash": hash}
    if stored.originator_version == 1 and (listing := header.model_dump(exclude_defaults=True)):
        head["listing"] = listing
    return to_json(head)[:-1] + b"," + body[1:] + b"\n"


def read(file: IO[bytes], encounter_id: str = "") -> Iterator[Line]:
    """Check each event against the chain and against the encounter so far. The file is untrusted."""
    integrity, header, previous, version = Integrity(), Header(), NO_HASH, 0
    for number, text in _lines(file):
        try:
            fields = _fields(text)
            if version == 0:
                header = _header(fields.pop("listing", {}))
            record = _record(encounter_id, fields, version + 1, previous)
            after = _admitted(integrity, record)
        except Problem as problem:
            code = "newer_file" if problem.code == "unknown_format" else problem.code
            raise Malformed(code, f"At line {number}: {problem.detail}") from problem
        previous, version = record.hash, version + 1
        yield Line(record, after, header)
    if version == 0:
        raise Malformed("not_an_export", "The file is empty.")


def _admitted(integrity: Integrity, record: Record) -> Encounter:
    """Checks an event and applies it. It is also indexed, so that one that would break the history is refused now."""
    try:
        after = integrity.admit(record)
        index(record)
    except Problem:
        raise
    except Exception as error:
        raise Malformed("damaged_event", f"Event {record.originator_version} is not sound.") from error
    return after


def _lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    # A byte that is not text is replaced, and then fails its own line's hash.
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        for number, line in enumerate(iter(lambda: _line(text), ""), 1):
            if line is None:
                raise Malformed("line_too_long", f"At line {number}: {_TOO_LONG}")
            if not line.isspace():
                yield number, line
    finally:
        if not file.closed:
            text.detach()


def _line(text: IO[str]) -> str | None:
    """Reads one line, or returns None as soon as it is past the limits, before it is parsed or even read to its end."""
    pieces, size = [], 0
    while piece := text.readline(_PIECE):
        pieces.append(piece)
        if (size := size + len(piece.encode())) > LINE_BYTES:
            return None
        if piece.endswith("\n"):
            break
    line = "".join(pieces)
    return None if size > LINE_VALUES and has_more_values(line.encode(), LINE_VALUES) else line


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        cause = str(error).partition(" at line ")[0]
        raise Malformed("not_an_export", f"This is not one whole event in JSON ({cause}). Export it again.") from error
    expected = {"version": int, "schema": int, "hash": str, "type": str}
    if not isinstance(fields, dict) or any(type(fields.get(name)) is not kind for name, kind in expected.items()):
        raise Malformed("not_an_export", "This is not an event from a Footfall export.")
    return fields


def _header(listing: object) -> Header:
    try:
        return Header.model_validate(listing)
    except ValidationError as error:
        raise Malformed("not_an_export", "Its `listing` is damaged.") from error


def _record(encounter_id: str, fields: dict[str, Any], expected: int, previous: str) -> Record:
    version, schema, hash = fields.pop("version"), fields.pop("schema"), fields.pop("hash")
    if version != expected:
        raise Malformed("broken_chain", f"Event {expected} is missing or out of order: this is event {version}.")
    # The body is serialised again as it was stored, so that the file's spacing and escapes do not change its hash.
    topic, body = records.topic_of(fields["type"], schema), to_json(fields)
    if schema in records.SCHEMAS and records.chain(previous, topic, version, body) != hash:
        detail = f"Event {version} has been edited, damaged or had its keys sorted: it does not match its hash."
        raise Malformed("broken_chain", detail)
    return Record(encounter_id, version, hash, body, records.read_event(topic, version, body))
