"""CPU time and peak memory of preparing, loading and training, on made-up corpora of two sizes.

python -m benchmarks.scale --rows 100000 1000000
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from mightnot.corpus.store import load_corpus
from mightnot.preparation import prepare

SYLLABLES = [consonant + vowel for consonant, vowel in product("bfgklprz", "aiou")]
WORDS = np.array(["".join(parts) for parts in product(SYLLABLES, repeat=3)], dtype=object)
LABELLED_EVERY = 10


def write_files(folder: Path, rows: int) -> None:
    """Sentences of 5 to 14 words under Zipf's law. A fifth have "not", and a fifth "maybe"."""
    rng = np.random.default_rng(0)
    frequencies = 1 / np.arange(1, len(WORDS) + 1)
    lengths = rng.integers(5, 15, rows)
    words = WORDS[rng.choice(len(WORDS), lengths.sum(), p=frequencies / frequencies.sum())]
    states = (rng.random((rows, 2)) < 0.2).tolist()
    with (folder / "labelled.csv").open("w") as labelled, (folder / "more.txt").open("w") as more:
        labelled.write("text,negated,uncertain\n")
        for at, (end, length, (negated, uncertain)) in enumerate(zip(lengths.cumsum(), lengths, states, strict=True)):
            text = "maybe " * uncertain + "not " * negated + " ".join(words[end - length : end]) + "."
            if at % LABELLED_EVERY:
                more.write(f"{text}\n")
            else:
                labelled.write(f"{text},{negated},{uncertain}\n")


def peak_memory() -> str:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{peak / 1e9:.2f} GB"


def measure_prepare(folder: Path, rows: int) -> list[str]:
    # Importing takes the same time at any size, which would flatter the larger one.
    for module in ("feature_extraction.text", "feature_selection", "naive_bayes"):
        import_module(f"sklearn.{module}")
    start = process_time()
    prepare(folder / "labelled.csv", folder / "corpus", unlabelled=folder / "more.txt", labeller="naive-bayes")
    return [f"{(process_time() - start) / rows * 1e6:.1f} µs", peak_memory()]


def measure_training(folder: Path, rows: int) -> list[str]:
    start = process_time()
    train = load_corpus(folder / "corpus").splits["train"]
    loading = [f"{(process_time() - start) / rows * 1e6:.1f} µs", peak_memory()]

    import torch

    from mightnot.training.cpu import tuned_cpu
    from mightnot.training.learner import Learner
    from mightnot.training.recipe_files import load_recipe
    from mightnot.training.sampler import MixingSampler
    from mightnot.training.setup import make_assets
    from mightnot.training.whitening import INVERT_EVERY

    recipe = load_recipe("cpu/full")
    sampler = MixingSampler(train, recipe.training.batch_size, recipe.training.gold_share, recipe.seed)
    with tuned_cpu(1):
        learner = Learner(recipe, make_assets(recipe, train), torch.device("cpu"))
        for step in range(2 * INVERT_EVERY):
            # The whitening optimiser works harder in its first steps than it ever does again.
            if step == INVERT_EVERY:
                start = process_time()
            learner.step(learner.batch(sampler.batch(step), step), step, 0.5)
    return [*loading, f"{(process_time() - start) / INVERT_EVERY * 1e3:.0f} ms", peak_memory()]


def alone(work: Callable[[Path, int], Any], folder: Path, rows: int) -> Any:
    """In a process of its own, so that peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, folder, rows).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    print("| Rows | `prepare`, a row | Memory | Loading, a row | Memory | A step of `cpu/full` | Memory |")
    print("|---|---|---|---|---|---|---|")
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            alone(write_files, folder, rows)
            cells = [f"{rows:,}", *alone(measure_prepare, folder, rows), *alone(measure_training, folder, rows)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
