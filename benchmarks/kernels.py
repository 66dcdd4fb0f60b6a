"""What our LSTM, matrix product and word loss each gain over PyTorch's own, on one thread.

python -m benchmarks.kernels --data corpus paper/full cpu/full
"""

import argparse
import itertools
import statistics
import time
from contextlib import nullcontext
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from benchmarks.training import precisions
from mightnot.corpus.store import load_corpus
from mightnot.nn import lstm, matmul
from mightnot.nn.batch import Batch
from mightnot.nn.recurrence import State
from mightnot.training.cpu import tuned_cpu
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.sampler import MixingSampler
from mightnot.training.setup import make_assets


def stock_lstm(network: nn.LSTM, inputs: Tensor, sizes: Tensor, state: State | None = None) -> tuple[Tensor, State]:
    outputs, final = network(PackedSequence(inputs, sizes), state)
    return outputs.data, final


class StockLoss:
    """Our product still makes the logits, so that only the loss differs."""

    def __init__(self, output: nn.Linear, targets: Tensor) -> None:
        self._output, self._targets, self._losses = output, targets, []

    def add(self, states: Tensor) -> Tensor:
        logits = matmul.linear(states, self._output.weight, self._output.bias)
        own, self._targets = self._targets[: len(states)], self._targets[len(states) :]
        self._losses.append(functional.cross_entropy(logits, own, reduction="sum"))
        return logits.detach().softmax(1) if len(self._targets) else logits

    def total(self) -> Tensor:
        return torch.stack(self._losses).sum()


VARIANTS = {
    "Ours": nullcontext,
    "Stock LSTM": lambda: patch.object(lstm, "run_lstm", stock_lstm),
    "Stock product": lambda: patch.object(matmul, "_onednn", lambda: None),
    "Stock loss": lambda: patch.object(lstm, "WordLoss", StockLoss),
}


def pass_seconds(learner: Learner, batch: Batch, seed: int) -> float:
    """The network forwards and backwards, with no critic and no optimiser."""
    torch.manual_seed(seed)
    learner.vae.train().zero_grad()
    start = time.perf_counter()
    learner.vae.reconstruction_loss(batch, learner.infer(batch)).backward()
    return time.perf_counter() - start


def measure(name: str, data: str, steps: int, precision: str) -> str:
    recipe, rows = load_recipe(name, [f"training.precision={precision}"]), load_corpus(data).splits["train"]
    sampler = MixingSampler(rows, recipe.training.batch_size, recipe.training.gold_share, recipe.seed)
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    seconds: dict[str, list[float]] = {variant: [] for variant in VARIANTS}
    # All take turns on each batch, since the speed of a shared machine drifts.
    for step, (variant, in_place) in itertools.product(range(steps), VARIANTS.items()):
        with in_place():
            seconds[variant].append(pass_seconds(learner, learner.batch(sampler.batch(step), step), step))
    ours, *others = seconds.values()
    ratios = [statistics.median(stock / own for stock, own in zip(one, ours, strict=True)) for one in others]
    cells = [f"`{name}`", precision, f"{statistics.median(ours) * 1000:.0f} ms", *(f"{one:.2f}×" for one in ratios)]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["paper/full", "cpu/full"])
    parser.add_argument("--data", required=True, help="a corpus folder")
    parser.add_argument("--steps", type=int, default=15)
    arguments = parser.parse_args()
    print(f"| Recipe | Precision | {' | '.join(VARIANTS)} |")
    print("|---" * (2 + len(VARIANTS)) + "|")
    with tuned_cpu(1):
        for name, precision in itertools.product(arguments.recipes, precisions()):
            print(measure(name, arguments.data, arguments.steps, precision), flush=True)


if __name__ == "__main__":
    main()
