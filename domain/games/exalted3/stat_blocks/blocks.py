"""Where one character's stat block ends and the next begins, and which line is the name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from domain import limits
from domain.errors import Malformed
from domain.games.exalted3.stat_blocks.pieces import Piece

_OPENERS = ("essence", "permanent_willpower")
_LABEL = re.compile(r"name ?: ?", re.IGNORECASE)
_SECTION = re.compile(
    r"(?:\w+ )?(?:charms|merits|intimacies|equipment|evocations|sorcery|spells|powers|abilities|attacks|notes|pools)"
    r"|description|escort|tactics|special|offense|health",
    re.IGNORECASE,
)
_SMALL_WORDS = {"a", "an", "and", "at", "by", "de", "for", "from", "in", "of", "on", "the", "to", "van", "with"}
_MOST_WORDS = 14
_HOW = "A stat block is a name on a line of its own, then fields such as “Join Battle: 6 dice” or “Senses: 5 dice”."


@dataclass
class Block:
    title: Piece
    pieces: list[Piece] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    doubtful: bool = False  # Another line could have been the name.

    @property
    def name(self) -> str:
        return _name_in(self.title)


@dataclass
class _Run:
    """Text that may hold a name, and the fields from there up to the next such text."""

    lead: list[Piece]
    names: list[Piece]
    body: list[Piece] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


def blocks_of(pieces: Iterable[Piece]) -> list[Block]:
    blocks = list[Block]()
    for run in _runs(pieces):
        repeats = len(blocks[-1].keys.intersection(run.keys)) if blocks else 0
        if run.names and (not blocks or repeats or _stands_out(run)):
            _begin(blocks, run)
        elif not blocks or (repeats > 1 and run.keys[0] in _OPENERS):
            where = run.body[0].line.number
            raise Malformed("no_name", f"The stat block at line {where} has no name. Put one on the line above it.")
        else:
            blocks[-1].pieces += run.lead
        blocks[-1].pieces += run.body
        blocks[-1].keys.update(run.keys)
    if not blocks:
        raise Malformed("no_stat_block", f"No stat block was found. {_HOW}")
    return _with_traits(blocks)


def _with_traits(blocks: list[Block]) -> list[Block]:
    """A Charm can have a title and an Essence too."""
    kept = blocks[:1]
    for block in blocks[1:]:
        if any(piece.field and piece.field.traits for piece in block.pieces):
            kept.append(block)
        else:
            kept[-1].pieces += [piece._replace(field=None) for piece in (block.title, *block.pieces)]
    return kept


def _runs(pieces: Iterable[Piece]) -> Iterator[_Run]:
    run, unknown = None, list[Piece]()
    for piece in pieces:
        if piece.field is None:
            unknown.append(piece)
            continue
        opens = piece.field.key in _OPENERS
        names = [each for each in unknown if _could_be_a_name(each, before_opener=opens and each is unknown[-1])]
        if run is None or names or (opens and piece.field.key in run.keys):
            if run:
                yield run
            run = _Run(unknown, names)
        else:
            run.body += unknown
        run.body.append(piece)
        run.keys.append(piece.field.key)
        unknown = []
    if run:
        run.body += unknown
        yield run


def _name_in(piece: Piece) -> str:
    labelled = _LABEL.match(piece.text)
    return piece.text[labelled.end() if labelled else 0 :].rstrip(" :,;-\u2013\u2014")


def _could_be_a_name(piece: Piece, *, before_opener: bool) -> bool:
    name = _name_in(piece)
    if not re.search(r"\w", name) or len(name) > limits.NAME_LETTERS:
        return False
    if _LABEL.match(piece.text):
        return True
    short = len(name.split()) <= (_MOST_WORDS if piece.line.heading or _in_title_case(name) else _MOST_WORDS // 2)
    sentence = name.endswith(".") and not _in_title_case(name)
    field_like = re.search(r": ?\S|\d ?dice", name) and not piece.line.heading
    return (piece.begins_line or before_opener) and short and not (sentence or field_like or _SECTION.fullmatch(name))


def _in_title_case(name: str) -> bool:
    return all(not word[0].islower() or word in _SMALL_WORDS for word in name.split()) and not name[0].islower()


def _likeliest(names: Sequence[Piece]) -> Piece:
    def likelihood(piece: Piece) -> tuple[bool, ...]:
        return bool(_LABEL.match(piece.text)), piece.line.heading, _in_title_case(_name_in(piece)), piece.line.set_apart

    return max(reversed(names), key=likelihood)


def _stands_out(run: _Run) -> bool:
    name = _likeliest(run.names)
    apart = name.line.heading or (name.line.set_apart and not name.line.bullet)
    return run.keys[0] in _OPENERS or bool(_LABEL.match(name.text)) or (apart and name is run.lead[-1])


def _begin(blocks: list[Block], run: _Run) -> None:
    """What stands above the name belongs to the block before."""
    if len(blocks) == limits.ROSTER:
        raise Malformed("too_many_characters", f"Paste at most {limits.ROSTER:,} stat blocks at a time.")
    name = _likeliest(run.names)
    at = next(n for n, piece in enumerate(run.lead) if piece is name)
    near = [piece for piece in run.names if abs(piece.line.number - name.line.number) == 1]
    settled = name.line.heading or _LABEL.match(name.text)
    block = Block(name, doubtful=not settled and any(_in_title_case(_name_in(piece)) for piece in near))
    (blocks[-1] if blocks else block).pieces += run.lead[:at]
    block.pieces += run.lead[at + 1 :]
    blocks.append(block)
