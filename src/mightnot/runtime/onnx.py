"""Running an exported model with ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from mightnot.arrays import Floats, Ids
from mightnot.runtime.base import NextLogits, PieceStates, Reading, WordReading, in_input_order, length_sorted_batches
from mightnot.schema.assets import Assets
from mightnot.text.pieces import Pieces, PieceTokenizer
from mightnot.text.vocabulary import Vocabulary
from mightnot.text.words import Word

# ONNX Runtime's official builds keep a device id and upload usage events, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

# Small batches keep their activations in the cache.
PIECES_PER_BATCH = 256
UNITS_PER_BATCH = 1024
MAX_WORKERS = 8

Job = TypeVar("Job")
Result = TypeVar("Result")


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Ray and joblib set this to each worker's share of the machine.
    share = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(share) or cores) if share.isdecimal() else cores


def _on_all_cores(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """A batch for each core: the operators are too small to share one between threads."""
    if (workers := min(_cores(), len(jobs), MAX_WORKERS)) < 2:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, jobs))


def _batches_of_one_length(lengths: Sequence[int]) -> list[list[int]]:
    """With no padding, a result never depends on its neighbours."""
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    return [
        indices[at : at + size]
        for length, indices in by_length.items()
        for size in [max(1, PIECES_PER_BATCH // length)]
        for at in range(0, len(indices), size)
    ]


def _label_words(
    session: onnxruntime.InferenceSession, unit_states: list[Floats], anchors: list[Sequence[int]]
) -> list[WordReading]:
    """The graph is time-major, and needs at least one anchor."""
    lengths = np.array([len(states) for states in unit_states], dtype=np.int32)
    padded = np.zeros((lengths.max(), len(lengths), unit_states[0].shape[1]), dtype=np.float32)
    for row, states in enumerate(unit_states):
        padded[: len(states), row] = states
    pairs = [(place, row) for row, places in enumerate(anchors) for place in places] or [(0, 0)]
    feed = {"states": padded, "lengths": lengths, "anchors": np.array(pairs, dtype=np.int64)}
    mean, logits, anchored = (array.swapaxes(0, 1) for array in session.run(["mean", "logits", "anchored"], feed))
    ends = np.cumsum([len(places) for places in anchors]).tolist()
    return [
        WordReading(mean[row, :length], logits[row, :length], anchored[end - len(places) : end, :length])
        for row, (length, places, end) in enumerate(zip(lengths.tolist(), anchors, ends, strict=True))
    ]


def _read_tokens(bilstm: onnxruntime.InferenceSession, sentences: list[list[int]]) -> Reading:
    def read(batch: list[int]) -> Reading:
        lengths = np.array([len(sentences[at]) for at in batch], dtype=np.int32)
        ids = np.zeros((lengths.max(), len(batch)), dtype=np.int64)
        for column, at in enumerate(batch):
            ids[: lengths[column], column] = sentences[at]
        return Reading(*bilstm.run(["mean", "std"], {"ids": ids, "lengths": lengths}))

    batches = length_sorted_batches(list(map(len, sentences)), UNITS_PER_BATCH)
    return in_input_order(batches, _on_all_cores(read, batches))


class OnnxRuntime:
    """`graphs` is keyed by part: encoder and decoder, and those of the other parts that the model has."""

    def __init__(self, graphs: Mapping[str, bytes], assets: Assets) -> None:
        self._session = cache(lambda part: _session(graphs[part]))
        self._encoder = self._session("encoder")
        self._has_word_labels = "words" in graphs
        self._vocabulary = None if assets.tokenizer else Vocabulary(assets.vocabulary)
        if assets.tokenizer:
            self._tokenizer = PieceTokenizer(assets.tokenizer)

    @property
    def overlaps(self) -> bool:
        return _cores() > 1

    def read(self, texts: Sequence[str], words: Sequence[Sequence[Word]]) -> Reading:
        if self._vocabulary:
            return _read_tokens(self._encoder, [self._vocabulary.ids(text) for text in texts])
        pieces = [self._tokenizer.pieces(sentence) for sentence in words]
        batches = _batches_of_one_length([len(sentence.ids) for sentence in pieces])
        return in_input_order(batches, _on_all_cores(lambda batch: self._read([pieces[i] for i in batch]), batches))

    def _read(self, batch: list[Pieces]) -> Reading:
        ids = np.array([pieces.ids for pieces in batch], dtype=np.int64)
        mean, std, *per_piece = self._encoder.run(["mean", "std", "cue_logits", "states"], {"ids": ids})
        cue_logits, states = (
            [row[one.word_starts] for row, one in zip(rows, batch, strict=True)] for rows in per_piece
        )
        whole = list(map(PieceStates, batch, per_piece[1]))
        if not self._has_word_labels:
            return Reading(mean, std, cue_logits, states, piece_states=whole)
        units = [
            own if one.unit_starts is one.word_starts else row[one.unit_starts]
            for row, own, one in zip(per_piece[1], states, batch, strict=True)
        ]
        return Reading(mean, std, cue_logits, states, units, whole)

    def screen(self, words: Sequence[Sequence[Word]]) -> Floats:
        ids = [self._tokenizer.ids(sentence) for sentence in words]
        bounds = np.cumsum([0, *map(len, ids)])
        joined = np.fromiter(chain.from_iterable(ids), np.int64, bounds[-1])
        # Row i is the window on piece i + 1. Those on a sentence's opening and closing marks are skipped.
        (logits,) = self._session("screen").run(None, {"ids": joined})
        inner = np.stack([bounds[:-1], bounds[1:] - 2], axis=1).ravel()
        return np.maximum.reduceat(logits, inner[:-1])[::2]

    def label_words(self, unit_states: Sequence[Floats], anchors: Sequence[Sequence[int]]) -> list[WordReading]:
        session = self._session("words")

        def label(batch: list[int]) -> list[WordReading]:
            return _label_words(session, [unit_states[at] for at in batch], [anchors[at] for at in batch])

        batches = length_sorted_batches([len(states) for states in unit_states], UNITS_PER_BATCH)
        found = dict(zip(chain(*batches), chain(*_on_all_cores(label, batches)), strict=True))
        return [found[at] for at in range(len(unit_states))]

    def edit_logits(self, word_states: Floats, steering: Floats) -> Floats:
        decoder = self._session("decoder")
        spans = [slice(at, at + PIECES_PER_BATCH) for at in range(0, len(steering), PIECES_PER_BATCH)]
        feeds = [{"states": word_states[span], "steering": steering[span]} for span in spans]
        return np.concatenate(_on_all_cores(lambda feed: decoder.run(None, feed)[0], feeds))

    def rewriter_logits(self, word_states: Sequence[Floats], steering: Sequence[Floats]) -> list[tuple[Floats, Floats]]:
        return self._by_length("rewriter", states=word_states, steering=steering)

    def comparer_codes(self, piece_states: Sequence[Floats]) -> list[Floats]:
        return [codes for (codes,) in self._by_length("comparer", states=piece_states)]

    def relate(self, left: tuple[Floats, Ids], right: tuple[Floats, Ids]) -> tuple[Floats, Floats, Floats]:
        feed = dict(zip(("left", "left_ids", "right", "right_ids"), (*left, *right), strict=True))
        return tuple(self._session("relations").run(None, feed))

    def _by_length(self, part: str, **inputs: Sequence[Floats]) -> list[Any]:
        """For each statement, a tuple of the graph's outputs."""
        session, lengths = self._session(part), list(map(len, inputs["states"]))

        def run(batch: list[int]) -> list[Any]:
            feed = {name: np.stack([arrays[at] for at in batch]) for name, arrays in inputs.items()}
            return list(zip(*session.run(None, feed), strict=True))

        batches = _batches_of_one_length(lengths)
        found = dict(zip(chain(*batches), chain(*_on_all_cores(run, batches)), strict=True))
        return [found[at] for at in range(len(lengths))]

    def next_logits(self, z: Floats) -> NextLogits:
        decoder = self._session("decoder")
        state = np.zeros((len(z), decoder.get_inputs()[-1].shape[1]), dtype=np.float32)

        def advance(tokens: Ids, parents: Ids) -> Floats:
            nonlocal z, state
            z = z[parents]
            logits, state = decoder.run(["logits", "next_state"], {"ids": tokens, "z": z, "state": state[parents]})
            return logits

        return advance
