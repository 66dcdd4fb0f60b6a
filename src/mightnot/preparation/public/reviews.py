"""The generative model's corpus: sfu-amazon's dev and test, every other short review sentence, and flips of some."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mightnot.corpus.sieve import Sieve, text_key
from mightnot.corpus.sources.yelp import read_yelp
from mightnot.labeling.weak import WeakLabeller
from mightnot.model import load
from mightnot.preparation.public.augmented import AMAZON, build_augmented
from mightnot.preparation.public.reserved import is_reserved, scoring_keys
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.rows import Row

# How many rows the shipped model is asked to bring to each state.
FLIPS = {
    ("negated", False): 30_000,
    ("uncertain", False): 25_000,
    ("negated", True): 45_000,
    ("uncertain", True): 45_000,
}
# Yelp's publishers wrote this for every number.
NUMBER = "_num_"


def build_reviews(seed: int) -> UnsavedCorpus:
    corpus = build_augmented(replace(AMAZON, train=None), seed)
    labeller = corpus.labeller
    assert labeller
    sieve = Sieve(seen={text_key(row.text) for rows in corpus.splits.values() for row in rows})
    counts: dict[str, Counter[str]] = {"yelp": Counter(), "flips": Counter()}
    yelp = [
        Row(f"yelp-{number}", text, {**labeller.predict(text)}, "yelp", gold=False)
        for number, text in enumerate(read_yelp())
        if NUMBER not in text and sieve.admits(text, counts["yelp"])
    ]
    scored = scoring_keys()
    rows = [row for row in (*corpus.splits["train"], *yelp) if not is_reserved(row.text, scored)]
    # A flip may be a word or two longer than the longest sentence.
    sieve.longest = None
    flips = {
        flip.group: flip
        for flip in _flips(rows, labeller, seed)
        if sieve.admits(flip.text, counts["flips"]) and not is_reserved(flip.text, scored)
    }
    train = [one for row in rows for one in ([replace(row, group=row.id), flips[row.id]] if row.id in flips else [row])]
    return replace(corpus, splits=corpus.splits | {"train": train}, counts={**corpus.counts, **counts})


def _flips(rows: Sequence[Row], labeller: WeakLabeller, seed: int) -> Iterator[Row]:
    """At most one for each row, and only where the weak labeller too sees that one factor change."""
    model, unused = load(), random.Random(seed).sample(list(rows), len(rows))
    for (field, state), count in FLIPS.items():
        chosen = [row for row in unused if row.labels[field] is not state][:count]
        flipped = set()
        for row, result in zip(chosen, model.rewrite_to([row.text for row in chosen], {field: state}), strict=True):
            labels = row.labels | {field: state}
            if result.status == "changed" and labeller.predict(result.rewrite) == labels:
                flipped.add(row.id)
                yield Row(f"{row.id}-flip", result.rewrite, labels, "flips", gold=False, group=row.id)
        unused = [row for row in unused if row.id not in flipped]
