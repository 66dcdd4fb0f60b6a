"""The notation of the model-labelled rows. docs/labelling.md explains it."""

import hashlib
import re
from dataclasses import dataclass, field

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.scopes import scope_spans
from mightnot.errors import InputError
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Cue, Offsets, Row, Span
from mightnot.schema.word_labels import (
    CERTAINTY,
    HEDGE_KINDS,
    IMPLIED,
    KIND,
    OTHER_KINDS,
    PLAIN,
    status_of,
    status_spans,
)
from mightnot.text.words import split_words

_KINDS = dict(zip("ebcqapox", HEDGE_KINDS + OTHER_KINDS, strict=True))
_MARK = re.compile(rf"<[ni{''.join(_KINDS)}] |\[[!?]?-?| \|\d$|[<>\]{{}}|]")
_CLOSES = {">": "<", "]": "[", "}": "{"}


@dataclass
class _Open:
    """`cues` holds, by kind, the parts of the cues that stand directly in a pair of braces."""

    mark: str
    start: int
    cues: dict[str, list[Offsets]] = field(default_factory=dict)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def marks_of(line: str) -> tuple[str, list[tuple[int, str]]]:
    """The text, and each mark with its offset into the text."""
    marks, removed = [], 0
    for found in _MARK.finditer(line):
        marks.append((found.start() - removed, found[0].strip()))
        removed += len(found[0])
    return _MARK.sub("", line), marks


def without_text(line: str) -> str:
    """How the labels of a public sentence are stored: its digest, then each mark behind its offset."""
    text, marks = marks_of(line)
    return " ".join([digest(text), *(f"{offset}{mark}" for offset, mark in marks)])


def stored_marks(stored: str) -> tuple[str, list[tuple[int, str]]]:
    """The digest and the marks of a line that `without_text` wrote."""
    key, _, marks = stored.partition(" ")
    return key, [(int(offset), mark) for offset, mark in re.findall(r"(\d+)(\S+)", marks)]


def marked_row(text: str, marks: list[tuple[int, str]], source: str) -> Row:
    cues: list[Cue] = []
    spans = [Span(IMPLIED, 0, len(text), (False,)), Span(CERTAINTY, 0, len(text), (PLAIN,))]
    opened: list[_Open] = []
    for offset, mark in marks:
        if mark in ("<", "|"):
            raise InputError(f"the {mark} at {offset} begins no mark")
        if mark[0] == "|":
            spans[1] = Span(CERTAINTY, 0, len(text), (int(mark[1]),))
        elif mark not in _CLOSES:
            opened.append(_Open(mark, offset))
        elif not opened or opened[-1].mark[0] != _CLOSES[mark] or not text[opened[-1].start : offset].strip():
            raise InputError(f"the {mark} at {offset} closes nothing")
        elif (closed := opened.pop()).mark[0] == "[":
            denied = "-" in closed.mark
            spans += status_spans(
                closed.start, offset, status_of(denied, "?" in closed.mark, "!" in closed.mark), denied
            )
        elif mark == "}":
            spans += [
                one for parts in closed.cues.values() for one in scope_spans(text, parts, [(closed.start, offset)])
            ]
        elif (kind := closed.mark[1]) == "i":
            words = [word for word in split_words(text) if word.start < offset and closed.start < word.end]
            spans.append(Span(IMPLIED, words[0].start, words[-1].end, (True,)))
        else:
            factor = UNCERTAINTY if kind in _KINDS else NEGATION
            cues.append(Cue(factor.name, closed.start, offset, text[closed.start : offset]))
            spans += [Span(KIND, closed.start, offset, (_KINDS[kind],))] if kind in _KINDS else []
            if scope := next((one for one in reversed(opened) if one.mark == "{"), None):
                scope.cues.setdefault(kind, []).append((closed.start, offset))
    if opened:
        raise InputError(f"the {opened[-1].mark} at {opened[-1].start} is never closed")
    return row_from_cues(f"{source}-{digest(text)}", text, cues, source, gold=False, spans=spans)
