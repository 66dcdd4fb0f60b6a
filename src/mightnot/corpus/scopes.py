"""A cue's scope as the spans of an anchored word label, and back."""

from collections.abc import Iterable, Sequence

from mightnot.schema.rows import Offsets, Row, Span
from mightnot.schema.word_labels import CUE, INSIDE, OUTSIDE, SCOPE


def scope_spans(text: str, parts: Sequence[Offsets], scope: Iterable[Offsets], known_from: int = 0) -> list[Span]:
    """`parts` are the cue's, and the first is the anchor. What stands before `known_from` stays unlabelled."""
    inside = [(max(start, known_from), end) for start, end in _joined(text, scope) if end > known_from]
    labelled = ((OUTSIDE, [(known_from, len(text))]), (INSIDE, inside), (CUE, parts))
    return [Span(SCOPE, a, b, (value,), parts[0]) for value, spans in labelled for a, b in spans if text[a:b].strip()]


def gold_scopes(row: Row, factor: str) -> dict[Offsets, list[Offsets]]:
    """The scope of each cue of a factor that has one, by the cue's first part."""
    scopes: dict[Offsets, list[Offsets]] = {}
    cues = {(cue.start, cue.end) for cue in row.cues or () if cue.factor == factor}
    for span in row.spans:
        if span.label == SCOPE and span.anchor in cues and span.values == (INSIDE,):
            scopes.setdefault(span.anchor, []).append((span.start, span.end))
    return scopes


def _joined(text: str, spans: Iterable[Offsets]) -> list[Offsets]:
    """Spans with only spaces and marks between them are one."""
    joined: list[Offsets] = []
    for start, end in sorted(spans):
        if joined and not any(map(str.isalnum, text[joined[-1][1] : start])):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
