"""Sentence labels and cues for NegEx's clinical sentences, by rule: its own labels are for concepts."""

from collections.abc import Iterable, Iterator

from mightnot.corpus.annotated import row_from_cues
from mightnot.corpus.sources import negex
from mightnot.preparation.public.harmonise import (
    DENIALS,
    NOT_EXCLUDED,
    PLAIN_NEGATORS,
    PSEUDO_NEGATIONS,
    find_cues,
    outside,
    pattern,
)
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Row

_NEGATORS = (
    *PLAIN_NEGATORS,
    DENIALS,
    pattern(r"\b(?:absent|absence|unable|free\ of|lack|lacks|negative|ruled\ out|failed(?=\ to))\b"),
)
_NO_NEGATIONS = pattern(r"\b(?:gram|rh|coagulase)[\ -]negative|\bwith\ (?:and|or)\ without|\bor\ not\b")
_HEDGES = pattern(
    r"""\b(?:possibl[ey]|possibility|probabl[ey]|(?:un)?likely|may(?!\ \d)|might|could(?!\ not)|perhaps|maybe
    |suspicious\ for|suspicion|suspect(?:ed)?|concern(?:ing)?\ for|worrisome\ for|questionable|question\ of
    |suggest(?:s|ing|ive\ of)|presum(?:ed|ably)|unclear|uncertain|equivocal|whether|versus|apparently
    |seem(?:s|ed)?|(?:felt|thought|believed)(?=\ to\ )|appear(?:s|ed)?(?=\ to\ )|rule\ out)\b"""
)
# Words that are hedges in some corpora or senses: a rule cannot label their sentences.
_DOUBTFUL = pattern(
    r"""\b(?:if|can|could|would|should|appear\w*|apparent|consistent\ with|compatible\ with|suggest\w*
    |felt|feels?|th(?:ink|ought)s?|believe\w*|unknown|potential\w*)\b"""
)


def label_findings(findings: Iterable[negex.Finding]) -> Iterator[Row]:
    for number, finding in enumerate(findings):
        yield label_sentence(f"{negex.SOURCE.name}-{finding.report}-{number}", finding.text)


def label_sentence(identifier: str, text: str) -> Row:
    excluded = find_cues(NOT_EXCLUDED, text, UNCERTAINTY.name)
    hedges = excluded + outside(find_cues(_HEDGES, text, UNCERTAINTY.name), excluded)
    taken = excluded + find_cues(PSEUDO_NEGATIONS, text, "") + find_cues(_NO_NEGATIONS, text, "")
    negation = []
    for regex in _NEGATORS:
        found = outside(find_cues(regex, text, NEGATION.name), taken)
        negation += found
        taken += found
    known = [NEGATION, UNCERTAINTY] if hedges or not _DOUBTFUL.search(text) else [NEGATION]
    return row_from_cues(identifier, text, negation + hedges, negex.SOURCE.name, gold=False, known=known)
