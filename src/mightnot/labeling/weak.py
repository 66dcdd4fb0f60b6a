"""The paper's weak labeller: Bernoulli naive Bayes over the K words with the highest ANOVA F."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mightnot.errors import InputError, needs_extra
from mightnot.files import damaged, read_versioned_json, write_versioned_json
from mightnot.labeling.agreement import agreement
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Label, Row
from mightnot.text.tokens import paper_tokens

FORMAT_VERSION = 1
LABELLER_FILE = "labeller.json"
FEATURE_COUNTS = range(3, 31)
# A few cue words mark the paper's factors. A tense or a topic may take many more.
WIDE_FEATURE_COUNTS = (*FEATURE_COUNTS, 50, 100, 200, 500, 1000, 2000)


def bag_of_words(text: str) -> set[str]:
    return {token for token in paper_tokens(text) if token.strip(".!?'")}


@dataclass(frozen=True)
class WordClassifier:
    """Naive Bayes in its linear form: the log odds are `bias` plus the weights of the words present."""

    bias: float
    weights: dict[str, float]

    def log_odds(self, words: set[str]) -> float:
        return self.bias + math.fsum(self.weights[word] for word in words if word in self.weights)


@dataclass(frozen=True)
class ClassChooser:
    """`rivals` holds the log odds of each later class against the first."""

    classes: list[Label]
    rivals: list[WordClassifier]

    def choose(self, words: set[str]) -> Label:
        odds = [0.0, *(rival.log_odds(words) for rival in self.rivals)]
        return self.classes[odds.index(max(odds))]


@dataclass(frozen=True)
class WeakLabeller:
    """By field: `classifiers` of yes-or-no labels, `choosers` of the others. Predicting needs no scikit-learn."""

    classifiers: dict[str, WordClassifier]
    choosers: dict[str, ClassChooser] = field(default_factory=dict)

    def predict(self, text: str) -> dict[str, Label]:
        words = bag_of_words(text)
        labels: dict[str, Label] = {name: one.log_odds(words) > 0 for name, one in self.classifiers.items()}
        return labels | {name: chooser.choose(words) for name, chooser in self.choosers.items()}

    def save(self, path: Path) -> None:
        write_versioned_json(path, asdict(self), FORMAT_VERSION)

    @classmethod
    def load(cls, path: str | Path) -> "WeakLabeller":
        """`path` is a labeller.json, or a corpus folder that holds one."""
        file = Path(path) / LABELLER_FILE if Path(path).is_dir() else Path(path)
        record = read_versioned_json(file, FORMAT_VERSION)
        try:
            return cls(
                {name: _stored_classifier(stored) for name, stored in record["classifiers"].items()},
                {
                    name: ClassChooser(list(stored["classes"]), list(map(_stored_classifier, stored["rivals"])))
                    for name, stored in record.get("choosers", {}).items()
                },
            )
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(file, "a classifier lacks its bias or weights") from None


def _stored_classifier(stored: Any) -> WordClassifier:
    return WordClassifier(float(stored["bias"]), {word: float(x) for word, x in stored["weights"].items()})


def fit_labeller(
    splits: Mapping[str, Sequence[Row]], factors: Sequence[Factor] = (NEGATION, UNCERTAINTY)
) -> tuple[WeakLabeller, dict[str, Any]]:
    """Fit on train and choose K on dev. The report holds each factor's features and macro scores."""
    labeller, report = WeakLabeller({}), {}
    for factor in factors:
        examples = {split: _Examples.of(rows, factor) for split, rows in splits.items()}
        if len(set(examples["train"].labels)) < 2 or not examples["dev"].labels:
            raise InputError(
                f"the weak labeller needs training rows of both kinds and dev rows for {factor.field!r}; "
                "label more rows"
            )
        candidates = _candidates(examples["train"], factor)
        dev_f1 = {size: examples["dev"].score(candidate)["f1"] for size, candidate in candidates.items()}
        size = max(dev_f1, key=lambda size: (dev_f1[size], -size))
        best = candidates[size]
        if best.classes[0] is False and best.classes[1:] == [True]:
            labeller.classifiers[factor.field] = best.rivals[0]
        else:
            labeller.choosers[factor.field] = best
        report[factor.name] = {
            "k": size,
            "features": sorted(best.rivals[0].weights),
            "dev_f1_by_k": {str(size): f1 for size, f1 in dev_f1.items()},
            "scores": {
                split: held_out.score(best)
                for split, held_out in examples.items()
                if split != "train" and held_out.labels
            },
        }
    return labeller, report


@dataclass(frozen=True)
class _Examples:
    bags: list[set[str]]
    labels: list[Label]

    @classmethod
    def of(cls, rows: Sequence[Row], factor: Factor) -> "_Examples":
        labelled = [row for row in rows if row.labels.get(factor.field) is not None]
        labels: list[Label] = [factor.classes[index] for index in factor.indices(labelled)]
        return cls([bag_of_words(row.text) for row in labelled], labels)

    def score(self, chooser: ClassChooser) -> dict[str, float]:
        return agreement(self.labels, [chooser.choose(bag) for bag in self.bags])


def _candidates(train: _Examples, factor: Factor) -> dict[int, ClassChooser]:
    """A classifier for each K that the vocabulary allows."""
    with needs_extra("train", f"Fitting naive Bayes for {factor.name}"):
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.feature_selection import f_classif
        from sklearn.naive_bayes import BernoulliNB

    sizes = FEATURE_COUNTS if factor in (NEGATION, UNCERTAINTY) else WIDE_FEATURE_COUNTS
    indices = [factor.index_of(label) for label in train.labels]
    vectorizer = CountVectorizer(analyzer=sorted)
    presence = vectorizer.fit_transform(train.bags)
    vocabulary = vectorizer.get_feature_names_out()
    # A word that parts the classes perfectly has an infinite F: no fault, though scikit-learn warns.
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings(action="ignore"):
        f_values = np.nan_to_num(f_classif(presence, indices)[0])
        ranked = np.argsort(-f_values, kind="stable")[: max(sizes)]
        bayes = BernoulliNB().fit(presence[:, ranked], indices)

    # Naive Bayes fits each word on its own, so the first K words of one fit are the fit for K.
    present = bayes.feature_log_prob_
    absent = np.log1p(-np.exp(present))
    if_absent = absent - absent[0]
    weights = present - present[0] - if_absent
    priors = bayes.class_log_prior_ - bayes.class_log_prior_[0]

    def rival(at: int, size: int) -> WordClassifier:
        words = dict(zip(vocabulary[ranked[:size]].tolist(), weights[at, :size].tolist(), strict=True))
        return WordClassifier(float(priors[at] + if_absent[at, :size].sum()), words)

    classes: list[Label] = [factor.classes[index] for index in bayes.classes_]
    return {
        size: ClassChooser(classes, [rival(at, size) for at in range(1, len(classes))])
        for size in sorted({min(size, len(ranked)) for size in sizes})
    }
