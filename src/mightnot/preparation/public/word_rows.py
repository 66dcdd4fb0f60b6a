"""Bringing word labels of several origins onto the rows of the shipped model's corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.sources import bioscope, negex
from mightnot.preparation.public.harmonise import find_cues, outside
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.rows import Cue, Offsets, Row, Span
from mightnot.schema.word_labels import DENIED, HEDGE_KINDS, KIND, OTHER_KINDS, QUESTION, status_spans
from mightnot.text.words import model_form, split_words

# Uncertain in the wide sense wherever they stand, though Szeged marks them only as hedges or conditions.
_WIDE_CUES = re.compile(r"\b(?:may|might|must|should|would|(?:can|could)(?! ?not|['’]t)|[Ii]f|[Uu]nless|[Ww]hether)\b")
_CHOICES = re.compile(r"\b(?:or|[Ee]ither)\b")
# BioScope marks these only where they hedge.
_PLAIN_IN_PAPERS = ("can", "could", "if", "unless", "or", "either")
_PAPERS = "papers"
_LEARNED_SOURCES = ("szeged", "science", _PAPERS)
LONGEST_CUE = 5
MIN_CUE_COUNT = 2


def with_wide_cues(row: Row) -> Row:
    """A row of Szeged with the cues of this project: it also marks "studied" and "until", and leaves out "can"."""
    wide = find_cues(_WIDE_CUES, row.text, UNCERTAINTY.name)
    places = {(cue.start, cue.end) for cue in wide}
    kinds = [span for span in row.spans if span.values[0] in HEDGE_KINDS or (span.start, span.end) in places]
    kept = [cue for cue in row.cues or () if any(span.start == cue.start for span in kinds)]
    added = outside(wide, kept)
    kinds += [Span(KIND, cue.start, cue.end, OTHER_KINDS) for cue in added]
    mended = row_from_cues(row.id, row.text, kept + added, row.source, known=[UNCERTAINTY], spans=kinds)
    return replace(mended, gold=mended.labels == row.labels)


def is_hedged(row: Row) -> bool:
    return any(span.label == KIND and span.values[0] in HEDGE_KINDS for span in row.spans)


def without_disputed_label(row: Row) -> Row:
    """In learned prose, "can" and "should" alone are uncertain to SFU and not to BioScope, so neither is taught."""
    if is_hedged(row) or not row.labels[UNCERTAINTY.field] or not row.source.endswith(_LEARNED_SOURCES):
        return row
    return replace(row, labels=row.labels | {UNCERTAINTY.field: None})


def with_narrow_cues(row: Row) -> Row:
    """A written sentence of a research paper with the cues that BioScope would give it. Any other row as it is."""
    if not row.source.endswith(_PAPERS):
        return row
    plain = {span.start for span in row.spans if span.label == KIND and span.values[0] not in (*HEDGE_KINDS, QUESTION)}
    cues = [cue for cue in row.cues or () if cue.start not in plain or cue.text.lower() not in _PLAIN_IN_PAPERS]
    return row_from_cues(row.id, row.text, cues, row.source, gold=row.gold, spans=row.spans)


def with_narrow_flips(rows: Iterable[Row]) -> Iterator[Row]:
    """The rules mark every "can" and "or" of a flip. One of BioScope keeps those that its original, before it, has."""
    marked: set[str] = set()
    for row in rows:
        if row.source == bioscope.SOURCE.name and row.cues and row.group not in (None, row.id):
            cues = (cue for cue in row.cues if cue.text.lower() in marked or cue.text.lower() not in _PLAIN_IN_PAPERS)
            yield replace(row, cues=tuple(cues))
        else:
            marked = {cue.text.lower() for cue in row.cues or ()}
            yield row


def with_kinds(rows: Iterable[Row], kinds: Mapping[str, tuple[Span, ...]]) -> list[Row]:
    """Rows of BioScope, with the kinds that Szeged gives the cues of the same sentence."""
    return [_with_plain_words(replace(row, spans=row.spans + kinds.get(row.text, ()))) for row in rows]


def _with_plain_words(row: Row) -> Row:
    """A "can" or an "or" that neither corpus marks is no hedge. Having a kind, such a row is drawn more often."""
    marked: list[Cue | Span] = [*(row.cues or ()), *(span for span in row.spans if span.label == KIND)]
    places = [found.span() for regex in (_WIDE_CUES, _CHOICES) for found in regex.finditer(row.text)]
    plain = [(start, end) for start, end in places if not any(one.start < end and start < one.end for one in marked)]
    return replace(row, spans=(*row.spans, *(Span(KIND, *place, OTHER_KINDS) for place in plain)))


def with_concepts(rows: Iterable[Row], findings: Iterable[negex.Finding]) -> Iterator[Row]:
    """Rows with people's label for each concept of NegEx that they hold. It has no class for a possible one."""
    spans: dict[str, list[Span]] = defaultdict(list)
    for finding in dict.fromkeys(replace(finding, report=0) for finding in findings):
        if place := finding.place():
            spans[finding.text] += (
                status_spans(*place, "absent") if finding.negated else [Span(DENIED, *place, (False,))]
            )
    # A model-made label is of a bare term, where a concept may hold its own cue, so it comes last and holds.
    return (replace(row, spans=(*spans.get(row.text, ()), *row.spans)) for row in rows)


def _phrases(text: str) -> Iterator[tuple[tuple[str, ...], Offsets]]:
    words = split_words(text)
    forms = [model_form(word.text) for word in words]
    for first in range(len(words)):
        for last in range(first, min(first + LONGEST_CUE, len(words))):
            yield tuple(forms[first : last + 1]), (words[first].start, words[last].end)


class CueWordings:
    """The wordings that labelled rows mostly mark as a cue. Rules that do not know one would teach the opposite."""

    def __init__(self, labelled: Sequence[Row]) -> None:
        marked = Counter(
            tuple(model_form(word.text) for word in split_words(cue.text)) for row in labelled for cue in row.cues or ()
        )
        seen = Counter(phrase for row in labelled for phrase, _ in _phrases(row.text) if phrase in marked)
        self._wordings = {one for one, count in marked.items() if count >= max(MIN_CUE_COUNT, seen[one] / 2)}

    def are_overlooked(self, row: Row) -> bool:
        return any(
            phrase in self._wordings and not any(cue.start < end and start < cue.end for cue in row.cues or ())
            for phrase, (start, end) in _phrases(row.text)
        )
