"""Which move a pair makes, going by how a model reads its two sides."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from mightnot.model.records import Analysis
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.moves import Move
from mightnot.schema.rows import Offsets
from mightnot.schema.word_labels import CLAIM, NO_CLAIM
from mightnot.text.words import split_words

if TYPE_CHECKING:
    from mightnot.model import Model


def moves_read(before: Analysis, after: Analysis, is_aimed: bool) -> Iterator[Move]:
    """One for each factor that differs."""
    for factor in NEGATION, UNCERTAINTY:
        old, new = (_amount(side, factor, is_aimed) for side in (before, after))
        if old != new:
            yield Move(factor.name, int(new > old))


def _amount(analysis: Analysis, factor: Factor, is_aimed: bool) -> tuple[bool, bool, int]:
    """A condition is uncertain with or without a hedge, and a change to one claim may show only in the cues."""
    is_hedged = factor is UNCERTAINTY and bool(analysis.hedging.get("hedged"))
    cues = sum(cue.factor == factor.name for cue in analysis.cues) if is_aimed else 0
    return bool(analysis.labels.get(factor.field)), is_hedged, cues


def aimed_word(model: "Model", text: str, aim: Offsets) -> int:
    """As in `rewrite`: of the words that `at` covers, the first verb, or else the last word."""
    words = split_words(text)
    covered = [at for at, word in enumerate(words) if word.start < aim[1] and aim[0] < word.end]
    labelled = model.label_words([text], segment="none")[0] if CLAIM in model.recipe.words.labels else []
    assert isinstance(labelled, list)
    verbs = {word.start for word in labelled if word.labels[CLAIM] != NO_CLAIM}
    return next((at for at in covered if words[at].start in verbs), covered[-1])


def as_asked(move: Move, before: Analysis, after: Analysis) -> list[Move]:
    """The moves with which `rewrite` asks for this change. Losing a hedge serves `uncertain` and `hedged` alike."""
    if move.factor != UNCERTAINTY.name or move.adds:
        return [move]
    unhedging = replace(move, graded=True)
    if move.at is not None or (after.text != before.text and after.labels.get(UNCERTAINTY.field)):
        return [unhedging]
    return [move, unhedging] if before.hedging.get("hedged") else [move]
