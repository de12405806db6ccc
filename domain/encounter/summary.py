"""An event's line in the log, written for one audience."""

from collections.abc import Iterable, Sequence

from domain.rulebook.play import Audience, Line, Word
from domain.rulebook.scene import Character

OUT_OF_SIGHT = "Something happens out of sight."


def reaches_table(audience: Audience, about: Sequence[Character]) -> bool:
    if audience == "storyteller" or not all(character.known for character in about):
        return False
    return audience == "table" or about[0].in_party


def summarise(lines: Iterable[Line], *, table: bool) -> str:
    sentences = [
        line.template.format(*[_spell(word, table) for word in line.words])
        for line in lines
        if not table or reaches_table(line.audience, [word for word in line.words if isinstance(word, Character)])
    ]
    return " ".join(sentences) or OUT_OF_SIGHT


def _spell(word: Word, table: bool) -> str | int:
    if isinstance(word, Character):
        return word.name
    if isinstance(word, str | int):
        return word
    return listed([character.name for character in word if character.known or not table])


def listed(names: Sequence[str]) -> str:
    if len(names) < 2:
        return names[0] if names else "no one"
    return f"{', '.join(names[:-1])} and {names[-1]}"
