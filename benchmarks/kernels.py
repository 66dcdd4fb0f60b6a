"""What our LSTM, matrix product and word loss each gain over PyTorch's own, on one thread: alone / in a whole pass.

python -m benchmarks.kernels --data corpus paper/full cpu/full
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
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
from mightnot.nn.vae import Vae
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


def whole_pass(vae: Vae, batch: Batch) -> Tensor:
    """With no critic and no optimiser."""
    return vae.reconstruction_loss(batch, vae.infer(batch))


def encoder_alone(vae: Vae, batch: Batch) -> Tensor:
    return vae.encoder(batch, vae.mixed).summary.sum()


def output_alone(vae: Vae, batch: Batch) -> Tensor:
    """The output layer and its loss, in the stretches that the decoder would ask for."""
    decoder, sizes = vae.decoder, batch.tokens.batch_sizes
    with torch.autocast("cpu", torch.bfloat16, enabled=vae.mixed):
        loss = lstm.WordLoss(decoder.output, batch.tokens.ids)
        for first, stop in itertools.pairwise(decoder._stretches(len(sizes))):
            loss.add(torch.randn(int(sizes[first:stop].sum()), decoder.output.in_features, requires_grad=True))
        return loss.total()


# For each part: how to put the stock one in its place, and work that is nearly all that part's.
PARTS = {
    "LSTM": (patch.object(lstm, "run_lstm", stock_lstm), encoder_alone),
    "Product": (patch.object(matmul, "_onednn", lambda: None), output_alone),
    "Loss": (patch.object(lstm, "WordLoss", StockLoss), output_alone),
}


def seconds(work: Callable[[Vae, Batch], Tensor], vae: Vae, batch: Batch, seed: int) -> float:
    """Forwards and backwards."""
    torch.manual_seed(seed)
    vae.train().zero_grad()
    start = time.perf_counter()
    work(vae, batch).backward()
    return time.perf_counter() - start


def measure(name: str, data: str, steps: int, precision: str) -> str:
    recipe, rows = load_recipe(name, [f"training.precision={precision}"]), load_corpus(data).splits["train"]
    sampler = MixingSampler(rows, recipe.training.batch_size, recipe.training.gold_share, recipe.seed)
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))

    def ratio(stock: AbstractContextManager, work: Callable[[Vae, Batch], Tensor], step: int) -> float:
        """The two take turns on each batch, since the speed of a shared machine drifts."""
        timed = partial(seconds, work, learner.vae, learner.batch(sampler.batch(step), step), step)
        ours = timed()
        with stock:
            return timed() / ours

    cells = [
        " / ".join(
            f"{statistics.median(ratio(stock, work, step) for step in range(steps)):.2f}×"
            for work in (alone, whole_pass)
        )
        for stock, alone in PARTS.values()
    ]
    return f"| `{name}` | {precision} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["paper/full", "cpu/full"])
    parser.add_argument("--data", required=True, help="a corpus folder")
    parser.add_argument("--steps", type=int, default=15)
    arguments = parser.parse_args()
    print(f"| Recipe | Precision | {' | '.join(PARTS)} |")
    print("|---" * (2 + len(PARTS)) + "|")
    with tuned_cpu(1):
        for name, precision in itertools.product(arguments.recipes, precisions()):
            print(measure(name, arguments.data, arguments.steps, precision), flush=True)


if __name__ == "__main__":
    main()
