"""The paper's corpora: SFU's gold statements, augmented with weakly labelled review sentences."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from mightnot.corpus.sieve import Sieve
from mightnot.corpus.sources import sfu
from mightnot.corpus.sources.amazon import read_amazon
from mightnot.corpus.sources.yelp import read_yelp
from mightnot.labeling.weak import fit_labeller
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.rows import Row


@dataclass(frozen=True)
class WeakSource:
    """How many sentences go to each split; a `train` of None takes all that remain."""

    name: str
    read: Callable[[], Iterable[str]]
    train: int | None
    dev: int
    test: int


AMAZON = WeakSource("amazon", read_amazon, train=100_000, dev=4_460, test=4_460)
YELP = WeakSource("yelp", read_yelp, train=None, dev=3_850, test=1_000)


def build_augmented(source: WeakSource, seed: int) -> UnsavedCorpus:
    sieve = Sieve()
    splits, gold_counts = sfu.split_statements(sfu.read_sentences(), seed, sieve)
    # The paper's model has no word labels, and stored results know these corpora by their hashes.
    splits = {split: [replace(row, spans=()) for row in rows] for split, rows in splits.items()}
    labeller, report = fit_labeller(splits)
    sentences, weak_counts = draw_sentences(source, seed, sieve)
    for split, numbered in sentences.items():
        splits[split] += [
            Row(f"{source.name}-{number}", text, {**labeller.predict(text)}, source.name, gold=False)
            for number, text in numbered
        ]
    return UnsavedCorpus(splits, {sfu.SOURCE.name: gold_counts, source.name: weak_counts}, labeller, report)


def draw_sentences(
    source: WeakSource, seed: int, sieve: Sieve
) -> tuple[dict[str, list[tuple[int, str]]], Counter[str]]:
    """Each split's sentences, numbered by their place in the source, and counts of what was left out."""
    counts: Counter[str] = Counter()
    sentences = [(number, text) for number, text in enumerate(source.read()) if sieve.admits(text, counts)]
    random.Random(seed).shuffle(sentences)
    held_out = source.dev + source.test
    splits = {
        "train": sentences[held_out:][: source.train],
        "dev": sentences[: source.dev],
        "test": sentences[source.dev : held_out],
    }
    counts["kept"] = sum(map(len, splits.values()))
    counts["not_sampled"] = len(sentences) - counts["kept"]
    return splits, counts
