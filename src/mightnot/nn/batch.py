"""Rows as tensors. All index work happens on the host, so that a step never waits for the device."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence

from mightnot.text.pieces import Pieces
from mightnot.text.vocabulary import START

IGNORED = -100


@dataclass(frozen=True)
class PackedTokens:
    """Token ids without padding: time-major, longest sentence first. `hidden` marks `previous` words to drop."""

    ids: Tensor
    previous: Tensor
    rank: Tensor
    batch_sizes: Tensor
    order: Tensor
    restore: Tensor
    hidden: Tensor | None = None

    def padded(self, values: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The ids, or other `values` of the tokens, as [rows, time] in the batch's order; and which are not padding."""
        packed = PackedSequence(self.ids if values is None else values, self.batch_sizes, self.order, self.restore)
        grid, lengths = pad_packed_sequence(packed, batch_first=True)
        return grid, (torch.arange(grid.shape[1]) < lengths[:, None]).to(grid.device)


def pack_tokens(
    sentences: Sequence[Sequence[int]], device: torch.device, hidden: Sequence[Sequence[bool]] = ()
) -> PackedTokens:
    lengths = np.array([len(ids) for ids in sentences])
    order = np.argsort(-lengths, kind="stable")
    grid = np.full((lengths.max() + 1, len(sentences)), START)
    marks = np.zeros(grid.shape, dtype=bool)
    for rank, row in enumerate(order):
        grid[1 : lengths[row] + 1, rank] = sentences[row]
        if hidden:
            marks[1 : lengths[row] + 1, rank] = hidden[row]
    real = np.arange(lengths.max())[:, None] < lengths[order]
    arrays = (grid[1:][real], grid[:-1][real], real.nonzero()[1], order, order.argsort())
    ids, previous, ranks, sorted_rows, restore = (on_device(array, device) for array in arrays)
    dropped = on_device(marks[:-1][real], device) if hidden else None
    return PackedTokens(ids, previous, ranks, torch.from_numpy(real.sum(1)), sorted_rows, restore, dropped)


@dataclass(frozen=True)
class PackedPieces:
    """Several sentences to a lane, so that little is padding. `sentence` is -1 on padding.

    `words` holds the flat place of each word's first piece, and `grid` those of each sentence's pieces.
    `units` holds those of each sentence's units, on the host.
    """

    ids: Tensor
    positions: Tensor
    sentence: Tensor
    words: Tensor
    grid: Tensor
    real: Tensor
    units: list[np.ndarray]


def pack_pieces(sentences: Sequence[Pieces], device: torch.device) -> PackedPieces:
    lengths = np.array([len(pieces.ids) for pieces in sentences])
    width = max(64, int(lengths.max()))
    filled: list[int] = []
    starts = np.zeros(len(sentences), dtype=np.int64)
    for row in np.argsort(-lengths, kind="stable"):
        lane = next((lane for lane, used in enumerate(filled) if used + lengths[row] <= width), len(filled))
        if lane == len(filled):
            filled.append(0)
        starts[row] = lane * width + filled[lane]
        filled[lane] += lengths[row]
    real = np.arange(lengths.max()) < lengths[:, None]
    grid = (starts[:, None] + np.arange(lengths.max())) * real
    lanes = np.zeros((3, len(filled) * width), dtype=np.int64)
    lanes[2] = -1
    rows, positions = real.nonzero()
    lanes[:, grid[real]] = np.stack([np.concatenate([pieces.ids for pieces in sentences]), positions, rows])
    words = [start + place for start, pieces in zip(starts, sentences, strict=True) for place in pieces.word_starts]
    arrays = (*lanes.reshape(3, -1, width), np.array(words, dtype=np.int64), grid, real)
    units = [start + np.array(one.unit_starts, dtype=np.int64) for start, one in zip(starts, sentences, strict=True)]
    ids, places, owners, word_places, flat, inside = (on_device(array, device) for array in arrays)
    return PackedPieces(ids, places, owners, word_places, flat, inside, units)


def pack_words(lengths: Sequence[int], device: torch.device) -> PackedPieces:
    """Lanes for sentences whose words lie end to end. An id is a word's place among them all."""
    ends = np.cumsum(lengths).tolist()
    spans = (range(end - length, end) for end, length in zip(ends, lengths, strict=True))
    return pack_pieces([Pieces(list(span), list(range(len(span))), []) for span in spans], device)


@dataclass(frozen=True)
class Runs:
    """Sequences laid end to end, with the way to an LSTM's packed order and back."""

    pack: Tensor
    unpack: Tensor
    batch_sizes: Tensor


def pack_runs(lengths: np.ndarray, device: torch.device) -> Runs:
    order = np.argsort(-lengths, kind="stable")
    times = np.arange(lengths.max())[:, None]
    real = times < lengths[order]
    pack = ((lengths.cumsum() - lengths)[order] + times)[real]
    return Runs(on_device(pack, device), on_device(pack.argsort(), device), torch.from_numpy(real.sum(1)))


@dataclass(frozen=True)
class Anchors:
    """A copy of a sentence's units for each of its anchors. `side` is 0 before the anchor, 1 on it and 2 after it."""

    runs: Runs
    unit: Tensor
    anchor: Tensor
    side: Tensor


def pack_anchors(lengths: np.ndarray, anchors: Sequence[Sequence[int]], device: torch.device) -> Anchors | None:
    """`anchors` holds, for each sentence, the places of its anchors among its units."""
    rows = np.repeat(np.arange(len(lengths)), [len(places) for places in anchors])
    if not len(rows):
        return None
    firsts = (lengths.cumsum() - lengths)[rows]
    unit = np.concatenate([np.arange(first, first + size) for first, size in zip(firsts, lengths[rows], strict=True)])
    anchor = np.repeat(firsts + [place for places in anchors for place in places], lengths[rows])
    arrays = (unit, anchor, np.sign(unit - anchor) + 1)
    return Anchors(pack_runs(lengths[rows], device), *(on_device(array, device) for array in arrays))


@dataclass(frozen=True)
class WordTargets:
    """The units of the rows that have word labels: their flat places among the pieces, and their rows.

    `allowed` holds, by label, which classes each unit may have; all of them where it is not labelled.
    """

    places: Tensor
    row: Tensor
    runs: Runs
    anchors: Anchors | None
    allowed: dict[str, Tensor]


@dataclass(frozen=True)
class EditTargets:
    """The words of every edit in a batch, laid end to end; `edit` tells whose each is."""

    word: Tensor
    edit: Tensor
    tag: Tensor
    row: Tensor
    flipped: Tensor
    variant: Tensor
    outcome: Tensor


@dataclass(frozen=True)
class LessonTargets:
    """The rewriter's passes, laid end to end. `outcome` and `verdict` are by pass, and the rest by word."""

    lanes: PackedPieces
    word: Tensor
    steering: Tensor
    tag: Tensor
    outcome: Tensor
    verdict: Tensor


@dataclass(frozen=True)
class PairTargets:
    """Some pairs for the comparer. `texts` has a row of the batch's texts for each side, and the rest a row a pair."""

    texts: Tensor
    left_claims: Tensor
    right_claims: Tensor
    allowed: Tensor


@dataclass(frozen=True)
class Share:
    """One process's part of every batch."""

    rank: int = 0
    count: int = 1

    def of(self, size: int) -> slice:
        return slice(size * self.rank // self.count, size * (self.rank + 1) // self.count)


WHOLE = Share()


@dataclass(frozen=True)
class Batch:
    """What is per word covers this process's `share` of the rows; what is per row covers them all.

    `tokens` are the decoder's and `source` the BiLSTM's. `labels` holds class indices by factor, `pairs` the two rows
    of each pair that shares its content, and `donors` the row whose content each row is decoded from.
    `noise` is uniform, one number for each latent dimension.
    """

    size: int
    tokens: PackedTokens | None = None
    source: PackedTokens | None = None
    pieces: PackedPieces | None = None
    labels: dict[str, Tensor] = field(default_factory=dict)
    cues: Tensor | None = None
    edits: EditTargets | None = None
    pairs: Tensor | None = None
    donors: Tensor | None = None
    lengths: Tensor | None = None
    noise: Tensor | None = None
    texts: Sequence[str] = ()
    share: Share = WHOLE
    words: WordTargets | None = None
    lessons: LessonTargets | None = None
    counterparts: Sequence[PairTargets] = ()

    @property
    def own(self) -> slice:
        return self.share.of(self.size)

    def per_row(self, own_total: Tensor) -> Tensor:
        """Averaged over the processes, this is the mean over all rows."""
        return own_total * (self.share.count / self.size)


def on_device(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(device, non_blocking=device.type == "cuda")
