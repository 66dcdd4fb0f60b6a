"""Detecting negation and uncertainty."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.shipped.bench import Bench, Figure
from mightnot.corpus import scoring
from mightnot.labeling.weak import WeakLabeller
from mightnot.metrics import macro_scores
from mightnot.schema.rows import Row
from mightnot.text.lexicon import word_set
from mightnot.text.tokens import paper_tokens

EPISTEMIC = word_set(
    """may might probably possibly perhaps maybe likely apparently presumably seem seems seemed appear appears
    appeared think believe guess suppose suspect suggest suggests suggesting"""
)
OTHER_HEDGES = word_set("if or either whether can could would should must")
CUE_LIST = {
    "negated": word_set("not n't no never cannot without neither nor none nothing nobody"),
    "uncertain": EPISTEMIC | OTHER_HEDGES,
}
CALIBRATION_BINS = 10


def calibration_error(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """The expected gap between probability and frequency, over bins of equal width."""
    bins = np.minimum(probabilities * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights=probabilities - labels)).sum() / len(labels))


def detection(bench: Bench) -> Iterator[Figure]:
    yield from _scores(bench, f"SFU gold {bench.options.split}", [row for row in bench.rows if row.gold])
    if bench.final:
        yield from _scores(bench, "BioScope full papers", scoring.bioscope_full_papers())
        yield from _clinical_recall(bench)


def _clinical_recall(bench: Bench) -> Iterator[Figure]:
    """People labelled one concept in each sentence, so only the negated ones say anything of the whole."""
    texts = sorted({finding.text for finding in scoring.negex_scoring_half() if finding.negated})
    listed = np.mean([not CUE_LIST["negated"].isdisjoint(paper_tokens(text)) for text in texts])
    ours = np.mean([analysis.negated for analysis in bench.model.analyze(texts)])
    yield Figure(f"Recall, NegEx sentences with a negated concept ({len(texts)})", ours, {"cue list": listed})


def _scores(bench: Bench, name: str, rows: Sequence[Row]) -> Iterator[Figure]:
    labeller = WeakLabeller.load(bench.options.data)
    analyses = bench.model.analyze(row.text for row in rows)
    for factor in bench.model.factors:
        labels = np.array([row.labels[factor.field] for row in rows])
        rivals = {
            "weak labeller": [labeller.predict(row.text)[factor.field] for row in rows],
            "cue list": [not CUE_LIST[factor.field].isdisjoint(paper_tokens(row.text)) for row in rows],
        }
        ours = macro_scores(labels, np.array([analysis.labels[factor.field] for analysis in analyses])).f1
        others = {rival: macro_scores(labels, np.array(predictions)).f1 for rival, predictions in rivals.items()}
        yield Figure(f"Macro F1, {name}, {factor.name}", ours, others)
        probabilities = np.array([analysis.probabilities[factor.name] for analysis in analyses])
        yield Figure(f"Calibration error, {name}, {factor.name}", calibration_error(probabilities, labels))
