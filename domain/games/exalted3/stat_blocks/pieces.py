"""Lines, cut into fields and the text between them. Prose is passed over whole, so its numbers are never taken."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from domain.games.exalted3.stat_blocks import fields
from domain.games.exalted3.stat_blocks.fields import Field, Form
from domain.games.exalted3.stat_blocks.lines import Line
from domain.games.exalted3.traits import Traits

# Letter for letter, so that a place in the plain text is the same place in what was written.
_PLAIN = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u00d7\u2715[]", "------xx()")
_BETWEEN = re.compile(r"(?:[\s;,.:\u2022\u00b7]|[-/](?=\s))*")
_HEADING = re.compile(r"(actions?|combat|attacks|defen[sc]es|social|stats|traits)\b(?!\smovement) ?:?", re.IGNORECASE)
_CARRIES_ON = re.compile(r"[^\W_]|[.,]\d|\ ?[-+/*x(] ?\d|\ ?\(|\ \d|\ ?%")
_WORD_OR_BRACKET = re.compile(rf"{fields.BRACKET}|[^\s;,(]+|[^\n]")
_LABELLED = re.compile(r"[^:\d]{1,60}:|Appearance \d+, Resolve|Resolve \d+, Guile|Evasion \d+, Parry")
_AFTER_A_CLAUSE = re.compile(r"\.|,\s(?:and|but|or|until|while|which|if)\b")
_ACTIONS = {"awareness_pool", "stealth_pool", "pools"}
_NUMBERED_NAME = re.compile(r"[^:\n]{1,200}\d$", re.MULTILINE)  # Such as `Thug 2`, on a line of its own.
_FEW_WORDS = 4


class Piece(NamedTuple):
    line: Line
    text: str
    field: Field | None  # None for text that is not understood.
    begins_line: bool


def pieces_of(lines: Sequence[Line]) -> Iterator[Piece]:
    written = "\n".join(line.text for line in lines)
    scanner, starts = _Scanner(written.translate(_PLAIN)), [0, *accumulate(len(line.text) + 1 for line in lines)]
    for start, end, field in scanner.spans():
        n = bisect_right(starts, start) - 1
        text = " ".join(written[start:end].split())
        yield Piece(lines[n], text, field, start == starts[n])


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._among_actions = False

    def spans(self) -> Iterator[tuple[int, int, Field | None]]:
        text, end, among_fields, in_prose, under_actions = self._text, 0, False, False, False
        while (start := self._skip(end)) < len(text):
            among_fields = among_fields and text[end:start] not in ("\n", ".\n")
            self._among_actions = under_actions or (self._among_actions and among_fields)
            found = None if (heading := self._heading(start)) else self._field(start, among_fields)
            if heading:
                end, among_fields, in_prose = heading.end(), True, False
                self._among_actions = under_actions = heading[1].lower().startswith("action")
            elif found and not (in_prose and self._ends_a_sentence(start, found[1])):
                (field, end), among_fields, in_prose = found, True, False
                self._among_actions = not _ACTIONS.isdisjoint(field.traits)
                under_actions &= self._among_actions
                yield start, end, field if _allowed(field) else None
            else:
                end = self._end_of_unknown(start, among_fields)
                under_actions &= among_fields
                in_prose = not text.endswith(".", start, end)
                yield start, end, None

    def _ends_a_sentence(self, start: int, end: int) -> bool:
        """As `Hardness 10.` does, where a Charm's text has wrapped just before it."""
        return ":" not in self._text[start:end] and bool(_AFTER_A_CLAUSE.match(self._text, end))

    def _skip(self, at: int) -> int:
        between = _BETWEEN.match(self._text, at)
        return between.end() if between else at

    def _heading(self, at: int) -> re.Match[str] | None:
        heading = _HEADING.match(self._text, at)
        if not heading or self._text[heading.end() : heading.end() + 1] in ("", "\n"):
            return heading
        after = self._skip(heading.end())
        numbered = self._text[after : after + 1].isdigit()
        return heading if (heading[0].endswith(":") and not numbered) or self._named_field_at(after) else None

    def _named_field_at(self, at: int) -> re.Match[str] | None:
        return next(filter(None, (form.pattern.match(self._text, at) for form in fields.NAMED)), None)

    def _field(self, at: int, among_fields: bool) -> tuple[Field, int] | None:
        if named := next(filter(None, (self._read(form, at) for form in fields.NAMED)), None):
            return named
        if self._named_field_at(at):
            return None
        action = self._read(fields.WRAPPED_ACTION if among_fields else fields.ACTION, at)
        if not action and self._among_actions and (among_fields or not _NUMBERED_NAME.match(self._text, at)):
            action = self._read(fields.LISTED_ACTION, at)
        # In `Thug Join Battle: 5 dice`, the first word is no part of an action's name.
        return None if action and self._next_label(at, action[1]) else action

    def _next_label(self, start: int, end: int) -> bool:
        spaces = re.finditer(r"\s", self._text[start:end].partition(":")[0])
        return any(self._named_field_at(start + space.end()) for space in spaces)

    def _read(self, form: Form, at: int) -> tuple[Field, int] | None:
        found = form.pattern.match(self._text, at)
        if not found or self._carries_on(found.end()):
            return None
        try:
            return form.read(found), found.end()
        except ValueError:
            return None

    def _carries_on(self, end: int) -> bool:
        """As `Parry 5 while mounted` and `Stealth: 7+2` do, which say something other than 5 and 7."""
        after = self._text[end : end + 2]
        in_words = after[:1] == " " and after[1:].islower()
        if in_words and not (self._named_field_at(end + 1) or self._heading(end + 1)):
            action = fields.ACTION.pattern.match(self._text, end + 1)
            return not (action and ":" in action[0])
        return bool(_CARRIES_ON.match(self._text, end))

    def _end_of_unknown(self, start: int, among_fields: bool) -> int:
        """The line's end, or a clear label. Among fields, or after a few words, a list's next item will do."""
        text, at, words = self._text, start, 0
        while token := _WORD_OR_BRACKET.match(text, at):
            at = token.end()
            if token[0] == ";" and (among_fields or words <= _FEW_WORDS) and self._field(self._skip(at), True):
                return token.start()
            if token[0] == "," and among_fields and words <= _FEW_WORDS and self._field(self._skip(at), True):
                return token.start()
            if token[0] == " ":
                words += 1
                if _LABELLED.match(text, at) and self._is_label(at):
                    return token.start()
        return at

    def _is_label(self, at: int) -> bool:
        if heading := self._heading(at):
            return heading[0].endswith(":")
        named = self._named_field_at(at)
        clear = named is not None and (":" in named[0] or self._text[named.end() : named.end() + 1] == ",")
        return clear and self._field(at, True) is not None


def _allowed(field: Field) -> bool:
    try:
        Traits.model_validate(field.traits)
    except ValueError:
        return False
    return True
