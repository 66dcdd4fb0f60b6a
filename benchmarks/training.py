"""Training speed on the CPU: sentences a second, peak memory, and the share of the matrix-multiply peak.

python -m benchmarks.training --data corpus paper/full cpu/full
"""

import argparse
import itertools
import multiprocessing
import resource
import statistics
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor

import torch
from threadpoolctl import threadpool_limits

from mightnot.corpus.store import load_corpus
from mightnot.nn.batch import Batch
from mightnot.nn.matmul import _onednn, has_fast_bfloat16, product
from mightnot.nn.vae import Vae
from mightnot.training.cpu import release_freed_memory, tuned_cpu
from mightnot.training.learner import Learner
from mightnot.training.loop import LOG_EVERY
from mightnot.training.recipe_files import load_recipe
from mightnot.training.sampler import MixingSampler
from mightnot.training.setup import make_assets
from mightnot.training.whitening import INVERT_EVERY

SQUARE = 1024
ROUTES = ("PyTorch", "NumPy", "oneDNN", "bfloat16")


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


def matmul_rates(square: torch.Tensor, mixed: bool) -> dict[str, float]:
    """FLOP/s on one large square product, by each route."""
    array, rounded = square.numpy(), square.bfloat16()
    routes = {"PyTorch": lambda: square @ square, "NumPy": lambda: array @ array}
    if _onednn():
        routes["oneDNN"] = lambda: product(square, square)
    if mixed:
        routes["bfloat16"] = lambda: rounded @ rounded
    return {name: 2 * SQUARE**3 / timeit.timeit(route, number=1) for name, route in routes.items()}


def precisions() -> list[str]:
    return ["float32", "bfloat16"] if has_fast_bfloat16(torch.device("cpu")) else ["float32"]


def measure(name: str, data: str, steps: int, threads: int, precision: str, settings: list[str]) -> str:
    recipe, rows = load_recipe(name, [*settings, f"training.precision={precision}"]), load_corpus(data).splits["train"]
    sampler = MixingSampler(rows, recipe.training.batch_size, recipe.training.gold_share, recipe.seed)
    # The whitening optimiser works harder in its first steps, and kernels are still being compiled.
    warm_up = 3 * INVERT_EVERY if recipe.training.whiten else 5
    seconds, flops, samples, square = 0.0, 0, [], torch.randn(SQUARE, SQUARE)
    with tuned_cpu(threads), threadpool_limits(threads):
        learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
        for step in range(warm_up + steps):
            start = time.perf_counter()
            batch = learner.batch(sampler.batch(step), step)
            learner.step(batch, step, 0.5)
            if step % LOG_EVERY == 0:
                release_freed_memory()
            if step >= warm_up:
                seconds += time.perf_counter() - start
                flops += model_flops(learner.vae, batch)
                # Between the steps, since the speed of a shared machine drifts.
                samples += [matmul_rates(square, learner.vae.mixed)] if step % 4 == 0 else []
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    peaks = {route: statistics.median(sample[route] for sample in samples) for route in samples[0]}
    rate = flops / seconds
    shares = [f"{rate / peaks[route]:.0%} of {peaks[route] / 1e9:.0f}" if route in peaks else "" for route in ROUTES]
    cells = [f"`{name}`", precision, f"{steps * recipe.training.batch_size / seconds:.0f}", f"{memory / 1e9:.2f} GB"]
    return f"| {' | '.join([*cells, f'{rate / 1e9:.0f}', *shares])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["paper/full", "cpu/full"])
    parser.add_argument("--data", required=True, help="a corpus folder")
    parser.add_argument("--steps", type=int, default=2 * INVERT_EVERY, help="4 or more")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a change to every recipe")
    arguments = parser.parse_args()
    print(f"| Recipe | Precision | Sentences/s | Peak memory | Model GFLOP/s | {' | '.join(ROUTES)} |")
    print("|---" * (5 + len(ROUTES)) + "|")
    for name, precision in itertools.product(arguments.recipes, precisions()):
        # A process each, so that peak memory is the recipe's own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            row = pool.submit(
                measure, name, arguments.data, arguments.steps, arguments.threads, precision, arguments.set
            )
            print(row.result(), flush=True)


if __name__ == "__main__":
    main()
