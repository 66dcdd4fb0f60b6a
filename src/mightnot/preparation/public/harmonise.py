"""Bring the training rows of corpora that disagree to one set of label definitions."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mightnot.corpus.annotated import FACTORS, row_from_cues
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Cue, Row
from mightnot.text import lexicon
from mightnot.text.lexicon import any_of


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_HOSTS = "do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|should|must|might|need|ai"
# The negator alone, without the auxiliary that carries it, is the group named "cue".
_CARRIED_NEGATOR = pattern(rf"\b(?:{_HOSTS}|can(?=\ ?not))\ ?(?P<cue>n['’?;]?t|not)\b")
PLAIN_NEGATORS = (
    pattern(rf"\b(?:(?:{_HOSTS})(?=n['’?;]?t)|can(?=not)|)(?P<cue>n['’?;]?t(?<!\bnt)|not)\b"),
    pattern(rf"\b(?:{any_of(lexicon.SURE_NEGATORS)}|noone)\b(?!-\w)"),
    pattern(r"\bno(?:[\ -]one\b|\ longer\b|(?=\ [\w\"$]))"),
)
DENIALS = pattern(r"\b(?:den(?:y|ies|ied|ying)|negative\ for)\b|(?<=:\ )no(?=\ ?[.;]?$)")
PSEUDO_NEGATIONS = pattern(
    rf"\b(?: {any_of(lexicon.PSEUDO_NEGATIONS)} | not\ (?:just|merely|simply)(?=\ .*\bbut\b) | no\ ?\.\ ?\d+ )\b"
)
# A cue in one of these is neither added nor removed.
_DISPUTED = pattern(rf"\b{any_of(lexicon.DISPUTED_NEGATIONS)}\b")
NOT_EXCLUDED = pattern(
    r"""\b(?: (?:can|could|does|do|did)\ ?not | (?:ca|could|does|do|did)\ ?n't | not
            | (?:difficult|unable|impossible)\ to )
    \ (?:\w+ly\ )? (?:be\ |been\ )? (?:\w+ly\ )?
    (?: excluded | ruled?\ out
      # "did not exclude smokers" is a plain negation.
      | (?: (?<=cannot\ ) | (?<=can\ not\ ) | (?<=to\ ) | (?<=ly\ ) ) exclude
      | exclude(?=\ (?:the|a)\ possib)
    )\b"""
)
_NO_HEDGES = pattern(
    r"""\b(?: can\ ?not | ca\ ?n['’?]?t | (?:a|the|trash|garbage|tin|soda)\ (?:can|must|might)
            | (?:in|of|last|since|until)\ may | may(?=\ \d) )\b"""
)
_PLAIN_HEDGES = pattern(r"\b(?:maybe|perhaps|probably|presumably|apparently|supposedly|(?<=\bi\ )guess)\b")


def harmonise(row: Row, *, mend_omissions: bool = False) -> Row:
    """A row whose label changes is no longer gold. `mend_omissions` also marks missed plain cues."""
    text = row.text
    cues = [_trimmed(cue, text) for cue in row.cues or ()]
    negation = [cue for cue in cues if cue.factor == NEGATION.name]
    hedges = [cue for cue in cues if cue.factor == UNCERTAINTY.name]

    if mend_omissions:
        negators = [cue for regex in PLAIN_NEGATORS for cue in find_cues(regex, text, NEGATION.name)]
        hedges = [hedge for hedge in hedges if not any(hedge.text == cue.text for cue in negators)]
        hedges += outside(find_cues(_PLAIN_HEDGES, text, UNCERTAINTY.name), hedges)
        negation += outside(negators, negation + find_cues(_DISPUTED, text, NEGATION.name))

    excluded = find_cues(NOT_EXCLUDED, text, UNCERTAINTY.name)
    negation += outside(find_cues(DENIALS, text, NEGATION.name), negation)
    negation = outside(negation, excluded + find_cues(PSEUDO_NEGATIONS, text, NEGATION.name))
    # "cannot be determined" and its like are hedges; only the bare word is none.
    bare = find_cues(_NO_HEDGES, text, UNCERTAINTY.name)
    hedges = [cue for cue in hedges if not any(no.start <= cue.start and cue.end <= no.end for no in bare)]
    hedges = outside(hedges, excluded) + excluded

    known = [factor for factor in FACTORS if row.labels.get(factor.field) is not None]
    names = {factor.name for factor in known}
    kept = [cue for cue in negation + hedges if cue.factor in names]
    mended = row_from_cues(row.id, text, kept, row.source, known=known, spans=row.spans)
    return replace(mended, gold=row.gold and mended.labels == row.labels)


def find_cues(regex: re.Pattern[str], text: str, factor: str) -> list[Cue]:
    group = "cue" if "cue" in regex.groupindex else 0
    return [Cue(factor, *found.span(group), found.group(group)) for found in regex.finditer(text)]


def outside(cues: Iterable[Cue], others: list[Cue]) -> list[Cue]:
    """The cues that overlap none of `others`."""
    return [cue for cue in cues if not any(cue.start < other.end and other.start < cue.end for other in others)]


def _trimmed(cue: Cue, text: str) -> Cue:
    """SFU marks now "did n't" and now "n't": keep the negator for negation, and the modal for a hedge."""
    found = _CARRIED_NEGATOR.search(cue.text)
    if found is None or any(map(str.isalpha, cue.text[: found.start()] + cue.text[found.end() :])):
        return cue
    if cue.factor == NEGATION.name:
        start, end = found.span("cue")
    else:
        start, end = found.start(), len(cue.text[: found.start("cue")].rstrip())
    return Cue(cue.factor, cue.start + start, cue.start + end, text[cue.start + start : cue.start + end])
