"""The paper's weak labeller: Bernoulli naive Bayes over the K words with the highest ANOVA F."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mightnot.errors import InputError, needs_extra
from mightnot.files import damaged, read_versioned_json, write_versioned_json
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Row
from mightnot.text.tokens import paper_tokens

FORMAT_VERSION = 1
LABELLER_FILE = "labeller.json"
FEATURE_COUNTS = range(3, 31)


def bag_of_words(text: str) -> set[str]:
    return {token for token in paper_tokens(text) if token.strip(".!?'")}


@dataclass(frozen=True)
class WordClassifier:
    """Naive Bayes in its linear form: the log odds are `bias` plus the weights of the words present."""

    bias: float
    weights: dict[str, float]

    def log_odds(self, words: set[str]) -> float:
        return self.bias + sum(weight for word, weight in self.weights.items() if word in words)


@dataclass(frozen=True)
class WeakLabeller:
    """One classifier for each label field. Loading and predicting need no scikit-learn."""

    classifiers: dict[str, WordClassifier]

    def predict(self, text: str) -> dict[str, bool]:
        words = bag_of_words(text)
        return {field: classifier.log_odds(words) > 0 for field, classifier in self.classifiers.items()}

    def save(self, path: Path) -> None:
        write_versioned_json(path, asdict(self), FORMAT_VERSION)

    @classmethod
    def load(cls, path: str | Path) -> "WeakLabeller":
        """`path` is a labeller.json, or a corpus folder that holds one."""
        file = Path(path) / LABELLER_FILE if Path(path).is_dir() else Path(path)
        record = read_versioned_json(file, FORMAT_VERSION)
        try:
            return cls(
                {
                    field: WordClassifier(
                        float(stored["bias"]), {word: float(x) for word, x in stored["weights"].items()}
                    )
                    for field, stored in record["classifiers"].items()
                }
            )
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(file, "a classifier lacks its bias or weights") from None


def fit_labeller(
    splits: Mapping[str, Sequence[Row]], factors: Sequence[Factor] = (NEGATION, UNCERTAINTY)
) -> tuple[WeakLabeller, dict[str, Any]]:
    """Fit on train and choose K on dev. The report holds each factor's features and macro scores."""
    classifiers, report = {}, {}
    for factor in factors:
        examples = {split: _Examples.of(rows, factor) for split, rows in splits.items()}
        if len(set(examples["train"].labels)) < 2 or not examples["dev"].labels:
            raise InputError(
                f"the weak labeller needs training rows of both kinds and dev rows for {factor.field!r}; "
                "label more rows"
            )
        candidates = _candidates(examples["train"])
        dev_f1 = {size: examples["dev"].score(candidate)["f1"] for size, candidate in candidates.items()}
        best = max(dev_f1, key=lambda size: (dev_f1[size], -size))
        classifiers[factor.field] = candidates[best]
        report[factor.name] = {
            "k": best,
            "features": sorted(candidates[best].weights),
            "dev_f1_by_k": {str(size): f1 for size, f1 in dev_f1.items()},
            "scores": {
                split: held_out.score(candidates[best])
                for split, held_out in examples.items()
                if split != "train" and held_out.labels
            },
        }
    return WeakLabeller(classifiers), report


@dataclass(frozen=True)
class _Examples:
    bags: list[set[str]]
    labels: list[bool]

    @classmethod
    def of(cls, rows: Sequence[Row], factor: Factor) -> "_Examples":
        labelled = [row for row in rows if row.labels.get(factor.field) is not None]
        labels = [factor.index_of(row.labels[factor.field]) == 1 for row in labelled]
        return cls([bag_of_words(row.text) for row in labelled], labels)

    def score(self, classifier: WordClassifier) -> dict[str, float]:
        from sklearn.metrics import precision_recall_fscore_support

        predicted = np.array([classifier.log_odds(bag) > 0 for bag in self.bags])
        precision, recall, f1, _ = precision_recall_fscore_support(
            np.array(self.labels), predicted, average="macro", zero_division=0
        )
        return {"precision": float(precision), "recall": float(recall), "f1": float(f1)}


def _candidates(train: _Examples) -> dict[int, WordClassifier]:
    """A classifier for each K that the vocabulary allows."""
    with needs_extra("train", "Fitting the weak labeller"):
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.feature_selection import f_classif
        from sklearn.naive_bayes import BernoulliNB

    vectorizer = CountVectorizer(analyzer=sorted)
    presence = vectorizer.fit_transform(train.bags)
    vocabulary = vectorizer.get_feature_names_out()
    # A word that parts the classes perfectly has an infinite F: no fault, though scikit-learn warns.
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings(action="ignore"):
        f_values = np.nan_to_num(f_classif(presence, train.labels)[0])
    ranked = np.argsort(-f_values, kind="stable")[: max(FEATURE_COUNTS)]
    bayes = BernoulliNB().fit(presence[:, ranked], train.labels)

    # Naive Bayes fits each word on its own, so the first K words of one fit are the fit for K.
    present = bayes.feature_log_prob_
    absent = np.log1p(-np.exp(present))
    if_absent = absent[1] - absent[0]
    weights = present[1] - present[0] - if_absent
    prior = bayes.class_log_prior_[1] - bayes.class_log_prior_[0]
    return {
        size: WordClassifier(
            bias=float(prior + if_absent[:size].sum()),
            weights=dict(zip(vocabulary[ranked[:size]].tolist(), weights[:size].tolist(), strict=True)),
        )
        for size in sorted({min(size, len(ranked)) for size in FEATURE_COUNTS})
    }
