"""dSentences (M'Charrak, 2018): template sentences made from a verb with its object, and eight grammatical factors."""

import random
from collections import Counter
from pathlib import Path

import numpy as np

from mightnot.corpus.sources.source import PublicSource, on_github
from mightnot.schema.factors import MISSING, NEGATION, Factor
from mightnot.schema.rows import Label, Row

SOURCE = PublicSource(
    name="dsentences",
    use="other factors",
    credit="M'Charrak, 2018",
    terms="none stated",
    url=on_github("mcharrak/discreteVAE", "c75f5986dae892e7165ca7242e0235b721e3769d", "Dataset"),
    hashes={
        "dSentences.npz": "98b486c90a1c546b366b9c05889b5bd428025f4c30755ebd2aae3fb5fd92d19a",
    },
)
SIZES = {"dev": 2_000, "test": 2_000, "train": 40_000}
# The file's first column numbers the verb with its object. These are the others, in order.
PHRASE = "phrase"
FACTORS = (
    Factor(name="object_number", field="object_number", classes=("singular", "plural")),
    Factor(name="question", field="question"),
    Factor(name="gender", field="gender", classes=("male", "female")),
    Factor(name="subject_number", field="subject_number", classes=("singular", "plural")),
    Factor(name="person", field="person", classes=("first", "second", "third")),
    NEGATION,
    Factor(name="tense", field="tense", classes=("past", "present", "future")),
    Factor(name="aspect", field="aspect", classes=("simple", "progressive")),
)

Sentences = tuple[np.ndarray, np.ndarray]


def read_sentences(path: Path | None = None) -> Sentences:
    """The texts, and for each one a row of nine class indices."""
    with np.load(path or SOURCE.fetch_all()[0], allow_pickle=False) as arrays:
        return arrays["sentences_array"], arrays["latents_classes"]


def sample_splits(sentences: Sentences, seed: int) -> tuple[dict[str, list[Row]], Counter[str]]:
    """A sample of the distinct texts, and counts of what was left out."""
    texts, indices = sentences
    distinct, first, copy_of = np.unique(texts, return_index=True, return_inverse=True)
    # "you" comes once for each number and gender. A label on which a text's copies differ is not in the text.
    agreed = indices[first]
    copies, columns = np.nonzero(indices != agreed[copy_of])
    agreed[copy_of[copies], columns] = MISSING
    chosen = random.Random(seed).sample(range(len(distinct)), min(sum(SIZES.values()), len(distinct)))
    rows = [
        Row(f"{SOURCE.name}-{first[at]}", distinct[at].decode(), _labels(agreed[at]), SOURCE.name, True)
        for at in chosen
    ]
    dev, held_out = SIZES["dev"], SIZES["dev"] + SIZES["test"]
    counts = Counter(
        read=len(texts), kept=len(rows), duplicate=len(texts) - len(distinct), not_sampled=len(distinct) - len(rows)
    )
    return {"train": rows[held_out:], "dev": rows[:dev], "test": rows[dev:held_out]}, counts


def _labels(indices: np.ndarray) -> dict[str, Label]:
    phrase, *others = indices.tolist()
    labels: dict[str, Label] = {
        factor.field: None if index == MISSING else factor.classes[index]
        for factor, index in zip(FACTORS, others, strict=True)
    }
    return labels | {PHRASE: None if phrase == MISSING else phrase}
