"""What the rewriter is told beside each word's state: the latents' target values, and what an edit did to the word."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mightnot.arrays import Floats
from mightnot.editing.differences import Alignment
from mightnot.schema.moves import Move

# A target is spread over its two nearest knots, so that the wording can change along the latent as it will.
KNOTS = np.linspace(0, 2, 9, dtype=np.float32)
_GRADED, _BEFORE_AIM, _AFTER_AIM, _KEPT, _ADDED, _REMOVED = range(-6, 0)


def steering_width(factors: int) -> int:
    return 2 * factors * len(KNOTS) - _GRADED


def steering(move: Move, factors: Sequence[str], length: int) -> Floats:
    """A row for each word. The sentence's target is on every word, and a word's target on that word alone."""
    rows = np.zeros((length, steering_width(len(factors))), np.float32)
    target = np.maximum(1 - np.abs(min(move.target, KNOTS[-1]) - KNOTS) / KNOTS[1], 0)
    first = 2 * len(KNOTS) * factors.index(move.factor)
    of_sentence, of_word = slice(first, first + len(KNOTS)), slice(first + len(KNOTS), first + 2 * len(KNOTS))
    if move.at is None or move.mends:
        rows[:, of_sentence] = target
    if move.at is not None:
        rows[move.at, of_word] = target
        rows[: move.at, _BEFORE_AIM] = rows[move.at + 1 :, _AFTER_AIM] = 1
    rows[:, _GRADED] = move.graded
    return rows


def judge_steering(move: Move, factors: Sequence[str], alignment: Alignment) -> Floats:
    """A row for each word of the output, then one for each word of the input that the edit removed."""
    # Whether a hedge reads well does not depend on how strong a one was asked for.
    move = replace(move, target=1.0, graded=False) if move.adds else move
    followed = move if move.at is None else replace(move, at=alignment.follow(move.at))
    output = steering(followed, factors, len(alignment.origins))
    output[:, _ADDED] = [origin is None for origin in alignment.origins]
    output[:, _KEPT] = 1 - output[:, _ADDED]
    removed = steering(move, factors, alignment.source_length)[alignment.removed]
    removed[:, _REMOVED] = 1
    return np.concatenate([output, removed])
