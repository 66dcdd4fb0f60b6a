"""What the Model class asks of a network, in NumPy's terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from mightnot.arrays import Floats, Ids
from mightnot.text.pieces import Pieces
from mightnot.text.words import Word

# (last tokens, the row of the previous call that each continues) -> logits
NextLogits = Callable[[Ids, Ids], Floats]
Item = TypeVar("Item")


class PieceStates(NamedTuple):
    """A row of `states` for each of a statement's pieces."""

    pieces: Pieces
    states: Floats


@dataclass(frozen=True)
class Reading:
    """An encoder's pass over some statements. The lists hold an array for each, by word or unit, if it has any."""

    mean: Floats
    std: Floats
    cue_logits: list[Floats] = field(default_factory=list)
    word_states: list[Floats] = field(default_factory=list)
    unit_states: list[Floats] = field(default_factory=list)
    piece_states: list[PieceStates] = field(default_factory=list)


@dataclass(frozen=True)
class WordReading:
    """One statement's word latents and word labels' logits, [units, …]; the anchored ones are [anchors, units, …]."""

    mean: Floats
    logits: Floats
    anchored: Floats


class Runtime(Protocol):
    @property
    def overlaps(self) -> bool:
        """Whether a second thread of calls makes it faster."""

    def read(self, texts: Sequence[str], words: Sequence[Sequence[Word]]) -> Reading:
        """`words` holds `split_words` of each text; only a pretrained encoder needs them."""

    def screen(self, words: Sequence[Sequence[Word]]) -> Floats:
        """The screen's logits for each statement, none of which is empty."""

    def label_words(self, unit_states: Sequence[Floats], anchors: Sequence[Sequence[int]]) -> list[WordReading]:
        """`anchors` holds the units of each statement that its anchored labels are about."""

    def edit_logits(self, word_states: Floats, steering: Floats) -> Floats:
        """The edit decoder's output for each word, given a row of steering features for each."""

    def rewriter_logits(self, word_states: Sequence[Floats], steering: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        """The rewriter's tag logits and votes for the words of each statement."""

    def comparer_codes(self, piece_states: Sequence[Floats]) -> list[Floats]:
        """What the comparer makes of each statement's pieces, before it meets another."""

    def relate(self, left: tuple[Floats, Ids], right: tuple[Floats, Ids]) -> tuple[Floats, Floats, Floats]:
        """The comparer's logits for some pairs. Each side is codes and piece ids, padded; an id is -1 on padding."""

    def next_logits(self, z: Floats) -> NextLogits:
        """The function that one search over these latents calls for each token."""


def length_sorted_batches(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Indices in batches whose padded size stays within `budget`, or that hold one row."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches


def in_input_order(batches: list[list[int]], readings: list[Reading]) -> Reading:
    restore = np.argsort([index for batch in batches for index in batch])

    def per_word(arrays: list[Item]) -> list[Item]:
        return [arrays[place] for place in restore] if arrays else []

    return Reading(
        np.concatenate([reading.mean for reading in readings])[restore],
        np.concatenate([reading.std for reading in readings])[restore],
        per_word([logits for reading in readings for logits in reading.cue_logits]),
        per_word([states for reading in readings for states in reading.word_states]),
        per_word([states for reading in readings for states in reading.unit_states]),
        per_word([states for reading in readings for states in reading.piece_states]),
    )
