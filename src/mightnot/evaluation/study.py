"""What the measures of one evaluation share: the model, the encoded splits and the seeds."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mightnot.corpus.store import Corpus
from mightnot.evaluation.settings import Sizes
from mightnot.metrics import bootstrap_interval
from mightnot.model import Model
from mightnot.schema.factors import CONTENT, MISSING, Factor
from mightnot.schema.rows import SPLITS, Row
from mightnot.text.tokens import paper_tokens

Latents = dict[str, np.ndarray]
Mask = NDArray[np.bool_]
Section = dict[str, Any]


def tree() -> Section:
    """A section whose branches grow as they are named."""
    return defaultdict(tree)


def take(latents: Mapping[str, np.ndarray], rows: Any) -> Latents:
    return {name: values[rows] for name, values in latents.items()}


class Encoded:
    """Rows in a seeded random order, so that the first n are a fair sample, with their posteriors."""

    def __init__(self, model: Model, rows: list[Row]) -> None:
        self.texts = [row.text for row in rows]
        self.tokens = [paper_tokens(text) for text in self.texts]
        self.lengths = np.array([len(tokens) for tokens in self.tokens])
        self.gold = np.array([row.gold for row in rows])
        self.labels = {factor.name: factor.indices(rows) for factor in model.factors}
        self.posterior = model.posterior(self.texts)

    def __len__(self) -> int:
        return len(self.texts)

    def labelled(self, factor: Factor) -> Mask:
        return self.labels[factor.name] != MISSING

    def scorable(self, factor: Factor, within: Mask | bool = True) -> Mask | None:
        """The labelled rows, or None unless they hold two classes of two or more rows each."""
        rows = self.labelled(factor) & within
        return rows if np.sum(np.bincount(self.labels[factor.name][rows]) > 1) > 1 else None

    def groups(self) -> dict[str, Mask]:
        """All rows, and gold and weak rows apart where there are both."""
        everything = {"all": np.ones(len(self), dtype=bool)}
        mixed = self.gold.any() and not self.gold.all()
        return everything | ({"gold": self.gold, "weak": ~self.gold} if mixed else {})


@dataclass
class Study:
    model: Model
    corpus: Corpus
    split: str
    seed: int
    resamples: int
    sizes: Sizes
    progress: Callable[[str], None]
    notes: list[str] = field(default_factory=list)
    rewrites: dict[tuple[str, int, str], Any] = field(default_factory=dict)
    _encoded: dict[str, Encoded] = field(default_factory=dict)

    @property
    def latent_names(self) -> list[str]:
        return [*(factor.name for factor in self.model.factors), CONTENT]

    @property
    def latent_pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.latent_names, 2))

    @property
    def probe_split(self) -> str:
        """Never test, so that work on dev does not touch it."""
        return "dev" if self.split == "test" and self.corpus.splits["dev"] else "train"

    @cached_property
    def scored(self) -> Encoded:
        return self.encoded(self.split, len(self.corpus.splits[self.split]))

    def encoded(self, split: str, rows: int) -> Encoded:
        """At least the first `rows` of the shuffled split. The scored split is always encoded whole."""
        source = self.corpus.splits[split]
        rows = len(source) if split == self.split else min(rows, len(source))
        if split not in self._encoded or len(self._encoded[split]) < rows:
            self.progress(f"encoding {rows:,} {split} rows")
            order = self.rng(f"order {split}").permutation(len(source))[:rows]
            self._encoded[split] = Encoded(self.model, [source[index] for index in order])
        return self._encoded[split]

    def text_splits(self) -> Iterator[tuple[str, Encoded, int]]:
        """Each split to reconstruct, and how many of its rows. Scoring dev leaves test unread."""
        for split in SPLITS[: SPLITS.index(self.split) + 1]:
            most = self.sizes.text_rows if split == self.split else self.sizes.other_split_rows
            if rows := min(most, len(self.corpus.splits[split])):
                yield split, self.encoded(split, rows), rows

    def perplexity_rows(self, split: str) -> int:
        most = self.sizes.perplexity_rows
        return most if split == self.split else math.ceil(most / 3)

    def rng(self, purpose: str) -> np.random.Generator:
        """One stream a purpose, so that leaving a measure out changes no other."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def draws(self) -> Iterator[Latents]:
        """The same resamples of the scored split at every call."""
        rng = self.rng("resamples")
        return (self.scored.posterior.sample(rng) for _ in range(self.resamples))

    def classify(self, latents: Latents) -> Latents:
        """Class indices by the model's own heads."""
        return {name: shares.argmax(axis=1) for name, shares in self.model.classify(latents).items()}

    def interval(self, rows: np.ndarray, statistic: Callable[[Any], float] | None = None) -> list[float]:
        return list(bootstrap_interval(rows, statistic, resamples=self.sizes.bootstrap, seed=self.seed))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def note_sample(self, what: str, used: int, available: int, of: str) -> None:
        if used < available:
            self.note(f"{what}: a random {used:,} of {available:,} {of}.")
