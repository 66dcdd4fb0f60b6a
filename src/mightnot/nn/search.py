"""Greedy, sampled and beam decoding over any next-token function."""

from collections.abc import Callable

import torch
from torch import Tensor

from mightnot.text.vocabulary import END, START

# (last tokens, the row of the previous call that each continues) -> logits
NextLogits = Callable[[Tensor, Tensor], Tensor]


def draw(probabilities: Tensor, generator: torch.Generator | None = None) -> Tensor:
    """One token a row. Inverting the CDF takes one random number where `multinomial` takes one a word."""
    cumulative = probabilities.cumsum(1, dtype=torch.float32)
    point = torch.rand(len(cumulative), 1, generator=generator, device="cpu" if generator else cumulative.device)
    point = point.to(cumulative.device) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, point, right=True)[:, 0].clamp(max=cumulative.shape[1] - 1)


def _without_start(logits: Tensor) -> Tensor:
    logits[:, START] = -torch.inf
    return logits


def unroll(
    next_logits: NextLogits, rows: Tensor, max_length: int, generator: torch.Generator | None = None
) -> list[list[int]]:
    """Greedy decoding, or sampling if a generator is given. Finished rows drop out of the batch."""
    sentences: list[list[int]] = [[] for _ in rows]
    tokens, parents = torch.full_like(rows, START), rows
    for _ in range(max_length):
        logits = _without_start(next_logits(tokens, parents))
        tokens = draw(logits.softmax(1), generator) if generator else logits.argmax(1)
        parents = (tokens != END).nonzero()[:, 0]
        tokens, rows = tokens[parents], rows[parents]
        if not len(rows):
            break
        for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
            sentences[row].append(token)
    return sentences


def beam_search(next_logits: NextLogits, rows: Tensor, max_length: int, width: int) -> list[list[list[int]]]:
    """Up to `width` sentences a row, the likeliest first."""
    count = len(rows)
    parents = rows.repeat_interleave(width)
    history = torch.full_like(parents, START)[:, None]
    scores = torch.full((count, width), -torch.inf, device=rows.device)
    scores[:, 0] = 0
    for step in range(max_length):
        steps = _without_start(next_logits(history[:, -1], parents)).log_softmax(1)
        ended = history[:, -1] == END
        steps[ended] = -torch.inf
        steps[ended, END] = 0
        scores, best = (scores.view(-1, 1) + steps).view(count, -1).topk(width)
        parents = (best // steps.shape[1] + rows[:, None] * width).flatten()
        history = torch.cat([history[parents], (best % steps.shape[1]).view(-1, 1)], dim=1)
        if ((history[:, step + 1] == END) | scores.flatten().isinf()).all():
            break
    beams = history[:, 1:].reshape(count, width, -1).tolist()
    return [
        [[token for token in ids if token != END] for ids, alive in zip(beam, kept, strict=True) if alive]
        for beam, kept in zip(beams, scores.isfinite().tolist(), strict=True)
    ]
