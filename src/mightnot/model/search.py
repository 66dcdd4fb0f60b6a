"""Greedy, sampled and beam decoding over any next-token function."""

from collections.abc import Callable

import numpy as np

from mightnot.arrays import Floats, Ids, softmax
from mightnot.runtime.base import NextLogits
from mightnot.text.vocabulary import END, START

# The logits of some rows -> a token for each
Choice = Callable[[Floats], Ids]


def likeliest(logits: Floats) -> Ids:
    return logits.argmax(1)


def drawn(seed: int) -> Choice:
    """Inverts the CDF at the points that PyTorch's generator gives for this seed, so a seed keeps its sentences."""
    twister = np.random.RandomState(int(seed) % 2**32)

    def draw(logits: Floats) -> Ids:
        cumulative = softmax(logits).cumsum(1, dtype=np.float64)
        points = twister.randint(2**32, size=(len(logits), 1), dtype=np.uint32) % 2**24 / 2**24
        return (cumulative <= points * cumulative[:, -1:]).sum(1)

    return draw


def unroll(next_logits: NextLogits, count: int, max_length: int, choose: Choice) -> list[list[int]]:
    """One sentence a row. Finished rows drop out of the batch."""
    sentences: list[list[int]] = [[] for _ in range(count)]
    tokens: Ids = np.full(count, START, np.int64)
    rows = parents = np.arange(count, dtype=np.int64)
    for _ in range(max_length):
        tokens = choose(next_logits(tokens, parents))
        parents = np.flatnonzero(tokens != END)
        tokens, rows = tokens[parents], rows[parents]
        if not len(rows):
            break
        for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
            sentences[row].append(token)
    return sentences


def sureness(next_logits: NextLogits, count: int, max_length: int) -> Floats:
    """For each row, the mean log-probability of the tokens that greedy decoding writes."""
    steps: list[Floats] = []

    def choose(logits: Floats) -> Ids:
        steps.append(np.log(softmax(logits).max(1)))
        return likeliest(logits)

    lengths = np.array([len(ids) for ids in unroll(next_logits, count, max_length, choose)])
    chosen = np.arange(len(steps))[:, None] <= lengths
    totals = np.bincount(chosen.nonzero()[1], np.concatenate(steps))
    return (totals / chosen.sum(0)).astype(np.float32)


def beam_search(next_logits: NextLogits, count: int, max_length: int, width: int) -> list[list[list[int]]]:
    """Up to `width` sentences a row, the likeliest first."""
    rows = np.arange(count, dtype=np.int64)[:, None]
    parents = rows.repeat(width)
    history = np.full((count * width, 1), START, np.int64)
    scores = np.full((count, width), -np.inf, np.float32)
    scores[:, 0] = 0
    for _ in range(max_length):
        logits = next_logits(history[:, -1].copy(), parents)
        steps = logits - logits.max(1, keepdims=True)
        steps -= np.log(np.exp(steps).sum(1, keepdims=True))
        ended = history[:, -1] == END
        steps[ended] = -np.inf
        steps[ended, END] = 0
        totals = (scores.reshape(-1, 1) + steps).reshape(count, -1)
        best = totals.argpartition(-width)[:, -width:]
        best = best[rows, (-totals[rows, best]).argsort(kind="stable")]
        scores, (places, tokens) = totals[rows, best], np.divmod(best, steps.shape[1])
        parents = (places + rows * width).ravel()
        history = np.hstack([history[parents], tokens.reshape(-1, 1)])
        if ((tokens == END) | np.isinf(scores)).all():
            break
    beams = history[:, 1:].reshape(count, width, -1).tolist()
    return [
        [[token for token in ids if token != END] for ids, alive in zip(beam, kept, strict=True) if alive]
        for beam, kept in zip(beams, np.isfinite(scores).tolist(), strict=True)
    ]
