"""Filling in missing labels, by a model or by naive Bayes."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mightnot.errors import InputError
from mightnot.labeling.agreement import agreement
from mightnot.labeling.weak import WeakLabeller, fit_labeller
from mightnot.preparation.own.entries import Entry
from mightnot.schema.factors import Factor
from mightnot.schema.rows import Label, Row
from mightnot.tables.records import warn

if TYPE_CHECKING:
    from mightnot.model import Model

MODEL, NAIVE_BAYES, NONE = "model", "naive-bayes", "none"
CHUNK_ROWS = 1_000
# More rows than these change neither naive Bayes nor a score.
FITTED_ROWS, SCORED_ROWS = 20_000, 2_000
TRUSTED_F1 = 0.8

Splits = Mapping[str, Sequence[Entry]]
Progress = Callable[[int], AbstractContextManager[None]]


def check_choice(choice: str | Path) -> None:
    if choice not in (MODEL, NAIVE_BAYES, NONE) and not Path(choice).is_dir():
        raise InputError(f"there is no labeller {str(choice)!r}; use {MODEL}, {NAIVE_BAYES}, {NONE} or a model folder")


class Labeller:
    """A model labels the factors that it knows, and naive Bayes, fitted on the user's labels, the others."""

    def __init__(
        self, choice: str | Path, device: str | None, factors: Sequence[Factor], splits: Splits, seed: int
    ) -> None:
        self._factors = factors
        open_entries = [entry for split, entries in splits.items() for entry in entries if _is_open(entry, split)]
        lacking = [factor for factor in factors if any(factor.field not in entry.given for entry in open_entries)]
        lacking *= choice != NONE
        self._model = load_labeller(choice, device) if lacking and choice != NAIVE_BAYES else None
        self._by_model = [factor.field for factor in lacking if self._model and _knows(self._model, factor)]
        sample = {
            split: _sample(entries, FITTED_ROWS if split == "train" else SCORED_ROWS, seed)
            for split, entries in splits.items()
        }
        taught = {field for entries in splits.values() for entry in entries for field in entry.given}
        by_bayes = [factor for factor in lacking if factor.field not in self._by_model]
        for factor in by_bayes:
            if factor.field not in taught:
                warn(f"no row has a label for {factor.name}, so naive Bayes cannot learn it; it stays unknown")
        by_bayes = [factor for factor in by_bayes if factor.field in taught]
        self.bayes: WeakLabeller | None = None
        self.bayes_report: dict[str, Any] = {}
        if by_bayes:
            self.bayes, self.bayes_report = fit_labeller(sample, by_bayes)
        self._scores = self._model_scores(sample) | {
            factor.field: self.bayes_report[factor.name]["scores"] for factor in by_bayes
        }
        self._filled: Counter[str] = Counter()

    def rows(self, entries: Sequence[Entry], split: str, progress: Progress) -> list[Row]:
        unknown = dict.fromkeys(factor.field for factor in self._factors)
        rows = []
        for start in range(0, len(entries), CHUNK_ROWS):
            chunk = entries[start : start + CHUNK_ROWS]
            with progress(len(chunk)):
                guesses = self._guess(chunk, split)
            rows += [entry.row(unknown | guess) for entry, guess in zip(chunk, guesses, strict=True)]
        return rows

    def report(self) -> dict[str, Any]:
        """For each factor that was filled in: by what, in how many rows, and its scores on the user's labels."""
        report = {}
        for factor in self._factors:
            if factor.field in self._scores:
                by, scores = MODEL if factor.field in self._by_model else NAIVE_BAYES, self._scores[factor.field]
                report[factor.name] = {"by": by, "rows": self._filled[factor.field], "scores": scores}
                if (f1 := scores.get("dev", {}).get("f1", 1)) < TRUSTED_F1:
                    warn(
                        f"the weak labels of {factor.name} ({by}) score only {f1:.2f} F1 on your dev rows; "
                        "label more rows, or try another --labeller"
                    )
        return report

    def _guess(self, entries: Sequence[Entry], split: str) -> list[dict[str, Label]]:
        guesses: list[dict[str, Label]] = [{} for _ in entries]
        open_pairs = [pair for pair in zip(entries, guesses, strict=True) if _is_open(pair[0], split)]
        if self.bayes:
            for entry, guess in open_pairs:
                guess |= self.bayes.predict(entry.text)
        asked = [pair for pair in open_pairs if any(field not in pair[0].given for field in self._by_model)]
        for (_, guess), labels in zip(asked, self._ask_model([entry.text for entry, _ in asked]), strict=True):
            guess |= labels
        self._filled.update(field for entry, guess in open_pairs for field in guess if field not in entry.given)
        return guesses

    def _ask_model(self, texts: list[str]) -> list[dict[str, Label]]:
        analyses = self._model.analyze(texts) if self._model and self._by_model else []
        return [{field: analysis.labels[field] for field in self._by_model} for analysis in analyses]

    def _model_scores(self, sample: Mapping[str, Sequence[Row]]) -> dict[str, dict[str, Any]]:
        scores: dict[str, dict[str, Any]] = {field: {} for field in self._by_model}
        for split in ("dev", "test"):
            predicted = self._ask_model([row.text for row in sample[split]])
            for field in self._by_model:
                known = [at for at, row in enumerate(sample[split]) if field in row.labels]
                if known:
                    given = [sample[split][at].labels[field] for at in known]
                    scores[field][split] = agreement(given, [predicted[at][field] for at in known])
        return scores


def _is_open(entry: Entry, split: str) -> bool:
    """Whether it may get weak labels. A labelled row of dev or test does not, so that scores are against people.

    Nor does a row with word labels alone: its wording is new to the labeller, which would only guess.
    """
    return not entry.is_labelled or (split == "train" and bool(entry.given))


def _sample(entries: Sequence[Entry], most: int, seed: int) -> list[Row]:
    labelled = [entry for entry in entries if entry.given]
    chosen = labelled if len(labelled) <= most else random.Random(seed).sample(labelled, most)
    return [entry.row({}) for entry in chosen]


def load_labeller(choice: str | Path, device: str | None) -> "Model":
    from mightnot.model import load

    return load(None if choice in (MODEL, NAIVE_BAYES, NONE) else choice, device=device)


def _knows(model: "Model", factor: Factor) -> bool:
    return any(known.field == factor.field and set(known.classes) == set(factor.classes) for known in model.factors)
