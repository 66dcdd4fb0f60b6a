"""A classifier of each factor that shares no weights with the model whose outputs it judges."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from mightnot.errors import InputError
from mightnot.evaluation.tokens import UNKNOWN, output_tokens
from mightnot.metrics import macro_scores
from mightnot.schema.factors import MISSING, Factor
from mightnot.schema.rows import Row

# With this many gold rows in each class, weak rows only teach the judge the weak labeller's errors.
_ENOUGH_GOLD = 200
_MOST_ROWS = 30_000


class Judge:
    """Sparse logistic regression over words and word pairs, fitted on `rows` for one factor."""

    def __init__(self, factor: Factor, rows: Sequence[Row]) -> None:
        labels = factor.indices(rows)
        chosen = labels != MISSING
        if len(np.unique(labels[chosen])) < 2:
            raise InputError(f"the train split has under two classes of {factor.name}; label more rows")
        gold = chosen & np.array([row.gold for row in rows])
        if np.bincount(labels[gold], minlength=len(factor.classes)).min() >= _ENOUGH_GOLD:
            chosen = gold
        picked = np.random.default_rng(0).permutation(np.flatnonzero(chosen))[:_MOST_ROWS]
        self.factor = factor
        self.fitted_on = {"rows": len(picked), "gold": int(gold[picked].sum())}
        self._pipeline: Pipeline = make_pipeline(
            CountVectorizer(analyzer=_features, binary=True), OneVsRestClassifier(_sparse_regression())
        ).fit([rows[index].text for index in picked.tolist()], labels[picked])

    def predict(self, texts: Sequence[str]) -> NDArray[np.int64]:
        """Each text's index in `factor.classes`."""
        return self._pipeline.predict(texts) if len(texts) else np.zeros(0, dtype=np.int64)

    def score(self, rows: Sequence[Row]) -> dict[str, Any] | None:
        """Macro precision, recall and F1 on the labelled ones of `rows`; None if there are none."""
        labels = self.factor.indices(rows)
        labelled = np.flatnonzero(labels != MISSING)
        if not len(labelled):
            return None
        predictions = self.predict([rows[index].text for index in labelled.tolist()])
        return {"rows": len(labelled), **asdict(macro_scores(labels[labelled], predictions))}


def _sparse_regression() -> LogisticRegression:
    # An L1 penalty leaves weight on cue words alone, so that rewording the content seldom moves a verdict.
    regression = LogisticRegression(C=2.0, solver="liblinear", random_state=0)
    # scikit-learn 1.8 moved the choice of penalty to `l1_ratio`.
    if regression.get_params().get("penalty") == "l2":
        return regression.set_params(penalty="l1")
    return regression.set_params(l1_ratio=1.0)


def _features(text: str) -> list[str]:
    tokens = ["<s>", *output_tokens(text), "</s>"]
    grams = tokens + [f"{left} {right}" for left, right in pairwise(tokens)]
    return [gram for gram in grams if UNKNOWN not in gram]
