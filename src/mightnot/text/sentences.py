"""Where the sentences of a text begin and end."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import Literal, get_args

from mightnot.errors import InputError
from mightnot.text.breaks.lines import LINE, line_cuts
from mightnot.text.breaks.run_ins import numbered_items, run_in_cuts
from mightnot.text.breaks.signs import LINE_BREAKS
from mightnot.text.breaks.stops import stop_cuts
from mightnot.text.markup import find_marks
from mightnot.text.plain import PlainText, without_markup

Segment = Literal["auto", "lines", "none"]
Span = tuple[int, int]

_LETTER = re.compile(r"[^\W\d_]")
_LINE_BREAK = re.compile(f"[{LINE_BREAKS}]")


def require_segment(segment: object) -> None:
    if not isinstance(segment, str) or segment not in get_args(Segment):
        raise InputError(f"segment is {segment!r}; use auto, lines or none")


def split_sentences(text: str, segment: Segment = "auto", abbreviations: frozenset[str] = frozenset()) -> list[Span]:
    """Character spans, in order, that cover every non-space character and have no space at either end.

    "lines" makes each line a sentence, and "none" the whole text. `abbreviations` adds to the known ones.
    """
    if segment == "lines":
        return [_trimmed(text, *line.span()) for line in LINE.finditer(text)]
    if not text.strip():
        return []
    cuts = []
    if segment == "auto":
        plain = without_markup(text)
        spans = _sentences(plain.text, _cuts(plain.text, abbreviations))
        if plain.text == text:
            return spans
        cuts = _source_cuts(text, plain, spans)
    return [_trimmed(text, start, end) for start, end in pairwise([0, *cuts, len(text)])]


def _cuts(text: str, abbreviations: frozenset[str]) -> list[int]:
    cuts = {*stop_cuts(text, abbreviations), *run_in_cuts(text), len(text)}
    for number in numbered_items(text):
        cuts.add(number.start())
        cuts.discard(number.end())
    if _LINE_BREAK.search(text):
        cuts.update(line_cuts(text))
    return sorted(cuts)


def _sentences(text: str, cuts: list[int]) -> list[Span]:
    """A piece without letters joins the next sentence on its line, as "1." does, or else the one before."""
    spans: list[Span] = []
    start = 0
    for previous, cut in pairwise([0, *cuts]):
        if _LETTER.search(text, previous, cut):
            spans.append(_trimmed(text, start, cut))
            start = cut
        elif spans and (cut == len(text) or _LINE_BREAK.search(text[previous:cut].lstrip())):
            if text[start:cut].strip():
                spans[-1] = spans[-1][0], _trimmed(text, start, cut)[1]
            start = cut
    return spans or ([_trimmed(text, 0, len(text))] if text.strip() else [])


def _source_cuts(text: str, plain: PlainText, spans: list[Span]) -> list[int]:
    """Of the marks between two sentences, those that close stay with the first."""
    openers = [mark.start for mark in find_marks(text) if mark.opens] + [len(text)]
    return [
        min(openers[bisect_left(openers, end)], start)
        for (_, end), (start, _) in pairwise(plain.source_span(*span) for span in spans)
    ]


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
