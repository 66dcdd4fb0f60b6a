"""Running an exported edit model with ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numpy as np

from mightnot.arrays import Floats
from mightnot.errors import UnsupportedError
from mightnot.runtime.base import Method, Reading, in_input_order
from mightnot.schema.assets import Assets
from mightnot.text.pieces import Pieces, PieceTokenizer
from mightnot.text.words import Word

# ONNX Runtime's official builds keep a device id and upload usage events, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

# Small batches keep their activations in the cache.
PIECES_PER_BATCH = 256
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


class OnnxRuntime:
    def __init__(self, encoder: bytes, decoder: bytes, assets: Assets) -> None:
        self._encoder = _session(encoder)
        self._decoder_graph = decoder
        self._tokenizer = PieceTokenizer(assets.tokenizer)

    @cached_property
    def _decoder(self) -> onnxruntime.InferenceSession:
        return _session(self._decoder_graph)

    def read(self, texts: Sequence[str], words: Sequence[Sequence[Word]]) -> Reading:
        """A batch holds sentences of one length, so that a result never depends on its neighbours."""
        pieces = [self._tokenizer.pieces(sentence) for sentence in words]
        by_length = defaultdict(list)
        for index, sentence in enumerate(pieces):
            by_length[len(sentence.ids)].append(index)
        batches = [
            indices[at : at + size]
            for length, indices in by_length.items()
            for size in [max(1, PIECES_PER_BATCH // length)]
            for at in range(0, len(indices), size)
        ]
        return in_input_order(batches, _on_all_cores(lambda batch: self._read([pieces[i] for i in batch]), batches))

    def _read(self, batch: list[Pieces]) -> Reading:
        ids = np.array([pieces.ids for pieces in batch], dtype=np.int64)
        mean, std, *per_piece = self._encoder.run(["mean", "std", "cue_logits", "states"], {"ids": ids})
        per_word = ([row[pieces.word_starts] for row, pieces in zip(rows, batch, strict=True)] for rows in per_piece)
        return Reading(mean, std, *per_word)

    def edit_logits(self, word_states: Floats, steering: Floats) -> Floats:
        decoder = self._decoder
        spans = [slice(at, at + PIECES_PER_BATCH) for at in range(0, len(steering), PIECES_PER_BATCH)]
        feeds = [{"states": word_states[span], "steering": steering[span]} for span in spans]
        return np.concatenate(_on_all_cores(lambda feed: decoder.run(None, feed)[0], feeds))

    def generate(self, z: Floats, method: Method, seed: int, beam_size: int) -> list[list[str]]:
        raise UnsupportedError("an exported model cannot generate; use one trained with cpu/full")
