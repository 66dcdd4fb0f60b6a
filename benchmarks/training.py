"""Training speed on the CPU: sentences a second, peak memory, and the share of the matrix-multiply peak.

python -m benchmarks.training --data corpus paper/full cpu/full
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import torch
from threadpoolctl import threadpool_limits

from mightnot.corpus.store import load_corpus
from mightnot.nn.batch import Batch
from mightnot.nn.vae import Vae
from mightnot.training.cpu import tuned_cpu
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.sampler import MixingSampler
from mightnot.training.setup import make_assets
from mightnot.training.whitening import INVERT_EVERY

SQUARE = 1024


def model_flops(vae: Vae, batch: Batch) -> int:
    """Six for each use of a matrix's weight: two forwards, four backwards. Critics and optimisers count nothing."""
    assert batch.tokens is not None
    tokens, uses = len(batch.tokens.ids), vae.decoder.output.weight.numel() * len(batch.tokens.ids)
    for name, weight in vae.named_parameters():
        if name.startswith("encoder.lstm.weight_hh"):
            uses += weight.numel() * (tokens - batch.size)  # the first state is zero
        elif ".lstm.weight" in name:
            uses += weight.numel() * tokens
        elif weight.dim() == 2 and name.startswith(("latents.", "decoder.initial.")):
            uses += weight.numel() * batch.size
    return 6 * uses


def matmul_rate(square: torch.Tensor) -> float:
    """FLOP/s of the faster of PyTorch and NumPy."""
    seconds = []
    for matrix in (square, square.numpy()):
        start = time.perf_counter()
        matrix @ matrix
        seconds.append(time.perf_counter() - start)
    return 2 * SQUARE**3 / min(seconds)


def measure(name: str, data: str, steps: int, threads: int) -> str:
    recipe, rows = load_recipe(name), load_corpus(data).splits["train"]
    sampler = MixingSampler(rows, recipe.training.batch_size, recipe.training.gold_share, recipe.seed)
    # The whitening optimiser works harder in its first steps than it ever does again.
    warm_up = INVERT_EVERY if recipe.training.whiten else 1
    seconds, flops, peaks, square = 0.0, 0, [], torch.randn(SQUARE, SQUARE)
    with tuned_cpu(threads), threadpool_limits(threads):
        learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
        for step in range(warm_up + steps):
            start = time.perf_counter()
            batch = learner.batch(sampler.batch(step), step)
            learner.step(batch, step, 0.5)
            if step >= warm_up:
                seconds += time.perf_counter() - start
                flops += model_flops(learner.vae, batch)
                # After every step, since the speed of a shared machine drifts.
                peaks.append(matmul_rate(square))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    rate, peak = flops / seconds, statistics.median(peaks)
    return (
        f"| `{name}` | {steps * recipe.training.batch_size / seconds:.0f} | {memory / 1e9:.2f} GB | {rate / 1e9:.1f} "
        f"| {peak / 1e9:.1f} ({min(peaks) / 1e9:.1f} to {max(peaks) / 1e9:.1f}) | {rate / peak:.0%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["paper/full", "cpu/full"])
    parser.add_argument("--data", required=True, help="a corpus folder")
    parser.add_argument("--steps", type=int, default=INVERT_EVERY)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    print("| Recipe | Sentences/s | Peak memory | Model GFLOP/s | Matmul GFLOP/s, median (range) | Share |")
    print("|---|---|---|---|---|---|")
    for name in arguments.recipes:
        # A process each, so that peak memory is the recipe's own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(pool.submit(measure, name, arguments.data, arguments.steps, arguments.threads).result(), flush=True)


if __name__ == "__main__":
    main()
